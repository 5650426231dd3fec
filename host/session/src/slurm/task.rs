//! What one task of a job array does on its node.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_sandbox::{self as sandbox, interrupt};

use super::array_folder::{ArrayFolder, ShardWork};
use super::folder;
use crate::{Marks, Reuse, Session, temporary_folder};
use boardbench_store::Store;

/// Keeps quick plays from flooding a shared file system.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

/// How many cores Slurm has given this process, if Slurm started it.
pub fn allotted_cores() -> Option<usize> {
    count_in("SLURM_CPUS_PER_TASK").or_else(|| count_in("SLURM_CPUS_ON_NODE"))
}

fn count_in(variable: &str) -> Option<usize> {
    let count = std::env::var(variable).ok()?.parse().ok();
    count.filter(|&count| count > 0)
}

pub fn play(folder: &Path, shard: usize) -> Result<()> {
    interrupt::watch();
    let cores = sandbox::cores().len();
    if count_in("SLURM_CPUS_ON_NODE").is_some_and(|given| given < cores) {
        log::warn!("Slurm does not bind jobs to cores here, so games may share a core");
    }
    let files = ArrayFolder {
        folder: folder.to_owned(),
    };
    let ShardWork {
        mut plan,
        hidden,
        mut outside,
        tasks,
    } = files.read(shard)?;
    outside.require_unchanged()?;
    let session = Session {
        store: Store::create(&files.results(shard))?,
        hidden,
        outside,
        jobs: allotted_cores().unwrap_or(1).min(cores),
        reuse: Reuse::All,
        is_unsaved: false,
        temporary: temporary_folder()?,
    };
    session.enter(&mut plan, Marks::default())?;
    let mut saved = 0_usize;
    let mut due = Instant::now();
    session.play(&plan, tasks.into_iter(), |_, _, _| {
        saved += 1;
        if Instant::now() >= due {
            due = Instant::now() + PROGRESS_INTERVAL;
            folder::write(&files.progress(shard), &saved)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    folder::write(&files.progress(shard), &saved)
}
