//! A comparison as it appears in a terminal. The verdict comes last, where the eye rests.

use std::io::{self, Write};

use anstyle::Style;

use super::{Comparison, Group};
use crate::table::{Align, Table};
use crate::terminal::{BOLD, DIM, write_failure};
use crate::{Report, failures, measure};
use boardbench_model::game::Measure;
use boardbench_model::text::figures::Precision;
use boardbench_model::text::wording::plain;
use boardbench_stats::{Interval, Looks, Side, Tally};

/// How many regressions, and causes of each side's failures, are listed. The JSON has them all.
const MOST_LISTED: usize = 5;

/// `report` is that of the same records, and `confirmation` says what was played again.
/// `out` must strip colour where it is not wanted.
pub fn write(
    comparison: &Comparison<'_>,
    groups: &[Group],
    report: &Report<'_>,
    confirmation: Option<&str>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let paired = &comparison.paired;
    let measure = comparison.measure();
    let (figures, measured) = Figures::of_scores_and_values(comparison);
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
    for note in report
        .notes()
        .iter()
        .map(String::as_str)
        .chain(confirmation)
    {
        writeln!(out, "{DIM}{}{DIM:#}", plain(note))?;
    }
    for note in comparison.notes() {
        writeln!(out, "{note}")?;
    }
    if paired.counted() > 0 {
        let Tally { a_won, tied, b_won } = paired.tally();
        writeln!(out, "B won {b_won}, tied {tied} and lost {a_won}.")?;
    }
    write_differences(comparison, out)?;
    writeln!(out, "{BOLD}{}{BOLD:#}", comparison.summary())
}

/// Writes by how much B differs from A, in score and in the measure, with the intervals.
pub fn write_differences(comparison: &Comparison<'_>, out: &mut dyn Write) -> io::Result<()> {
    let paired = &comparison.paired;
    let measure = comparison.measure();
    let score_interval = paired.score_interval(comparison.looks);
    let (figures, measured) = Figures::of_scores_and_values(comparison);
    if let Some(mean) = paired.score_difference() {
        let role = match measure {
            Measure::Mean => ", which decides",
            _ => "",
        };
        let difference = figures.difference(Some(mean));
        write!(out, "Mean of B - A{role}: {difference}")?;
        if let Some(base) = paired.mean_score(Side::A).filter(|base| *base > 0.0) {
            let percent = Precision::fixed(2).show_signed(mean / base * 100.0);
            write!(out, " ({percent}%)")?;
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
        let noun = measure.noun();
        let mean = measured.difference(mean);
        write!(out, "In {noun}, which decides: {mean}")?;
        if let interval @ Some(_) = comparison.interval() {
            write!(out, ", 95% interval {}", measured.interval(interval))?;
        }
        writeln!(out, ".")?;
    }
    Ok(())
}

fn sides(comparison: &Comparison<'_>, figures: Figures, measured: Figures) -> Table {
    let measure = measure::column_title(comparison.measure());
    let mut columns = vec![
        ("", Align::Left),
        ("solver", Align::Name),
        ("solved", Align::Right),
        ("score", Align::Right),
    ];
    columns.extend(measure.map(|title| (title, Align::Right)));
    let mut table = Table::new(columns);
    let boards = comparison.boards.len();
    for side in [Side::A, Side::B] {
        let is_better = comparison.finding().better() == Some(side);
        let mut cells = vec![
            format!("{side:?}"),
            label(comparison, side),
            format!("{}/{boards}", comparison.solved(side)),
            figures.score(comparison.paired.mean_score(side)),
        ];
        cells.extend(measure.map(|_| measured.score(comparison.paired.mean_value(side))));
        table.add(if is_better { BOLD } else { Style::new() }, cells);
    }
    table
}

/// Where both sides are versions of one solver, the present one shows its version too.
fn label(comparison: &Comparison<'_>, side: Side) -> String {
    let [a, b] = [Side::A, Side::B].map(|side| &comparison.entrant(side).version);
    let entrant = comparison.entrant(side);
    if a.name == b.name && a.hash != b.hash {
        entrant.versioned_label()
    } else {
        entrant.label.clone()
    }
}

fn regressions(comparison: &Comparison<'_>, figures: Figures, measured: Figures) -> Table {
    let is_relative = comparison.measure() == Measure::Relative;
    let mut columns = vec![
        ("B's worst boards", Align::Name),
        ("A", Align::Right),
        ("B", Align::Right),
        ("B - A", Align::Right),
    ];
    columns.extend(is_relative.then_some(("relative", Align::Right)));
    let mut table = Table::new(columns);
    let mut worst = comparison.regressions();
    worst.truncate(MOST_LISTED);
    let scores = worst
        .iter()
        .flat_map(|pair| [pair.a, pair.b])
        .filter_map(|score| score.mean);
    let figures = Figures(figures.0.telling_apart(scores));
    for pair in worst {
        let [a, b] = [pair.a, pair.b].map(|score| figures.score(score.mean));
        let difference = figures.difference(pair.difference());
        let mut cells = vec![pair.name().to_owned(), a, b, difference];
        cells.extend(is_relative.then(|| measured.difference(comparison.difference(pair))));
        table.add(Style::new(), cells);
    }
    table
}

fn breakdown(groups: &[Group], measure: Measure, figures: Figures) -> Table {
    let title =
        measure::column_title(measure).map_or("B - A".into(), |title| format!("{title} B - A"));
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
    let name = format!("{side:?}");
    let plays = comparison.failures(side);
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
struct Figures(Precision);

impl Figures {
    /// How to write a comparison's scores, and its figures in the measure.
    fn of_scores_and_values(comparison: &Comparison<'_>) -> (Self, Self) {
        let paired = &comparison.paired;
        let scores = [Side::A, Side::B].map(|side| paired.mean_score(side));
        let values = [Side::A, Side::B].map(|side| paired.mean_value(side));
        (
            Self::fitting(
                Measure::Mean,
                scores,
                paired.score_interval(comparison.looks),
            ),
            Self::fitting(comparison.measure(), values, comparison.interval()),
        )
    }

    /// Tells the two sides' means apart, and shows two digits of the interval's radius.
    fn fitting(measure: Measure, means: [Option<f64>; 2], interval: Option<Interval>) -> Self {
        const MOST_ADDED_DECIMALS: usize = 3;
        let precision = measure::precision(measure, means.into_iter().flatten());
        let radius = interval.map_or(0.0, Interval::radius);
        Self(precision.showing(radius, 2, MOST_ADDED_DECIMALS))
    }

    fn score(self, score: Option<f64>) -> String {
        self.0.show_or_dash(score)
    }

    fn difference(self, difference: Option<f64>) -> String {
        difference.map_or("-".into(), |difference| self.0.show_signed(difference))
    }

    fn interval(self, interval: Option<Interval>) -> String {
        let ends = interval
            .map(|Interval { low, high }| [low, high].map(|end| self.difference(Some(end))));
        ends.map_or("-".into(), |ends| ends.join(" to "))
    }
}
