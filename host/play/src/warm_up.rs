//! macOS scans a new file before it first loads it, for a good part of a second, and each run plays
//! new copies of its libraries. So there a library is loaded once while no clock runs.

use std::time::Duration;

use anyhow::Result;
use boardbench_sandbox::{Invocation, Stdin};

use super::job::Opening;
use super::journal::Journal;
use super::start::Start;
use super::verdict::Decision;

/// A library that takes longer to load is left to its first play, which gives the verdict.
const PATIENCE: Duration = Duration::from_secs(10);

pub const IS_NEEDED: bool = cfg!(target_os = "macos");

pub fn load(start: Start<'_>) -> Result<()> {
    let job = postcard::to_stdvec(&(&start.job, Opening::Nothing))?;
    let journal = Journal::new(1)?;
    let worker = start.launch(Invocation::Call(&job, &[journal.file()]), Stdin::Nothing)?;
    let started = worker.process.started;
    let decide = |_| match started.elapsed() > PATIENCE {
        true => Ok(Decision::Done),
        false => Ok(Decision::Continue),
    };
    worker.follow(decide).map(drop)
}
