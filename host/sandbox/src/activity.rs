//! What a process and all that it has started are doing.

use std::time::Duration;

/// What a process tree is doing at one moment. Helper threads of runtimes sleep and poll all the
/// time, so only a process's main thread counts as sleeping or polling.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    /// Whether some thread is running or ready to run.
    pub runs: bool,
    /// Whether some process is in a timed sleep.
    pub sleeps: bool,
    /// Whether some thread is blocked reading the pipe that was asked about, or some process is
    /// blocked in `poll` or its like.
    pub reads: bool,
    /// How many processes are alive and are not just waiting for a child.
    pub processes_at_work: usize,
}

/// The scheduler's totals for the living threads of a process tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// The time spent running.
    pub cpu_time: Duration,
    /// The time spent ready to run, while something else had the core.
    pub queued: Duration,
}
