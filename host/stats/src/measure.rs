//! What a score is worth in a game's measure, given the other scores on its board.

use std::cmp::Ordering;

use super::BoardScore;
use boardbench_model::game::{FailureRule, Goal, Measure, Scoring};

/// A score as a share of the best, from 0 to 1. A failure is 0. Where either score is zero or less,
/// the best is 1 and any other score 0.
pub fn share_of_best(score: Option<f64>, best: Option<f64>) -> f64 {
    match score.zip(best) {
        Some((score, best)) if score == best => 1.0,
        Some((score, best)) if score.min(best) > 0.0 => score.min(best) / score.max(best),
        _ => 0.0,
    }
}

/// The percentage by which a score is worse than a reference, or less than 0 if it is better. It is
/// `None` if only the reference is 0.
pub fn gap_in_percent(goal: Goal, score: f64, reference: f64) -> Option<f64> {
    if score == reference {
        return Some(0.0);
    }
    let gap = 100.0 * (goal.cost(score) - goal.cost(reference)) / reference.abs();
    gap.is_finite().then_some(gap)
}

/// All the solvers' scores on one board.
pub struct Field {
    goal: Goal,
    /// The costs of the solvers that solved any run, the best first.
    costs: Vec<f64>,
    /// Every solver's result, the best first.
    results: Vec<PlaceKey>,
}

/// What decides a solver's place on a board, most important first. Less is better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct PlaceKey {
    failed_share: f64,
    cost: Option<f64>,
}

impl PlaceKey {
    fn new(goal: Goal, score: BoardScore) -> Self {
        Self {
            failed_share: score.failed_share,
            cost: score.mean.map(|mean| goal.cost(mean)),
        }
    }
}

impl Field {
    pub fn new(goal: Goal, scores: &[impl Into<BoardScore> + Copy]) -> Self {
        let key = |&score| PlaceKey::new(goal, Into::into(score));
        let mut results: Vec<PlaceKey> = scores.iter().map(key).collect();
        results.sort_by(|one, other| one.partial_cmp(other).unwrap_or(Ordering::Equal));
        let mut costs: Vec<f64> = results.iter().filter_map(|result| result.cost).collect();
        costs.sort_by(f64::total_cmp);
        Self {
            goal,
            costs,
            results,
        }
    }

    /// What one of the field's scores adds to a measure. A failed run is worth 0. But if it
    /// eliminates its solver, a mean of scores leaves it out, and is `None` if no run is left.
    pub fn value(&self, scoring: Scoring, score: impl Into<BoardScore>) -> Option<f64> {
        let score = score.into();
        let solved_share = 1.0 - score.failed_share;
        match (scoring.measure, scoring.failure) {
            (Measure::Mean, FailureRule::Eliminate) => score.mean,
            (Measure::Mean, FailureRule::Zero) => Some(solved_share * score.mean.unwrap_or(0.0)),
            (Measure::Relative, _) => Some(solved_share * share_of_best(score.mean, self.best())),
            (Measure::Rank, _) => Some(self.rank(score)),
        }
    }

    /// Whether shares of the best tell how far apart these scores are. They do not if a score is
    /// negative, or if the best is zero, unless the game's rules settle that.
    pub fn has_ratios(&self, scoring: Scoring) -> bool {
        let Some((best, worst)) = self.best().zip(self.worst()) else {
            return true;
        };
        scoring.counts_negative_as_zero || best == worst || (best > 0.0 && worst >= 0.0)
    }

    /// Whether a measure ranks this board's scores, and any failure, in their right order. A mean
    /// does not if a failure counts as zero and some score is negative.
    pub fn fits(&self, scoring: Scoring) -> bool {
        match (scoring.measure, scoring.failure) {
            (Measure::Relative, _) => self.has_ratios(scoring),
            (Measure::Mean, FailureRule::Zero) => self.worst().is_none_or(|worst| worst >= 0.0),
            (Measure::Mean, FailureRule::Eliminate) | (Measure::Rank, _) => true,
        }
    }

