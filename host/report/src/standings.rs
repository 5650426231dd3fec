//! The standings: one row for each entry, with its place or why it has failed.

use std::collections::HashMap;
use std::io::Write;

use anstyle::Style;
use anyhow::Result;
use serde::Serialize;

use super::table::{Align, Table};
use super::{Ranking, Report, Standing, csv, group, json, markdown, measure, rows};
use boardbench_model::game::Measure;
use boardbench_model::outcome::Verdict;
use boardbench_model::text::wording::{self, plain};

/// The length of the longest reason, in characters.
const LONGEST_REASON: usize = 240;

const CSV_TITLES: &str = "place,entry,solved,boards,score,relative,rank,status,reason,same_as,set,\
                          game,version,conditions,measure,game_version,short_of_time,runs,outside";

#[derive(Serialize)]
struct Row<'a> {
    place: Option<usize>,
    entry: &'a str,
    solved: usize,
    boards: usize,
    score: Option<f64>,
    relative: Option<f64>,
    rank: Option<f64>,
    status: &'static str,
    reason: String,
    same_as: Vec<&'a str>,
    set: &'a str,
    game: &'a str,
    version: u32,
    /// The flags that tell the row's ranking from others of the set.
    conditions: String,
    /// The measure that decided the place.
    measure: Measure,
    game_version: Option<String>,
    /// The number of the entry's plays in which other work kept it from its core.
    short_of_time: usize,
    runs: usize,
    outside: Option<String>,
}

/// The names of the entries that are the same byte for byte, in groups.
pub(super) fn identical<'a>(ranking: &Ranking<'a>) -> Vec<Vec<&'a str>> {
    let versions = ranking
        .standings
        .iter()
        .map(|standing| &standing.entrant.version);
    let entries = versions.filter(|version| version.is_entry());
    let mut groups = group(entries.map(|version| (version.hash, &*version.name)));
    for names in &mut groups {
        names.sort_unstable();
        names.dedup();
    }
    groups.retain(|names| names.len() > 1);
    groups
}

/// An entry's first failure, on one line.
fn reason(standing: &Standing<'_>) -> String {
    let first = standing
        .failures()
        .find_map(|play| Some((play, play.outcome.failure()?)));
    let text = match first {
        None => return String::new(),
        Some((_, failure)) if failure.verdict == Verdict::LoadError => failure.to_string(),
        Some((play, failure)) => format!("{} on {}: {failure}", failure.verdict, play.board.name),
    };
    // A published failure may have lost the compiler's words that followed a colon.
    let words: Vec<&str> = text.trim_end_matches(':').split_whitespace().collect();
    wording::excerpt(&words.join(" "), LONGEST_REASON)
}

fn rows<'a>(ranking: &Ranking<'a>) -> Vec<Row<'a>> {
    let groups = identical(ranking);
    let twins: HashMap<_, _> = groups
        .iter()
        .flat_map(|names| names.iter().map(move |name| (*name, names)))
        .collect();
    let row = |standing: &Standing<'a>| {
        let version = &standing.entrant.version;
        let same = twins.get(&*version.name).copied().into_iter().flatten();
        Row {
            place: standing.place,
            entry: &standing.entrant.label,
            solved: standing.solved,
            boards: ranking.board_count,
            score: standing.mean_score,
            relative: standing.figure(Measure::Relative).0,
            rank: standing.figure(Measure::Rank).0,
            status: rows::status(standing),
            reason: reason(standing),
            same_as: same
                .copied()
                .filter(|other| *other != version.name)
                .collect(),
            set: ranking.set,
            game: &ranking.game.name,
            version: version.number,
            conditions: wording::command_line(super::flags(&ranking.conditions)),
            measure: ranking.scoring.measure,
            game_version: ranking.game.version.map(|version| version.to_string()),
            short_of_time: standing.short_of_time(),
            runs: ranking.runs,
            outside: ranking.conditions.outside.map(|hash| hash.to_string()),
        }
    };
    ranking.standings.iter().map(row).collect()
}

impl Row<'_> {
    /// The last cell of the table for people.
    fn remark(&self) -> String {
        let mut parts = Vec::new();
        if self.place.is_none() {
            parts.push("has not played every board".to_owned());
        }
        if !self.reason.is_empty() {
            parts.push(self.reason.clone());
        }
        if self.short_of_time > 0 {
            parts.push(format!(
                "short of time in {}",
                wording::count(self.short_of_time, "game")
            ));
        }
        if !self.same_as.is_empty() {
            parts.push(format!("same as {}", self.same_as.join(", ")));
        }
        parts.join("; ")
    }
}

pub fn write_csv(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(CSV_TITLES.split(','))?;
    for row in report.rankings.iter().flat_map(rows) {
        writer.write_record([
            row.place.map(|place| place.to_string()).unwrap_or_default(),
            csv::text(row.entry),
            row.solved.to_string(),
            row.boards.to_string(),
            csv::number(row.score),
            csv::number(row.relative),
            csv::number(row.rank),
            row.status.to_owned(),
            csv::text(&row.reason),
            csv::text(&row.same_as.join(";")),
            csv::text(row.set),
            csv::text(row.game),
            row.version.to_string(),
            csv::text(&row.conditions),
            serde_json::from_value(serde_json::to_value(row.measure)?)?,
            row.game_version.unwrap_or_default(),
            row.short_of_time.to_string(),
            row.runs.to_string(),
            row.outside.unwrap_or_default(),
        ])?;
    }
    Ok(out.write_all(&writer.into_inner()?)?)
}

/// Writes one object a line.
pub fn write_json(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    for row in report.rankings.iter().flat_map(rows) {
        json::write_line(&row, out)?;
    }
    Ok(())
}

pub fn write_table(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    for ranking in &report.rankings {
        write!(
            out,
            "{}\n{}",
            plain(&ranking.title()),
            table(ranking).render()
        )?;
        if let Some(note) = ranking.measure_note() {
            writeln!(out, "{note}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub fn write_markdown(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    for ranking in &report.rankings {
        writeln!(out, "## {}\n", markdown::escape(&ranking.title()))?;
        markdown::write_table(&table(ranking), out)?;
        writeln!(
            out,
            "{}",
            ranking
                .measure_note()
                .map(|note| note + "\n")
                .unwrap_or_default()
        )?;
    }
    Ok(())
}

fn table(ranking: &Ranking<'_>) -> Table {
    let measure = ranking.shown_measure();
    let measure_title = measure::column_title(measure);
    let mut columns = vec![("#", Align::Right), ("entry", Align::Name)];
    columns.extend([("solved", Align::Right), ("score", Align::Right)]);
    columns.extend(measure_title.map(|title| (title, Align::Right)));
    columns.push(("remark", Align::Remark));
    let scores = ranking.precision(Measure::Mean);
    let figures = ranking.precision(measure);
    let mut table = Table::new(columns);
    for (row, standing) in rows(ranking).iter().zip(&ranking.standings) {
        let mut cells = vec![
            row.place.map_or("-".to_owned(), |place| place.to_string()),
            row.entry.to_owned(),
            format!("{}/{}", row.solved, row.boards),
            scores.show_or_dash(row.score),
        ];
        cells.extend(measure_title.map(|_| figures.show_or_dash(standing.figure(measure).0)));
        cells.push(row.remark());
        table.add(Style::new(), cells);
    }
    table
}
