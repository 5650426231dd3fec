//! Plays one board with one solver under the watchdog, and stores nothing.

use anyhow::{Result, ensure};
use boardbench_sandbox::{self as sandbox, interrupt};

use crate::games::Registry;
use crate::model::board::Board;
use crate::model::conditions::Conditions;
use crate::model::outcome::Outcome;
use crate::model::transcript::Transcript;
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
    let core = sandbox::Cores::claim(1);
    sandbox::pin(core.numbers[0]);
    let mut supervisor = Supervisor::new(libraries.folder(), hidden.into())?;
    let (solver, game) = ((solver.code()?, &solver.params), &**games.find(game)?);
    supervisor.play(solver, (game, board), conditions, &interrupt::requested)
}
