//! What a board is played under.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::board::BoardId;
use super::fingerprint::Fingerprint;

/// What a board is played under, apart from its solver and board.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Conditions {
    pub seed: u64,
    pub time_limit: Duration,
    pub memory_limit: u64,
    /// The extra paths that a contained solver may read; `None` if solvers are not contained.
    pub sandbox: Option<Vec<PathBuf>>,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            seed: 0,
            time_limit: Duration::from_secs(10),
            memory_limit: 1 << 30,
            sandbox: Some(Vec::new()),
        }
    }
}

impl Conditions {
    /// Every solver gets the same seed on a board, whatever the order of play. It comes from the
    /// board's content, so it tells a solver nothing of where the board came from.
    pub fn solver_seed(&self, board: &BoardId) -> u64 {
        Fingerprint::of([&self.seed.to_le_bytes()[..], &board.hash.0]).word()
    }
}
