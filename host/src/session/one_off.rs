//! Plays single boards with one solver under the watchdog, and stores nothing.

use anyhow::{Result, ensure};
use boardbench_sandbox::{self as sandbox, interrupt};

use crate::games::Registry;
use crate::model::board::Board;
use crate::model::conditions::Conditions;
use crate::model::outcome::{Outcome, Transcript};
use crate::play::{HiddenPaths, Supervisor};
use crate::solvers::{LibraryCache, Solver, Source};

pub struct OneOff<'a> {
    solver: &'a Solver,
    games: &'a Registry,
    supervisor: Supervisor,
}

impl<'a> OneOff<'a> {
    pub fn new(
        solver: &'a Solver,
        games: &'a Registry,
        libraries: &LibraryCache,
        hidden: HiddenPaths,
    ) -> Result<Self> {
        let supervisor = Supervisor::new(sandbox::cores()[0], libraries.folder(), hidden.into())?;
        Ok(Self {
            solver,
            games,
            supervisor,
        })
    }

    /// `None` if the user interrupts.
    pub fn play(
        &mut self,
        board: &Board,
        conditions: &Conditions,
    ) -> Result<Option<(Outcome, Transcript)>> {
        let (Solver { name, params, .. }, game) = (self.solver, &board.id.game.name);
        let plays = self.solver.plays(game);
        ensure!(plays, "{name} does not play {game}");
        match &self.solver.source {
            Source::Broken(failure) => Ok(Some((
                Outcome::unplayed(failure.clone()),
                Transcript::default(),
            ))),
            _ => {
                let solver = (self.solver.code()?, params);
                let grid = self.games.grid(board)?;
                (self.supervisor).play(
                    solver,
                    (&board.id, &grid),
                    conditions,
                    &interrupt::requested,
                )
            }
        }
    }
}
