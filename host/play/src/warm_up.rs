//! macOS scans a new file before it first loads it, for a good part of a second, and each run plays
//! new copies of its libraries. So there a library is loaded once while no clock runs.

use std::time::Duration;

use anyhow::Result;
use boardbench_sandbox::Stdin;

use super::job::{Code, Opening};
use super::journal::Journal;
use super::start::Start;
use super::verdict::Stop;

/// A library that takes longer to load is left to its first play, which gives the verdict.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Whether this system would charge the solver's first play for a scan of its code.
pub fn is_needed(code: &Code) -> bool {
    cfg!(target_os = "macos") && matches!(code, Code::Library(_))
}

/// Loads the solver's library in a worker, and plays nothing.
pub fn load(start: Start<'_>) -> Result<()> {
    let worker = start.launch_worker(&Opening::Nothing, &mut Journal::new(1)?, Stdin::Nothing)?;
    let started = worker.process.started;
    worker.follow(|_| Ok((started.elapsed() > TIMEOUT).then_some(Stop::Unwanted)))?;
    Ok(())
}
