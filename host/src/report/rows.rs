//! The rows and failure lists that the terminal and Markdown both show.

use anstyle::{AnsiColor, Style};

use super::table::{Align, Table};
use super::{Ranking, Report, Standing};
use crate::model::game::Measure;
use crate::model::outcome::{Failure, Verdict};
use crate::model::record::Record;
use crate::text::wording;

/// A solver that fails on thousands of boards must not bury the ranking.
const MOST_FAILURES_LISTED: usize = 20;

pub fn ranking_table(ranking: &Ranking<'_>) -> Table {
    let measure = match ranking.game.measure {
        Measure::Mean => None,
        Measure::Relative => Some("relative"),
        Measure::Rank => Some("rank"),
    };
    let mut columns = vec![("#", Align::Right), ("solver", Align::Name)];
    columns.extend([("solved", Align::Right), ("score", Align::Right)]);
    columns.extend(measure.map(|title| (title, Align::Right)));
    columns.extend([
        ("±95%", Align::Right),
        ("moves", Align::Right),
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
        let (mean, interval, decimals) = match ranking.game.measure {
            Measure::Mean => (None, standing.score_interval, 1),
            Measure::Relative => (standing.relative_score, standing.relative_interval, 4),
            Measure::Rank => (standing.mean_rank, standing.rank_interval, 2),
        };
        cells.extend(measure.map(|_| or_dash(mean.map(|it| format!("{it:.decimals$}")))));
        let interval = interval.zip(mean.or(standing.mean_score));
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

fn status(standing: &Standing<'_>) -> &'static str {
    let is_judges = |it: &Record| it.outcome.verdict() == Verdict::JudgeError;
    match (standing.has_loaded(), standing.is_eliminated) {
        (false, _) => Verdict::LoadError.name(),
        (_, true) if standing.failures().all(is_judges) => Verdict::JudgeError.name(),
        (_, true) => "eliminated",
        _ if standing.is_separated == Some(false) => "≈",
        _ => "",
    }
}

pub struct FailureLine<'a> {
    /// The solver, and the board if it matters.
    pub subject: String,
    pub failure: &'a Failure,
    pub command: String,
}

/// A solver's first failures, and a sentence about the rest.
pub fn failures<'a>(
    report: &Report<'_>,
    standing: &Standing<'a>,
) -> (Vec<FailureLine<'a>>, Option<String>) {
    let label = &standing.entrant.label;
    let is_one_failure = !standing.has_loaded();
    let most = if is_one_failure {
        1
    } else {
        MOST_FAILURES_LISTED
    };
    let lines = standing.failures().take(most).filter_map(|play| {
        let place = if is_one_failure {
            String::new()
        } else {
            format!(" on {}", play.board.name)
        };
        Some(FailureLine {
            subject: format!("{label}{place}"),
            failure: play.outcome.failure()?,
            command: report.repeat_command(play),
        })
    });
    let rest = standing.failures().skip(most).count();
    let rest = (rest > 0 && !is_one_failure).then(|| {
        format!("{label} failed on {rest} more; boardbench report --format csv lists them all.")
    });
    (lines.collect(), rest)
}
