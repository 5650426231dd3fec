//! The paired comparisons that the page offers.

use serde::Serialize;

use crate::Ranking;
use crate::comparison::Comparison;
use boardbench_stats::Interval;

/// Up to this many solvers, every pair is offered.
const FEW: usize = 6;

/// Two standings, by their indices. Differences and wins are B's, in the game's measure.
#[derive(Serialize)]
pub struct Matchup {
    a: usize,
    b: usize,
    verdict: String,
    notes: Vec<String>,
    mean: Option<f64>,
    interval: Option<Interval>,
    wins: usize,
    ties: usize,
    losses: usize,
}

/// The matchups of a ranking: first each solver against its previous version, then against those below it.
pub fn of(ranking: &Ranking<'_>) -> Vec<Matchup> {
    let standings = &ranking.standings;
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
    let compare = |(a, b): (usize, usize)| {
        let plays = |index: usize| standings[index].all_plays();
        let comparison = Comparison::new(plays(a), plays(b))?;
        let tally = comparison.paired.tally();
        Some(Matchup {
            a,
            b,
            verdict: comparison.summary(),
            notes: comparison.notes(),
            mean: comparison.paired.mean_difference(),
            interval: comparison.interval(),
            wins: tally.b_won,
            ties: tally.tied,
            losses: tally.a_won,
        })
    };
    pairs.into_iter().filter_map(compare).collect()
}
