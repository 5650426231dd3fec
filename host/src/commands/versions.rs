//! `boardbench versions`

use anyhow::{Result, bail};

use super::Status;
use super::options::{Out, Plugins};
use super::output::to_stdout;
use boardbench_games::Registry;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_report::versions::{NotedVersion, VersionTable, listing};
use boardbench_solvers::{self as solvers, Candidate, Preparer};
use boardbench_store::{PREVIOUS, Scope, Store, StoredVersion};

/// List the stored versions of solvers, each compared with a reference on the boards that both played
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardbench versions my-solver
  boardbench versions my-solver --against my-solver@submitted --json")]
pub struct Args {
    /// A solver's name [default: all]
    name: Option<String>,

    /// The reference: NAME or NAME@VERSION [default: the version that shares most boards with the others]
    #[arg(long, value_name = "SOLVER")]
    against: Option<String>,

    /// Prints one line of JSON for each version
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let store = Store::open(&args.out.out)?;
    let versions = with_notes(&store, &of(&store, args.name.as_deref())?)?;
    let find_reference = |argument| {
        find(
            &store,
            argument,
            &args.plugins,
            &args.plugins.games_if_any(),
        )
    };
    let reference = args.against.as_deref().map(find_reference).transpose()?;
    let reference = reference.map(|stored| stored.version);
    let mut plays = store.listed_plays(&Scope::All)?;
    plays.retain(Record::is_present);
    plays.records.sort_by_key(|play| play.id);
    to_stdout(|out| {
        let solvers = versions.chunk_by(|a, b| a.stored.version.name == b.stored.version.name);
        for (index, namesakes) in solvers.enumerate() {
            let table = VersionTable::new(namesakes, &plays.records, reference.as_ref());
            if args.json {
                table.write_json(out)?;
            } else {
                write!(out, "{}", if index == 0 { "" } else { "\n" })?;
                table.write(out)?;
                out.flush()?;
                table.notes().iter().for_each(|note| log::info!("{note}"));
            }
        }
        Ok(())
    })?;
    Ok(Status::Done)
}

/// The versions of one solver, which must have some, or of all.
pub fn of(store: &Store, name: Option<&str>) -> Result<Vec<StoredVersion>> {
    let name = name.map(|name| store.solver_name(name)).transpose()?;
    let name = name.as_deref();
    let versions = store.versions(name)?;
    if let Some(name) = name
        && versions.is_empty()
    {
        let latest = store
            .versions(None)?
            .into_iter()
            .filter(|stored| stored.is_latest);
        let hint = wording::suggest(name, latest.map(|stored| stored.version.name));
        bail!("no solver '{name}' is stored: {hint}");
    }
    Ok(versions)
}

/// The version that `NAME` or `NAME@VERSION` means in the store. As in a run, `previous` counts
/// back from the build that is on disk.
pub fn find(
    store: &Store,
    argument: &str,
    plugins: &Plugins,
    games: &Registry,
) -> Result<StoredVersion> {
    let argument = &*store.solver_name(argument)?;
    let (name, wanted) = match argument.rsplit_once('@') {
        Some(split) if store.versions(Some(argument))?.is_empty() => split,
        _ => (argument, "latest"),
    };
    let name = &*store.solver_name(name)?;
    of(store, Some(name))?;
    let current = match wanted {
        PREVIOUS => hash_on_disk(name, plugins, games)?,
        _ => None,
    };
    store.find_version(name, wanted, current)
}

fn hash_on_disk(name: &str, plugins: &Plugins, games: &Registry) -> Result<Option<Fingerprint>> {
    let catalog = plugins.catalog(games)?;
    let candidate = match name.strip_prefix(solvers::PREFIX) {
        Some(line) => Some(Candidate::from_command(line)),
        None => catalog.present(name).into_iter().next(),
    };
    Ok(candidate.and_then(|candidate| Preparer::new(&catalog).hash_on_disk(&candidate)))
}

/// A table that lists some versions, with the number of games that each has stored.
pub fn table(store: &Store, versions: &[StoredVersion]) -> Result<String> {
    let counts = versions
        .iter()
        .map(|stored| Ok(store.scores(stored)?.len()));
    let counts: Vec<usize> = counts.collect::<Result<_>>()?;
    Ok(listing(with_notes(store, versions)?.iter().zip(counts)).render())
}

fn with_notes(store: &Store, versions: &[StoredVersion]) -> Result<Vec<NotedVersion>> {
    let with_note = |stored: &StoredVersion| {
        Ok(NotedVersion {
            note: store.note(&stored.version)?,
            stored: stored.clone(),
        })
    };
    versions.iter().map(with_note).collect()
}
