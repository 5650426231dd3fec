//! `boardbench report`

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;

use super::Status;
use super::options::{Out, Plugins};
use super::output::to_stdout;
use super::selection::{self, GroupCount, Where};
use boardbench_games::Registry;
use boardbench_model::record::RecordId;
use boardbench_model::text::wording;
use boardbench_report::{Report, csv, entry_page, html, json, markdown, standings, terminal};
use boardbench_session::require_names;
use boardbench_store::Store;

/// Print the stored results
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardbench report --format csv > games.csv
  boardbench report --solver mine --where 'cells>=400' --by crystals")]
pub struct Args {
    #[command(flatten)]
    out: Out,

    /// The form to print
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,

    /// Prints one row for each entry, with its place or why it failed
    #[arg(long, conflicts_with_all = ["solvers", "by"])]
    standings: bool,

    /// Writes a page for each entry into this new folder, with nothing of the others on it
    #[arg(long, value_name = "DIR", conflicts_with_all = ["solvers", "standings", "format"])]
    pages: Option<PathBuf>,

    /// Only this solver: NAME for all its versions, or NAME@VERSION; may be repeated
    #[arg(long = "solver", value_name = "SOLVER")]
    solvers: Vec<String>,

    /// Only this set; may be repeated
    #[arg(long = "set", value_name = "NAME")]
    sets: Vec<String>,

    #[command(flatten)]
    only: Where,

    /// Ranks the solvers apart on each range of this feature or counter
    #[arg(long, value_name = "NAME")]
    by: Option<String>,

    #[command(flatten)]
    groups: GroupCount,

    #[command(flatten)]
    plugins: Plugins,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Markdown,
    Csv,
    Json,
    Html,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games_if_any();
    let store = Store::open(&args.out.out)?;
    let mut records = store.records()?;
    if records.is_empty() {
        log::warn!("{} holds no games", store.folder().display());
    }
    selection::keep_solvers(&args.solvers, &mut records, &store)?;
    if args.standings || args.pages.is_some() {
        records.retain(|it| !it.entrant.is_earlier);
    } else if args.solvers.is_empty() {
        records.retain(|it| !it.is_resubmitted());
    }
    let mut relisted = store.relisted(&records)?;
    let lists = &mut [&mut records, &mut relisted];
    selection::keep_sets(&args.sets, lists, |it| &it.board.set)?;
    let facts = store.facts(lists.iter().flat_map(|it| it.iter()))?;
    args.only.keep(lists, &facts)?;
    require_names(&args.by, &facts.names())?;
    // A play that was first made in a set that is left out is still a row of the exports.
    let mut listed = HashSet::<_>::from_iter(records.iter().map(|it| it.id));
    records.extend(relisted.extract_if(.., |it| listed.insert(it.id)));
    let mut report = Report::with_relisted(&records, &relisted, store.folder())
        .with_facts(facts)
        .with_plugins(args.plugins.unusual());
    if let Some(name) = &args.by {
        report = report.split_by(name, args.groups.groups.into());
    }
    if let Some(folder) = &args.pages {
        let pages = wording::count(
            entry_page::write_all(&report, &store, games, folder)?,
            "page",
        );
        let line = wording::plain(&format!("Wrote {pages} to {}.", folder.display()));
        to_stdout(|out| Ok(writeln!(out, "{line}")?))?;
        return Ok(Status::Done);
    }
    if args.standings {
        to_stdout(|out| match args.format {
            Format::Table => standings::write_table(&report, out),
            Format::Markdown => standings::write_markdown(&report, out),
            Format::Csv => standings::write_csv(&report, out),
            Format::Json => standings::write_json(&report, out),
            Format::Html => bail!("--standings has no HTML form; --pages DIR writes pages"),
        })?;
        report.notes().iter().for_each(|it| log::info!("{it}"));
        return Ok(Status::Done);
    }
    to_stdout(|out| match args.format {
        Format::Table => Ok(terminal::write(&report, out)?),
        Format::Markdown => Ok(markdown::write(&report, out)?),
        Format::Csv => csv::write(&report, out),
        Format::Html => html::write(&report, None, &store, games, out),
        Format::Json => json::write(&report, |record| store.transcript(record.id), out),
    })?;
    Ok(Status::Done)
}

/// Brings the results folder's page up to date. The plays are safe, so a failure is a warning.
pub fn refresh_page(store: &Store, games: &Registry, plugins: &Plugins, run: Option<&[RecordId]>) {
    match html::save(store, games, plugins.unusual(), run) {
        Ok(path) => log::info!("Plots and replays: {}", path.display()),
        Err(error) => log::warn!("{error:#}"),
    }
}
