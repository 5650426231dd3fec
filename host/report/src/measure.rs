//! Turns a play's score into what its game's measure adds up, given the other plays on its board.

use std::collections::HashMap;

use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::{GameInfo, Goal, Measure};
use boardbench_model::record::Record;
use boardbench_stats::Field;

pub struct Scale {
    goal: Goal,
    measure: Measure,
    boards: HashMap<Fingerprint, Field>,
}

impl Scale {
    pub fn new<'a>(game: &GameInfo, plays: impl Iterator<Item = &'a Record>) -> Self {
        let mut scores: HashMap<_, Vec<_>> = HashMap::new();
        for play in plays {
            let board = scores.entry(play.board.hash).or_default();
            board.push(play.outcome.score());
        }
        let field = |(board, scores): (_, Vec<_>)| (board, Field::new(game.goal, &scores));
        Self {
            goal: game.measure.goal(game.goal),
            measure: game.measure,
            boards: scores.into_iter().map(field).collect(),
        }
    }

    /// Which values are the good ones.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// `None` for a failure in a mean of scores. `play` is one of those that made the scale.
    pub fn value(&self, play: &Record) -> Option<f64> {
        let field = self.boards.get(&play.board.hash)?;
        field.value(self.measure, play.outcome.score())
    }
}
