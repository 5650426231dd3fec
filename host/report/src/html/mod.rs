//! The report as one page that needs nothing else: its style, its script, a summary of every game
//! and as many replays as fit. Users' text reaches it only as JSON, which the script shows as text.

pub(crate) mod assets;
mod exhibit;
mod figures;
mod film;
mod gaps;
mod numbers;
mod pairs;
mod priority;
mod replays;
mod sheet;
mod summary;

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use boardbench_sandbox::interrupt;
use serde::Serialize;

use self::sheet::Sheet;
use self::summary::Summary;
use super::Report;
use boardbench_games::Registry;
use boardbench_model::record::{Record, RecordId};
use boardbench_model::text::{self, wording};
use boardbench_store::{Scope, Store};

/// The page that a run leaves has at least so many plays and replays, and room for so many such runs.
const LATEST: usize = 1000;
const FEWEST_REPLAYS: usize = 10;
const RUNS_SHOWN: usize = 3;
/// How many of the latest searches for parameters have their curves on the page.
const SEARCHES_SHOWN: usize = 3;

/// What a page may hold.
#[derive(Clone, Copy)]
struct Room {
    bytes: usize,
    replays: usize,
    /// Of those, how many may be of games of programs, and how many of these are drawn.
    exhibits: usize,
    pictures: usize,
}

impl Room {
    /// The rest of 25 MB is for the style, the script and the closing note.
    const FULL: Self = Self {
        bytes: 24_000_000,
        replays: usize::MAX,
        exhibits: usize::MAX,
        pictures: 40,
    };
    /// To draw every one of a great many quick games would add much to their run.
    const AFTER_A_RUN: Self = Self {
        replays: 1000,
        exhibits: 40,
        pictures: 3,
        ..Self::FULL
    };
    /// Nobody wants to wait after Ctrl-C.
    const INTERRUPTED: Self = Self {
        replays: 20,
        pictures: 0,
        ..Self::FULL
    };
}

/// Writes the page of a report, or one that opens on `only` one play's replay.
pub fn write(
    report: &Report<'_>,
    only: Option<&Record>,
    store: &Store,
    games: &Registry,
    out: &mut dyn Write,
) -> Result<()> {
    write_within(Room::FULL, report, only, store, games, out)
}

/// Replaces the store's `report.html`. After a `run`, a large store's page has only the latest
/// plays, so that its cost follows the run's size and not the store's.
pub fn save(
    store: &Store,
    games: &Registry,
    plugins: Option<&Path>,
    run: Option<&[RecordId]>,
) -> Result<PathBuf> {
    let path = store.folder().join("report.html");
    ensure!(
        !path.is_file() || is_our_page(&path),
        "{} is not a page of boardbench's, so it is left as it is; write the page with \
         `boardbench report --format html > FILE`",
        path.display()
    );
    let mut room = if interrupt::requested() {
        Room::INTERRUPTED
    } else {
        Room::AFTER_A_RUN
    };
    let mut scope = Scope::All;
    let mut caveat = None;
    if let Some(run) = run
        && let count = LATEST.max(RUNS_SHOWN * run.len())
        && store.holds_over(count)?
    {
        room.replays = room.replays.min(FEWEST_REPLAYS.max(2 * run.len()));
        scope = Scope::Latest(count, run);
        caveat = Some(format!(
            "This page has the last run and the latest {}. boardbench report --format html has all.",
            wording::count(count, "game")
        ));
    }
    let mut plays = store.listed_plays(&scope)?;
    plays.retain(|play| !play.is_resubmitted());
    let mut report = Report::of_store(&plays, false, store.folder())
        .with_plugins(plugins)
        .with_shorthand(games, false);
    report.facts = store.facts(&plays.records)?;
    report.caveat = caveat;
    text::replace_file_with(&path, |page| {
        write_within(room, &report, None, store, games, page)
    })?;
    Ok(path)
}

/// Whether a file starts as the pages of every release do.
fn is_our_page(path: &Path) -> bool {
    const TITLE: &str = "<link rel=\"icon\" href=\"data:,\">\n<title>boardbench</title>\n";
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    read.is_ok()
        && String::from_utf8_lossy(&start)
            .replace('\r', "")
            .contains(TITLE)
}

fn write_within(
    mut room: Room,
    report: &Report<'_>,
    only: Option<&Record>,
    store: &Store,
    games: &Registry,
    out: &mut dyn Write,
) -> Result<()> {
    let sheets = Sheet::all(report);
    let summary = block("summary", &Summary::new(report, &sheets, only))?;
    // A page of one replay may be passed on, and so holds nothing else.
    let searches = store.search_results(if only.is_some() { 0 } else { SEARCHES_SHOWN })?;
    let summary = summary + &block("searches", &searches)?;
    assets::write_opening(out)?;
    out.write_all(summary.as_bytes())?;
    room.bytes = room.bytes.saturating_sub(summary.len());
    drop(summary);
    let source = replays::ReplaySource {
        report,
        store,
        games,
    };
    let omitted = replays::write(&source, &sheets, only, room, out)?;
    out.write_all(block("omitted", &omitted)?.as_bytes())?;
    Ok(assets::write_closing(out)?)
}

/// JSON that the browser leaves unparsed until the script asks for it. With no `<` in it, nothing
/// in it can end its element.
fn block(id: &str, value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value)?.replace('<', r"\u003c");
    Ok(format!(
        "<script type=\"application/json\" id=\"{id}\">{json}</script>\n"
    ))
}
