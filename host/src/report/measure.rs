//! Turns a play's score into what its game's measure adds up, given the other plays on its board.

use std::collections::HashMap;

use crate::model::fingerprint::Fingerprint;
use crate::model::game::{GameInfo, Goal, Measure};
use crate::model::record::Record;

pub struct Scale {
    goal: Goal,
    measure: Measure,
    boards: HashMap<Fingerprint, Field>,
}

/// The plays on one board.
#[derive(Default)]
struct Field {
    /// Of the solved ones, the best first.
    costs: Vec<f64>,
    failures: usize,
}

impl Scale {
    pub fn new<'a>(game: &GameInfo, plays: impl Iterator<Item = &'a Record>) -> Self {
        let mut boards: HashMap<_, Field> = HashMap::new();
        for play in plays.filter(|_| game.measure != Measure::Mean) {
            let field = boards.entry(play.board.hash).or_default();
            match play.outcome.score() {
                Some(score) => field.costs.push(game.goal.cost(score)),
                None => field.failures += 1,
            }
        }
        for field in boards.values_mut() {
            field.costs.sort_by(f64::total_cmp);
        }
        Self {
            goal: game.goal,
            measure: game.measure,
            boards,
        }
    }

    /// Which values are the good ones.
    pub fn goal(&self) -> Goal {
        match self.measure {
            Measure::Mean => self.goal,
            Measure::Relative => Goal::Higher,
            Measure::Rank => Goal::Lower,
        }
    }

    /// `None` for a failure in a mean of scores. `play` is one of those that made the scale.
    pub fn value(&self, play: &Record) -> Option<f64> {
        let (score, field) = (play.outcome.score(), self.boards.get(&play.board.hash));
        match self.measure {
            Measure::Mean => score,
            Measure::Relative => Some(field?.relative(self.goal, score)),
            Measure::Rank => Some(field?.rank(score.map(|it| self.goal.cost(it)))),
        }
    }
}

impl Field {
    /// From 0 to 1. A ratio means nothing where a score is below zero, so there only the best count.
    fn relative(&self, goal: Goal, score: Option<f64>) -> f64 {
        let best = self.costs.first().map(|&cost| goal.cost(cost));
        match score.zip(best) {
            Some((score, best)) if score == best => 1.0,
            Some((score, best)) if score.min(best) > 0.0 => score.min(best) / score.max(best),
            _ => 0.0,
        }
    }

    /// From 1. Equal plays share the mean of their places, and failures come last.
    fn rank(&self, cost: Option<f64>) -> f64 {
        let (better, no_worse) = match cost {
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

    fn field(goal: Goal, scores: &[f64], failures: usize) -> Field {
        let costs = scores.iter().map(|&it| goal.cost(it)).collect();
        Field { costs, failures }
    }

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
            let found = field(goal, &[best], 0).relative(goal, score);
            assert_eq!(found, expected, "{goal:?} {best} {score:?}");
        }
    }

    #[test]
    fn ties_share_their_places_and_failures_come_last() {
        let field = field(Goal::Lower, &[1.0, 5.0, 5.0, 7.0], 2);
        let ranks = [Some(1.0), Some(5.0), Some(7.0), None].map(|it| field.rank(it));
        assert_eq!(ranks, [1.0, 2.5, 4.0, 5.5]);
    }
}
