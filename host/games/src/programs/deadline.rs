//! A game's program is not late for the time that other work has kept it from its core.

use std::time::Duration;

use boardbench_sandbox::{Process, Waiting};

/// However busy the machine, a program gets at most this many times its deadline more.
const MOST_EXTRA: u32 = 20;

pub struct Deadline {
    waiting: Waiting,
    length: Duration,
}

impl Deadline {
    pub fn new(process: &Process<'_>, length: Duration) -> Self {
        let waiting = Waiting::new(process);
        Self { waiting, length }
    }

    /// Call every few milliseconds.
    pub fn look(&mut self, process: &Process<'_>) {
        // Most programs are done by now, and are spared the measuring.
        if process.started.elapsed() > self.length / 50 {
            self.waiting.look(process);
        }
    }

    /// Whether a program that is `overdue` by the wall clock would be so on a core of its own.
    pub fn is_missed(&mut self, process: &Process<'_>, overdue: Duration) -> bool {
        self.look(process);
        !overdue.is_zero() && overdue > self.waiting.so_far(process).min(self.length * MOST_EXTRA)
    }
}
