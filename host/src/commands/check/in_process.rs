//! `boardbench check --in-process`

use std::path::{self, Path};

use anyhow::Result;

use super::{Status, lines};
use crate::commands::output::to_stdout;
use boardbench_games::Registry;
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::wording;
use boardbench_play::Code;
use boardbench_play::foreground::{self, Seat};
use boardbench_solvers::{LibraryCache, Solver};

pub fn play(
    solver: &Solver,
    libraries: LibraryCache,
    board: &Board,
    games: &Registry,
    conditions: &Conditions,
    seat: Seat,
) -> Result<Status> {
    let code = solver.code()?;
    // Debuggers and profilers look for symbols by the library's path, after the process has ended.
    let original = Path::new(&solver.selector);
    let is_same = |copy| Fingerprint::of_file(original).ok() == Fingerprint::of_file(copy).ok();
    let (code, is_cached) = match code {
        Code::Library(copy) if is_same(copy) => (Code::Library(path::absolute(original)?), false),
        other => (other.clone(), matches!(other, Code::Library(_))),
    };
    // A crash would leave the cache's folder behind.
    let _libraries = is_cached.then_some(libraries);

    let game = &**games.find(&board.id.game.name)?;
    let outcome = foreground::play((&code, &solver.params), (game, board), conditions, seat)?;
    let ending = match outcome.failure() {
        Some(failure) => format!("{}: {}", failure.verdict, failure),
        None => format!("ok: {}", lines::figures(&outcome)),
    };
    let text = format!("{} on {}: {ending}", solver.name, board.id.name);
    to_stdout(|out| Ok(writeln!(out, "{}", wording::plain_lines(&text))?))?;
    Ok(Status::fault_if(outcome.result.is_err()))
}
