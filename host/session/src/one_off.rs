//! Plays one board with one solver under the watchdog, and stores nothing.

use anyhow::{Result, ensure};
use boardbench_sandbox::{self as sandbox, interrupt};

use boardbench_games::Registry;
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::Outcome;
use boardbench_model::transcript::{Finished, Transcript};
use boardbench_play::{HiddenPaths, Outsider, Pairing, Supervisor};
use boardbench_solvers::{LibraryCache, Solver, Source};

pub fn play_once(
    solver: &Solver,
    board: &Board,
    conditions: &Conditions,
    games: &Registry,
    libraries: &LibraryCache,
    hidden: HiddenPaths,
) -> Result<Finished> {
    supervised(
        solver,
        board,
        conditions,
        games,
        libraries,
        hidden,
        |supervisor, pairing| supervisor.play(pairing, &interrupt::requested),
    )
}

/// The same, with a judge that is not ours.
pub fn relay_once(
    solver: &Solver,
    board: &Board,
    conditions: &Conditions,
    judge: &Outsider<'_>,
    games: &Registry,
    libraries: &LibraryCache,
    hidden: HiddenPaths,
) -> Result<Finished> {
    supervised(
        solver,
        board,
        conditions,
        games,
        libraries,
        hidden,
        |supervisor, pairing| supervisor.relay(pairing, judge, &interrupt::requested),
    )
}

fn supervised(
    solver: &Solver,
    board: &Board,
    conditions: &Conditions,
    games: &Registry,
    libraries: &LibraryCache,
    hidden: HiddenPaths,
    play: impl FnOnce(&mut Supervisor, Pairing<'_>) -> Result<Finished>,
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
    let pairing = Pairing {
        code: solver.code()?,
        params: &solver.params,
        game: &**games.find(game)?,
        board,
        conditions,
    };
    play(&mut supervisor, pairing)
}
