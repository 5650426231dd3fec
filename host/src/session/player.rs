//! One thread's share of a plan: it makes each board, and plays it unless the game is stored.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::plan::{Plan, Task};
use crate::boards::Board;
use crate::fingerprint::Fingerprint;
use crate::record::{GameId, Outcome, Transcript};
use crate::solvers::{Source, Stamp};
use crate::wording;
use crate::worker::{Private, Seat};
use crate::{interrupt, runner};

/// What all the threads of a run read.
pub struct Table<'a> {
    pub plan: &'a Plan,
    /// For each set and solver, the stored games by their board's hash.
    pub reusable: Vec<Vec<HashMap<Fingerprint, GameId>>>,
    /// For each solver, whether the user has been told that it misses games.
    pub has_dropped_out: Vec<AtomicBool>,
    pub temporary: &'a Path,
    pub private: Arc<Private>,
}

pub struct Player<'a> {
    table: &'a Table<'a>,
    core: usize,
    /// Made for the first game that is not reused.
    seat: Option<Seat>,
    /// For each solver, the new stamps of its files as the seat found them.
    stamps: Vec<Vec<Stamp>>,
}

pub enum Ending {
    Stored(GameId),
    Played(Outcome, Transcript),
}

impl<'a> Player<'a> {
    pub fn new(table: &'a Table<'a>, core: usize) -> Self {
        Self {
            table,
            core,
            seat: None,
            stamps: vec![Vec::new(); table.plan.solvers.len()],
        }
    }

    fn drop_out(&self, task: Task, reason: &str) {
        if !self.table.has_dropped_out[task.solver].swap(true, Ordering::Relaxed) {
            wording::warn(format!(
                "{}: {reason}",
                self.table.plan.solvers[task.solver].name
            ));
        }
    }

    fn ending(
        &mut self,
        task: Task,
        board: &Board,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Ending>> {
        let Table {
            plan,
            reusable,
            temporary,
            private,
            ..
        } = self.table;
        if let Some(&id) = reusable[task.set][task.solver].get(&board.id.hash) {
            return Ok(Some(Ending::Stored(id)));
        }
        let (solver, conditions) = (&plan.solvers[task.solver], &plan.sets[task.set].1);
        let code = match &solver.source {
            Source::Ready(code) => code,
            Source::Broken(failure) => {
                let outcome = Outcome::unplayed(failure.clone());
                return Ok(Some(Ending::Played(outcome, Transcript::default())));
            }
            Source::Gone => {
                let reason = "only libraries are stored, so the games that this earlier version \
                              has not played are left out";
                self.drop_out(task, reason);
                return Ok(None);
            }
        };
        let mut played = None;
        let stamps = solver.new_stamps();
        if stamps.is_empty() || solver.change().is_none() {
            // Containment has opened the old file, and not one that was put in its place.
            if stamps != self.stamps[task.solver] {
                (self.seat, self.stamps[task.solver]) = (None, stamps);
            }
            let seat = match &mut self.seat {
                Some(seat) => seat,
                empty => empty.insert(Seat::new(self.core, temporary, private.clone())?),
            };
            // While the host is suspended nobody reads the solver's output, so that game is void.
            played = loop {
                let resumptions = interrupt::resumptions();
                let is_void = || interrupt::resumptions() != resumptions;
                let played = seat.play((code, &solver.params), board, conditions, &|| {
                    cancelled() || is_void()
                })?;
                if !is_void() || cancelled() {
                    break played;
                }
            };
        }
        if let Some(change) = solver.change() {
            self.drop_out(task, &change);
            return Ok(None);
        }
        Ok(played.map(|(outcome, transcript)| Ending::Played(outcome, transcript)))
    }
}

impl runner::Player<Task> for Player<'_> {
    type Result = (Task, Board, Ending);

    fn play(&mut self, task: Task, cancelled: &dyn Fn() -> bool) -> Result<Option<Self::Result>> {
        let board = self.table.plan.sets[task.set].0.board(task.board)?;
        let ending = self.ending(task, &board, cancelled)?;
        Ok(ending.map(|ending| (task, board, ending)))
    }
}
