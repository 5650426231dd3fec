//! The deadline of a game's program, which does not count the time that other work kept the program
//! from its core.

use std::time::Duration;

use boardbench_sandbox::{Process, Waiting};

/// However busy the machine, a program gets at most this many times its deadline more.
const MOST_EXTRA: u32 = 20;

/// Measures one program's waits for its core, to tell whether it is really late.
pub struct Deadline {
    waiting: Waiting,
    length: Duration,
}

impl Deadline {
    /// A deadline of `length` for a process that has just started.
    pub fn new(process: &Process<'_>, length: Duration) -> Self {
        let waiting = Waiting::new(process);
        Self { waiting, length }
    }

    /// Takes a sample of the program's waiting. Call every few milliseconds.
    pub fn look(&mut self, process: &Process<'_>) {
        // Most programs end within a fiftieth of their deadline, and are never measured.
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
