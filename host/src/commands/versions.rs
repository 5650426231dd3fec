//! `boardbench versions`

use anstyle::Style;
use anyhow::{Result, bail};

use super::Status;
use super::options::{Out, Plugins};
use super::output::to_stdout;
use boardbench_games::Registry;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::wording;
use boardbench_report::table::{Align, Table};
use boardbench_solvers::{self as solvers, Candidate, LibraryCache};
use boardbench_stats::share_of_best;
use boardbench_store::{PREVIOUS, Store, StoredVersion};

/// List the stored versions of solvers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench versions my-solver")]
pub struct Args {
    /// A solver's name [default: all]
    name: Option<String>,

    #[command(flatten)]
    out: Out,
}

pub fn run(args: &Args) -> Result<Status> {
    let store = Store::open(&args.out.out)?;
    let table = table(&store, &of(&store, args.name.as_deref())?)?;
    to_stdout(|out| Ok(write!(out, "{table}")?))?;
    Ok(Status::Done)
}

/// The versions of one solver, which must have some, or of all.
pub fn of(store: &Store, name: Option<&str>) -> Result<Vec<StoredVersion>> {
    let name = name.map(|it| store.solver_name(it)).transpose()?;
    let name = name.as_deref();
    let versions = store.versions(name)?;
    if let Some(name) = name
        && versions.is_empty()
    {
        let latest = store.versions(None)?.into_iter().filter(|it| it.is_latest);
        let hint = wording::suggest(name, latest.map(|it| it.version.name));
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
    let candidate = match name.strip_prefix(solvers::PREFIX) {
        Some(line) => Some(Candidate::from_command(line)),
        None => plugins.catalog(None, games)?.named(name).into_iter().next(),
    };
    (candidate.map(|it| Ok(LibraryCache::new()?.take(&it)?.hash))).transpose()
}

pub fn table(store: &Store, versions: &[StoredVersion]) -> Result<String> {
    let mut table = Table::new([
        ("version", Align::Left),
        ("hash", Align::Left),
        ("first run (UTC)", Align::Left),
        ("games", Align::Right),
        ("solved", Align::Right),
        ("score", Align::Right),
        ("of best", Align::Right),
        ("tags", Align::Left),
        ("note", Align::Name),
    ]);
    for stored in versions {
        let version = &stored.version;
        let first_run = humantime::format_rfc3339_seconds(version.first_run).to_string();
        let latest = stored.is_latest.then(|| "(latest)".to_owned());
        let tags: Vec<String> = version.tags.iter().cloned().chain(latest).collect();
        let scores = store.scores(stored)?;
        let solved = Vec::from_iter(scores.iter().filter_map(|it| it.0));
        let shares = Vec::from_iter(
            scores
                .iter()
                .map(|&(score, best)| share_of_best(score, best)),
        );
        let mean = |values: &[f64], places: usize| match values.len() {
            0 => "-".to_owned(),
            count => format!("{:.places$}", values.iter().sum::<f64>() / count as f64),
        };
        let cells = [
            format!("{}@{}", version.name, version.number),
            version.hash.short(),
            first_run[..16].replace('T', " "),
            scores.len().to_string(),
            solved.len().to_string(),
            mean(&solved, 1),
            mean(&shares, 4),
            tags.join(" "),
            wording::excerpt(&store.note(version)?.unwrap_or_default(), 200),
        ];
        table.add(Style::new(), cells);
    }
    Ok(table.render())
}
