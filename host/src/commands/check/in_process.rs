//! `boardbench check --in-process` and `--debug`

use std::path::Path;

use anyhow::Result;
use boardbench_games::Registry;
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_model::text::wording;
use boardbench_play::debugging::{self, Debugging};
use boardbench_play::{Code, Pairing};
#[cfg(target_os = "linux")]
use boardbench_sandbox::debugger;
use boardbench_session::temporary_folder;
use boardbench_solvers::Solver;

use super::debug_log::DebugLog;
use super::{Status, lines};
use crate::commands::output::to_stdout;

/// This process's part in playing a program under a debugger.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DebugRole {
    /// This process judges the program, which runs as its child.
    Host,
    /// This process becomes the program if a debugger is attached to it, and is else a
    /// [`DebugRole::Host`].
    HostOrProgram,
    /// This process judges the program that its parent process becomes.
    Referee,
}

/// Plays one board with no limits, and prints the verdict.
pub fn play(
    solver: &Solver,
    board: &Board,
    games: &Registry,
    conditions: &Conditions,
    role: DebugRole,
) -> Result<Status> {
    let code = solver.code()?;
    let debugged_parent = match role {
        #[cfg(target_os = "linux")]
        DebugRole::HostOrProgram if matches!(code, Code::Program(_)) && debugger::is_attached() => {
            return become_program();
        }
        #[cfg(target_os = "linux")]
        DebugRole::Referee => Some(debugger::socket_to_parent()?),
        _ => None,
    };
    // A plugin's crash ends this process, which would leave the folder behind. Only a program needs it.
    let temporary = matches!(code, Code::Program(_))
        .then(temporary_folder)
        .transpose()?;
    let temporary = temporary
        .as_ref()
        .map_or(Path::new(""), |folder| folder.path());
    let pairing = Pairing {
        code,
        params: &solver.params,
        game: &**games.find(&board.id.game.name)?,
        board,
        conditions,
    };
    let log = DebugLog::new(match code {
        Code::Program(command) => Some(&command.folder),
        _ => None,
    });
    let debugging = Debugging {
        show_log: &|bytes| log.show(bytes),
        debugged_parent: debugged_parent.as_ref(),
    };
    let outcome = debugging::play(pairing, debugging, temporary)?;
    let ending = match outcome.failure() {
        Some(failure) => format!("{}: {failure}", failure.verdict),
        None => format!("ok: {}", lines::figures(&outcome)),
    };
    let mut text = format!("{} on {}: {ending}", solver.name, board.id.name);
    if let Some(frame) = log.own_frame(solver.file_places()) {
        text += &format!("\nat {frame}");
    }
    to_stdout(|out| Ok(writeln!(out, "{}", wording::plain_lines(&text))?))?;
    Ok(Status::fault_if(outcome.result.is_err()))
}

/// Repeats this command in a child, as a [`DebugRole::Referee`], and turns into the program that the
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
