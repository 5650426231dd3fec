//! Plays single games of one solver under the watchdog, and stores nothing.

use anyhow::{Result, ensure};

use crate::boards::Board;
use crate::interrupt;
use crate::record::{Conditions, Outcome, Transcript};
use crate::solvers::{Shelf, Solver, Source};
use crate::worker::{Private, Seat, os};

pub struct OneOff<'a> {
    solver: &'a Solver,
    seat: Seat,
}

impl<'a> OneOff<'a> {
    pub fn new(solver: &'a Solver, shelf: &Shelf, private: Private) -> Result<Self> {
        let seat = Seat::new(os::cores()[0], shelf.folder(), private.into())?;
        Ok(Self { solver, seat })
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
                (self.seat).play(solver, board, conditions, &interrupt::requested)
            }
        }
    }
}
