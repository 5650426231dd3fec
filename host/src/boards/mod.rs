//! Boards, and the sets that `--boards` names.

#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;
mod lookup;
mod secret;
mod seeds;
mod set_file;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub use lookup::{FOLDER, find, names, practice};
use secret::Secret;
pub use set_file::parse_time_limit;

use crate::games::{self, Game, Layout};
use crate::model::fingerprint::Fingerprint;
use crate::text::{self, Text};

/// The most boards in one set.
pub const MAX_BOARDS: u64 = 1_000_000;
/// The most cells in all the board files of one set, which are held in memory.
const MAX_CELLS_READ: usize = 100_000_000;

/// A valid board of some game.
#[derive(Clone)]
pub struct Board {
    pub id: Arc<BoardId>,
    pub layout: Arc<Layout>,
}

/// What records say of a board.
pub struct BoardId {
    /// An argument for `--boards` that gives just this board.
    pub name: String,
    /// The set that it came from. Rankings are made set by set.
    pub set: String,
    pub game: &'static dyn Game,
    /// Of the content alone, whatever the board is called.
    pub hash: Fingerprint,
}

impl Board {
    pub fn new(name: String, set: String, game: &'static dyn Game, layout: Layout) -> Self {
        let numbers: Vec<u8> = layout
            .numbers
            .iter()
            .flat_map(|n| n.to_le_bytes())
            .collect();
        let width = (layout.width as u64).to_le_bytes();
        let parts = [
            game.name().as_bytes(),
            &width,
            layout.cells.as_bytes(),
            &numbers,
        ];
        let hash = Fingerprint::of(parts);
        Self {
            id: Arc::new(BoardId {
                name,
                set,
                game,
                hash,
            }),
            layout: Arc::new(layout),
        }
    }

    /// Reads a board file. A doubtful board comes with a warning.
    fn read(path: &Path, set: &str) -> Result<(Self, Option<String>)> {
        let file = Text::read(path, text::MAX_FILE)?;
        let (game, layout) = games::read_board(&file)?;
        let warning = game.warning(&layout);
        let warning = warning.map(|warning| format!("{}: {warning}", file.name()));
        // So that a board has one name on every system.
        let name = file.name().replace(std::path::MAIN_SEPARATOR, "/");
        Ok((Self::new(name, set.to_owned(), game, layout), warning))
    }

    pub fn game(&self) -> &'static dyn Game {
        self.id.game
    }
}

/// A game's generator, set to one size.
#[derive(Clone, Copy)]
pub struct Generator {
    pub game: &'static dyn Game,
    pub size: Option<usize>,
}

impl Generator {
    /// `GAME` or `GAME-SIZE`.
    pub fn name(self) -> String {
        match self.size {
            Some(size) => format!("{}-{size}", self.game.name()),
            None => self.game.name().to_owned(),
        }
    }

    fn board(self, seed: u64, set: &str) -> Result<Board> {
        let name = format!("{}:{seed}", self.name());
        let layout = self.game.generate(self.size, seed);
        let layout = layout.with_context(|| format!("there is no board {name}"))?;
        Ok(Board::new(name, set.to_owned(), self.game, layout))
    }
}

/// Generated boards are made when they are played, so that a large set takes no memory.
#[derive(Clone)]
enum Member {
    Seed(Generator, u64),
    Read(Board),
}

/// Boards in a fixed order.
#[derive(Clone)]
pub struct BoardSet {
    pub name: String,
    /// The limit that the set asks for, unless `--time-limit` is given.
    pub time_limit: Option<Duration>,
    /// The files that it was read from.
    pub sources: Vec<PathBuf>,
    /// If there is one, the seeds are only the numbers of the boards that it gives.
    secret: Option<Arc<Secret>>,
    members: Vec<Member>,
    cells_read: usize,
    /// Whether the argument listed its seeds, as in `NAME:1-100`.
    has_chosen_seeds: bool,
}

impl BoardSet {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            time_limit: None,
            sources: Vec::new(),
            secret: None,
            members: Vec::new(),
            cells_read: 0,
            has_chosen_seeds: false,
        }
    }

    /// Adds boards, after checking that the generator takes the size and the outermost seeds.
    fn add_seeds(&mut self, generator: Generator, seeds: &[u64]) -> Result<()> {
        for &seed in seeds.iter().min().into_iter().chain(seeds.iter().max()) {
            self.generate(generator, seed)?;
        }
        let members = seeds.iter().map(|&seed| Member::Seed(generator, seed));
        self.members.extend(members);
        Ok(())
    }

    fn generate(&self, generator: Generator, seed: u64) -> Result<Board> {
        match &self.secret {
            Some(secret) => secret.board(generator, seed, &self.name),
            None => generator.board(seed, &self.name),
        }
    }

    fn add_files(&mut self, paths: &[PathBuf]) -> Result<()> {
        ensure!(
            (self.len() + paths.len()) as u64 <= MAX_BOARDS,
            "a set has at most {MAX_BOARDS} boards"
        );
        self.sources.extend_from_slice(paths);
        for path in paths {
            let (board, warning) = Board::read(path, &self.name)?;
            warning.into_iter().for_each(|it| log::warn!("{it}"));
            self.cells_read += board.layout.cells.len();
            ensure!(
                self.cells_read <= MAX_CELLS_READ,
                "the files of a set hold at most {MAX_CELLS_READ} cells"
            );
            self.add(board);
        }
        Ok(())
    }

    pub fn add(&mut self, board: Board) {
        self.members.push(Member::Read(board));
    }

    /// Cuts the set to `count` boards, or goes on to that many with the seeds after its last. A set
    /// of files or of chosen seeds never grows.
    pub fn resize(&mut self, count: usize) -> Result<()> {
        self.members.truncate(count);
        let seeds = self.members.iter().filter_map(|member| match *member {
            Member::Seed(generator, seed) => Some((generator, seed)),
            Member::Read(_) => None,
        });
        match seeds.max_by_key(|&(_, seed)| seed) {
            Some((generator, last)) if !self.has_chosen_seeds => {
                let next = (last..=u64::MAX).skip(1).take(count - self.len());
                self.add_seeds(generator, &next.collect::<Vec<_>>())
            }
            _ => Ok(()),
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn game(&self, index: usize) -> &'static dyn Game {
        match &self.members[index] {
            Member::Seed(generator, _) => generator.game,
            Member::Read(board) => board.game(),
        }
    }

    pub fn board(&self, index: usize) -> Result<Board> {
        match &self.members[index] {
            Member::Seed(generator, seed) => self.generate(*generator, *seed),
            Member::Read(board) => Ok(board.clone()),
        }
    }
}

/// The single board that an argument names.
pub fn find_one(argument: &str) -> Result<Board> {
    let set = find(argument)?;
    let first = set.board(0)?;
    ensure!(
        set.len() == 1,
        "{argument} has {} boards; name one, such as {}",
        set.len(),
        first.id.name
    );
    Ok(first)
}
