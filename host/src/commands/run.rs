//! `boardbench run`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::options::PlayFlags;
use super::output::to_stdout;
use super::{Status, playing, slurm, unsaved};
use boardbench_report::terminal;
use boardbench_session::{Marks, RunRequest, Shard};
use boardbench_store as store;

/// Play solvers on boards, save every game and print the ranking
#[derive(clap::Args, Clone)]
#[command(
    after_help = "Example:\n  boardbench run protein-greedy ./mine.so --boards protein-32:1-100"
)]
pub struct Args {
    /// A name, NAME@VERSION, the path of a library or a source file, or exec:COMMAND [default: all that are found]
    #[arg(value_name = "SOLVER")]
    solvers: Vec<String>,

    #[command(flatten)]
    play: PlayFlags,

    /// Plays each file or folder in DIR as one entry, and no other solver but those named
    #[arg(long, value_name = "DIR", conflicts_with = "watch")]
    entries: Option<PathBuf>,

    /// Plays every game anew, and leaves the stored results as they are
    #[arg(long, conflicts_with_all = ["watch", "tag", "note", "shard", "slurm", "worst"])]
    no_save: bool,

    /// Plays only share K of N of the boards
    #[arg(long, value_name = "K/N", conflicts_with = "slurm")]
    shard: Option<Shard>,

    /// Plays only the N boards on which the solvers last fell furthest short of the best known
    #[arg(long, value_name = "N", conflicts_with_all = ["shard", "watch"])]
    worst: Option<NonZeroUsize>,

    /// Plays each set's boards in an order drawn from this number
    #[arg(long, value_name = "N", conflicts_with = "watch")]
    shuffle: Option<u64>,

    /// Names the versions that play, for use as NAME@TAG
    #[arg(long, value_parser = store::check_tag)]
    tag: Option<String>,

    /// Says what is new in the versions that play; `versions` shows it
    #[arg(long, value_name = "TEXT", conflicts_with = "watch")]
    note: Option<String>,

    /// Prints one line of JSON for each game, in place of the ranking
    #[arg(long)]
    json: bool,

    /// Builds and plays again on each save, and compares with the version before
    #[arg(long, conflicts_with_all = ["json", "strict", "tag", "shard", "slurm"])]
    watch: bool,

    /// Exits with status 1 if any game fails
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    slurm: slurm::Flags,
}

pub fn run(args: &Args) -> Result<Status> {
    if args.watch {
        return super::watch::run(&args.play, &args.solvers);
    }
    let games = &args.play.found.games()?;
    let mut flags = args.play.clone();
    let cluster = args.slurm.cluster(&mut flags.jobs)?;
    let request = RunRequest {
        entries: args.entries.clone(),
        is_unsaved: args.no_save,
        ..flags.request(&args.solvers)
    };
    let (session, mut plan) = flags.workspace(games)?.plan(&request)?;
    plan.narrow(
        &session.store,
        &flags.only.filters,
        args.worst.map(usize::from),
    )?;
    if let Some(seed) = args.shuffle {
        plan.shuffle(seed);
    }
    let (tag, note) = (args.tag.as_deref(), args.note.as_deref());
    session.enter(&mut plan, Marks { tag, note })?;
    if let Some(shard) = args.shard {
        plan.shard = shard;
        session.note_shards(&plan)?;
        if plan.tasks().next().is_none() {
            let Shard { number, count } = shard;
            log::info!("Shard {number}/{count} has no games to play.");
        }
    }
    let records = match &cluster {
        Some(cluster) => slurm::play(cluster, &session, &plan, args.json)?,
        None => playing::play(&session, &plan, args.json)?,
    };
    let has_failures = records.iter().any(|record| record.outcome.result.is_err());
    let played = records.len();
    let status = || {
        if args.strict && !has_failures {
            playing::require_all(played, &plan)?;
        }
        anyhow::Ok(Status::fault_if(args.strict && has_failures))
    };
    if args.no_save {
        let status = status()?;
        if !args.json {
            unsaved::show(records, &session.store, &flags)?;
        }
        return Ok(status);
    }
    let report = flags.report(&records, &session.store)?;
    if args.json {
        report.notes().iter().for_each(|it| log::info!("{it}"));
    } else {
        to_stdout(|out| Ok(terminal::write(&report, out)?))?;
    }
    // The page reads these records again, which need this room.
    drop(report);
    let ids = Vec::from_iter(records.iter().map(|record| record.id));
    drop(records);
    super::report::refresh_page(&session.store, games, &args.play.found.plugins, Some(&ids));
    session.store.require_in_place()?;
    status()
}
