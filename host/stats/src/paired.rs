//! Two solvers' scores on the same boards, and what may be claimed from them.

use std::cmp::Ordering;
use std::f64::consts::LN_2;

use serde::Serialize;
use statrs::distribution::{Binomial, DiscreteCDF};
use statrs::function::beta::ln_beta;

use super::{Field, Interval, Margin, RISK, Sample};
use boardbench_model::game::{Goal, Measure};

/// Of the risk of a test that looks after every board, the part spent on failures.
const FAILURES_RISK: f64 = 0.01;
/// Equal differences have no spread to be judged by. Luck gives six the same sign 3% of the time.
const MIN_EQUAL_DIFFERENCES: usize = 6;
/// Two solvers may be all but level on most boards and far apart on a few. So a margin is proved
/// only with so many boards that a difference on one in twenty would most likely have shown.
const MIN_BOARDS_FOR_MARGIN: usize = 60;
/// A difference that would take more boards than this to prove is as good as none.
const MAX_BOARDS_WORTH_PLAYING: f64 = 1e6;

/// One of the two solvers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Side {
    A,
    B,
}

/// How often the results are looked at. More looks need wider intervals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looks {
    /// The boards were chosen before any was played.
    Once,
    /// Play stops as soon as the finding is settled.
    EveryBoard,
}

/// What the results prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "name", content = "side", rename_all = "kebab-case")]
pub enum Finding {
    /// This side scores better, and fails on no more boards than the other.
    ScoresBetter(Side),
    /// This side fails less often, by more than luck explains.
    FailsLess(Side),
    /// This side scores better where both succeed, but failed on more boards.
    ScoresBetterButFails(Side),
    /// The mean difference lies within the margin, and neither failed on more boards.
    WithinMargin,
    /// Nothing, so far.
    Unsure,
}

impl Finding {
    /// The better side, if one is proved.
    pub fn better(self) -> Option<Side> {
        match self {
            Self::ScoresBetter(side) | Self::FailsLess(side) => Some(side),
            _ => None,
        }
    }
}

/// How each board went. A board counts in exactly one field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub a_won: usize,
    pub tied: usize,
    pub b_won: usize,
    pub only_a_failed: usize,
    pub only_b_failed: usize,
    pub both_failed: usize,
}

impl Tally {
    /// The side that failed on fewer boards.
    pub fn steadier(&self) -> Option<Side> {
        match self.only_a_failed.cmp(&self.only_b_failed) {
            Ordering::Less => Some(Side::A),
            Ordering::Equal => None,
            Ordering::Greater => Some(Side::B),
        }
    }

    /// Whether the boards that only one side failed are split too unevenly for a fair coin.
    fn failures_differ(&self, looks: Looks) -> bool {
        let (a, b) = (self.only_a_failed, self.only_b_failed);
        match looks {
            // McNemar's exact test.
            Looks::Once => Binomial::new(0.5, (a + b) as u64)
                .is_ok_and(|coin| 2.0 * coin.cdf(a.min(b) as u64) <= RISK),
            // The likelihood ratio of a coin of any bias to a fair one is a martingale.
            Looks::EveryBoard => {
                let (a, b) = (a as f64, b as f64);
                ln_beta(a + 1.0, b + 1.0) + (a + b) * LN_2 >= -FAILURES_RISK.ln()
            }
        }
    }
}

/// The results of A and B, board by board. The measure decides between them.
#[derive(Clone, Copy, Debug)]
pub struct Paired {
    goal: Goal,
    measure: Measure,
    /// B minus A, in the measure and in score.
    differences: Sample,
    score_differences: Sample,
    scores_of_a: Sample,
    tally: Tally,
}

impl Paired {
    pub fn new(goal: Goal, measure: Measure) -> Self {
        Self {
            goal,
            measure,
            differences: Sample::default(),
            score_differences: Sample::default(),
            scores_of_a: Sample::default(),
            tally: Tally::default(),
        }
    }

    /// Adds one board's scores. `None` is a failure.
    pub fn push(&mut self, a: Option<f64>, b: Option<f64>) {
        match (a, b) {
            (Some(a), Some(b)) => {
                let difference = self.difference(a, b);
                self.differences.push(difference);
                self.score_differences.push(b - a);
                self.scores_of_a.push(a);
                match self.favoured_by(difference) {
                    Some(Side::A) => self.tally.a_won += 1,
                    Some(Side::B) => self.tally.b_won += 1,
                    None => self.tally.tied += 1,
                }
            }
            (None, Some(_)) => self.tally.only_a_failed += 1,
            (Some(_), None) => self.tally.only_b_failed += 1,
            (None, None) => self.tally.both_failed += 1,
        }
    }

