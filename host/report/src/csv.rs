//! One row for each play, for a spreadsheet.

use std::io::Write;

use anyhow::Result;

use super::Report;
use boardbench_model::record::Record;
use boardbench_model::text::wording::plain;
use boardbench_model::{numbers, params};

type Column = (&'static str, fn(&Record) -> String);

const COLUMNS: &[Column] = &[
    ("solver", |it| text(&it.entrant.label)),
    ("game", |it| text(&it.board.game.name)),
    ("board", |it| text(&it.board.name)),
    ("verdict", |it| it.outcome.verdict().to_string()),
    ("score", |it| {
        it.outcome
            .score()
            .map(|score| score.to_string())
            .unwrap_or_default()
    }),
    ("seconds", |it| it.outcome.time.as_secs_f64().to_string()),
    ("moves", |it| it.outcome.move_count.to_string()),
    ("detail", |it| {
        text(&it.outcome.detail().unwrap_or_default())
    }),
    ("cpu_seconds", |it| {
        it.outcome.cpu_time.as_secs_f64().to_string()
    }),
    ("peak_memory", |it| it.outcome.peak_memory.to_string()),
    ("set", |it| text(&it.board.set)),
    ("version", |it| it.entrant.version.number.to_string()),
    ("hash", |it| it.entrant.version.hash.to_string()),
    ("params", |it| text(&params::write(&it.entrant.params))),
    ("seed", |it| it.conditions.seed.to_string()),
    ("time_limit", |it| {
        it.conditions.time_limit.as_secs_f64().to_string()
    }),
    ("memory_limit", |it| it.conditions.memory_limit.to_string()),
    ("setup", |it| text(&it.setup.to_string())),
    ("ended", |it| {
        humantime::format_rfc3339_seconds(it.ended).to_string()
    }),
    ("sandbox", |it| it.conditions.sandbox.is_some().to_string()),
    ("allow_read", |it| {
        let paths = it.conditions.sandbox.iter().flatten();
        text(&Vec::from_iter(paths.map(|path| path.to_string_lossy())).join(";"))
    }),
    ("game_version", |it| {
        let version = it.board.game.version;
        version.map(|it| it.to_string()).unwrap_or_default()
    }),
    ("name", |it| text(&it.entrant.version.name)),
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
    let mut titles = Vec::from_iter(COLUMNS.iter().map(|(title, _)| title.to_string()));
    titles.push("best".into());
    titles.extend(features.iter().map(|it| text(&format!("feature:{it}"))));
    titles.extend(counters.iter().map(|it| text(&format!("counter:{it}"))));
    writer.write_record(titles)?;
    for record in report.records {
        let features = features
            .iter()
            .map(|it| numbers::find(facts.features(record), it));
        let counters = counters
            .iter()
            .map(|it| numbers::find(facts.counters(record), it));
        let figures = [facts.best(record)]
            .into_iter()
            .chain(features)
            .chain(counters);
        let figures = figures.map(|it| it.map(|it| it.to_string()).unwrap_or_default());
        writer.write_record(COLUMNS.iter().map(|(_, cell)| cell(record)).chain(figures))?;
    }
    Ok(out.write_all(&writer.into_inner()?)?)
}

/// Users' text. An apostrophe keeps a spreadsheet from running it as a formula, also where the
/// spreadsheet splits cells at semicolons.
pub(super) fn text(text: &str) -> String {
    let guard = |part: &str| match part.trim_start().starts_with(['=', '+', '-', '@']) {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    plain(text)
        .split(';')
        .map(guard)
        .collect::<Vec<_>>()
        .join(";")
}
