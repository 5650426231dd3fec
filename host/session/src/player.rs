//! One thread's share of a plan: it makes each board, and plays it unless the play is stored.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use boardbench_sandbox as sandbox;

use super::attempts::{self, Attempt, Turns};
use super::plan::{Plan, Task};
use super::reuse::StoredPlays;
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::Outcome;
use boardbench_model::params::Params;
use boardbench_model::record::RecordId;
use boardbench_model::transcript::Transcript;
use boardbench_play::{HiddenPaths, Pairing, Supervisor};
use boardbench_solvers::Source;

/// What all the threads of a run read.
pub struct Shared<'a> {
    pub plan: &'a Plan,
    pub stored: StoredPlays,
    /// For each solver, whether the user has been told that it misses plays.
    pub has_dropped_out: Vec<AtomicBool>,
    pub turns: Turns,
    pub temporary: &'a Path,
    pub hidden: HiddenPaths,
}

pub struct Player<'a> {
    shared: &'a Shared<'a>,
    /// Made for the first play that is not reused.
    supervisor: Option<Supervisor>,
}

#[allow(
    clippy::large_enum_variant,
    reason = "only a batch of them exists at a time"
)]
pub enum Ending {
    Stored(RecordId),
    Played(Outcome, Transcript),
}

impl<'a> Player<'a> {
    /// Binds the calling thread to `core`, and with it the generators, judges and solvers it starts.
    pub fn new(shared: &'a Shared<'a>, core: usize) -> Self {
        sandbox::pin(core);
        Self {
            shared,
            supervisor: None,
        }
    }

    fn drop_out(&self, task: Task, reason: &str) {
        if !self.shared.has_dropped_out[task.solver].swap(true, Ordering::Relaxed) {
            log::warn!("{}: {reason}", self.shared.plan.solvers[task.solver].name);
        }
    }

    /// Plays a board with the task's solver, whatever is stored.
    fn ending(
        &mut self,
        task: Task,
        board: &Board,
        params: &Params,
        conditions: &Conditions,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Ending>> {
        let Shared {
            plan,
            turns,
            temporary,
            hidden,
            ..
        } = self.shared;
        let solver = &plan.solvers[task.solver];
        let code = match &solver.source {
            Source::Ready(code) => code,
            Source::Broken(failure) => {
                let outcome = Outcome::unplayed(failure.clone());
                return Ok(Some(Ending::Played(outcome, Transcript::default())));
            }
            Source::Gone(why) => {
                let reason = format!(
                    "{why}, so the games that this earlier version has not played are left out"
                );
                self.drop_out(task, &reason);
                return Ok(None);
            }
        };
        let game = &**plan.games.find(&board.id.game.name)?;
        let played = attempts::settle(turns, cancelled, |cancelled| {
            let supervisor = match &mut self.supervisor {
                Some(supervisor) => supervisor,
                empty => empty.insert(Supervisor::new(temporary, hidden, &conditions.passed)?),
            };
            supervisor.keeps_long_logs = plan.keeps_long_logs;
            let pairing = Pairing {
                code,
                params,
                game,
                board,
                conditions,
            };
            let played = supervisor.play(pairing, cancelled)?;
            Ok(played.map(|(outcome, transcript)| Attempt {
                outcome,
                transcript,
                was_killed: supervisor.was_solver_killed(),
            }))
        })?;
        Ok(played.map(|mut attempt| {
            solver.explain(&mut attempt.outcome, &attempt.transcript.log);
            Ending::Played(attempt.outcome, attempt.transcript)
        }))
    }

    /// Gives up with `None` once `cancelled` returns true.
    pub fn play(
        &mut self,
        task: Task,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<(Task, Board, Ending)>> {
        let Shared { plan, stored, .. } = self.shared;
        let board = self.board(task)?;
        let params = &plan.solvers[task.solver].params;
        let conditions = &plan.conditions(task.set, task.run);
        let ending = match stored.find(plan, task, &board.id) {
            Some(id) => Some(Ending::Stored(id)),
            None => self.ending(task, &board, params, conditions, cancelled)?,
        };
        Ok(ending.map(|ending| (task, board, ending)))
    }

    /// Plays a task with other parameters and conditions than the plan's.
    pub fn play_variant(
        &mut self,
        task: Task,
        params: &Params,
        conditions: &Conditions,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>> {
        let board = self.board(task)?;
        Ok(
            match self.ending(task, &board, params, conditions, cancelled)? {
                Some(Ending::Played(outcome, _)) => Some(outcome),
                Some(Ending::Stored(_)) | None => None,
            },
        )
    }

    fn board(&self, task: Task) -> Result<Board> {
        let make = || self.shared.plan.board(task);
        self.shared.turns.take(make, |_| false)
    }
}
