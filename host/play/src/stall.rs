//! The watchdog's account of the time for which other work has kept a solver from its core.

use std::cell::Cell;
use std::time::Duration;

use boardbench_sandbox::{Exit, ExitReason, Process, Waiting};

use super::interference::{self, Interference};

/// A late solver is watched for as long again as it was kept waiting, which shows whether it would
/// have been late anyway. That is given up past half of its limit, or this if it is more.
const LEAST_PATIENCE: Duration = Duration::from_millis(500);
/// A solver that has just spoken may have finished, so only the measure's own error is waited out.
const PATIENCE_AFTER_OUTPUT: Duration = Duration::from_millis(40);
/// Waiting is not measured in plays shorter than this, or than a tenth of the time limit if that is
/// less.
const SHORTEST_MEASURED: Duration = Duration::from_millis(20);
/// How a shell exits when its command has died of SIGKILL.
const KILLED_BELOW_A_SHELL: ExitReason = ExitReason::Code(128 + 9);

/// Measures one solver's waits for its core, from its start until its play is decided.
pub struct Stall<'a> {
    waiting: Waiting,
    time_limit: Duration,
    has_just_spoken: bool,
    is_closed: bool,
    seen: &'a Cell<Interference>,
}

impl<'a> Stall<'a> {
    /// Starts measuring. [`Self::conclude`] leaves the result in `seen`.
    pub fn new(process: &Process<'_>, time_limit: Duration, seen: &'a Cell<Interference>) -> Self {
        Self {
            waiting: Waiting::new(process),
            time_limit,
            has_just_spoken: false,
            is_closed: false,
            seen,
        }
    }

    /// Notes that the solver has written to its output or its log, or has exited.
    pub fn note_life(&mut self) {
        self.has_just_spoken = true;
        self.waiting.note_life();
    }

    /// Leaves the judge's `cpu_time` out of the other work on the core, which the two share.
    pub fn excuse_judge(&mut self, cpu_time: Duration) {
        self.waiting.excused = cpu_time;
    }

    /// Takes a sample. Call at each tick of the watchdog.
    pub fn tick(&mut self, process: &Process<'_>) {
        self.has_just_spoken = false;
        if !self.is_closed {
            self.waiting.look(process);
        }
    }

    /// Whether a solver that is late, after `time`, is to be watched a little longer.
    pub fn spares(&mut self, process: &Process<'_>, time: Duration) -> bool {
        let patience = if self.has_just_spoken {
            PATIENCE_AFTER_OUTPUT
        } else {
            LEAST_PATIENCE.max(self.time_limit / 2)
        };
        let waited = self.waiting.so_far(process);
        waited <= patience && interference::excuses(waited, time, self.time_limit)
    }

    /// Stops measuring, since waits after the play is decided don't count. A play too short to have
    /// been harmed is not measured at all.
    pub fn close(&mut self, process: &Process<'_>) {
        let is_long = process.started.elapsed() > SHORTEST_MEASURED.min(self.time_limit / 10);
        if !std::mem::replace(&mut self.is_closed, true) && is_long {
            self.waiting.settle(process);
        }
    }

    /// Records what the machine did to a process that is gone. `was_stopped` says that the watchdog
    /// ended it.
    pub fn conclude(mut self, process: &Process<'_>, exit: &Exit, was_stopped: bool) {
        self.close(process);
        let is_killed = exit.reason.is_from_outside() || exit.reason == KILLED_BELOW_A_SHELL;
        self.seen.set(Interference {
            waited: self.waiting.total(exit.cpu_time),
            was_killed: is_killed && !was_stopped,
            room: process.room(),
        });
    }
}
