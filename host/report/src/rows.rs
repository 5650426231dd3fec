//! The rows and failure lists that the terminal and Markdown both show.

use anstyle::{AnsiColor, Style};

use super::failures::{self, FailureLine};
use super::table::{Align, Table};
use super::{Ranking, Report, Standing};
use boardbench_model::game::Measure;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;
use boardbench_model::text::wording;

/// A solver that fails in thousands of ways must not bury the ranking.
const MOST_CAUSES_LISTED: usize = 20;

/// The title of the column that a measure needs beside the mean score.
pub fn measure_column(measure: Measure) -> Option<&'static str> {
    match measure {
        Measure::Mean => None,
        Measure::Relative => Some("relative"),
        Measure::Rank => Some("rank"),
    }
}

pub fn ranking_table(ranking: &Ranking<'_>) -> Table {
    let measure = measure_column(ranking.shown_measure());
    let units = format!("{}s", ranking.game.answer_unit());
    let mut columns = vec![("#", Align::Right), ("solver", Align::Name)];
    columns.extend([("solved", Align::Right), ("score", Align::Right)]);
    columns.extend(measure.map(|title| (title, Align::Right)));
    columns.extend([
        ("±95%", Align::Right),
        (&*units, Align::Right),
        ("time", Align::Right),
        ("", Align::Left),
    ]);

    let mut table = Table::new(columns);
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".to_owned());
    for standing in &ranking.standings {
        let mut cells = vec![
            or_dash(standing.place.map(|place| place.to_string())),
            standing.entrant.label.clone(),
            format!("{}/{}", standing.solved, standing.plays.len()),
            or_dash(standing.mean_score.map(|score| format!("{score:.1}"))),
        ];
        let (mean, interval) = standing.figure(ranking.shown_measure());
        let decimals = match ranking.shown_measure() {
            Measure::Mean => 1,
            Measure::Relative => 4,
            Measure::Rank => 2,
        };
        cells.extend(measure.map(|_| or_dash(mean.map(|it| format!("{it:.decimals$}")))));
        let interval = interval.zip(mean);
        cells.push(or_dash(
            interval.map(|(it, mean)| format!("{:.decimals$}", it.reach(mean))),
        ));
        cells.push(or_dash(
            standing.mean_moves.map(|moves| format!("{moves:.1}")),
        ));
        cells.push(or_dash(standing.mean_time.map(wording::time)));
        cells.push(status(standing).to_owned());
        let style = match standing.place {
            _ if standing.is_eliminated => AnsiColor::Red.on_default(),
            Some(1) => Style::new().bold(),
            _ => Style::new(),
        };
        table.add(style, cells);
    }
    table
}

pub fn status(standing: &Standing<'_>) -> &'static str {
    let is_judges = |it: &Record| it.outcome.verdict() == Verdict::JudgeError;
    match (standing.has_loaded(), standing.is_eliminated) {
        (false, _) => Verdict::LoadError.name(),
        (_, true) if standing.failures().all(is_judges) => Verdict::JudgeError.name(),
        (_, true) => "eliminated",
        _ if standing.is_separated == Some(false) => "≈",
        _ => "",
    }
}

/// The commonest causes of a solver's failures, and a sentence about the rest.
pub fn failures<'a>(
    report: &Report<'_>,
    standing: &Standing<'a>,
) -> (Vec<FailureLine<'a>>, Option<String>) {
    let label = &standing.entrant.label;
    let (lines, rest) = failures::by_cause(report, label, standing.failures(), MOST_CAUSES_LISTED);
    let rest = (rest > 0).then(|| {
        format!("{label} failed on {rest} more; boardbench report --format csv lists them all.")
    });
    (lines, rest)
}
