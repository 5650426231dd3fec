//! What the host needs of any game, and the games that it can play.

mod board_files;
pub mod boards;
mod built_in;
pub mod counters;
mod crystal;
pub mod ending;
pub mod grid;
pub mod picture;
pub mod programs;
mod protein;
pub mod published;
mod registry;
pub mod templates;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use board_files::ReferenceRule;
pub use built_in::{BuiltIn, rules_named};
use programs::ProgramGame;
pub use registry::Registry;

use boardbench_model::board::{Board, BoardId, Features, Membership};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::GameInfo;
use boardbench_model::params::{self, Params};
use boardbench_model::real_path::RealPath;
use boardbench_model::record::Played;

/// The option that `GAME-SIZE` and `--size` stand for.
pub const SIZE: &str = "size";

/// A source of boards, and a judge.
pub enum Game {
    BuiltIn(BuiltIn),
    Programs(Box<ProgramGame>),
}

/// A few seeds, under a time limit of their own.
pub struct Practice {
    pub options: Params,
    pub seeds: Vec<u64>,
    pub time_limit: Option<Duration>,
}

/// The limits that a game states. `None` leaves one to the host's default.
#[derive(Clone, Copy, Default)]
pub struct GameLimits {
    pub time: Option<Duration>,
    /// The memory limit, in bytes.
    pub memory: Option<u64>,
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

impl Game {
    pub fn info(&self) -> &Arc<GameInfo> {
        match self {
            Self::BuiltIn(game) => game.info(),
            Self::Programs(game) => game.info(),
        }
    }

    /// The short set that solvers play when no boards are named.
    pub fn practice(&self) -> Practice {
        match self {
            Self::BuiltIn(game) => game.rules.practice(),
            Self::Programs(game) => game.practice(),
        }
    }

    /// The options of each set that `list` shows.
    pub fn usual_sets(&self) -> Vec<Params> {
        match self {
            Self::BuiltIn(game) => game.usual_sets(),
            Self::Programs(_) => vec![Params::new()],
        }
    }

    /// The name of the set that the generator makes with some options.
    pub fn set_name(&self, options: &Params) -> String {
        match self {
            Self::BuiltIn(game) => game.set_name(options),
            Self::Programs(_) if options.is_empty() => self.name().to_owned(),
            Self::Programs(_) => format!("{}[{}]", self.name(), params::write(options)),
        }
    }

    /// Refuses options, or a lowest and a highest seed, that cannot give boards. It runs no program.
    pub fn check(&self, options: &Params, seeds: [u64; 2]) -> Result<()> {
        match self {
            Self::BuiltIn(game) => game.check(options, seeds),
            Self::Programs(game) => game.check(options),
        }
    }

    /// The board of a seed, which is the same each time.
    pub fn generate(&self, request: Request<'_>) -> Result<Vec<u8>> {
        match self {
            Self::BuiltIn(game) => game.generate(&request),
            Self::Programs(game) => game.generate(request),
        }
    }

    /// The hash of a board that has no reference. Stores, solvers' seeds and published
    /// fingerprints depend on it, so it never changes.
    pub fn hash(&self, board: &[u8]) -> Result<Fingerprint> {
        match self {
            Self::BuiltIn(game) => game.hash(board),
            Self::Programs(game) => Ok(game.hash(board)),
        }
    }

    /// A board's features. A board that is only a seed shows them in the judge's `replies` to a play.
    pub fn features(&self, board: &[u8], replies: &[u8]) -> Result<Features> {
        match self {
            Self::BuiltIn(game) => game.features(board),
            Self::Programs(game) => Ok(game.features(board, replies)),
        }
    }

    /// Judges a stored answer again, and says how that differs from its outcome, if it does.
    pub fn disagreement(&self, played: &Played) -> Result<Option<String>> {
        match self {
            Self::BuiltIn(_) => {
                let grid = grid::Grid::of(self, &played.board)?;
                let moves = played.transcript.moves();
                grid::rejudge::disagreement(&grid, &played.record.outcome, &moves)
            }
            Self::Programs(game) => game.disagreement(played),
        }
    }

    /// A built-in game's rules, whose boards are grids and whose answers are steps.
    pub fn rules(&self) -> Option<&'static dyn grid::Rules> {
        match self {
            Self::BuiltIn(game) => Some(game.rules),
            Self::Programs(_) => None,
        }
    }

    /// The programs of a game that is not built in.
    pub fn programs(&self) -> Option<&ProgramGame> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Programs(game) => Some(game),
        }
    }

    /// Builds the game's programs, if it has any that need it.
    pub fn prepare(&self) -> Result<()> {
        self.programs().map_or(Ok(()), ProgramGame::prepare)
    }

    pub fn name(&self) -> &str {
        &self.info().name
    }

    /// The limits that the game states for its practice boards.
    pub fn limits(&self) -> GameLimits {
        GameLimits {
            time: self.practice().time_limit,
            memory: self.programs().and_then(|game| game.settings.memory_limit),
        }
    }

    /// A board that has no reference.
    pub fn board(&self, name: String, set: &str, bytes: Vec<u8>) -> Result<Board> {
        self.board_with_reference(name, set, bytes.into(), None)
    }

    /// Reads a file whose bytes are a board as they are, and its reference if the game has those.
    pub fn read_board(&self, name: String, set: &str, path: &Path) -> Result<Board> {
        let bytes = programs::read_board(path)?.into();
        let reference = match self.reference_of(path)? {
            Some(file) => Some(programs::read_board(&file)?.into()),
            None => None,
        };
        self.board_with_reference(name, set, bytes, reference)
    }

    /// The board files that a path or a pattern names, less the game's file of published scores.
    fn board_files(&self, path: &Path) -> Result<Vec<PathBuf>> {
        let mut files = board_files::list(path, self.reference_rule())?;
        let scores = self.programs().and_then(published::path_of);
        if let Some(scores) = scores.and_then(|path| path.real_path().ok()) {
            files.retain(|file| file.real_path().ok().as_ref() != Some(&scores));
            ensure!(
                !files.is_empty(),
                "{}: these are published scores, not boards",
                path.display()
            );
        }
        Ok(files)
    }

    /// The rule that leads from a board's file to its reference, if the game has one.
    fn reference_rule(&self) -> Option<&ReferenceRule> {
        self.programs()?.settings.reference.as_ref()
    }

    /// The reference of a board's file, if the game has references. It is an error if that is missing.
    fn reference_of(&self, board: &Path) -> Result<Option<PathBuf>> {
        let rule = self.reference_rule();
        rule.map(|rule| rule.existing_for(board)).transpose()
    }

    pub fn board_with_reference(
        &self,
        name: String,
        set: &str,
        bytes: Arc<[u8]>,
        reference: Option<Arc<[u8]>>,
    ) -> Result<Board> {
        let hash = match self.info().hash_of(&bytes, reference.as_deref()) {
            Some(hash) => hash,
            None => self.hash(&bytes)?,
        };
        let id = BoardId {
            name,
            set: set.to_owned(),
            game: self.info().clone(),
            hash,
            membership: Membership::default(),
        };
        Ok(Board {
            id: id.into(),
            bytes,
            reference,
        })
    }
}

/// The options that give boards of one size, or with none of the game's own.
pub fn sized(size: Option<usize>) -> Params {
    Params::from_iter(size.map(|size| (SIZE.to_owned(), size.to_string())))
}
