//! Two solvers' scores on the same boards, and what may be claimed from them.

use std::cmp::Ordering;
use std::f64::consts::LN_2;

use serde::Serialize;
use statrs::distribution::{Binomial, DiscreteCDF};
use statrs::function::beta::ln_beta;

use super::{BoardScore, Field, Interval, Margin, RISK, Sample};
use boardbench_model::game::{FailureRule, Measure, Scoring};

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
    /// This side scores better. Where a failure eliminates, it also fails on no more boards.
    ScoresBetter(Side),
    /// This side fails less often, by more than luck explains.
    FailsLess(Side),
    /// This side scores better where both succeed, but failed on more boards.
    ScoresBetterButFails(Side),
    /// The mean difference lies within the margin. Where a failure eliminates, neither side failed
    /// on more boards.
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

    /// The side that scores better or fails less, even if it is no winner.
    pub fn side(self) -> Option<Side> {
        match self {
            Self::ScoresBetterButFails(side) => Some(side),
            other => other.better(),
        }
    }
}

/// The boards that each side won in the measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub a_won: usize,
    pub tied: usize,
    pub b_won: usize,
}

/// The boards on which either side failed. A board counts in at most one field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Failures {
    pub only_a_failed: usize,
    pub only_b_failed: usize,
    pub both_failed: usize,
}

impl Failures {
    /// The number of boards on which either side failed.
    pub fn boards(&self) -> usize {
        self.only_a_failed + self.only_b_failed + self.both_failed
    }

    /// The side that failed on fewer boards.
    fn steadier(&self) -> Option<Side> {
        match self.only_a_failed.cmp(&self.only_b_failed) {
            Ordering::Less => Some(Side::A),
            Ordering::Equal => None,
            Ordering::Greater => Some(Side::B),
        }
    }

    /// Whether the boards that only one side failed are split too unevenly for a fair coin.
    fn differ(&self, looks: Looks) -> bool {
        let a = self.only_a_failed;
        let b = self.only_b_failed;
        match looks {
            // McNemar's exact test.
            Looks::Once => Binomial::new(0.5, (a + b) as u64)
                .is_ok_and(|coin| 2.0 * coin.cdf(a.min(b) as u64) <= RISK),
            // The likelihood ratio of a coin of any bias to a fair one is a martingale.
            Looks::EveryBoard => {
                let ln_ratio = ln_beta(a as f64 + 1.0, b as f64 + 1.0) + (a + b) as f64 * LN_2;
                ln_ratio >= -FAILURES_RISK.ln()
            }
        }
    }
}

/// What the boards come to in one measure.
#[derive(Clone, Debug)]
struct Measured {
    scoring: Scoring,
    values_of_a: Sample,
    values_of_b: Sample,
    /// B minus A.
    differences: Sample,
    tally: Tally,
}

impl Measured {
    fn new(scoring: Scoring) -> Self {
        Self {
            scoring,
            values_of_a: Sample::default(),
            values_of_b: Sample::default(),
            differences: Sample::default(),
            tally: Tally::default(),
        }
    }

    /// What A's and B's scores on one board are worth, unless a failure takes the board out.
    fn values(&self, field: &Field, a: BoardScore, b: BoardScore) -> Option<(f64, f64)> {
        if self.scoring.failure == FailureRule::Eliminate && field.has_failures() {
            return None;
        }
        field
            .value(self.scoring, a)
            .zip(field.value(self.scoring, b))
    }

    fn push(&mut self, field: &Field, a: BoardScore, b: BoardScore) {
        let Some((a, b)) = self.values(field, a, b) else {
            return;
        };
        self.values_of_a.push(a);
        self.values_of_b.push(b);
        self.differences.push(b - a);
        match self.favoured_by(b - a) {
            Some(Side::A) => self.tally.a_won += 1,
            Some(Side::B) => self.tally.b_won += 1,
            None => self.tally.tied += 1,
        }
    }

    fn favoured_by(&self, difference: f64) -> Option<Side> {
        let b_is_ahead = self.scoring.measure_goal().cost(difference) < 0.0;
        (difference != 0.0).then_some(if b_is_ahead { Side::B } else { Side::A })
    }

    fn mean(&self, side: Side) -> Option<f64> {
        match side {
            Side::A => self.values_of_a.mean(),
            Side::B => self.values_of_b.mean(),
        }
    }
}

