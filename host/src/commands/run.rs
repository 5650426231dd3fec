//! `boardbench run`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use boardbench_games::Registry;
use boardbench_model::facts::Facts;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;
use boardbench_report::{Report, terminal};
use boardbench_session::{Marks, Plan, RunRequest, Session, Shard};
use boardbench_store::{self as store, Store};

use super::lone_run::LoneRun;
use super::options::PlayFlags;
use super::output::to_stdout;
use super::playing::{JsonLines, Outlets};
use super::{Status, playing, report, slurm, unsaved, watch};

/// Play solvers on boards, save every game and print the result
#[derive(clap::Args, Clone)]
#[command(
    after_help = "Examples:\n  boardbench run --boards 0-9\n  boardbench run protein-greedy ./mine.so --boards protein-32:1-100"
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

    /// Leaves `moves` and `log` out of the JSON
    #[arg(long, requires = "json")]
    no_moves: bool,

    /// Writes one solver's answers to DIR/out and its logs to DIR/err [default: the results folder, for ./solver.toml]
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,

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
        return watch::run(&args.play, &args.solvers, args.write.as_deref());
    }
    let games = &args.play.found.games()?;
    let mut flags = args.play.clone();
    let cluster = args.slurm.cluster(&mut flags.jobs)?;
    let (mut session, mut plan) = prepare(args, &flags, games)?;
    let mut outlets = outlets(args, &mut session, &mut plan)?;
    let records = match &cluster {
        Some(cluster) => slurm::play(cluster, &session, &plan, &mut outlets)?,
        None => playing::play(&session, &plan, &mut outlets)?,
    };
    if args.no_save {
        if !args.json {
            let facts = Facts {
                published: session.store.facts(&records)?.published,
                ..Facts::default()
            };
            show(
                flags.bare_report(&records).with_facts(facts),
                &outlets,
                &plan,
                args,
            )?;
            unsaved::show_log(&records, &session.store)?;
            log::info!("Nothing was saved.");
        }
        return status(args, has_failures(&records), records.len(), &plan);
    }
    show(
        flags.report(&records, &session.store)?,
        &outlets,
        &plan,
        args,
    )?;
    let is_at_fault = has_failures(&records);
    let has_loaded = |play: &Record| play.outcome.verdict() != Verdict::LoadError;
    // After a lone solver's compile error, the compiler should have the last word.
    let is_announced = outlets.lone_run.is_none() || records.iter().any(has_loaded);
    let ids: Vec<_> = records.iter().map(|record| record.id).collect();
    // The page reads the plays again, and needs their room.
    drop((records, outlets));
    let plugins = &args.play.found.plugins;
    if is_announced {
        report::refresh_page(&session.store, games, plugins, Some(&ids));
    } else {
        report::save_page(&session.store, games, plugins, Some(&ids));
    }
    session.store.require_in_place()?;
    status(args, is_at_fault, ids.len(), &plan)
}

/// Builds the solvers, chooses the boards and enters the versions in the store.
fn prepare(args: &Args, flags: &PlayFlags, games: &Registry) -> Result<(Session, Plan)> {
    let request = RunRequest {
        entries: args.entries.clone(),
        is_unsaved: args.no_save,
        ..flags.request(&args.solvers)
    };
    let (session, mut plan) = flags.workspace(games)?.plan(&request)?;
    let worst = args.worst.map(usize::from);
    plan.narrow(&session.store, &flags.only.filters, worst)?;
    if let Some(seed) = args.shuffle {
        plan.shuffle(seed);
    }
    let marks = Marks {
        tag: args.tag.as_deref(),
        note: args.note.as_deref(),
    };
    session.enter(&mut plan, marks)?;
    if args.no_save && !args.json && plan.solvers.iter().any(|solver| solver.is_earlier) {
        unsaved::name_as_in(&Store::open(&flags.out.out)?, &mut plan.entrants)?;
    }
    if let Some(shard) = args.shard {
        plan.shard = shard;
        session.note_shards(&plan)?;
        if plan.tasks().next().is_none() {
            let Shard { number, count } = shard;
            log::info!("Shard {number}/{count} has no games to play.");
        }
    }
    Ok((session, plan))
}

fn outlets(args: &Args, session: &mut Session, plan: &mut Plan) -> Result<Outlets> {
    let mut outlets = Outlets::files(session, plan, args.write.as_deref())?;
    if args.json && args.no_moves {
        outlets.json = Some(JsonLines::WithoutMoves);
    } else if args.json {
        outlets.json = Some(JsonLines::Whole);
    } else if args.entries.is_none() {
        outlets.lone_run = LoneRun::begin(&session.store, plan, !args.no_save)?;
    }
    Ok(outlets)
}

fn show(report: Report<'_>, outlets: &Outlets, plan: &Plan, args: &Args) -> Result<()> {
    if args.json {
        report.notes().iter().for_each(|note| log::info!("{note}"));
    } else if let Some(lone_run) = &outlets.lone_run {
        lone_run.conclude(report, plan, &args.solvers)?;
    } else {
        let report = report.with_shorthand(&plan.games, false);
        to_stdout(|out| Ok(terminal::write(&report, out)?))?;
    }
    // `--seed` is easily taken for the way to choose a board.
    let seed = args.play.rules.seed;
    if seed != 0 && args.play.boards.is_empty() && plan.games.chosen().is_some() {
        log::info!(
            "--seed {seed} changed the solver's seed, on the usual boards. \
             For board {seed}, use --boards {seed}."
        );
    }
    Ok(())
}

fn has_failures(records: &[Record]) -> bool {
    records.iter().any(|record| record.outcome.result.is_err())
}

/// Only `--strict` holds a failure against the run, or games that were left out.
fn status(args: &Args, has_failures: bool, played: usize, plan: &Plan) -> Result<Status> {
    if args.strict && !has_failures {
        playing::require_all(played, plan)?;
    }
    Ok(Status::fault_if(args.strict && has_failures))
}
