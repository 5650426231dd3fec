//! The few lines with which the run of one solver ends, in place of a ranking.

use std::io::{self, Write};

use boardbench_model::game::Measure;
use boardbench_model::record::Record;
use boardbench_model::text::wording::{self, plain};
use boardbench_stats::{Finding, Side, Tally};

use super::change::ScoreChange;
use super::comparison::Comparison;
use super::details::{self, percent};
use super::table::WIDTH;
use super::terminal::{BOLD, write_cause, write_failures};
use super::{Ranking, Report, Standing};

/// The one solver of a run.
pub struct LoneSolver<'a> {
    /// What the solver is called.
    pub label: &'a str,
    /// An earlier version's plays on the run's boards.
    pub earlier: &'a [Record],
}

/// `out` must strip colour where it is not wanted.
pub fn write(report: &Report<'_>, solver: &LoneSolver<'_>, out: &mut dyn Write) -> io::Result<()> {
    for ranking in &report.rankings {
        let standing = &ranking.standings[0];
        if !standing.has_loaded() {
            if let Some(failure) = standing.plays[0].outcome.failure() {
                write_cause(&standing.entrant.label, failure, out)?;
            }
            continue;
        }
        let subject = subject(report, ranking, solver.label);
        let result = result(report, ranking);
        writeln!(out, "{BOLD}{}{BOLD:#}: {result}", plain(&subject))?;
        let is_ranked =
            |play: &&Record| play.board.set == ranking.set && *play.board.game == *ranking.game;
        let earlier = solver.earlier.iter().filter(is_ranked);
        if let Some(comparison) = Comparison::new(earlier, standing.all_plays()) {
            write_change(&comparison, out)?;
        }
        let lines = extremes(report, ranking).into_iter();
        for line in lines.chain(counters(report, standing)) {
            writeln!(out, "{}", plain(&line))?;
        }
        for note in report.published_notes(ranking) {
            writeln!(out, "{}", plain(&note))?;
        }
        write_failures(report, standing, solver.label, out)?;
        if let Some(note) = super::judge_errors(standing.all_plays()) {
            writeln!(out, "{note}")?;
        }
    }
    let notes = report.notes();
    notes
        .iter()
        .try_for_each(|note| writeln!(out, "{}", plain(note)))
}

/// The solver, with its boards and conditions unless they are the usual ones.
fn subject(report: &Report<'_>, ranking: &Ranking<'_>, label: &str) -> String {
    let board = &ranking.standings[0].plays[0].board;
    let mut subject = label.to_owned();
    if ranking.board_count == 1 {
        subject += &format!(" on {}", report.shorthand.board_in_words(board));
    } else if !report.shorthand.implies_game(board) || ranking.set != ranking.game.name {
        subject += &format!(" on {}", ranking.set);
    }
    let flags = report.shorthand.flags(board, &ranking.conditions);
    if !flags.is_empty() {
        subject += &format!(" ({})", wording::command_line(flags));
    }
    subject
}

/// "49/50 solved, mean 1,234.5, 99.12% of the best, 3 new records."
fn result<'a>(report: &Report<'a>, ranking: &Ranking<'a>) -> String {
    let standing = &ranking.standings[0];
    let mut parts = Vec::new();
    if let [only] = standing.plays[..] {
        parts.push(match &only.outcome.result {
            Ok(score) => format!("score {}", wording::figure(*score)),
            Err(failure) => failure.verdict.to_string(),
        });
        parts[0] += &format!(" in {}", wording::time(only.outcome.time));
    } else {
        parts.push(format!(
            "{}/{} solved",
            standing.solved, ranking.board_count
        ));
        if ranking.runs > 1 {
            parts[0] += &format!(" in {} runs each", ranking.runs);
        }
        let counts_zero = ranking.scoring.counts_failure_as_zero();
        let noun = match standing.failures().next() {
            None => "mean",
            Some(_) if counts_zero => "mean with failures as 0:",
            Some(_) => "their mean",
        };
        let precision = ranking.precision(Measure::Mean);
        let mean = standing.mean_score.map(|mean| precision.show(mean));
        parts.extend(mean.map(|mean| format!("{noun} {mean}")));
    }
    let best = report.against_best(standing);
    if let Some(share) = best
        .mean
        .filter(|&share| share > 1.0 || !best.behind.is_empty())
    {
        parts.push(format!("{} of best", percent(share)));
    }
    if !best.records.is_empty() {
        parts.push(wording::count(best.records.len(), "new record"));
    }
    parts.join(", ") + "."
}

