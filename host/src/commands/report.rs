//! `boardbench report`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use super::Status;
use super::options::{Out, Plugins};
use super::output::to_stdout;
use super::selection::{self, GroupCount, Where};
use boardbench_games::{Registry, published};
use boardbench_model::facts::Facts;
use boardbench_model::record::RecordId;
use boardbench_model::text::wording;
use boardbench_report::{
    Ranking, Report, by_board, csv, entry_page, html, json, markdown, standings, terminal,
};
use boardbench_session::require_names;
use boardbench_store::{ListedPlays, Scope, Store};

/// Print the stored results
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardbench report --format csv > games.csv
  boardbench report --by-board --format latex > table.tex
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

    /// Prints a row for each board and solver, with the gaps to the best known, and totals
    #[arg(long, conflicts_with_all = ["standings", "pages"])]
    by_board: bool,

    /// Writes a page for each entry into this new folder, with nothing of the others on it
    #[arg(long, value_name = "DIR", conflicts_with_all = ["solvers", "standings", "format"])]
    pages: Option<PathBuf>,

    /// Also ranks the games on boards that have changed or left their set, and under earlier versions of the game or of what solvers can read
    #[arg(long)]
    all: bool,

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
    /// Only with --by-board
    Latex,
}

pub fn run(args: &Args) -> Result<Status> {
    match args.format {
        Format::Latex => ensure!(args.by_board, "--format latex goes with --by-board"),
        Format::Json | Format::Html => ensure!(
            !args.by_board,
            "--by-board has the formats table, markdown, latex and csv; the page has its table anyway"
        ),
        Format::Table | Format::Markdown | Format::Csv => {}
    }
    let games = &args.plugins.games_if_any();
    let store = Store::open(&args.out.out)?;
    let mut plays = store.listed_plays(&Scope::All)?;
    if plays.records.is_empty() {
        log::warn!("{} holds no games", store.folder().display());
    }
    selection::keep_solvers(&args.solvers, &mut plays, &store)?;
    if args.standings || args.pages.is_some() {
        plays.retain(|play| !play.entrant.is_earlier);
    } else if args.solvers.is_empty() {
        plays.retain(|play| !play.is_resubmitted());
    }
    selection::require_sets(&args.sets, plays.iter().map(|play| &*play.board))?;
    plays.retain(|play| args.sets.is_empty() || args.sets.contains(&play.board.set));
    let mut facts = store.facts(plays.iter())?;
    read_published(games, &plays, &mut facts)?;
    if let Some(boards) = args.only.boards(plays.iter(), &facts)? {
        plays.retain(|play| boards.contains(&play.board.hash));
    }
    require_names(&args.by, &facts.names())?;
    let mut report = Report::of_store(&plays, args.all, store.folder())
        .with_facts(facts)
        .with_shorthand(games, false)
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
    if args.by_board {
        to_stdout(|out| match args.format {
            Format::Markdown => by_board::write_markdown(&report, out),
            Format::Latex => by_board::write_latex(&report, out),
            Format::Csv => by_board::write_csv(&report, out),
            _ => by_board::write_table(&report, out),
        })?;
        for note in report.notes() {
            log::info!("{note}");
        }
        return Ok(Status::Done);
    }
    if args.standings {
        to_stdout(|out| match args.format {
            Format::Table => standings::write_table(&report, out),
            Format::Markdown => standings::write_markdown(&report, out),
            Format::Csv => standings::write_csv(&report, out),
            Format::Json => standings::write_json(&report, out),
            Format::Html | Format::Latex => {
                bail!("--standings has no HTML form; --pages DIR writes pages")
            }
        })?;
        let leads = report.rankings.iter().filter_map(Ranking::unconfirmed_note);
        for note in leads.chain(report.notes()) {
            log::info!("{note}");
        }
        return Ok(Status::Done);
    }
    to_stdout(|out| match args.format {
        Format::Table | Format::Latex => Ok(terminal::write(&report, out)?),
        Format::Markdown => Ok(markdown::write(&report, out)?),
        Format::Csv => csv::write(&report, out),
        Format::Html => html::write(&report, None, &store, games, out),
        Format::Json => json::write(&report, |record| store.transcript(record.id), out),
    })?;
    Ok(Status::Done)
}

/// Takes published scores from the files of the games that are here, since those may have been
/// edited since the last run.
fn read_published(games: &Registry, plays: &ListedPlays, facts: &mut Facts) -> Result<()> {
    for game in games.all().iter().filter_map(|game| game.programs()) {
        let name = &game.settings.name;
        let of_game = plays
            .iter()
            .filter(|play| play.is_present() && play.board.game.name == *name);
        let boards: BTreeSet<&String> = of_game.map(|play| &play.board.name).collect();
        if !boards.is_empty() {
            let scores = published::read(game)?;
            published::check_boards(game, &scores, boards.into_iter().cloned())?;
            facts.set_published(name, &scores, plays.iter());
        }
    }
    Ok(())
}

/// Brings the results folder's page up to date, and says where it is.
pub fn refresh_page(store: &Store, games: &Registry, plugins: &Plugins, run: Option<&[RecordId]>) {
    if let Some(path) = save_page(store, games, plugins, run) {
        log::info!("Plots and replays: {}", path.display());
    }
}

/// Brings the results folder's page up to date. The plays are safe, so a failure is a warning.
pub fn save_page(
    store: &Store,
    games: &Registry,
    plugins: &Plugins,
    run: Option<&[RecordId]>,
) -> Option<PathBuf> {
    let saved = html::save(store, games, plugins.unusual(), run);
    saved.inspect_err(|error| log::warn!("{error:#}")).ok()
}
