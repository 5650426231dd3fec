//! What a process and all that it has started are doing.

use std::time::Duration;

/// At one moment. Helper threads of runtimes sleep and poll all the time, so only a process's main
/// thread counts as doing either.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    /// Some thread is on a core, or waits for one.
    pub runs: bool,
    /// Some process waits for time to pass.
    pub sleeps: bool,
    /// Some thread waits to read the pipe that was asked about, or some process polls its files.
    pub reads: bool,
    /// How many processes are alive and are not just waiting for a child.
    pub processes_at_work: usize,
}

/// Of the threads that are alive.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// On a core.
    pub cpu_time: Duration,
    /// Ready to run, while something else had the core.
    pub queued: Duration,
}
