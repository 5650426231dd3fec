//! One row for each entry: its place, or why it has failed.

use std::collections::HashMap;
use std::io::Write;

use anstyle::Style;
use anyhow::Result;
use serde::Serialize;

use super::table::{Align, Table};
use super::{Ranking, Report, Standing, csv, group, markdown, rows};
use boardbench_model::outcome::Verdict;
use boardbench_model::text::wording::{self, plain};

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
    /// The flags that tell its ranking from others of the set.
    conditions: String,
}

const TITLES: &str = "place,entry,solved,boards,score,relative,rank,status,reason,same_as,set,game,version,conditions";

/// The entries that are the same byte for byte, in groups.
pub(super) fn identical<'a>(ranking: &Ranking<'a>) -> Vec<Vec<&'a str>> {
    let versions = ranking
        .standings
        .iter()
        .map(|it| &it.entrant.version)
        .filter(|it| it.is_entry());
    let mut groups = group(versions.map(|it| (it.hash, &*it.name)));
    for names in &mut groups {
        names.sort_unstable();
        names.dedup();
    }
    groups.retain(|names| names.len() > 1);
    groups
}

/// `ok`, `eliminated`, `load-error`, `judge-error`, or `incomplete` if it lacks games.
pub(super) fn status(ranking: &Ranking<'_>, standing: &Standing<'_>) -> &'static str {
    match standing.is_eliminated {
        true => rows::status(standing),
        false if standing.plays.len() < ranking.board_count => "incomplete",
        false => "ok",
    }
}

/// Its first failure, on one line.
fn reason(standing: &Standing<'_>) -> String {
    let first = (standing.failures()).find_map(|play| Some((play, play.outcome.failure()?)));
    let text = first.map(|(play, failure)| match failure.verdict {
        Verdict::LoadError => failure.to_string(),
        verdict => format!("{verdict} on {}: {failure}", play.board.name),
    });
    let text = text.unwrap_or_default();
    wording::excerpt(&Vec::from_iter(text.split_whitespace()).join(" "), 240)
}

fn rows<'a>(ranking: &Ranking<'a>) -> Vec<Row<'a>> {
    let groups = identical(ranking);
    let twins = groups
        .iter()
        .flat_map(|all| all.iter().map(move |name| (*name, all)));
    let twins = HashMap::<_, _>::from_iter(twins);
    let row = |it: &Standing<'a>| {
        let name = &*it.entrant.version.name;
        let same = twins
            .get(name)
            .into_iter()
            .flat_map(|all| all.iter().copied());
        Row {
            place: it.place,
            entry: &it.entrant.label,
            solved: it.solved,
            boards: ranking.board_count,
            score: it.mean_score,
            relative: it.relative_score,
            rank: it.mean_rank,
            status: status(ranking, it),
            reason: reason(it),
            same_as: same.filter(|other| *other != name).collect(),
            set: ranking.set,
            game: &ranking.game.name,
            version: it.entrant.version.number,
            conditions: wording::command_line(super::flags(ranking.conditions)),
        }
    };
    ranking.standings.iter().map(row).collect()
}

pub fn write_csv(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(TITLES.split(','))?;
    let figure = |value: Option<f64>| value.map(|it| it.to_string()).unwrap_or_default();
    for row in report.rankings.iter().flat_map(rows) {
        writer.write_record([
            row.place.map(|it| it.to_string()).unwrap_or_default(),
            csv::text(row.entry),
            row.solved.to_string(),
            row.boards.to_string(),
            figure(row.score),
            figure(row.relative),
            figure(row.rank),
            row.status.to_owned(),
            csv::text(&row.reason),
            csv::text(&row.same_as.join(";")),
            csv::text(row.set),
            csv::text(row.game),
            row.version.to_string(),
            csv::text(&row.conditions),
        ])?;
    }
    Ok(out.write_all(&writer.into_inner()?)?)
}

/// One object a line.
pub fn write_json(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    for row in report.rankings.iter().flat_map(rows) {
        writeln!(out, "{}", serde_json::to_string(&row)?)?;
    }
    Ok(())
}

pub fn write_table(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    for ranking in &report.rankings {
        writeln!(
            out,
            "{}\n{}",
            plain(&ranking.title()),
            table(ranking).render()
        )?;
    }
    Ok(())
}

pub fn write_markdown(report: &Report<'_>, out: &mut dyn Write) -> Result<()> {
    for ranking in &report.rankings {
        writeln!(out, "## {}\n", markdown::escape(&ranking.title()))?;
        markdown::write_table(&table(ranking), out)?;
        writeln!(out)?;
    }
    Ok(())
}

fn table(ranking: &Ranking<'_>) -> Table {
    let measure = rows::measure_column(ranking.shown_measure());
    let mut columns = vec![("#", Align::Right), ("entry", Align::Name)];
    columns.extend([("solved", Align::Right), ("score", Align::Right)]);
    columns.extend(measure.map(|title| (title, Align::Right)));
    columns.push(("remark", Align::Remark));
    let mut table = Table::new(columns);
    let figure = |value: Option<f64>, decimals: usize| {
        value.map_or("-".to_owned(), |it| format!("{it:.decimals$}"))
    };
    for row in rows(ranking) {
        let mut cells = vec![
            row.place.map_or("-".to_owned(), |it| it.to_string()),
            row.entry.to_owned(),
            format!("{}/{}", row.solved, row.boards),
            figure(row.score, 1),
        ];
        cells.extend(measure.map(|_| figure(row.relative.or(row.rank), 4)));
        let same = (!row.same_as.is_empty()).then(|| format!("same as {}", row.same_as.join(", ")));
        let reason = Some(row.reason).filter(|it| !it.is_empty());
        cells.push(Vec::from_iter(reason.into_iter().chain(same)).join("; "));
        table.add(Style::new(), cells);
    }
    table
}