/// "Against main@1: +3.20%, won 40, tied 0, lost 10. Looks better." A is the earlier version.
pub fn write_change(comparison: &Comparison<'_>, out: &mut dyn Write) -> io::Result<()> {
    let boards = comparison.boards.len();
    let earlier = plain(&comparison.entrant(Side::A).label);
    write!(out, "Against {earlier}")?;
    if comparison.unpaired > 0 {
        write!(out, " on {}", wording::count(boards, "board"))?;
    }
    let Tally { a_won, tied, b_won } = comparison.paired.tally();
    let change = ScoreChange::of_means(&comparison.paired);
    let mut parts = Vec::new();
    parts.extend(change.map(|change| {
        let style = change.style();
        let is_partial = comparison.paired.counted() < boards;
        let scope = if is_partial { " where both solved" } else { "" };
        format!("{style}{}{style:#}{scope}", change.text())
    }));
    if boards > 1 && a_won + b_won > 0 {
        parts.push(format!("won {b_won}, tied {tied}, lost {a_won}"));
    }
    let failed = boards - comparison.solved(Side::A);
    if failed > 0 {
        parts.push(format!(
            "{earlier} failed on {}",
            wording::count(failed, "board")
        ));
    }
    if parts.is_empty() {
        parts.push("no board was solved by both".to_owned());
    }
    write!(out, ": {}.", parts.join(", "))?;
    match verdict(comparison, change) {
        Some(verdict) => writeln!(out, " {BOLD}{verdict}{BOLD:#}"),
        None => writeln!(out),
    }
}

/// Stored games of another run only suggest a winner, since the machine's speed drifts.
fn verdict(comparison: &Comparison<'_>, change: Option<ScoreChange>) -> Option<String> {
    let finding = comparison.finding();
    let Some(better) = finding.better() else {
        let Tally { a_won, b_won, .. } = comparison.paired.tally();
        let words = match finding {
            Finding::ScoresBetterButFails(Side::B) => "It fails more often.",
            Finding::ScoresBetterButFails(Side::A) => "It fails less often.",
            _ if comparison.boards.len() == 1 || a_won + b_won == 0 => return None,
            _ => "Not sure yet.",
        };
        return Some(words.to_owned());
    };
    let verb = if comparison.is_confirmed() {
        "It is"
    } else {
        "Looks"
    };
    let adjective = if better == Side::B { "better" } else { "worse" };
    // The mean score is what the line shows, but it need not be what decides.
    let reason = match finding {
        Finding::FailsLess(_) => " by its failures".to_owned(),
        _ if change.and_then(ScoreChange::better) == Some(better) => String::new(),
        _ => format!(" by {}", comparison.measure().noun()),
    };
    Some(format!("{verb} {adjective}{reason}."))
}

/// The slowest game, and the board with most to gain.
fn extremes<'a>(report: &Report<'a>, ranking: &Ranking<'a>) -> Option<String> {
    let standing = &ranking.standings[0];
    if standing.plays.len() == 1 {
        return None;
    }
    let slowest = standing.slowest();
    let mut line = format!(
        "Slowest: {} of {}, on {}.",
        wording::time(slowest.outcome.time),
        wording::exact_time(slowest.conditions.time_limit),
        report.shorthand.board_in_words(&slowest.board)
    );
    let best = report.against_best(standing);
    if let Some((play, share)) = details::worth_a_look(&best.behind).first() {
        let board = report.shorthand.board_in_words(&play.board);
        line += &format!(" Weakest: {} of best, on {board}.", percent(*share));
    }
    Some(line)
}

/// The means of as many of the solver's counters as fit on a line.
fn counters(report: &Report<'_>, standing: &Standing<'_>) -> Option<String> {
    const MORE: &str = " …";
    let names = report.facts.counter_names(standing.plays.iter().copied());
    let mut line = "Mean counters:".to_owned();
    for (index, name) in names.iter().enumerate() {
        let mean = wording::figure(standing.mean_counter(&report.facts, name)?);
        let separator = if index == 0 { "" } else { "," };
        let item = format!("{separator} {name} {mean}");
        if index > 0 && line.len() + item.len() + MORE.len() > WIDTH {
            return Some(line + MORE);
        }
        line += &item;
    }
    (!names.is_empty()).then(|| line + ".")
}
