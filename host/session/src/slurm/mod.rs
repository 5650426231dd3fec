//! Plays a plan on a Slurm cluster: submits the plays that the store lacks as a job array, waits,
//! merges what came back, and submits the rest again.

mod array;
mod array_folder;
mod folder;
mod queue;
pub mod task;

use std::ffi::OsString;
use std::ops::ControlFlow;

use anyhow::{Result, anyhow};
use boardbench_sandbox::interrupt;

use array::Array;
use folder::RunFolder;
pub use queue::{check_options, require_commands};

use crate::{Plan, Reuse, Session, Task};
use boardbench_model::record::RecordId;
use boardbench_model::text::wording;

pub struct Cluster<'a> {
    pub shards: usize,
    /// How many times plays that did not come back are submitted again.
    pub retries: usize,
    /// The cores for each shard; `None` leaves that to `sbatch`.
    pub jobs: Option<u16>,
    pub sbatch_options: &'a [OsString],
}

/// How far a run has come.
#[derive(Clone, Copy, Default)]
pub struct ArrayProgress {
    pub plays: usize,
    pub running: usize,
    pub waiting: usize,
}

impl Cluster<'_> {
    /// Returns once the store has all the plays, or the user has interrupted and the jobs are
    /// cancelled. The run's own plays have later ids than the one returned.
    pub fn play(
        &self,
        session: &Session,
        plan: &Plan,
        show: &dyn Fn(ArrayProgress),
    ) -> Result<RecordId> {
        let folder = RunFolder::claim(session, plan)?;
        Array::warn_of_others(&folder);
        let planned = plan.tasks().count();
        let finish = |array: Array<'_>| {
            let plays = planned.saturating_sub(array.ticket.plays);
            array.wait(plays, show)?;
            array.collect(&session.store, &plan.games)?;
            folder.note_span(Some(session.store.last_play()?))
        };
        if let Some(array) = Array::left_in(&folder)? {
            let _until_cancelled = interrupt::ForcedExitGuard::begin();
            log::info!("Going on with job {}.", array.ticket.job.id);
            finish(array)?;
        }
        let is_resumed = folder.since < session.store.last_play()?;
        // No node is needed to say that a solver is broken or gone.
        let is_local = |task: &Task| !plan.solvers[task.solver].is_ready();
        let local = plan.tasks().filter(is_local);
        session.play(plan, local, |_, _, _| Ok(ControlFlow::Continue(())))?;

        for attempt in 0.. {
            let lacking = lacking(session, plan, folder.since)?;
            if lacking.is_empty() {
                break;
            }
            if interrupt::requested() {
                return Ok(folder.since);
            }
            let plays = wording::count(lacking.len(), "game");
            if attempt > self.retries {
                return Err(anyhow!(
                    "{plays} did not come back from Slurm in {}. The others are saved, and the \
                     same command goes on from here. The shards' logs are in {}; if there are \
                     none, check that the nodes can write there",
                    wording::count(attempt, "submission"),
                    folder.path.display()
                ));
            }
            if attempt == 0 && session.reuse == Reuse::Nothing && is_resumed {
                log::info!(
                    "Going on with an earlier --fresh run, which lacks {plays}. To start again, \
                     stop this one and delete {}",
                    folder.path.display()
                );
            }
            let _until_cancelled = interrupt::ForcedExitGuard::begin();
            let array = Array::submit(self, &folder, plan, session, &lacking)?;
            folder.note_span(None)?;
            let id = array.ticket.job.id;
            let shards = wording::count(array.ticket.shards, "shard");
            let again = if attempt == 0 { "" } else { " again" };
            log::info!("Submitted {plays}{again} as job {id}, in {shards}.");
            finish(array)?;
        }
        let since = folder.since;
        folder.remove();
        Ok(since)
    }
}

/// The tasks that are still to be played, and can be.
fn lacking(session: &Session, plan: &Plan, since: RecordId) -> Result<Vec<Task>> {
    let stored = session.stored_plays(plan, since)?;
    let is_lacking =
        |task: &Task| plan.solvers[task.solver].is_ready() && !stored.contains_key(task);
    Ok(plan.tasks().filter(is_lacking).collect())
}
