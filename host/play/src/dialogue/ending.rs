//! The end of a dialogue. The solver and the judge end at about the same time, and a play must get
//! the same verdict whichever of the two the host happens to see first.

use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_sandbox::Activity;

use super::{LiveDialogue, POLL_INTERVAL, Polled};
use crate::verdict::Stop;
use crate::watchdog::News;

/// How long to wait for a process to show what it does, where the system does not say.
const BLIND_WAIT: Duration = Duration::from_millis(50);
/// A judge that has been idle for this long is taken to wait for the solver.
const JUDGE_IDLE: Duration = Duration::from_millis(200);
/// The longer a wait for the solver has lasted, the less often it is looked at: at this fraction.
const BACKOFF: u32 = 20;

/// The state of the solver's stdin.
#[derive(Clone, Copy)]
pub enum Input {
    Open,
    /// The judge closed its output at this time, which it also does as it exits.
    ClosedByJudge(Instant),
    /// Since this time it is certain that no more input will come. The pipe stays open until the
    /// solver has read the rest, which shows whether it wants more.
    Ending(Instant),
    /// The pipe is closed. `awaited_at` says when, if the solver was waiting for input then, and has
    /// neither written nor lived on for long since.
    Closed {
        awaited_at: Option<Instant>,
    },
}

impl Input {
    /// How soon the processes must be looked at again, to move on from this state.
    pub fn poll_interval(self) -> Duration {
        match self {
            Self::Open | Self::Closed { .. } => Duration::MAX,
            Self::ClosedByJudge(since) | Self::Ending(since) => {
                POLL_INTERVAL.max(since.elapsed() / BACKOFF)
            }
        }
    }

    /// Notes that the solver has written. If its input is closed by then, it no longer counts as
    /// waiting for more.
    pub fn note_solvers_output(&mut self) {
        if let Self::Closed { awaited_at } = self {
            *awaited_at = None;
        }
    }
}

impl LiveDialogue<'_, '_> {
    /// Ends the solver's input, once the judge has closed its output and is seen to stay.
    pub(super) fn pass_on_end_of_input(&mut self) {
        if let Input::ClosedByJudge(since) = self.input {
            let stays = |judge: Activity| judge.processes_at_work > 0 && !judge.runs;
            let activity = self.judge.process().activity(None);
            if activity.map_or(since.elapsed() > BLIND_WAIT, stays) {
                self.clock.judge_spoke(Instant::now());
                self.input = Input::Ending(Instant::now());
            }
        }
        if let Some(is_awaited) = self.is_ready_for_eof() {
            self.close_input(is_awaited);
        }
    }

    /// `Some` if the input is [ending](Input::Ending) and the solver has come to rest, with whether
    /// the solver is waiting for more input.
    fn is_ready_for_eof(&self) -> Option<bool> {
        let Input::Ending(since) = self.input else {
            return None;
        };
        match self.solver.activity() {
            Some(solver) if solver.reads => Some(true),
            Some(solver) if solver.runs || solver.sleeps => None,
            activity => (since.elapsed() > BLIND_WAIT).then_some(activity.is_none()),
        }
    }

    fn close_input(&mut self, is_awaited: bool) {
        if let Some(input) = &mut self.solver.process.input {
            input.close();
        }
        let awaited_at = is_awaited.then(Instant::now);
        self.input = Input::Closed { awaited_at };
    }

    /// Call at each tick. A solver that lives on after the end of its input has coped with that.
    pub(super) fn note_if_solver_outlives_input(&mut self) {
        if let Input::Closed { awaited_at } = &mut self.input {
            awaited_at.take_if(|closed| self.solver.has_had_grace(*closed));
        }
    }

    /// After the judge has hung up: sees the solver to its end. `charged` is its time so far, and
    /// the result is its time in all.
    pub(super) fn let_solver_end(&mut self, charged: Duration) -> Result<Duration> {
        let hung_up = Instant::now();
        if self.rules.awaits_exit && self.is_answer_accepted(hung_up)? {
            let accepted = Instant::now();
            self.await_exit(charged, accepted)?;
            let exited = self.solver.exit.and_then(|exit| exit.at);
            return Ok(charged + exited.map_or(Duration::ZERO, |exited| exited - accepted));
        }
        self.solver.stall.close(&self.solver.process);
        self.dismiss_solver(hung_up)?;
        Ok(charged)
    }

