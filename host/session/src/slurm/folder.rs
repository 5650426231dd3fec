//! The folder in which a run on Slurm keeps its state until it is complete. It is named for what
//! the run plays, so the same command finds it again.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Plan, Reuse, Session, Task};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::record::RecordId;
use boardbench_model::text;

pub struct RunFolder {
    /// The folder's absolute path, which the nodes are given.
    pub path: PathBuf,
    /// The store's last play when the run was first started.
    pub since: RecordId,
    lock: File,
}

/// The ids of the plays that a run has saved lie after `since`.
#[derive(Serialize, Deserialize)]
struct SavedIds {
    since: i64,
    /// Unknown while an array is out.
    until: Option<i64>,
}

impl SavedIds {
    /// Whether another command has played some of the plan's plays since the run stopped. They
    /// must not pass for the cluster's.
    fn is_overtaken(&self, session: &Session, plan: &Plan) -> Result<bool> {
        let Some(until) = self.until.map(RecordId) else {
            return Ok(false);
        };
        let is_remote = |task: &Task| plan.solvers[task.solver].is_ready();
        let stored = session.stored_plays(plan, until)?;
        Ok((stored.iter()).any(|(task, &id)| id > until && is_remote(task)))
    }
}

impl RunFolder {
    pub fn claim(session: &Session, plan: &Plan) -> Result<Self> {
        let name = name(plan, session.reuse != Reuse::All)?;
        let path = path::absolute(session.store.folder().join("slurm").join(name))?;
        let lock = fs::create_dir_all(&path)
            .and_then(|()| File::create(path.join("lock")))
            .with_context(|| format!("cannot write to {}", path.display()))?;
        // Some cluster file systems have no locks, which is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(
                "another boardbench is already running these games on Slurm, in {}",
                path.display()
            );
        }
        let last = session.store.last_play()?.0;
        let since = RecordId(match read::<SavedIds>(&path.join("span"))? {
            Some(span) if !span.is_overtaken(session, plan)? => span.since.min(last),
            _ => last,
        });
        Ok(Self { path, since, lock })
    }

    /// From the first submission on, a repeated command goes on with this run. `until` is the
    /// store's last play once an array has been collected.
    pub fn note_span(&self, until: Option<RecordId>) -> Result<()> {
        let since = self.since.0;
        let until = until.map(|id| id.0);
        write(&self.path.join("span"), &SavedIds { since, until })
    }

    /// The folders of the other unfinished runs in the same results folder.
    pub fn others(&self) -> impl Iterator<Item = PathBuf> {
        let all = self.path.parent().and_then(|all| fs::read_dir(all).ok());
        let all = all
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        all.filter(|path| *path != self.path)
    }

    /// All that matters is in the store by now, so whatever resists is left.
    pub fn remove(self) {
        // NFS keeps a stand-in for a deleted file that is still open.
        drop(self.lock);
        let _ = fs::remove_dir_all(&self.path);
        let _ = self.path.parent().map(fs::remove_dir);
    }
}

fn name(plan: &Plan, is_fresh: bool) -> Result<String> {
    let solvers = plan.solvers.iter();
    let solvers: Vec<_> = solvers
        .map(|solver| (&solver.name, solver.hash, &solver.params))
        .collect();
    let mut hash = Fingerprint::of([postcard::to_stdvec(&(solvers, is_fresh, plan.runs))?]);
    for (set, conditions) in &plan.sets {
        hash = Fingerprint::of([&hash.0[..], &postcard::to_stdvec(conditions)?]);
        for index in 0..set.len() {
            hash = Fingerprint::of([hash.0, set.board(index)?.id.hash.0]);
        }
    }
    Ok(hash.short())
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    text::replace_file(path, &postcard::to_stdvec(value)?)
}

/// `None` if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let read = || match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => anyhow::Ok(None),
        bytes => Ok(Some(postcard::from_bytes(&bytes?)?)),
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
