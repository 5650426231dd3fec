//! Plays single boards with one solver under the watchdog, and stores nothing.

use anyhow::{Result, ensure};
use boardbench_sandbox::{self as sandbox, interrupt};

use crate::games::Registry;
use crate::model::board::Board;
use crate::model::conditions::Conditions;
use crate::model::outcome::Outcome;
use crate::model::transcript::Transcript;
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
        sandbox::pin(sandbox::cores()[0]);
        let supervisor = Supervisor::new(libraries.folder(), hidden.into())?;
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
                let game = &**self.games.find(game)?;
                (self.supervisor).play(solver, (game, board), conditions, &interrupt::requested)
            }
        }
    }
}
