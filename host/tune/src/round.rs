//! A few candidates that all play the same boards.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::kernel::Hyperparameters;
use crate::space::Setting;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    /// The group of boards that the round plays, where each group gets values of its own.
    pub group: usize,
    pub candidates: Vec<Setting>,
    /// How many boards of its group the rounds before this one have taken.
    pub first_board: usize,
    pub boards: usize,
    /// The hyperparameters of the model that chose the candidates. The next fit starts from them.
    pub(crate) hyperparameters: Option<Hyperparameters>,
    /// The games that have been played. A failure has no score.
    #[serde(skip)]
    pub(crate) scores: BTreeMap<(usize, usize), Option<f64>>,
}

/// One game of a search: a round, and one of its boards and one of its candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat {
    pub round: usize,
    pub board: usize,
    pub candidate: usize,
}

impl Round {
    pub fn games(&self) -> usize {
        self.boards * self.candidates.len()
    }

    /// The scores of each board that all the candidates have played.
    pub(crate) fn finished_boards(&self) -> Vec<Vec<Option<f64>>> {
        let games: Vec<_> = self.scores.iter().collect();
        games
            .chunk_by(|((a, _), _), ((b, _), _)| a == b)
            .filter(|board| board.len() == self.candidates.len())
            .map(|board| board.iter().map(|&(_, &score)| score).collect())
            .collect()
    }
}