/// The results of A and B, board by board. The measure decides between them.
#[derive(Clone, Debug)]
pub struct Paired {
    /// The boards in the game's measure, and then in those that may have to stand in for it.
    measured: Vec<Measured>,
    /// The boards in the game's own score.
    scores: Measured,
    /// Whether the scores on every board have fitted the game's measure.
    fits_measure: bool,
    boards: usize,
    failures: Failures,
}

impl Paired {
    pub fn new(scoring: Scoring) -> Self {
        let mut all = vec![scoring];
        all.extend([false, true].map(|has_failures| scoring.substitute(has_failures)));
        all.dedup();
        // A failure is a score of zero only where the measure is the score itself.
        let failure = match scoring.measure {
            Measure::Mean => scoring.failure,
            Measure::Relative | Measure::Rank => FailureRule::Eliminate,
        };
        Self {
            measured: all.into_iter().map(Measured::new).collect(),
            scores: Measured::new(Scoring {
                measure: Measure::Mean,
                failure,
                ..scoring
            }),
            fits_measure: true,
            boards: 0,
            failures: Failures::default(),
        }
    }

    /// Adds one board's scores. A solver has failed on the board if any of its runs failed.
    pub fn push(&mut self, a: impl Into<BoardScore>, b: impl Into<BoardScore>) {
        let a: BoardScore = a.into();
        let b: BoardScore = b.into();
        let scoring = self.measured[0].scoring;
        let field = Field::new(scoring.goal, &[a, b]);
        self.boards += 1;
        self.fits_measure &= field.fits(scoring);
        for measured in self.measured.iter_mut().chain([&mut self.scores]) {
            measured.push(&field, a, b);
        }
        match (a.has_failure(), b.has_failure()) {
            (false, false) => {}
            (true, false) => self.failures.only_a_failed += 1,
            (false, true) => self.failures.only_b_failed += 1,
            (true, true) => self.failures.both_failed += 1,
        }
    }

    /// The boards in the measure that decides.
    fn deciding(&self) -> &Measured {
        let stated = &self.measured[0];
        if self.fits_measure {
            return stated;
        }
        let wanted = stated.scoring.substitute(self.failures.boards() > 0);
        let mut all = self.measured.iter();
        all.find(|measured| measured.scoring == wanted)
            .unwrap_or(stated)
    }

    /// The rules that decide. They are the game's, unless its scores turn out not to fit its measure.
    pub fn scoring(&self) -> Scoring {
        self.deciding().scoring
    }

    /// B minus A on one board in the measure, unless a failure takes the board out of it.
    pub fn difference(&self, a: BoardScore, b: BoardScore) -> Option<f64> {
        let field = Field::new(self.scoring().goal, &[a, b]);
        let (a, b) = self.deciding().values(&field, a, b)?;
        Some(b - a)
    }

    /// The side that is ahead when B minus A, in the measure, is `difference`.
    pub fn favoured_by(&self, difference: f64) -> Option<Side> {
        self.deciding().favoured_by(difference)
    }

    pub fn tally(&self) -> Tally {
        self.deciding().tally
    }

    pub fn failures(&self) -> Failures {
        self.failures
    }

    /// The side that failed on fewer boards, if a failure eliminates. Otherwise failures are part
    /// of the measure, and neither side is preferred for them.
    pub fn steadier(&self) -> Option<Side> {
        let eliminates = self.scoring().failure == FailureRule::Eliminate;
        self.failures.steadier().filter(|_| eliminates)
    }

    /// The number of boards that both solved.
    pub fn scored(&self) -> usize {
        self.boards - self.failures.boards()
    }

    /// The number of boards in the measure: all, or if a failure eliminates, those that both solved.
    pub fn counted(&self) -> usize {
        self.deciding().differences.count()
    }

    /// One side's figure in the measure.
    pub fn mean_value(&self, side: Side) -> Option<f64> {
        self.deciding().mean(side)
    }

    /// The mean of B minus A in the measure.
    pub fn mean_difference(&self) -> Option<f64> {
        self.deciding().differences.mean()
    }

    /// The 95% interval of the mean difference, once there are boards enough for one.
    pub fn interval(&self, looks: Looks) -> Option<Interval> {
        let interval = interval_of(&self.deciding().differences, looks)?;
        Some(match self.scoring().measure {
            Measure::Mean => interval,
            // Two shares of the best, or two places of two, are at most 1 apart.
            Measure::Relative | Measure::Rank => interval.within(-1.0, 1.0),
        })
    }

