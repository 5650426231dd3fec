//! What the host needs of any game, and the games that it can play.

mod built_in;
mod crystal;
pub mod grid;
pub mod picture;
mod protein;
mod registry;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

pub use registry::Registry;

use crate::model::board::{Board, BoardId, Features};
use crate::model::fingerprint::Fingerprint;
use crate::model::game::GameInfo;
use crate::model::outcome::Outcome;

/// A source of boards, and a judge.
pub trait Game: Send + Sync {
    fn info(&self) -> &Arc<GameInfo>;

    /// The short set that solvers play when no boards are named.
    fn practice(&self) -> Practice;

    /// The board sizes that have a bundled set; `None` lets each seed choose.
    fn set_sizes(&self) -> &[Option<usize>];

    /// The board of a seed, which is the same for ever.
    fn generate(&self, size: Option<usize>, seed: u64) -> Result<Vec<u8>>;

    /// A board like those of [`Self::generate`], drawn from uniformly random words and no seed.
    fn generate_from(
        &self,
        size: Option<usize>,
        random: &mut dyn FnMut() -> u64,
    ) -> Result<Vec<u8>>;

    /// Stores, solvers' seeds and published fingerprints depend on it, so it never changes.
    fn hash(&self, board: &[u8]) -> Result<Fingerprint>;

    /// The same names for every board.
    fn features(&self, board: &Board) -> Result<Features>;

    /// Judges a stored answer again, and says how that differs from its outcome, if it does.
    fn disagreement(&self, board: &Board, outcome: &Outcome, moves: &str)
    -> Result<Option<String>>;

    /// The rules, if boards are grids and answers are steps that the host can check and draw.
    fn rules(&self) -> Option<&'static dyn grid::Rules>;
}

/// The first few seeds of one size, under a time limit of their own.
pub struct Practice {
    pub size: Option<usize>,
    pub boards: u64,
    pub time_limit: Option<Duration>,
}

impl dyn Game {
    pub fn name(&self) -> &str {
        &self.info().name
    }

    pub fn board(&self, name: String, set: &str, bytes: Vec<u8>) -> Result<Board> {
        let id = BoardId {
            name,
            set: set.to_owned(),
            game: self.info().clone(),
            hash: self.hash(&bytes)?,
        };
        Ok(Board {
            id: id.into(),
            bytes: bytes.into(),
        })
    }
}
