//! What the host needs of any game, and the games that it can play.

pub mod boards;
mod built_in;
mod crystal;
pub mod ending;
pub mod grid;
pub mod picture;
pub mod programs;
mod protein;
mod registry;
pub mod templates;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

pub use registry::Registry;

use boardbench_model::board::{Board, BoardId, Features, Membership};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::GameInfo;
use boardbench_model::params::{self, Params};
use boardbench_model::record::Played;

/// The option that `GAME-SIZE` and `--size` stand for.
pub const SIZE: &str = "size";

/// A source of boards, and a judge.
pub trait Game: Send + Sync {
    fn info(&self) -> &Arc<GameInfo>;

    /// The short set that solvers play when no boards are named.
    fn practice(&self) -> Practice;

    /// The options of each set that `list` shows.
    fn usual_sets(&self) -> Vec<Params> {
        vec![Params::new()]
    }

    /// The name of the set that the generator makes with some options.
    fn set_name(&self, options: &Params) -> String {
        match options.is_empty() {
            true => self.info().name.clone(),
            false => format!("{}[{}]", self.info().name, params::write(options)),
        }
    }

    /// Refuses options, or a lowest and a highest seed, that cannot give boards. It runs no program.
    fn check(&self, options: &Params, seeds: [u64; 2]) -> Result<()>;

    /// The board of a seed, which is the same each time.
    fn generate(&self, request: Request<'_>) -> Result<Vec<u8>>;

    /// Stores, solvers' seeds and published fingerprints depend on it, so it never changes.
    fn hash(&self, board: &[u8]) -> Result<Fingerprint>;

    /// Those of a board. One that is only a seed shows them in the judge's `replies` to a play.
    fn features(&self, board: &[u8], replies: &[u8]) -> Result<Features>;

    /// Judges a stored answer again, and says how that differs from its outcome, if it does.
    fn disagreement(&self, played: &Played) -> Result<Option<String>>;

    /// The rules, if boards are grids and answers are steps that the host can check and draw.
    fn rules(&self) -> Option<&'static dyn grid::Rules> {
        None
    }

    /// The programs, if it is made of such.
    fn programs(&self) -> Option<&programs::ProgramGame> {
        None
    }
}

/// A few seeds, under a time limit of their own.
pub struct Practice {
    pub options: Params,
    pub seeds: Vec<u64>,
    pub time_limit: Option<Duration>,
}

/// Which board a generator is to make.
pub struct Request<'a> {
    pub options: &'a Params,
    pub seed: u64,
    /// The seeds that will be wanted next, for a generator that makes many boards at once.
    pub upcoming: &'a mut dyn Iterator<Item = u64>,
    /// Whether the seeds are secret, so that their boards must not be kept.
    pub is_secret: bool,
}

impl dyn Game {
    /// Builds its programs, if it has any that need it.
    pub fn prepare(&self) -> Result<()> {
        self.programs()
            .map_or(Ok(()), programs::ProgramGame::prepare)
    }

    pub fn name(&self) -> &str {
        &self.info().name
    }

    pub fn board(&self, name: String, set: &str, bytes: Vec<u8>) -> Result<Board> {
        let id = BoardId {
            name,
            set: set.to_owned(),
            game: self.info().clone(),
            hash: self.hash(&bytes)?,
            membership: Membership::default(),
        };
        Ok(Board {
            id: id.into(),
            bytes: bytes.into(),
        })
    }
}

/// The options that give boards of one size, or with none of the game's own.
pub fn sized(size: Option<usize>) -> Params {
    Params::from_iter(size.map(|size| (SIZE.to_owned(), size.to_string())))
}