    /// One side's mean score. It leaves out the boards that either side failed, unless the measure
    /// is the mean score and counts a failure as zero.
    pub fn mean_score(&self, side: Side) -> Option<f64> {
        self.scores.mean(side)
    }

    /// The mean of B minus A in score, over the boards of [`Self::mean_score`].
    pub fn score_difference(&self) -> Option<f64> {
        self.scores.differences.mean()
    }

    /// The 95% interval of [`Self::score_difference`].
    pub fn score_interval(&self, looks: Looks) -> Option<Interval> {
        interval_of(&self.scores.differences, looks)
    }

    /// The interval that a margin applies to, and the margin in that interval's units.
    fn against(&self, looks: Looks, margin: Margin) -> Option<(Interval, f64)> {
        let whole = match self.scoring().measure {
            Measure::Mean => self.mean_score(Side::A)?.abs(),
            Measure::Relative | Measure::Rank => 1.0,
        };
        // Scores say nothing of the failures that only the measure counts.
        let hides_failures =
            self.scores.differences.count() < self.counted() && self.failures.steadier().is_some();
        match margin {
            Margin::Score(_) if hides_failures => None,
            Margin::Score(score) => Some((self.score_interval(looks)?, score)),
            Margin::Percent(percent) => Some((self.interval(looks)?, whole * percent / 100.0)),
        }
    }

