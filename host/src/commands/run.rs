//! `boardbench run`

use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use boardbench_sandbox::interrupt;

use super::options::PlayFlags;
use super::output::to_stdout;
use super::progress::Progress;
use super::{Status, slurm};
use crate::model::record::{Record, Transcript};
use crate::report::{json, terminal};
use crate::session::{Plan, Session, Shard};
use crate::solvers::Source;
use crate::store;
use crate::text::wording;

pub const GO_ON: &str = "The same command goes on from here.";

/// Play solvers on boards, save every game and print the ranking
#[derive(clap::Args, Clone)]
#[command(
    after_help = "Example:\n  boardbench run protein-greedy ./mine.so --boards protein-32:1-100"
)]
pub struct Args {
    /// A name, NAME@VERSION, the path of a library or exec:COMMAND [default: all that are found]
    #[arg(value_name = "SOLVER")]
    solvers: Vec<String>,

    #[command(flatten)]
    play: PlayFlags,

    /// Plays only share K of N of the boards
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// Names the versions that play, for use as NAME@TAG
    #[arg(long, value_parser = store::check_tag)]
    tag: Option<String>,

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
    let mut flags = args.play.clone();
    let cluster = args.slurm.cluster(&mut flags.jobs)?;
    let (session, mut plan) = flags.prepare(&args.solvers)?;
    if let Some(shard) = args.shard {
        plan.shard = shard;
        session.note_shards(&plan)?;
        if plan.tasks().next().is_none() {
            let Shard { number, count } = shard;
            log::info!("Shard {number}/{count} has no games to play.");
        }
    }
    if let Some(tag) = &args.tag {
        for (entrant, solver) in session.enter(&plan.solvers)?.iter().zip(&plan.solvers) {
            // A failed build must not take the tag from a version that works.
            if !matches!(solver.source, Source::Broken(_)) {
                session.store.tag(&entrant.version, tag)?;
            }
        }
    }
    let records = match &cluster {
        Some(cluster) => slurm::play(cluster, &session, &plan, args.json)?,
        None => play(&session, &plan, args.json)?,
    };
    let report = flags.report(&records);
    if args.json {
        report.notes().iter().for_each(|it| log::info!("{it}"));
    } else {
        to_stdout(|out| Ok(terminal::write(&report, out)?))?;
    }
    let has_failures = records.iter().any(|record| record.outcome.result.is_err());
    let played = records.len();
    // The page reads all the store's records, which need this room.
    drop(report);
    drop(records);
    super::report::refresh_page(&session.store);
    if args.strict && !has_failures {
        require_all(played, &plan)?;
    }
    Ok(Status::fault_if(args.strict && has_failures))
}

/// A gate must not pass on games that were left out.
pub fn require_all(played: usize, plan: &Plan) -> Result<()> {
    let planned = plan.tasks().count();
    ensure!(
        played == planned || interrupt::requested(),
        "only {played} of {planned} games could be played"
    );
    Ok(())
}

/// Plays a plan behind a progress bar, and prints each game if `as_json`.
pub fn play(session: &Session, plan: &Plan, as_json: bool) -> Result<Vec<Record>> {
    let planned = plan.tasks().count();
    let mut progress = Progress::new(planned);
    let records = session.play(plan, |_, record, transcript| {
        progress.note(record);
        if as_json {
            progress.aside(|| print_game(session, record, transcript))?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    drop(progress);
    tell_if_stopped(records.len(), planned, how_to_go_on(session));
    Ok(records)
}

/// Prints a game as JSON. Without a `transcript`, it takes the stored one.
pub fn print_game(
    session: &Session,
    record: &Record,
    transcript: Option<&Transcript>,
) -> Result<()> {
    let transcript = match transcript {
        Some(transcript) => transcript,
        None => &session.store.transcript(record.id)?,
    };
    to_stdout(|out| json::write_game(record, transcript, out))
}

/// For games played here. With `--fresh`, the same command would start again.
pub fn how_to_go_on(session: &Session) -> &'static str {
    match session.fresh {
        true => "Without --fresh, the same command reuses all stored games and plays the rest.",
        false => GO_ON,
    }
}

pub fn tell_if_stopped(done: usize, planned: usize, advice: &str) {
    if interrupt::requested() && done < planned {
        let planned = wording::count(planned, "game");
        log::info!("Stopped after {done} of {planned}. {advice}");
    }
}
