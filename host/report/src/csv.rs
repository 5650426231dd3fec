//! One row for each play, for a spreadsheet.

use std::io::Write;

use anyhow::Result;

use super::Report;
use boardbench_model::record::Record;
use boardbench_model::text::wording::plain;
use boardbench_model::{numbers, params};

/// A column's title, and how to make its cell.
type Column = (&'static str, fn(&Record) -> String);

const COLUMNS: &[Column] = &[
    ("solver", |play| text(&play.entrant.label)),
    ("game", |play| text(&play.board.game.name)),
    ("board", |play| text(&play.board.name)),
    ("verdict", |play| play.outcome.verdict().to_string()),
    ("score", |play| number(play.outcome.score())),
    ("seconds", |play| {
        play.outcome.time.as_secs_f64().to_string()
    }),
    ("moves", |play| play.outcome.move_count.to_string()),
    ("detail", |play| {
        text(&play.outcome.detail().unwrap_or_default())
    }),
    ("cpu_seconds", |play| {
        play.outcome.cpu_time.as_secs_f64().to_string()
    }),
    ("peak_memory", |play| play.outcome.peak_memory.to_string()),
    ("set", |play| text(&play.board.set)),
    ("version", |play| play.entrant.version.number.to_string()),
    ("hash", |play| play.entrant.version.hash.to_string()),
    ("params", |play| text(&params::write(&play.entrant.params))),
    ("seed", |play| play.conditions.seed.to_string()),
    ("time_limit", |play| {
        play.conditions.time_limit.as_secs_f64().to_string()
    }),
    ("memory_limit", |play| {
        play.conditions.memory_limit.to_string()
    }),
    ("setup", |play| text(&play.setup.to_string())),
    ("ended", |play| {
        humantime::format_rfc3339_seconds(play.ended).to_string()
    }),
    ("sandbox", |play| {
        play.conditions.sandbox.is_some().to_string()
    }),
    ("allow_read", |play| {
        let paths = play.conditions.sandbox.iter().flatten();
        let paths: Vec<_> = paths.map(|path| path.to_string_lossy()).collect();
        text(&paths.join(";"))
    }),
    ("game_version", |play| {
        let version = play.board.game.version;
        version
            .map(|version| version.to_string())
            .unwrap_or_default()
    }),
    ("name", |play| text(&play.entrant.version.name)),
];
/// A solver that makes up names as it goes must not make the table endless.
const MOST_COUNTERS: usize = 256;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    // The crate's errors would hide a closed pipe.
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    let facts = &report.facts;
    let features = facts.feature_names(report.records);
    let mut counters = facts.counter_names(report.records);
    if counters.len() > MOST_COUNTERS {
        log::warn!("only the first {MOST_COUNTERS} counters have columns; the JSON has them all");
        counters.truncate(MOST_COUNTERS);
    }
    let mut titles: Vec<String> = COLUMNS.iter().map(|(title, _)| title.to_string()).collect();
    titles.extend(["best", "sets", "present", "outside", "run", "published"].map(String::from));
    titles.extend(features.iter().map(|name| text(&format!("feature:{name}"))));
    titles.extend(counters.iter().map(|name| text(&format!("counter:{name}"))));
    writer.write_record(titles)?;
    for play in report.records {
        let mut cells: Vec<String> = COLUMNS.iter().map(|(_, cell)| cell(play)).collect();
        cells.extend([
            number(facts.best(play)),
            text(&report.sets(play).join(";")),
            report.is_present(play).to_string(),
            play.conditions
                .outside
                .map(|hash| hash.to_string())
                .unwrap_or_default(),
            (play.run_index() + 1).to_string(),
            number(facts.published(play)),
        ]);
        cells.extend(
            features
                .iter()
                .map(|name| number(numbers::find(facts.features(play), name))),
        );
        cells.extend(
            counters
                .iter()
                .map(|name| number(numbers::find(facts.counters(play), name))),
        );
        writer.write_record(cells)?;
    }
    Ok(out.write_all(&writer.into_inner()?)?)
}

/// A number with all its digits and no grouping, or an empty cell. Only an extreme one, which would
/// otherwise take hundreds of zeros, gets an exponent.
pub(super) fn number(value: Option<f64>) -> String {
    match value {
        None => String::new(),
        Some(value) if value == 0.0 || (1e-20..1e21).contains(&value.abs()) => value.to_string(),
        Some(value) => format!("{value:e}"),
    }
}

/// Users' text. An apostrophe keeps a spreadsheet from running it as a formula, also where the
/// spreadsheet splits cells at semicolons.
pub(super) fn text(text: &str) -> String {
    let guard = |part: &str| {
        if part.trim_start().starts_with(['=', '+', '-', '@']) {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    let parts: Vec<String> = plain(text).split(';').map(guard).collect();
    parts.join(";")
}
