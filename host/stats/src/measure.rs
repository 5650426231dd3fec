//! What a score is worth in a game's measure, given the other scores on its board.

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

/// All the solvers' scores on one board.
pub struct Field {
    goal: Goal,
    /// The costs of the solved plays, the best first.
    costs: Vec<f64>,
    failures: usize,
}

impl Field {
    /// A score of `None` is a failure.
    pub fn new(goal: Goal, scores: &[Option<f64>]) -> Self {
        let solved = scores.iter().flatten();
        let mut costs: Vec<f64> = solved.map(|&score| goal.cost(score)).collect();
        costs.sort_by(f64::total_cmp);
        Self {
            goal,
            failures: scores.len() - costs.len(),
            costs,
        }
    }

    /// What one of the field's scores adds to a measure. The result is `None` only for a failure
    /// that eliminates its solver, which a mean of scores leaves out.
    pub fn value(&self, scoring: Scoring, score: Option<f64>) -> Option<f64> {
        match scoring.measure {
            Measure::Mean => score.or((scoring.failure == FailureRule::Zero).then_some(0.0)),
            Measure::Relative => Some(share_of_best(score, self.best())),
            Measure::Rank => Some(self.rank(score)),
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

    pub fn has_failures(&self) -> bool {
        self.failures > 0
    }

    fn best(&self) -> Option<f64> {
        self.costs.first().map(|&cost| self.goal.cost(cost))
    }

    fn worst(&self) -> Option<f64> {
        self.costs.last().map(|&cost| self.goal.cost(cost))
    }

    /// A score's place, from 1. Equal plays share the mean of their places, and failures come last.
    fn rank(&self, score: Option<f64>) -> f64 {
        let (better, no_worse) = match score.map(|score| self.goal.cost(score)) {
            Some(cost) => (
                self.costs.partition_point(|&other| other < cost),
                self.costs.partition_point(|&other| other <= cost),
            ),
            None => (self.costs.len(), self.costs.len() + self.failures),
        };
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
    fn ties_share_their_places_and_failures_come_last() {
        let scores = [Some(5.0), None, Some(1.0), Some(5.0), Some(7.0), None];
        let ranks = |goal| scores.map(|score| Field::new(goal, &scores).rank(score));
        assert_eq!(ranks(Goal::Lower), [2.5, 5.5, 1.0, 2.5, 4.0, 5.5]);
        assert_eq!(ranks(Goal::Higher), [2.5, 5.5, 4.0, 2.5, 1.0, 5.5]);
    }
}
