//! Plays one board with one solver under the watchdog, and stores nothing.

use anyhow::{Result, ensure};
use boardbench_sandbox::{self as sandbox, interrupt};

use boardbench_games::Registry;
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::Outcome;
use boardbench_model::params::Params;
use boardbench_model::transcript::{Finished, Transcript};
use boardbench_play::{Code, HiddenPaths, Outsider, Supervisor};
use boardbench_solvers::{LibraryCache, Solver, Source};

pub fn play_once(
    solver: &Solver,
    board: &Board,
    conditions: &Conditions,
    games: &Registry,
    libraries: &LibraryCache,
    hidden: HiddenPaths,
) -> Result<Finished> {
    let game = &**games.find(&board.id.game.name)?;
    supervised(solver, board, libraries, hidden, |supervisor, solver| {
        supervisor.play(solver, (game, board), conditions, &interrupt::requested)
    })
}

/// The same, with a judge that is not ours.
pub fn relay_once(
    solver: &Solver,
    board: &Board,
    conditions: &Conditions,
    judge: &Outsider<'_>,
    libraries: &LibraryCache,
    hidden: HiddenPaths,
) -> Result<Finished> {
    supervised(solver, board, libraries, hidden, |supervisor, solver| {
        supervisor.relay(solver, (judge, board), conditions, &interrupt::requested)
    })
}

fn supervised(
    solver: &Solver,
    board: &Board,
    libraries: &LibraryCache,
    hidden: HiddenPaths,
    play: impl FnOnce(&mut Supervisor, (&Code, &Params)) -> Result<Finished>,
) -> Result<Finished> {
    let game = &board.id.game.name;
    ensure!(solver.plays(game), "{} does not play {game}", solver.name);
    if let Source::Broken(failure) = &solver.source {
        let outcome = Outcome::unplayed(failure.clone());
        return Ok(Some((outcome, Transcript::default())));
    }
    let core = sandbox::Cores::claim(1);
    sandbox::pin(core.numbers[0]);
    let mut supervisor = Supervisor::new(libraries.folder(), hidden.into())?;
    play(&mut supervisor, (solver.code()?, &solver.params))
}
