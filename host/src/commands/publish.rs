//! `boardbench publish`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use boardbench_package::DraftFolder;

use super::Status;
use super::options::{GameFlags, Out};
use super::output::to_stdout;
use boardbench_games::boards;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_session::finals::{self, Extras, PlayedSet};
use boardbench_store::{ListedPlays, Scope, Store};

/// Copy results to a new folder, without the solvers' code and logs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench publish public --boards final.toml")]
pub struct Args {
    /// The folder to write
    #[arg(value_name = "DIR")]
    target: PathBuf,

    /// Copies only the games of this set [default: those on the present boards of all sets]
    #[arg(long, value_name = "SET")]
    boards: Option<String>,

    #[command(flatten)]
    out: Out,

    /// Includes the solvers' libraries
    #[arg(long)]
    with_libraries: bool,

    /// Includes the solvers' source, programs and notes
    #[arg(long)]
    with_sources: bool,

    /// Includes what the solvers printed, and their counters
    #[arg(long)]
    with_logs: bool,

    #[command(flatten)]
    found: GameFlags,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.found.games()?;
    let folder = args.target.display();
    ensure!(
        !Store::exists_in(&args.target),
        "{folder} already holds results; name a new folder"
    );
    let source = Store::open(&args.out.out)?;
    let mut plays = source.listed_plays(&Scope::All)?;
    plays.retain(|play| !play.is_resubmitted());
    match &args.boards {
        Some(set) => {
            plays = ListedPlays {
                records: finals::plays_of(&boards::find(set, games)?, plays.records)?,
                relisted: Vec::new(),
            };
        }
        None => {
            let present = plays.iter().filter(|play| play.is_present());
            if let Some(note) = boardbench_report::unranked_note(plays.iter(), present) {
                log::warn!("{}", wording::plain(&note));
            }
            plays.retain(Record::is_present);
        }
    }
    let records = &plays.records;
    let count = wording::count(records.len(), "game");
    let of_set = args.boards.as_ref().map(|set| format!(" of {set}"));
    ensure!(
        !records.is_empty(),
        "{} holds no games{}",
        source.folder().display(),
        of_set.unwrap_or_default()
    );

    if args.boards.is_some() {
        warn_if_unfair(records);
    }

    let extras = Extras {
        with_libraries: args.with_libraries,
        with_sources: args.with_sources,
        with_logs: args.with_logs,
    };
    let draft = DraftFolder::begin(&args.target)?;
    let target = Store::create(draft.path())?;
    finals::publish(&source, &plays, &target, games, extras)?;
    // The page reads the plays again, and needs their room.
    drop((target, plays));
    draft.finish()?;
    super::report::refresh_page(
        &Store::open(&args.target)?,
        games,
        &args.found.plugins,
        None,
    );

    let line = wording::plain(&format!("Copied {count} to {folder}."));
    to_stdout(|out| Ok(writeln!(out, "{line}")?))?;
    Ok(Status::Done)
}

/// Warns of what `verify` will object to. The organiser should hear of a stray rehearsal before the public does.
fn warn_if_unfair(records: &[Record]) {
    let mut set = PlayedSet::default();
    records.iter().for_each(|record| set.add(record));
    for cause in set.unfairness() {
        let warning = format!("`verify --fingerprint` will refuse this set: {cause}");
        log::warn!("{}", wording::plain(&warning));
    }
}
