//! One job array, from its submission until its plays are in the main store.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardbench_sandbox::interrupt;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::array_folder::ArrayFolder;
use super::folder::{self, RunFolder};
use super::queue::ArrayJob;
use super::{ArrayProgress, Cluster};
use crate::{Plan, Session, Task};
use boardbench_games::Registry;
use boardbench_model::text::wording;
use boardbench_store::Store;
use boardbench_store::merge::{Merge, Prefer};

/// The bounds of the pause between two calls of `squeue`, which is a tenth of the time waited so
/// far. So a short job is seen to end soon, and a long one does not burden the controller.
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// How long `squeue` may fail, as it does while the controller restarts.
const OUTAGE: Duration = Duration::from_secs(15 * 60);
/// How many of the last lines of a shard's log are shown to the user.
const LOG_LINES: usize = 5;

/// A job array that has been submitted, and whose results have not been merged yet.
pub struct Array<'a> {
    run: &'a RunFolder,
    files: ArrayFolder,
    pub ticket: Ticket,
}

/// The record of a submitted array, from which a later command takes it over if this one is killed.
#[derive(Serialize, Deserialize)]
pub struct Ticket {
    pub job: ArrayJob,
    /// The array's folder, inside the run's.
    files: PathBuf,
    pub shards: usize,
    pub plays: usize,
}

impl<'a> Array<'a> {
    /// Writes the files that the nodes need for these tasks, and submits the array.
    pub fn submit(
        cluster: &Cluster<'_>,
        run: &'a RunFolder,
        plan: &Plan,
        session: &Session,
        tasks: &[Task],
    ) -> Result<Self> {
        // A new name each time, since a node that Slurm has given up on may still be writing.
        let draft = TempDir::with_prefix_in("array-", &run.path)
            .with_context(|| format!("cannot write to {}", run.path.display()))?;
        let files = ArrayFolder {
            folder: draft.path().to_owned(),
        };
        let shards = files.write(plan, session, tasks, cluster.shards)?;
        let ticket = Ticket {
            job: ArrayJob::submit(cluster, &files, shards, &run.path)?,
            files: files.folder.strip_prefix(&run.path)?.to_owned(),
            shards,
            plays: tasks.len(),
        };
        folder::write(&run.path.join("ticket"), &ticket).inspect_err(|_| {
            let _ = ticket.job.cancel();
        })?;
        let _ = draft.keep();
        Ok(Self { run, files, ticket })
    }

    /// The array that an earlier process submitted and never collected.
    pub fn left_in(run: &'a RunFolder) -> Result<Option<Self>> {
        let ticket: Option<Ticket> = folder::read(&run.path.join("ticket"))?;
        Ok(ticket.map(|ticket| {
            let folder = run.path.join(&ticket.files);
            let files = ArrayFolder { folder };
            Self { run, files, ticket }
        }))
    }

    /// Warns of arrays in the same results folder that play other solvers or boards, and so will
    /// not be merged by this run.
    pub fn warn_of_others(run: &RunFolder) {
        for other in run.others() {
            if let Ok(Some(Ticket { job, .. })) = folder::read(&other.join("ticket")) {
                log::warn!(
                    "job {} is an array of other solvers, versions or boards. If no boardbench \
                     waits for it, cancel it and delete {}",
                    job.id,
                    other.display()
                );
            }
        }
    }

    /// Returns when no task is left in the queue. If the user interrupts, they are cancelled.
    pub fn wait(&self, plays_before: usize, show: &dyn Fn(ArrayProgress)) -> Result<()> {
        let job = &self.ticket.job;
        let mut began = Instant::now();
        let mut is_cancelled = false;
        let mut failing_since = None;
        let advice = || {
            let id = job.id;
            format!("job {id} may still be running. The same command goes on with it")
        };
        loop {
            if interrupt::requested() && !is_cancelled {
                log::info!("Cancelling job {}.", job.id);
                // scancel may complain of a job that has just ended.
                if let Err(error) = job.cancel()
                    && !job.states().is_ok_and(|states| states.is_empty())
                {
                    return Err(error.context(advice()));
                }
                is_cancelled = true;
                began = Instant::now();
            }
            match job.states() {
                Ok(states) if states.is_empty() => return Ok(()),
                Ok(states) => {
                    failing_since = None;
                    show(self.progress(plays_before, &states));
                }
                Err(error) => match failing_since {
                    None => {
                        failing_since = Some(Instant::now());
                        log::warn!("{error:#}; still waiting");
                    }
                    Some(since) if since.elapsed() > OUTAGE => return Err(error.context(advice())),
                    Some(_) => {}
                },
            }
            let due = Instant::now() + (began.elapsed() / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            while Instant::now() < due && interrupt::requested() == is_cancelled {
                thread::sleep(SHORTEST_PAUSE / 4);
            }
        }
    }

    fn progress(&self, plays_before: usize, states: &[String]) -> ArrayProgress {
        let saved = |shard| folder::read::<usize>(&self.files.progress(shard)).ok()?;
        let waiting = states.iter().filter(|state| *state == "PENDING").count();
        ArrayProgress {
            plays: plays_before + (1..=self.ticket.shards).filter_map(saved).sum::<usize>(),
            running: states.len() - waiting,
            waiting,
        }
    }

    /// Merges the shards' stores and deletes them. Call it only after [`Self::wait`].
    pub fn collect(self, store: &Store, games: &Registry) -> Result<()> {
        let judge = |played: &_| games.disagreement(played);
        let mut merge = Merge::into(store, &judge, Prefer::Incoming);
        let mut heard = HashSet::new();
        for shard in 1..=self.ticket.shards {
            self.pass_on_log(shard, &mut heard);
            // A store that cannot be opened is a lost shard like any other.
            let results = self.files.results(shard);
            if Store::exists_in(&results) {
                match Store::snapshot(&results) {
                    Ok(snapshot) => merge.add(&snapshot)?,
                    Err(error) => log::warn!("shard {shard} is lost: {error:#}"),
                }
            }
        }
        let ticket = self.run.path.join("ticket");
        fs::remove_file(&ticket).with_context(|| format!("cannot delete {}", ticket.display()))?;
        let _ = fs::remove_dir_all(&self.files.folder);
        Ok(())
    }

    /// Shows the end of a shard's log, without the lines that are already in `heard`. The log has
    /// the shard's warnings and errors, and Slurm's reason for ending it.
    fn pass_on_log(&self, shard: usize, heard: &mut HashSet<String>) {
        let log = fs::read(self.ticket.job.log(&self.run.path, shard)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        for &line in &lines[lines.len().saturating_sub(LOG_LINES)..] {
            if !interrupt::requested() && heard.insert(line.to_owned()) {
                log::info!("shard {shard}: {}", wording::excerpt(line, 300));
            }
        }
    }
}
