//! Plays one board with one solver under the watchdog, and stores nothing.

use anyhow::{Result, ensure};
use boardbench_sandbox::{self as sandbox, interrupt};

use crate::games::Registry;
use crate::model::board::Board;
use crate::model::conditions::Conditions;
use crate::model::outcome::{Outcome, Transcript};
use crate::play::{HiddenPaths, Supervisor};
use crate::solvers::{LibraryCache, Solver, Source};

/// `None` if the user interrupts.
pub fn play_once(
    solver: &Solver,
    board: &Board,
    conditions: &Conditions,
    games: &Registry,
    libraries: &LibraryCache,
    hidden: HiddenPaths,
) -> Result<Option<(Outcome, Transcript)>> {
    let game = &board.id.game.name;
    ensure!(solver.plays(game), "{} does not play {game}", solver.name);
    if let Source::Broken(failure) = &solver.source {
        let outcome = Outcome::unplayed(failure.clone());
        return Ok(Some((outcome, Transcript::default())));
    }
    let mut supervisor = Supervisor::new(sandbox::cores()[0], libraries.folder(), hidden.into())?;
    let (solver, grid) = ((solver.code()?, &solver.params), games.grid(board)?);
    supervisor.play(
        solver,
        (&board.id, &grid),
        conditions,
        &interrupt::requested,
    )
}
