//! Plays single games of one solver under the watchdog, and stores nothing.

use anyhow::{Result, ensure};
use boardbench_sandbox::{self as sandbox, interrupt};

use crate::boards::Board;
use crate::model::record::{Conditions, Outcome, Transcript};
use crate::play::{HiddenPaths, Supervisor};
use crate::solvers::{LibraryCache, Solver, Source};

pub struct OneOff<'a> {
    solver: &'a Solver,
    supervisor: Supervisor,
}

impl<'a> OneOff<'a> {
    pub fn new(solver: &'a Solver, libraries: &LibraryCache, hidden: HiddenPaths) -> Result<Self> {
        let supervisor = Supervisor::new(sandbox::cores()[0], libraries.folder(), hidden.into())?;
        Ok(Self { solver, supervisor })
    }

    /// `None` if the user interrupts.
    pub fn play(
        &mut self,
        board: &Board,
        conditions: &Conditions,
    ) -> Result<Option<(Outcome, Transcript)>> {
        let (Solver { name, params, .. }, game) = (self.solver, board.game());
        let plays = self.solver.plays(game);
        ensure!(plays, "{name} does not play {}", game.name());
        match &self.solver.source {
            Source::Broken(failure) => Ok(Some((
                Outcome::unplayed(failure.clone()),
                Transcript::default(),
            ))),
            _ => {
                let solver = (self.solver.code()?, params);
                (self.supervisor).play(solver, board, conditions, &interrupt::requested)
            }
        }
    }
}
