//! `boardbench prune`

use anyhow::{Result, ensure};

use super::options::{Out, Plugins};
use super::output::to_stdout;
use super::{Status, versions};
use boardbench_model::text::wording;
use boardbench_store::{Store, StoredVersion};

/// Delete old versions with their games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench prune my-solver --keep 3")]
pub struct Args {
    /// Each NAME@VERSION to delete; with --keep, solvers' names [default: all]
    #[arg(required_unless_present = "keep")]
    solvers: Vec<String>,

    /// Deletes all but each solver's N latest versions and its tagged ones
    #[arg(long, value_name = "N")]
    keep: Option<usize>,

    /// Only shows what would be deleted
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games_if_any();
    let store = if args.dry_run {
        Store::open(&args.out.out)?
    } else {
        Store::edit(&args.out.out)?
    };
    let mut doomed = Vec::new();
    if let (Some(keep), []) = (args.keep, &args.solvers[..]) {
        doomed = beyond(keep, &versions::of(&store, None)?);
    }
    for argument in &args.solvers {
        let mut found = match args.keep {
            Some(keep) => beyond(keep, &versions::of(&store, Some(argument))?),
            None => {
                let found = versions::find(&store, argument, &args.plugins, games)?;
                ensure!(
                    found.version.name != *argument,
                    "name a version, {argument}@N, or add --keep N"
                );
                vec![found]
            }
        };
        found.retain(|new| doomed.iter().all(|known| known.version != new.version));
        doomed.extend(found);
    }
    if !doomed.is_empty() {
        let table = versions::table(&store, &doomed)?;
        if !args.dry_run {
            store.prune(&doomed)?;
            super::report::refresh_page(&store, games, &args.plugins, None);
        }
        to_stdout(|out| Ok(write!(out, "{table}")?))?;
    } else if !args.dry_run && store.has_unused_room()? {
        store.prune(&[])?;
    }
    let verb = if args.dry_run {
        "Would delete"
    } else {
        "Deleted"
    };
    log::info!("{verb} {}.", wording::count(doomed.len(), "version"));
    Ok(Status::Done)
}

fn beyond(keep: usize, versions: &[StoredVersion]) -> Vec<StoredVersion> {
    let solvers = versions.chunk_by(|a, b| a.version.name == b.version.name);
    let old = solvers.flat_map(|versions| versions.iter().skip(keep));
    old.filter(|stored| stored.version.tags.is_empty())
        .cloned()
        .collect()
}