    /// What the scores of A and B on one board are worth in the measure.
    pub fn values(&self, a: f64, b: f64) -> [f64; 2] {
        if self.measure == Measure::Mean {
            return [a, b];
        }
        let field = Field::new(self.goal, &[Some(a), Some(b)]);
        [a, b].map(|score| field.value(self.measure, Some(score)).unwrap_or(score))
    }

    /// B minus A on one board, in the measure.
    pub fn difference(&self, a: f64, b: f64) -> f64 {
        let [a, b] = self.values(a, b);
        b - a
    }

    /// The side that is ahead when B minus A, in the measure, is `difference`.
    pub fn favoured_by(&self, difference: f64) -> Option<Side> {
        let b_is_ahead = self.measure.goal(self.goal).cost(difference) < 0.0;
        (difference != 0.0).then_some(if b_is_ahead { Side::B } else { Side::A })
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The number of boards that both solved.
    pub fn scored(&self) -> usize {
        self.differences.count()
    }

    /// The mean of B minus A in the measure, over the boards that both solved.
    pub fn mean_difference(&self) -> Option<f64> {
        self.differences.mean()
    }

    /// The 95% interval of the mean difference, once there are boards enough for one.
    pub fn interval(&self, looks: Looks) -> Option<Interval> {
        let interval = interval_of(&self.differences, looks)?;
        Some(match self.measure {
            Measure::Mean => interval,
            // Two shares of the best, or two places of two, are at most 1 apart.
            Measure::Relative | Measure::Rank => interval.within(-1.0, 1.0),
        })
    }

    /// Like [`Self::mean_difference`], in the game's own score.
    pub fn score_difference(&self) -> Option<f64> {
        self.score_differences.mean()
    }

    pub fn score_interval(&self, looks: Looks) -> Option<Interval> {
        interval_of(&self.score_differences, looks)
    }

    /// The interval that a margin applies to, and the margin in its units.
    fn against(&self, looks: Looks, margin: Margin) -> Option<(Interval, f64)> {
        let whole = match self.measure {
            Measure::Mean => self.scores_of_a.mean()?.abs(),
            Measure::Relative | Measure::Rank => 1.0,
        };
        Some(match margin {
            Margin::Score(score) => (self.score_interval(looks)?, score),
            Margin::Percent(percent) => (self.interval(looks)?, whole * percent / 100.0),
        })
    }

    /// What the results prove. A difference that is surely within `margin` names no winner.
    pub fn finding(&self, looks: Looks, margin: Option<Margin>) -> Finding {
        let steadier = self.tally.steadier();
        if let Some(side) = steadier.filter(|_| self.tally.failures_differ(looks)) {
            return Finding::FailsLess(side);
        }
        let Some(interval) = self.interval(looks) else {
            return Finding::Unsure;
        };
        if let Some(lacking) = self.boards_to_prove_margin(looks, margin) {
            return match steadier {
                None if lacking == 0 => Finding::WithinMargin,
                _ => Finding::Unsure,
            };
        }
        let may_be_a_streak = !self.differences.varies() && self.scored() < MIN_EQUAL_DIFFERENCES;
        let is_proved = !interval.contains(0.0) && !may_be_a_streak;
        match self.favoured_by(interval.low).filter(|_| is_proved) {
            Some(side) if steadier.is_none_or(|s| s == side) => Finding::ScoresBetter(side),
            Some(side) => Finding::ScoresBetterButFails(side),
            None => Finding::Unsure,
        }
    }

    /// If the interval lies within `margin`, how many more boards it must hold for.
    pub fn boards_to_prove_margin(&self, looks: Looks, margin: Option<Margin>) -> Option<usize> {
        let (interval, margin) = self.against(looks, margin?)?;
        (-margin <= interval.low && interval.high <= margin)
            .then(|| MIN_BOARDS_FOR_MARGIN.saturating_sub(self.scored()))
    }

    /// Whether a test that looks after every board need not play on. A gate passes a loss within
    /// the margin, and so plays on until it knows on which side of the margin B's loss lies.
    pub fn is_settled(&self, margin: Option<Margin>, is_gate: bool) -> bool {
        match (self.finding(Looks::EveryBoard, margin), margin) {
            (Finding::ScoresBetter(Side::A), Some(margin)) if is_gate => self
                .against(Looks::EveryBoard, margin)
                .is_some_and(|(it, margin)| it.low > margin || it.high < -margin),
            (finding, _) => finding.better().is_some() || finding == Finding::WithinMargin,
        }
    }

    /// About how many more boards would prove the difference seen so far, if it is real. `None`
    /// when it is proved already, or there is none to prove.
    pub fn more_boards(&self) -> Option<usize> {
        let needed = self.differences.count_to_exclude_zero()?;
        let more = needed.max(MIN_EQUAL_DIFFERENCES as f64) - self.scored() as f64;
        let is_open = self.finding(Looks::Once, None) == Finding::Unsure;
        (is_open && more <= MAX_BOARDS_WORTH_PLAYING).then(|| round_up(more.max(1.0) as usize))
    }
}

fn interval_of(differences: &Sample, looks: Looks) -> Option<Interval> {
    match looks {
        Looks::Once => differences.interval(),
        Looks::EveryBoard => differences.confidence_sequence(RISK - FAILURES_RISK),
    }
}

/// Keeps two digits: an estimate from a few boards has no more.
fn round_up(count: usize) -> usize {
    count.next_multiple_of(10_usize.pow(count.ilog10().saturating_sub(1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Looks::{EveryBoard, Once};

    fn differing_by(differences: &[f64]) -> Paired {
        let mut paired = Paired::new(Goal::Lower, Measure::Mean);
        for difference in differences {
            paired.push(Some(100.0), Some(100.0 + difference));
        }
        paired
    }

    fn with_failures(mut paired: Paired, only_a: usize, only_b: usize) -> Paired {
        (0..only_a).for_each(|_| paired.push(None, Some(1.0)));
        (0..only_b).for_each(|_| paired.push(Some(1.0), None));
        paired
    }

    #[test]
    fn one_board_proves_nothing() {
        let paired = differing_by(&[-50.0]);
        assert_eq!(paired.mean_difference(), Some(-50.0));
        for looks in [Once, EveryBoard] {
            assert_eq!(paired.interval(looks), None);
            assert_eq!(
                paired.finding(looks, Some(Margin::Score(99.0))),
                Finding::Unsure
            );
        }
    }

    #[test]
    fn an_interval_holds_no_difference_that_the_measure_cannot_have() {
        for measure in [Measure::Relative, Measure::Rank] {
            let mut paired = Paired::new(Goal::Higher, measure);
            paired.push(Some(1.0), Some(9.0));
            paired.push(Some(9.0), Some(2.0));
            let interval = paired.interval(Once).unwrap();
            assert_eq!((interval.low, interval.high), (-1.0, 1.0));
        }
    }

    #[test]
    fn ties_name_no_winner_and_prove_a_margin_only_when_many() {
        let (few, many) = (differing_by(&[0.0; 59]), differing_by(&[0.0; 60]));
        assert_eq!(many.more_boards(), None);
        for looks in [Once, EveryBoard] {
            let interval = many.interval(looks).unwrap();
            assert_eq!((interval.low, interval.high), (0.0, 0.0));
            assert_eq!(many.finding(looks, None), Finding::Unsure);
            assert_eq!(
                few.finding(looks, Some(Margin::Score(1.0))),
                Finding::Unsure
            );
            assert_eq!(
                many.finding(looks, Some(Margin::Score(1.0))),
                Finding::WithinMargin
            );
        }
    }

    #[test]
    fn near_ties_prove_a_margin_no_sooner_than_ties() {
        let paired = differing_by(&[1e-4, -1e-4].repeat(29));
        for looks in [Once, EveryBoard] {
            assert_eq!(
                paired.finding(looks, Some(Margin::Score(0.5))),
                Finding::Unsure
            );
            assert_eq!(
                paired.boards_to_prove_margin(looks, Some(Margin::Score(0.5))),
                Some(2)
            );
        }
    }

    #[test]
    fn a_gate_stops_at_a_loss_only_once_it_is_beyond_the_margin() {
        for (goal, worse) in [(Goal::Lower, 1.0), (Goal::Higher, -1.0)] {
            let after = |loss: f64| {
                let mut paired = Paired::new(goal, Measure::Mean);
                for noise in [-1.0, 1.0].repeat(20) {
                    paired.push(Some(0.0), Some(worse * loss + noise));
                }
                paired
            };
            assert!(!after(5.0).is_settled(Some(Margin::Score(5.0)), true));
            assert!(after(5.0).is_settled(Some(Margin::Score(5.0)), false));
            assert!(after(5.0).is_settled(None, true));
            assert!(after(9.0).is_settled(Some(Margin::Score(5.0)), true));
            assert!(after(-5.0).is_settled(Some(Margin::Score(5.0)), true));
        }
    }

    #[test]
    fn equal_wins_count_once_they_are_too_many_for_luck() {
        for (looks, enough) in [(Once, 6), (EveryBoard, 11)] {
            let finding = |wins| differing_by(&vec![-0.1; wins]).finding(looks, None);
            assert!((0..enough).all(|wins| finding(wins) == Finding::Unsure));
            assert_eq!(finding(enough), Finding::ScoresBetter(Side::B));
        }
        assert_eq!(differing_by(&[-1.0; 2]).more_boards(), Some(4));
    }

    #[test]
    fn the_winner_follows_the_direction_of_the_score() {
        for (goal, side, b_won) in [(Goal::Lower, Side::A, 0), (Goal::Higher, Side::B, 3)] {
            let mut paired = Paired::new(goal, Measure::Mean);
            for b in [11.0, 12.0, 13.0] {
                paired.push(Some(1.0), Some(b));
            }
            assert_eq!(paired.mean_difference(), Some(11.0));
            assert_eq!(paired.finding(Once, None).better(), Some(side));
            assert_eq!(paired.tally().b_won, b_won);
        }
    }

    #[test]
    fn failing_together_proves_nothing() {
        let mut paired = Paired::new(Goal::Lower, Measure::Mean);
        (0..100).for_each(|_| paired.push(None, None));
        assert_eq!(paired.tally().both_failed, 100);
        assert_eq!(paired.mean_difference(), None);
        assert_eq!(paired.more_boards(), None);
        for looks in [Once, EveryBoard] {
            assert_eq!(
                paired.finding(looks, Some(Margin::Score(1.0))),
                Finding::Unsure
            );
        }
    }

    /// The p-values are those of SciPy's `binomtest`.
    #[test]
    fn uneven_failures_name_a_winner_as_the_exact_test_does() {
        for (only_a, only_b, p) in [
            (0, 5, 0.0625),
            (0, 6, 0.0313),
            (3, 9, 0.1460),
            (2, 10, 0.0386),
            (40, 60, 0.0569),
            (39, 61, 0.0352),
        ] {
            let finding = with_failures(Paired::new(Goal::Lower, Measure::Mean), only_a, only_b)
                .finding(Once, None);
            assert_eq!(finding == Finding::FailsLess(Side::A), p < RISK, "{p}");
        }
    }

    #[test]
    fn a_side_that_failed_more_is_called_neither_better_nor_equal() {
        let paired = with_failures(differing_by(&[-1.0; 100]), 0, 1);
        let mixed = Finding::ScoresBetterButFails(Side::B);
        assert_eq!(paired.finding(Once, None), mixed);
        assert_eq!(
            paired.finding(Once, Some(Margin::Score(5.0))),
            Finding::Unsure
        );
    }

    #[test]
    fn a_sure_difference_within_the_margin_names_no_winner() {
        let paired = differing_by(&[1.0; 60]);
        assert_eq!(
            paired.finding(Once, Some(Margin::Score(2.0))),
            Finding::WithinMargin
        );
        assert_eq!(
            paired.finding(Once, Some(Margin::Score(0.5))).better(),
            Some(Side::A)
        );
    }

    /// B doubles A's score on small boards, and is 1% behind on large ones.
    #[test]
    fn the_measure_decides_and_a_margin_keeps_its_units() {
        let under = |goal, measure| {
            let mut paired = Paired::new(goal, measure);
            for [a, b] in [[10.0, 20.0], [10.0, 20.0], [1e5, 0.99e5]].repeat(40) {
                paired.push(Some(a), Some(b));
            }
            paired
        };
        for (goal, by_mean, by_share) in [
            (Goal::Higher, Side::A, Side::B),
            (Goal::Lower, Side::B, Side::A),
        ] {
            let better = |measure| under(goal, measure).finding(Once, None).better();
            assert_eq!(better(Measure::Mean), Some(by_mean));
            assert_eq!(better(Measure::Relative), Some(by_share));
            assert_eq!(better(Measure::Rank), Some(by_share));
        }
        for (measure, too_small, enough) in [
            (Measure::Mean, Margin::Percent(1.0), Margin::Percent(1.5)),
            (
                Measure::Relative,
                Margin::Percent(33.0),
                Margin::Percent(40.0),
            ),
            (Measure::Rank, Margin::Percent(33.0), Margin::Percent(60.0)),
            (
                Measure::Relative,
                Margin::Score(300.0),
                Margin::Score(450.0),
            ),
        ] {
            let finding = |margin| under(Goal::Higher, measure).finding(Once, Some(margin));
            assert_ne!(finding(too_small), Finding::WithinMargin, "{measure:?}");
            assert_eq!(finding(enough), Finding::WithinMargin, "{measure:?}");
        }
    }

    #[test]
    fn more_boards_are_asked_for_only_while_they_would_help() {
        assert_eq!(differing_by(&[-0.8, 0.2, 1.2]).more_boards(), Some(200));
        assert_eq!(differing_by(&[-1.0, 1.0]).more_boards(), None);
        assert_eq!(differing_by(&[-1.0, 1.000_01]).more_boards(), None);
        assert_eq!(differing_by(&[10.0, 11.0, 12.0]).more_boards(), None);
    }
}