    pub fn has_failures(&self) -> bool {
        self.results.iter().any(|result| result.failed_share > 0.0)
    }

    fn best(&self) -> Option<f64> {
        self.costs.first().map(|&cost| self.goal.cost(cost))
    }

    fn worst(&self) -> Option<f64> {
        self.costs.last().map(|&cost| self.goal.cost(cost))
    }

    /// A score's place, from 1. Equal scores share the mean of their places, and a solver with
    /// more failed runs comes after one with fewer.
    fn rank(&self, score: impl Into<BoardScore>) -> f64 {
        let key = PlaceKey::new(self.goal, score.into());
        let better = self.results.partition_point(|&other| other < key);
        let no_worse = self.results.partition_point(|&other| other <= key);
        (better + 1 + no_worse) as f64 / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_score_is_one_at_the_best_in_either_direction() {
        let cases = [
            (Goal::Higher, 8.0, Some(2.0), 0.25),
            (Goal::Lower, 2.0, Some(8.0), 0.25),
            (Goal::Lower, 0.0, Some(0.0), 1.0),
            (Goal::Higher, 0.0, Some(0.0), 1.0),
            (Goal::Higher, 4.0, Some(-2.0), 0.0),
            (Goal::Lower, 2.0, None, 0.0),
        ];
        for (goal, best, score, expected) in cases {
            let scoring = Scoring::new(goal, Measure::Relative);
            let found = Field::new(goal, &[score, Some(best)]).value(scoring, score);
            assert_eq!(found, Some(expected), "{goal:?} {best} {score:?}");
        }
    }

    #[test]
    fn negative_scores_and_a_best_of_zero_have_no_ratios() {
        for (goal, scores, expected) in [
            (Goal::Higher, [4.0, 0.0], true),
            (Goal::Higher, [4.0, -2.0], false),
            (Goal::Higher, [0.0, -2.0], false),
            (Goal::Higher, [-1.0, -1.0], true),
            (Goal::Lower, [0.0, 0.0], true),
            (Goal::Lower, [0.0, 500.0], false),
            (Goal::Lower, [-4.0, -2.0], false),
            (Goal::Lower, [1.0, 500.0], true),
        ] {
            let field = Field::new(goal, &scores.map(Some));
            let mut scoring = Scoring::new(goal, Measure::Relative);
            assert_eq!(field.has_ratios(scoring), expected, "{goal:?} {scores:?}");
            scoring.counts_negative_as_zero = true;
            assert!(field.has_ratios(scoring));
        }
    }

    #[test]
    fn a_failed_run_costs_its_share_of_the_board() {
        let steady = BoardScore::of_runs([Some(4.0), Some(6.0)]);
        let flaky = BoardScore::of_runs([Some(10.0), None]);
        let field = Field::new(Goal::Higher, &[steady, flaky]);
        for (measure, expected) in [
            (Measure::Mean, [5.0, 5.0]),
            (Measure::Relative, [0.5, 0.5]),
            (Measure::Rank, [1.0, 2.0]),
        ] {
            let mut scoring = Scoring::new(Goal::Higher, measure);
            scoring.failure = FailureRule::Zero;
            let values = [steady, flaky].map(|score| field.value(scoring, score));
            assert_eq!(values, expected.map(Some), "{measure:?}");
        }
    }

    #[test]
    fn ties_share_their_places_and_failures_come_last() {
        let scores = [Some(5.0), None, Some(1.0), Some(5.0), Some(7.0), None];
        let ranks = |goal| scores.map(|score| Field::new(goal, &scores).rank(score));
        assert_eq!(ranks(Goal::Lower), [2.5, 5.5, 1.0, 2.5, 4.0, 5.5]);
        assert_eq!(ranks(Goal::Higher), [2.5, 5.5, 4.0, 2.5, 1.0, 5.5]);
    }
}
