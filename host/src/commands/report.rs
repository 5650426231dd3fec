//! `boardbench report`

use anyhow::Result;
use clap::ValueEnum;

use super::Status;
use super::options::Out;
use super::output::to_stdout;
use crate::games::Registry;
use crate::report::{Report, csv, html, json, markdown, terminal};
use crate::store::Store;

/// Print all the stored results
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench report --format csv > games.csv")]
pub struct Args {
    #[command(flatten)]
    out: Out,

    /// The form to print
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Markdown,
    Csv,
    Json,
    Html,
}

pub fn run(args: &Args, games: &Registry) -> Result<Status> {
    let store = Store::open(&args.out.out)?;
    let records = store.records()?;
    if records.is_empty() {
        log::warn!("{} holds no games", store.folder().display());
    }
    let relisted = store.relisted(&records)?;
    let report = Report::with_relisted(&records, &relisted, store.folder());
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
pub fn refresh_page(store: &Store, games: &Registry) {
    match html::save(store, games) {
        Ok(path) => log::info!("Plots and replays: {}", path.display()),
        Err(error) => log::warn!("{error:#}"),
    }
}
