//! Boards in a fixed order.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::generator::Generator;
use super::{MAX_BOARDS, folder};
use crate::games::Registry;
use crate::model::board::Board;
use crate::model::game::GameInfo;
use crate::text::{self, Text};

/// The most cells in all the board files of one set, which are held in memory.
const MAX_CELLS_READ: usize = 100_000_000;

/// Generated boards are made when they are played, so that a large set takes no memory.
#[derive(Clone)]
enum Member {
    Seed(Arc<Generator>, u64),
    Read(Board),
}

#[derive(Clone, Default)]
pub struct BoardSet {
    pub name: String,
    /// The limit that the set asks for, unless `--time-limit` is given.
    pub time_limit: Option<Duration>,
    /// The files that it was read from.
    pub sources: Vec<PathBuf>,
    /// Whether the argument listed its seeds, as in `NAME:1-100`.
    pub(super) has_chosen_seeds: bool,
    members: Vec<Member>,
    cells_read: usize,
}

impl BoardSet {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Adds boards, after checking that the generator takes the size and the outermost seeds.
    pub(super) fn add_seeds(&mut self, generator: &Arc<Generator>, seeds: &[u64]) -> Result<()> {
        for &seed in seeds.iter().min().into_iter().chain(seeds.iter().max()) {
            generator.board(seed, &self.name)?;
        }
        let member = |&seed| Member::Seed(generator.clone(), seed);
        self.members.extend(seeds.iter().map(member));
        Ok(())
    }

    /// Adds a board file, or all those in a folder. A doubtful board gets a warning.
    pub(super) fn add_path(&mut self, path: &Path, games: &Registry) -> Result<()> {
        let paths = folder::board_files(path)?;
        ensure!(
            (self.len() + paths.len()) as u64 <= MAX_BOARDS,
            "a set has at most {MAX_BOARDS} boards"
        );
        for path in paths {
            let file = Text::read(&path, text::MAX_FILE)?;
            let grid = games.recognise(&file)?;
            if let Some(warning) = grid.rules.warning(&grid.layout) {
                log::warn!("{}: {warning}", file.name());
            }
            self.cells_read += grid.layout.cells.len();
            ensure!(
                self.cells_read <= MAX_CELLS_READ,
                "the files of a set hold at most {MAX_CELLS_READ} cells"
            );
            // So that a board has one name on every system.
            let name = file.name().replace(std::path::MAIN_SEPARATOR, "/");
            self.add(games.board(name, &self.name, &grid)?);
            self.sources.push(path);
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
        let seeds = self.members.iter().filter_map(|member| match member {
            Member::Seed(generator, seed) => Some((generator.clone(), *seed)),
            Member::Read(_) => None,
        });
        match seeds.max_by_key(|&(_, seed)| seed) {
            Some((generator, last)) if !self.has_chosen_seeds => {
                let next = (last..=u64::MAX).skip(1).take(count - self.len());
                self.add_seeds(&generator, &next.collect::<Vec<_>>())
            }
            _ => Ok(()),
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn game(&self, index: usize) -> &Arc<GameInfo> {
        match &self.members[index] {
            Member::Seed(generator, _) => generator.game.info(),
            Member::Read(board) => &board.id.game,
        }
    }

    pub fn board(&self, index: usize) -> Result<Board> {
        match &self.members[index] {
            Member::Seed(generator, seed) => generator.board(*seed, &self.name),
            Member::Read(board) => Ok(board.clone()),
        }
    }
}