    /// What the results prove. A difference that is surely within `margin` names no winner.
    pub fn finding(&self, looks: Looks, margin: Option<Margin>) -> Finding {
        let steadier = self.steadier();
        if let Some(side) = steadier.filter(|_| self.failures.differ(looks)) {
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
        let may_be_a_streak =
            !self.deciding().differences.varies() && self.counted() < MIN_EQUAL_DIFFERENCES;
        let is_proved = !interval.contains(0.0) && !may_be_a_streak;
        match self.favoured_by(interval.low).filter(|_| is_proved) {
            Some(side) if steadier.is_none_or(|steadier| steadier == side) => {
                Finding::ScoresBetter(side)
            }
            Some(side) => Finding::ScoresBetterButFails(side),
            None => Finding::Unsure,
        }
    }

    /// Whether B surely scores worse, or failed on more boards where a failure eliminates.
    pub fn is_b_worse(&self, looks: Looks, margin: Option<Margin>) -> bool {
        // Two solvers that both fail everywhere must not keep a gate open.
        let solved_nothing = self.failures.only_b_failed + self.failures.both_failed == self.boards;
        self.finding(looks, margin).better() == Some(Side::A)
            || self.steadier() == Some(Side::A)
            || solved_nothing
    }

    /// Whether `part`, which has some of the same boards, has them all or proves the same winner
    /// by itself. It gets the stricter test, since its size may have been chosen by looking.
    pub fn is_borne_out_by(&self, part: &Self, looks: Looks, margin: Option<Margin>) -> bool {
        let winner = self.finding(looks, margin).better();
        part.boards == self.boards
            || (winner.is_some() && part.finding(Looks::EveryBoard, margin).better() == winner)
    }

    /// If the interval lies within `margin`, how many more boards it must hold for.
    pub fn boards_to_prove_margin(&self, looks: Looks, margin: Option<Margin>) -> Option<usize> {
        let (interval, margin) = self.against(looks, margin?)?;
        (-margin <= interval.low && interval.high <= margin)
            .then(|| MIN_BOARDS_FOR_MARGIN.saturating_sub(self.counted()))
    }

    /// Whether a test that looks after every board need not play on. A gate passes a loss within
    /// the margin, and so plays on until it knows on which side of the margin B's loss lies.
    pub fn is_settled(&self, margin: Option<Margin>, is_gate: bool) -> bool {
        match (self.finding(Looks::EveryBoard, margin), margin) {
            (Finding::ScoresBetter(Side::A), Some(margin)) if is_gate => self
                .against(Looks::EveryBoard, margin)
                .is_some_and(|(interval, margin)| interval.low > margin || interval.high < -margin),
            (finding, _) => finding.better().is_some() || finding == Finding::WithinMargin,
        }
    }

    /// About how many more boards would prove the difference seen so far, if it is real. `None`
    /// when it is proved already, or there is none to prove.
    pub fn more_boards(&self) -> Option<usize> {
        let needed = self.deciding().differences.count_to_exclude_zero()?;
        let more = needed.max(MIN_EQUAL_DIFFERENCES as f64) - self.counted() as f64;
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

/// Rounds a count up to two digits, since an estimate from a few boards has no more.
fn round_up(count: usize) -> usize {
    count.next_multiple_of(10_usize.pow(count.ilog10().saturating_sub(1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Looks::{EveryBoard, Once};
    use boardbench_model::game::Goal;

    fn differing_by(differences: &[f64]) -> Paired {
        let mut paired = Paired::new(Scoring::new(Goal::Lower, Measure::Mean));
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
            let mut paired = Paired::new(Scoring::new(Goal::Higher, measure));
            paired.push(Some(1.0), Some(9.0));
            paired.push(Some(9.0), Some(2.0));
            let interval = paired.interval(Once).unwrap();
            assert_eq!((interval.low, interval.high), (-1.0, 1.0));
        }
    }

    #[test]
    fn ties_name_no_winner_and_prove_a_margin_only_when_many() {
        let few = differing_by(&[0.0; 59]);
        let many = differing_by(&[0.0; 60]);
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
                let mut paired = Paired::new(Scoring::new(goal, Measure::Mean));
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
            let mut paired = Paired::new(Scoring::new(goal, Measure::Mean));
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
        let mut paired = Paired::new(Scoring::new(Goal::Lower, Measure::Mean));
        (0..100).for_each(|_| paired.push(None, None));
        assert_eq!(paired.failures().both_failed, 100);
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
            let finding = with_failures(
                Paired::new(Scoring::new(Goal::Lower, Measure::Mean)),
                only_a,
                only_b,
            )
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
            let mut paired = Paired::new(Scoring::new(goal, measure));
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
    fn under_zero_a_failure_costs_one_board_and_under_eliminate_the_win() {
        for measure in [Measure::Mean, Measure::Relative, Measure::Rank] {
            let under = |failure| {
                let mut paired = Paired::new(Scoring {
                    failure,
                    ..Scoring::new(Goal::Higher, measure)
                });
                paired.push(Some(10.0), None);
                (0..49).for_each(|_| paired.push(Some(10.0), Some(100.0)));
                (paired.finding(Once, None), paired.tally().a_won)
            };
            assert_eq!(
                under(FailureRule::Zero),
                (Finding::ScoresBetter(Side::B), 1)
            );
            let mixed = Finding::ScoresBetterButFails(Side::B);
            assert_eq!(under(FailureRule::Eliminate), (mixed, 0));
        }
    }

    #[test]
    fn a_margin_in_score_does_not_excuse_failures_that_count_as_zero() {
        let mut paired = Paired::new(Scoring::new(Goal::Lower, Measure::Relative));
        (0..100).for_each(|_| paired.push(Some(5.0), Some(5.0)));
        let paired = with_failures(paired, 0, 30);
        let finding = paired.finding(Once, Some(Margin::Score(1.0)));
        assert_eq!(finding, Finding::ScoresBetter(Side::A));
    }

    #[test]
    fn scores_with_no_ratios_are_compared_by_their_mean_or_with_failures_by_place() {
        let mut paired = Paired::new(Scoring::new(Goal::Lower, Measure::Relative));
        paired.push(Some(2.0), Some(1.0));
        assert_eq!(paired.scoring().measure, Measure::Relative);
        paired.push(Some(0.0), Some(501.0));
        assert_eq!(paired.scoring().measure, Measure::Mean);
        assert_eq!(paired.mean_difference(), Some(250.0));
        paired.push(None, Some(9.0));
        assert_eq!(paired.scoring().measure, Measure::Rank);
        assert_eq!((paired.tally().a_won, paired.tally().b_won), (1, 2));
    }

    #[test]
    fn more_boards_are_asked_for_only_while_they_would_help() {
        assert_eq!(differing_by(&[-0.8, 0.2, 1.2]).more_boards(), Some(200));
        assert_eq!(differing_by(&[-1.0, 1.0]).more_boards(), None);
        assert_eq!(differing_by(&[-1.0, 1.000_01]).more_boards(), None);
        assert_eq!(differing_by(&[10.0, 11.0, 12.0]).more_boards(), None);
    }
}