    /// Waits for the ruling of a judge that has hung up, and watches the solver meanwhile. False
    /// also if the solver ends first, since nothing then depends on the answer.
    fn is_answer_accepted(&mut self, hung_up: Instant) -> Result<bool> {
        while self.solver.is_running() {
            if let Some(ruling) = self.judge.ruling()? {
                return Ok(ruling.is_ok());
            }
            let overdue = hung_up.elapsed().saturating_sub(self.judges_time_left());
            self.judge.stop_if_late(overdue);
            let is_solver_quiet = self.solver.poll()?.is_none();
            if self.judge.poll()?.is_none() && is_solver_quiet {
                let timeout = self.solver.until_tick();
                self.judge
                    .wait_beside(Some(&self.solver.process), timeout)?;
            }
        }
        Ok(false)
    }

    /// Lets a solver whose answer was accepted run on its own clock, until it exits or is overdue.
    fn await_exit(&mut self, charged: Duration, accepted: Instant) -> Result<()> {
        if !matches!(self.input, Input::Closed { .. }) {
            self.input = Input::Ending(accepted);
        }
        while self.solver.is_running() {
            let time = charged + accepted.elapsed();
            match self.solver.poll()? {
                Some(News::Tick) if time > self.rules.time_limit => {
                    self.solver.request_stop(Stop::Overdue(time));
                }
                Some(News::Output(_)) => self.input.note_solvers_output(),
                Some(News::Tick) => self.note_if_solver_outlives_input(),
                Some(News::Other) => {}
                None => {
                    match self.is_ready_for_eof() {
                        // A plugin that listens has handed control back to the host.
                        Some(true) if self.rules.is_plugin => {
                            self.solver.request_stop(Stop::Unwanted)
                        }
                        Some(is_awaited) => self.close_input(is_awaited),
                        None => {}
                    }
                    self.wait_for_solver(self.input.poll_interval())?;
                }
            }
        }
        Ok(())
    }

    /// Stops a solver whose exit does not matter. It first gets a moment to finish its log, unless
    /// it is waiting for input.
    fn dismiss_solver(&mut self, hung_up: Instant) -> Result<()> {
        let is_waiting = |solver: Activity| solver.reads && !solver.runs;
        while self.solver.exit.is_none() && !self.solver.has_had_grace(hung_up) {
            if self.solver.poll()?.is_none() {
                if self.solver.activity().is_some_and(is_waiting) {
                    break;
                }
                self.wait_for_solver(POLL_INTERVAL)?;
            }
        }
        if self.solver.exit.is_none() {
            self.solver.request_stop(Stop::Unwanted);
        }
        Ok(())
    }

    fn wait_for_solver(&self, timeout: Duration) -> Result<()> {
        let timeout = timeout.min(self.solver.until_tick());
        Ok(boardbench_sandbox::wait(
            &[&self.solver.process],
            &[],
            &[],
            timeout,
        )?)
    }

    /// After the solver has died: lets the judge work through what the solver wrote. If the judge
    /// then hangs up without waiting for more, its ruling counts as having come first.
    pub(super) fn let_judge_catch_up(&mut self, cancelled: &dyn Fn() -> bool) -> Result<()> {
        let due = Instant::now() + self.judges_time_left();
        let mut last_busy = Instant::now();
        while !self.has_judge_hung_up
            && Instant::now() < due.min(last_busy + JUDGE_IDLE)
            && !cancelled()
        {
            if self.poll_judge()? != Polled::Nothing {
                continue;
            }
            if self.judge.awaits_solver() == Some(true) {
                break;
            }
            let activity = self.judge.process().activity(None);
            if activity.is_some_and(|judge| judge.runs) {
                last_busy = Instant::now();
            }
            self.judge.wait(POLL_INTERVAL)?;
        }
        Ok(())
    }
}
