//! `boardbench run --slurm`, and the hidden command that its job array runs.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::playing::Outlets;
use super::progress::Progress;
use super::{Status, playing};
use boardbench_model::record::Record;
use boardbench_session::slurm::{self, Cluster};
use boardbench_session::{Plan, Session};

#[derive(clap::Args, Clone)]
pub struct Flags {
    /// Plays on a Slurm cluster, as a job array of N shards with --jobs cores each
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    slurm: Option<u16>,

    /// How many times the games of lost shards are submitted again
    #[arg(long, value_name = "N", default_value_t = 3, requires = "slurm")]
    slurm_retries: u8,

    /// With --slurm, further options for sbatch
    #[arg(last = true, value_name = "SBATCH_OPTION", requires = "slurm")]
    sbatch_options: Vec<OsString>,
}

impl Flags {
    /// The cluster, if one is asked for. It takes `jobs`, which then means the cores of a shard.
    pub fn cluster(&self, jobs: &mut Option<u16>) -> Result<Option<Cluster<'_>>> {
        let Some(shards) = self.slurm else {
            return Ok(None);
        };
        slurm::check_options(&self.sbatch_options)?;
        slurm::require_commands()?;
        Ok(Some(Cluster {
            shards: shards.into(),
            retries: self.slurm_retries.into(),
            jobs: jobs.take(),
            sbatch_options: &self.sbatch_options,
        }))
    }
}

/// Plays a plan on a cluster behind a progress bar, and then passes on each play.
pub fn play(
    cluster: &Cluster<'_>,
    session: &Session,
    plan: &Plan,
    outlets: &mut Outlets,
) -> Result<Vec<Record>> {
    let planned = plan.tasks().count();
    let progress = Progress::new(planned);
    let since = cluster.play(session, plan, &|array| progress.show(array))?;
    drop(progress);
    let records = session.recall(plan, since)?;
    for record in &records {
        outlets.add(session, plan, record, None)?;
    }
    playing::tell_if_stopped(records.len(), planned, playing::GO_ON);
    Ok(records)
}

/// Play one shard of a job array
#[derive(clap::Args)]
pub struct Args {
    order: PathBuf,
    shard: usize,
}

pub fn run(args: &Args) -> Result<Status> {
    slurm::task::play(&args.order, args.shard)?;
    Ok(Status::Done)
}
