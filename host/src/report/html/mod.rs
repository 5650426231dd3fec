//! The report as one page that needs nothing else: its style, its script, a summary of every game
//! and as many replays as fit. Users' text reaches it only as JSON, which the script shows as text.

mod assets;
mod film;
mod pairs;
mod priority;
mod replays;
mod sheet;
mod summary;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use boardbench_sandbox::interrupt;
use serde::Serialize;

use self::sheet::Sheet;
use self::summary::Summary;
use super::Report;
use crate::games::Registry;
use crate::model::record::Record;
use crate::store::Store;

/// What a page may hold.
#[derive(Clone, Copy)]
struct Room {
    bytes: usize,
    replays: usize,
}

impl Room {
    /// The rest of 25 MB is for the style, the script and the closing note.
    const FULL: Self = Self {
        bytes: 24_000_000,
        replays: usize::MAX,
    };
    /// To draw every one of a great many quick games would add much to their run.
    const AFTER_A_RUN: Self = Self {
        replays: 1000,
        ..Self::FULL
    };
    /// Nobody wants to wait after Ctrl-C.
    const INTERRUPTED: Self = Self {
        replays: 20,
        ..Self::FULL
    };
}

const DRAFT_PREFIX: &str = ".boardbench-page-";
/// A draft this old was left by a run that was killed.
const DRAFT_LIFE: Duration = Duration::from_secs(600);

/// Writes the page of a report.
pub fn write(
    report: &Report<'_>,
    store: &Store,
    games: &Registry,
    out: &mut dyn Write,
) -> Result<()> {
    write_within(Room::FULL, report, None, store, games, out)
}

/// Writes a page that opens on one game's replay and shows nothing else.
pub fn write_replay(
    report: &Report<'_>,
    game: &Record,
    store: &Store,
    games: &Registry,
    out: &mut dyn Write,
) -> Result<()> {
    write_within(Room::FULL, report, Some(game), store, games, out)
}

/// Replaces the store's `report.html` in one step, so that a reader never sees half a page.
pub fn save(store: &Store, games: &Registry) -> Result<PathBuf> {
    let path = store.folder().join("report.html");
    let replace = || -> Result<()> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(DRAFT_PREFIX);
        // Unlike a private temporary file, a page is for sharing.
        let create = |path: &Path| File::create_new(path);
        let mut file =
            BufWriter::with_capacity(256 << 10, builder.make_in(store.folder(), create)?);
        let records = store.records()?;
        let relisted = store.relisted(&records)?;
        let room = if interrupt::requested() {
            Room::INTERRUPTED
        } else {
            Room::AFTER_A_RUN
        };
        write_within(
            room,
            &Report::with_relisted(&records, &relisted, store.folder()),
            None,
            store,
            games,
            &mut file,
        )?;
        file.into_inner()
            .map_err(|error| error.into_error())?
            .persist(&path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))?;
    remove_old_drafts(store.folder());
    Ok(path)
}

fn remove_old_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_draft = entry
            .file_name()
            .to_string_lossy()
            .starts_with(DRAFT_PREFIX);
        if is_draft && age().is_some_and(|age| age > DRAFT_LIFE) {
            let _ = fs::remove_file(entry.path());
        }
    }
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
    assets::write_opening(out)?;
    out.write_all(summary.as_bytes())?;
    room.bytes = room.bytes.saturating_sub(summary.len());
    drop(summary);
    let omitted = replays::write(report, &sheets, only, (store, games), room, out)?;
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
