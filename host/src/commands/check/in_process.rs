//! `boardbench check --in-process`

use std::io::{self, Write};
use std::path::{self, Path};

use anyhow::Result;
use boardbench_games::Registry;
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::wording;
use boardbench_play::debugging::{self, Debugging};
use boardbench_play::{Code, Pairing};
#[cfg(target_os = "linux")]
use boardbench_sandbox::debugger;
use boardbench_solvers::{LibraryCache, Solver};

use super::{Status, lines};
use crate::commands::output::to_stdout;

/// This process's part in playing a program under a debugger.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It judges the program, which runs as its child.
    Host,
    /// It becomes the program if a debugger is attached to it, and is else a [`Role::Host`].
    HostOrProgram,
    /// It judges the program that its parent process becomes.
    Referee,
}

/// Plays one board with no limits, and prints the verdict.
pub fn play(
    solver: &Solver,
    libraries: LibraryCache,
    board: &Board,
    games: &Registry,
    conditions: &Conditions,
    role: Role,
) -> Result<Status> {
    let code = solver.code()?;
    let debugged_parent = match role {
        #[cfg(target_os = "linux")]
        Role::HostOrProgram if matches!(code, Code::Program(_)) && debugger::is_attached() => {
            drop(libraries);
            return become_program();
        }
        #[cfg(target_os = "linux")]
        Role::Referee => Some(debugger::socket_to_parent()?),
        _ => None,
    };
    let temporary = libraries.folder().to_owned();
    let original = original_library(solver, code)?;
    // A plugin's crash ends this process, which would leave the cache's folder behind.
    if original.is_some() || matches!(code, Code::BuiltIn(_)) {
        drop(libraries);
    }
    let pairing = Pairing {
        code: original.as_ref().unwrap_or(code),
        params: &solver.params,
        game: &**games.find(&board.id.game.name)?,
        board,
        conditions,
    };
    let debugging = Debugging {
        // A closed stderr is no reason to stop the game.
        show_log: &|bytes| drop(io::stderr().write_all(bytes)),
        debugged_parent: debugged_parent.as_ref(),
    };
    let outcome = debugging::play(pairing, debugging, &temporary)?;
    let ending = match outcome.failure() {
        Some(failure) => format!("{}: {failure}", failure.verdict),
        None => format!("ok: {}", lines::figures(&outcome)),
    };
    let text = format!("{} on {}: {ending}", solver.name, board.id.name);
    to_stdout(|out| Ok(writeln!(out, "{}", wording::plain_lines(&text))?))?;
    Ok(Status::fault_if(outcome.result.is_err()))
}

/// The library that `code` is a copy of, if that is unchanged. Debuggers and profilers look for
/// symbols by a library's path, after the process has ended and the copy has gone.
fn original_library(solver: &Solver, code: &Code) -> Result<Option<Code>> {
    let original = Path::new(&solver.selector);
    Ok(match code {
        Code::Library(copy)
            if Fingerprint::of_file(original).ok() == Fingerprint::of_file(copy).ok() =>
        {
            Some(Code::Library(path::absolute(original)?))
        }
        _ => None,
    })
}

/// Repeats this command in a child, as a [`Role::Referee`], and turns into the program that the
/// child asks for. Returns only if the program is not started, which the child has then reported.
#[cfg(target_os = "linux")]
fn become_program() -> Result<Status> {
    use anyhow::Context;

    let mut referee = std::process::Command::new(std::env::current_exe()?);
    referee.args(["check", "--referee"]);
    referee.args(std::env::args_os().skip(2));
    let status = debugger::become_program(referee).context("cannot start a referee")?;
    anyhow::ensure!(
        matches!(status.code(), Some(0 | 1)),
        "the referee ended with {status}"
    );
    Ok(Status::fault_if(!status.success()))
}
