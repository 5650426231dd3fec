//! A comparison as it appears in a terminal. The verdict comes last, where the eye rests.

use std::io::{self, Write};

use anstyle::Style;

use super::{Comparison, Group};
use crate::report::Report;
use crate::report::rows::FailureLine;
use crate::report::table::{Align, Table};
use crate::report::terminal::{BOLD, DIM, write_failure};
use crate::stats::{Interval, Looks, Side};
use crate::text::wording::plain;

/// How many regressions, and failures of each side, are listed. The JSON has them all.
const MOST_LISTED: usize = 5;

/// `report` is that of the same records. `out` must strip colour where it is not wanted.
pub fn write(
    comparison: &Comparison<'_>,
    groups: &[Group],
    report: &Report<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let figures = Figures::fitting(comparison);
    writeln!(out, "{BOLD}{}{BOLD:#}", plain(&comparison.title()))?;
    writeln!(out, "{}", sides(comparison, figures).render())?;
    for table in [regressions(comparison, figures), breakdown(groups, figures)] {
        if table.rows.len() > 1 {
            writeln!(out, "{}", table.render())?;
        }
    }
    write_failures(comparison, Side::A, report, out)?;
    write_failures(comparison, Side::B, report, out)?;
    for note in report.notes() {
        writeln!(out, "{DIM}{}{DIM:#}", plain(&note))?;
    }
    for note in comparison.notes() {
        writeln!(out, "{note}")?;
    }
    let tally = comparison.paired.tally();
    if let Some(mean) = comparison.paired.mean_difference() {
        writeln!(
            out,
            "B won {}, tied {} and lost {}.",
            tally.b_won, tally.tied, tally.a_won
        )?;
        write!(out, "Mean of B - A: {}", figures.difference(Some(mean)))?;
        if let Some(base) = comparison.mean_score(Side::A).filter(|base| *base > 0.0) {
            write!(out, " ({:+.2}%)", 100.0 * mean / base)?;
        }
        if let interval @ Some(_) = comparison.interval() {
            write!(out, ", 95% interval {}", figures.interval(interval))?;
        }
        writeln!(out, ".")?;
    }
    writeln!(out, "{BOLD}{}{BOLD:#}", comparison.summary())
}

fn sides(comparison: &Comparison<'_>, figures: Figures) -> Table {
    let mut table = Table::new([
        ("", Align::Left),
        ("solver", Align::Name),
        ("solved", Align::Right),
        ("score", Align::Right),
    ]);
    let boards = comparison.pairs.len();
    for side in [Side::A, Side::B] {
        let is_better = comparison.finding().better() == Some(side);
        let cells = [
            format!("{side:?}"),
            comparison.entrant(side).label.clone(),
            format!("{}/{boards}", boards - comparison.failures(side).count()),
            figures.score(comparison.mean_score(side)),
        ];
        table.add(if is_better { BOLD } else { Style::new() }, cells);
    }
    table
}

fn regressions(comparison: &Comparison<'_>, figures: Figures) -> Table {
    let mut table = Table::new([
        ("B's worst boards", Align::Name),
        ("A", Align::Right),
        ("B", Align::Right),
        ("B - A", Align::Right),
    ]);
    for pair in comparison.regressions().into_iter().take(MOST_LISTED) {
        let [a, b] = [pair.a, pair.b].map(|play| figures.score(play.outcome.score()));
        let difference = figures.difference(pair.difference());
        table.add(Style::new(), [pair.a.board.name.clone(), a, b, difference]);
    }
    table
}

fn breakdown(groups: &[Group], figures: Figures) -> Table {
    let mut table = Table::new([
        ("boards by", Align::Left),
        ("", Align::Left),
        ("both solved", Align::Right),
        ("B - A", Align::Right),
        ("95% interval", Align::Right),
    ]);
    let mut above = None;
    for Group {
        feature,
        values,
        boards,
        paired,
    } in groups
    {
        let is_repeated = above.replace(feature) == Some(feature);
        let cells = [
            if is_repeated { "" } else { feature }.to_string(),
            match (values.start(), values.end()) {
                (low, high) if low == high => low.to_string(),
                (low, high) => format!("{low}-{high}"),
            },
            format!("{}/{boards}", paired.scored()),
            figures.difference(paired.mean_difference()),
            figures.interval(paired.interval(Looks::Once)),
        ];
        table.add(Style::new(), cells);
    }
    table
}

fn write_failures(
    comparison: &Comparison<'_>,
    side: Side,
    report: &Report<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    for play in comparison.failures(side).take(MOST_LISTED) {
        if let Some(failure) = play.outcome.failure() {
            let subject = format!("{side:?} on {}", play.board.name);
            let command = report.repeat_command(play);
            write_failure(
                &FailureLine {
                    subject,
                    failure,
                    command,
                },
                out,
            )?;
        }
    }
    match comparison.failures(side).count() {
        0 => Ok(()),
        1..=MOST_LISTED => writeln!(out),
        all => writeln!(
            out,
            "{side:?} failed on {} more; --json lists them.\n",
            all - MOST_LISTED
        ),
    }
}

/// Writes all of a comparison's numbers to the same precision.
#[derive(Clone, Copy)]
struct Figures {
    decimals: usize,
}

impl Figures {
    /// Shows two digits of the interval's radius, with one to four decimals.
    fn fitting(comparison: &Comparison<'_>) -> Self {
        let radius = comparison.interval().map(Interval::radius);
        let scale = radius.filter(|radius| *radius > 0.0).unwrap_or(1.0);
        let decimals = (1.0 - scale.log10().floor()).clamp(1.0, 4.0) as usize;
        Self { decimals }
    }

    fn score(self, score: Option<f64>) -> String {
        score.map_or("-".into(), |score| format!("{score:.*}", self.decimals))
    }

    fn difference(self, difference: Option<f64>) -> String {
        difference.map_or("-".into(), |it| format!("{it:+.*}", self.decimals))
    }

    fn interval(self, interval: Option<Interval>) -> String {
        let ends = interval.map(|it| [it.low, it.high].map(|end| self.difference(Some(end))));
        ends.map_or("-".into(), |ends| ends.join(" to "))
    }
}
