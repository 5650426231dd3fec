//! A comparison as it appears in a terminal. The verdict comes last, where the eye rests.

use std::io::{self, Write};

use anstyle::Style;

use super::{Comparison, Group};
use crate::table::{Align, Table};
use crate::terminal::{BOLD, DIM, write_failure};
use crate::{Report, failures, rows};
use boardbench_model::game::Measure;
use boardbench_model::text::wording::plain;
use boardbench_stats::{Interval, Looks, Side};

/// How many regressions, and causes of each side's failures, are listed. The JSON has them all.
const MOST_LISTED: usize = 5;

/// `report` is that of the same records. `out` must strip colour where it is not wanted.
pub fn write(
    comparison: &Comparison<'_>,
    groups: &[Group],
    report: &Report<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (paired, measure) = (&comparison.paired, comparison.game().measure);
    let score_interval = paired.score_interval(comparison.looks);
    let figures = Figures::fitting(score_interval, 1.0);
    let measured = match measure {
        Measure::Mean => figures,
        _ => Figures::fitting(comparison.interval(), 4.0),
    };
    writeln!(out, "{BOLD}{}{BOLD:#}", plain(&comparison.title()))?;
    writeln!(out, "{}", sides(comparison, figures, measured).render())?;
    for table in [
        regressions(comparison, figures, measured),
        breakdown(groups, measure, measured),
    ] {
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
    if let Some(mean) = paired.score_difference() {
        writeln!(
            out,
            "B won {}, tied {} and lost {}.",
            tally.b_won, tally.tied, tally.a_won
        )?;
        let role = match measure {
            Measure::Mean => ", which decides",
            _ => "",
        };
        let difference = figures.difference(Some(mean));
        write!(out, "Mean of B - A{role}: {difference}")?;
        if let Some(base) = comparison.mean_score(Side::A).filter(|base| *base > 0.0) {
            write!(out, " ({:+.2}%)", 100.0 * mean / base)?;
        }
        if let interval @ Some(_) = score_interval {
            write!(out, ", 95% interval {}", figures.interval(interval))?;
        }
        writeln!(out, ".")?;
    }
    if let mean @ Some(_) = paired
        .mean_difference()
        .filter(|_| measure != Measure::Mean)
    {
        let (noun, mean) = (measure.noun(), measured.difference(mean));
        write!(out, "In {noun}, which decides: {mean}")?;
        if let interval @ Some(_) = comparison.interval() {
            write!(out, ", 95% interval {}", measured.interval(interval))?;
        }
        writeln!(out, ".")?;
    }
    writeln!(out, "{BOLD}{}{BOLD:#}", comparison.summary())
}

fn sides(comparison: &Comparison<'_>, figures: Figures, measured: Figures) -> Table {
    let measure = rows::measure_column(comparison.game().measure);
    let mut columns = vec![
        ("", Align::Left),
        ("solver", Align::Name),
        ("solved", Align::Right),
        ("score", Align::Right),
    ];
    columns.extend(measure.map(|title| (title, Align::Right)));
    let mut table = Table::new(columns);
    let boards = comparison.pairs.len();
    for side in [Side::A, Side::B] {
        let is_better = comparison.finding().better() == Some(side);
        let mut cells = vec![
            format!("{side:?}"),
            comparison.entrant(side).label.clone(),
            format!("{}/{boards}", boards - comparison.failures(side).count()),
            figures.score(comparison.mean_score(side)),
        ];
        cells.extend(measure.map(|_| measured.score(comparison.mean_value(side))));
        table.add(if is_better { BOLD } else { Style::new() }, cells);
    }
    table
}

fn regressions(comparison: &Comparison<'_>, figures: Figures, measured: Figures) -> Table {
    let is_relative = comparison.game().measure == Measure::Relative;
    let mut columns = vec![
        ("B's worst boards", Align::Name),
        ("A", Align::Right),
        ("B", Align::Right),
        ("B - A", Align::Right),
    ];
    columns.extend(is_relative.then_some(("relative", Align::Right)));
    let mut table = Table::new(columns);
    for pair in comparison.regressions().into_iter().take(MOST_LISTED) {
        let [a, b] = [pair.a, pair.b].map(|play| figures.score(play.outcome.score()));
        let difference = figures.difference(pair.difference());
        let mut cells = vec![pair.a.board.name.clone(), a, b, difference];
        cells.extend(is_relative.then(|| measured.difference(comparison.difference(pair))));
        table.add(Style::new(), cells);
    }
    table
}

fn breakdown(groups: &[Group], measure: Measure, figures: Figures) -> Table {
    let title = rows::measure_column(measure).map_or("B - A".into(), |it| format!("{it} B - A"));
    let mut table = Table::new([
        ("boards by", Align::Left),
        ("", Align::Left),
        ("both solved", Align::Right),
        (&title, Align::Right),
        ("95% interval", Align::Right),
    ]);
    let mut above = None;
    for Group {
        span,
        boards,
        paired,
    } in groups
    {
        let feature = &span.name;
        let is_repeated = above.replace(feature) == Some(feature);
        let cells = [
            if is_repeated { "" } else { feature }.to_owned(),
            span.range(),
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
    let (name, plays) = (format!("{side:?}"), comparison.failures(side));
    let (lines, rest) = failures::by_cause(report, &name, plays, MOST_LISTED);
    lines.iter().try_for_each(|line| write_failure(line, out))?;
    match (lines.len(), rest) {
        (0, _) => Ok(()),
        (_, 0) => writeln!(out),
        _ => writeln!(out, "{name} failed on {rest} more; --json lists them.\n"),
    }
}

/// Writes a comparison's numbers of one kind to the same precision.
#[derive(Clone, Copy)]
struct Figures {
    decimals: usize,
}

impl Figures {
    /// Shows two digits of the interval's radius, with `fewest` decimals or up to three more.
    fn fitting(interval: Option<Interval>, fewest: f64) -> Self {
        let radius = interval.map(Interval::radius);
        let scale = radius.filter(|radius| *radius > 0.0).unwrap_or(1.0);
        let decimals = (1.0 - scale.log10().floor()).clamp(fewest, fewest + 3.0) as usize;
        Self { decimals }
    }

    fn score(self, score: Option<f64>) -> String {
        score.map_or("-".into(), |score| format!("{score:.*}", self.decimals))
    }

    fn difference(self, difference: Option<f64>) -> String {
        // What rounding leaves of an even sum has no sign.
        let difference = difference.map(|it| if it.abs() < 1e-12 { 0.0 } else { it });
        difference.map_or("-".into(), |it| format!("{it:+.*}", self.decimals))
    }

    fn interval(self, interval: Option<Interval>) -> String {
        let ends = interval.map(|it| [it.low, it.high].map(|end| self.difference(Some(end))));
        ends.map_or("-".into(), |ends| ends.join(" to "))
    }
}
