//! The rows and failure lists that the terminal and Markdown both show.

use anstyle::{AnsiColor, Style};

use super::failures::{self, FailureLine};
use super::table::{Align, Table};
use super::{Gap, Ranking, Report, Standing, measure};
use boardbench_model::game::{GameKind, Measure};
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;
use boardbench_model::text::figures::Precision;
use boardbench_model::text::wording;

/// A solver that fails in thousands of ways must not bury the ranking.
const MOST_CAUSES_LISTED: usize = 20;

pub fn ranking_table(ranking: &Ranking<'_>) -> Table {
    let measure = ranking.shown_measure();
    let measure_title = measure::column_title(measure);
    // An interval serves to compare, and the length of a program's answer tells nothing.
    let has_intervals = ranking.standings.len() > 1;
    let has_moves = ranking.game.kind() == GameKind::BuiltIn;
    let mut columns = vec![("#", Align::Right), ("solver", Align::Name)];
    columns.extend([("solved", Align::Right), ("score", Align::Right)]);
    columns.extend(measure_title.map(|title| (title, Align::Right)));
    columns.extend(has_intervals.then_some(("±95%", Align::Right)));
    columns.extend(has_moves.then_some(("moves", Align::Right)));
    columns.extend([("time", Align::Right), ("", Align::Left)]);

    let scores = ranking.precision(Measure::Mean);
    let figures = ranking.precision(measure);
    let mut table = Table::new(columns);
    for standing in &ranking.standings {
        let (figure, interval) = standing.figure(measure);
        let reach = interval
            .zip(figure)
            .map(|(interval, figure)| interval.reach(figure));
        let mut cells = vec![
            standing.place.map_or("-".into(), |place| place.to_string()),
            standing.entrant.label.clone(),
            format!("{}/{}", standing.solved, ranking.board_count),
            scores.show_or_dash(standing.mean_score),
        ];
        cells.extend(measure_title.map(|_| figures.show_or_dash(figure)));
        cells.extend(has_intervals.then(|| figures.show_or_dash(reach)));
        cells.extend(has_moves.then(|| Precision::fixed(1).show_or_dash(standing.mean_moves)));
        cells.extend([
            standing.mean_time.map_or("-".into(), wording::time),
            mark(standing).to_owned(),
        ]);
        let style = match standing.place {
            _ if standing.is_eliminated => AnsiColor::Red.on_default(),
            Some(1) => Style::new().bold(),
            _ => Style::new(),
        };
        table.add(style, cells);
    }
    table
}

/// `load-error`, `judge-error`, `eliminated`, `incomplete` or `ok`: the first that applies.
pub fn status(standing: &Standing<'_>) -> &'static str {
    let is_judges = |play: &Record| play.outcome.verdict() == Verdict::JudgeError;
    if !standing.has_loaded() {
        Verdict::LoadError.name()
    } else if standing.failures().next().is_some() && standing.failures().all(is_judges) {
        Verdict::JudgeError.name()
    } else if standing.is_eliminated {
        "eliminated"
    } else if standing.place.is_none() {
        "incomplete"
    } else {
        "ok"
    }
}

/// The last cell of a ranking's row.
fn mark(standing: &Standing<'_>) -> &'static str {
    match status(standing) {
        "ok" if standing.gap == Some(Gap::TooClose) => "≈",
        "ok" => "",
        other => other,
    }
}

/// The commonest causes of a solver's failures on any board, and a sentence about the rest.
pub fn failures<'a>(
    report: &Report<'_>,
    standing: &Standing<'a>,
    label: &str,
) -> (Vec<FailureLine<'a>>, Option<String>) {
    let (lines, rest) = failures::by_cause(report, label, standing.all_plays(), MOST_CAUSES_LISTED);
    let rest = (rest > 0).then(|| {
        format!("{label} failed on {rest} more; boardbench report --format csv lists them all.")
    });
    (lines, rest)
}
