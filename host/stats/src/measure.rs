//! What a score is worth in a game's measure, given the other scores on its board.

use boardbench_model::game::{Goal, Measure};

/// A score as a share of the best, from 0 to 1. A failure is 0. A ratio means nothing where a score
/// is below zero, so there only the best count.
pub fn share_of_best(score: Option<f64>, best: Option<f64>) -> f64 {
    match score.zip(best) {
        Some((score, best)) if score == best => 1.0,
        Some((score, best)) if score.min(best) > 0.0 => score.min(best) / score.max(best),
        _ => 0.0,
    }
}

/// The scores on one board.
pub struct Field {
    goal: Goal,
    /// Of the solved plays, the best first.
    costs: Vec<f64>,
    failures: usize,
}

impl Field {
    /// `None` is a failure.
    pub fn new(goal: Goal, scores: &[Option<f64>]) -> Self {
        let mut costs = Vec::from_iter(scores.iter().flatten().map(|&it| goal.cost(it)));
        costs.sort_by(f64::total_cmp);
        Self {
            goal,
            failures: scores.len() - costs.len(),
            costs,
        }
    }

    /// What one of the field's scores adds to a measure. A failure adds nothing to a mean of scores.
    pub fn value(&self, measure: Measure, score: Option<f64>) -> Option<f64> {
        let best = self.costs.first().map(|&cost| self.goal.cost(cost));
        match measure {
            Measure::Mean => score,
            Measure::Relative => Some(share_of_best(score, best)),
            Measure::Rank => Some(self.rank(score)),
        }
    }

    /// From 1. Equal plays share the mean of their places, and failures come last.
    fn rank(&self, score: Option<f64>) -> f64 {
        let (better, no_worse) = match score.map(|it| self.goal.cost(it)) {
            Some(cost) => (
                self.costs.partition_point(|&it| it < cost),
                self.costs.partition_point(|&it| it <= cost),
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
            (Goal::Lower, 0.0, Some(3.0), 0.0),
            (Goal::Lower, -4.0, Some(-2.0), 0.0),
            (Goal::Higher, 4.0, Some(-2.0), 0.0),
            (Goal::Lower, 2.0, None, 0.0),
        ];
        for (goal, best, score, expected) in cases {
            let found = Field::new(goal, &[score, Some(best)]).value(Measure::Relative, score);
            assert_eq!(found, Some(expected), "{goal:?} {best} {score:?}");
        }
    }

    #[test]
    fn ties_share_their_places_and_failures_come_last() {
        let scores = [Some(5.0), None, Some(1.0), Some(5.0), Some(7.0), None];
        let ranks = |goal| scores.map(|it| Field::new(goal, &scores).rank(it));
        assert_eq!(ranks(Goal::Lower), [2.5, 5.5, 1.0, 2.5, 4.0, 5.5]);
        assert_eq!(ranks(Goal::Higher), [2.5, 5.5, 4.0, 2.5, 1.0, 5.5]);
    }
}
