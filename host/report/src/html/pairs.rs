//! The paired comparisons that the page offers.

use std::collections::HashMap;

use serde::Serialize;

use super::figures::{Written, plotted};
use super::sheet::Sheet;
use crate::comparison::Comparison;
use crate::measure;
use boardbench_model::game::Measure;
use boardbench_stats::Interval;

/// Up to this many solvers, every pair is offered.
const FEW: usize = 6;

/// Two standings, by their indices. Differences and wins are B's.
#[derive(Serialize)]
pub struct Matchup {
    a: usize,
    b: usize,
    /// What the differences are in. It follows from the two solvers' scores alone.
    measure: Measure,
    verdict: String,
    notes: Vec<String>,
    mean: Option<f64>,
    interval: Option<Interval>,
    written: Written,
    /// For each of B's plays in the page, B less A on its board, if the comparison counts that.
    differences: Vec<Option<f64>>,
    wins: usize,
    ties: usize,
    losses: usize,
}

/// The matchups of a ranking: first each solver against its previous version, then against those below it.
pub fn of(sheet: &Sheet<'_>) -> Vec<Matchup> {
    let standings = &sheet.ranking.standings;
    let all = || 0..standings.len();
    let entrant = |index: usize| standings[index].entrant;
    let previous = |b: usize| {
        let is_forerunner = |&a: &usize| {
            let a = entrant(a);
            let b = entrant(b);
            a.is_earlier
                && !b.is_earlier
                && (&a.version.name, &a.params) == (&b.version.name, &b.params)
        };
        Some((
            all()
                .filter(is_forerunner)
                .max_by_key(|&a| entrant(a).version.number)?,
            b,
        ))
    };
    let mut pairs: Vec<(usize, usize)> = all().filter_map(previous).collect();
    for b in all() {
        let below =
            (b + 1..standings.len()).filter(|&a| standings.len() <= FEW || b == 0 || a == b + 1);
        for a in below {
            if !pairs.contains(&(a, b)) && !pairs.contains(&(b, a)) {
                pairs.push((a, b));
            }
        }
    }
    let matchups = pairs.into_iter().map(|(a, b)| Matchup::new(sheet, a, b));
    matchups.flatten().collect()
}

impl Matchup {
    /// Compares two of a sheet's standings. `None` if they have no board in common.
    fn new(sheet: &Sheet<'_>, a: usize, b: usize) -> Option<Self> {
        let plays = |index: usize| {
            let all = sheet.ranking.standings[index].all_plays();
            all.filter(|play| play.run_index() < sheet.ranking.runs)
        };
        let comparison = Comparison::new(plays(a), plays(b))?;
        let by_board: HashMap<_, _> = comparison
            .boards
            .iter()
            .map(|&pair| (pair.first.b.board.hash, comparison.difference(pair)))
            .collect();
        let differences = sheet.plays[b]
            .iter()
            .map(|(_, play)| by_board.get(&play.board.hash)?.map(plotted));

        // The difference between two huge scores may overflow.
        let mean = comparison
            .paired
            .mean_difference()
            .filter(|mean| mean.is_finite());
        let interval = comparison
            .interval()
            .filter(|ends| ends.low.is_finite() && ends.high.is_finite());
        // The digits tell the mean from the interval's ends, and each of those from 0.
        let ends = interval.into_iter().flat_map(|ends| [ends.low, ends.high]);
        let precision = measure::precision(comparison.measure(), ends.chain(mean).chain([0.0]));
        let tally = comparison.paired.tally();
        Some(Self {
            a,
            b,
            measure: comparison.measure(),
            verdict: comparison.summary(),
            notes: comparison.notes(),
            mean,
            interval,
            written: Written::signed(mean, interval, precision),
            differences: differences.collect(),
            wins: tally.b_won,
            ties: tally.tied,
            losses: tally.a_won,
        })
    }
}
