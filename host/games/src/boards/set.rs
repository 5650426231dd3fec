//! Boards in a fixed order.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::MAX_BOARDS;
use super::generator::Generator;
use crate::board_files;
use crate::programs::ProgramGame;
use crate::{Game, Registry};
use boardbench_model::board::{Board, BoardNames, MAX_BOARD, SetListing};
use boardbench_model::game::{FailureRule, GameInfo};
use boardbench_model::text::{self, Text};

/// The most cells in all the board files of one set, which are held in memory.
const MAX_CELLS_READ: usize = 100_000_000;

/// Most boards are made or read when they are played, so that a large set takes no memory.
#[derive(Clone)]
enum Member {
    Seed(Arc<Generator>, u64),
    Read(Board),
    /// A file that is read when it is played, by its index in `sources`.
    File(Arc<Game>, usize),
}

#[derive(Clone, Default)]
pub struct BoardSet {
    pub name: String,
    /// The limit that the set asks for, unless `--time-limit` is given.
    pub time_limit: Option<Duration>,
    /// What a failure costs here, if the set does not leave that to the game.
    pub failure: Option<FailureRule>,
    /// The boards that the set's name alone means, whichever of them are played.
    pub(super) own: Option<Arc<BoardNames>>,
    /// Whether `own` was read from the set's definition, so that other boards have left the set.
    is_whole: bool,
    /// The files that the set was read from, with its boards' references.
    pub sources: Vec<PathBuf>,
    /// Whether the argument listed its seeds, as in `NAME:1-100`.
    pub(super) has_chosen_seeds: bool,
    members: Vec<Member>,
    games: Vec<Arc<GameInfo>>,
    cells_read: usize,
}

impl BoardSet {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Adds the boards of some seeds. A game's fixed boards go by their files' numbers.
    pub(super) fn add_seeds(&mut self, generator: &Arc<Generator>, seeds: &[u64]) -> Result<()> {
        let game = &generator.game;
        let fixed = game.programs().and_then(ProgramGame::fixed_boards);
        if let Some(fixed) =
            fixed.filter(|_| generator.options.is_empty() && generator.secret.is_none())
        {
            let files = board_files::numbered(&fixed, game.reference_rule(), seeds)?;
            return self.add_files(game, files);
        }
        if let Some((&lowest, &highest)) = seeds.iter().min().zip(seeds.iter().max()) {
            generator.check([lowest, highest])?;
            self.note_game(game.info());
        }
        let member = |&seed| Member::Seed(generator.clone(), seed);
        self.members.extend(seeds.iter().map(member));
        Ok(())
    }

    /// Adds files whose bytes are boards as they are. Only stdin is read now.
    pub(super) fn add_files(&mut self, game: &Arc<Game>, paths: Vec<PathBuf>) -> Result<()> {
        for path in paths {
            let reference = game.reference_of(&path)?;
            if path.is_file() && path.metadata()?.len() <= MAX_BOARD as u64 {
                self.note_game(game.info());
                self.members
                    .push(Member::File(game.clone(), self.sources.len()));
            } else {
                self.add(game.read_board(board_name(&path), &self.name, &path)?);
            }
            self.sources.push(path);
            self.sources.extend(reference);
        }
        Ok(())
    }

    /// Adds a board file, or all those of a folder or a pattern. A doubtful board gets a warning.
    pub(super) fn add_path(&mut self, path: &Path, games: &Registry) -> Result<()> {
        let paths = match games.chosen() {
            Some(game) => game.board_files(path)?,
            None => board_files::list(path, None)?,
        };
        ensure!(
            (self.len() + paths.len()) as u64 <= MAX_BOARDS,
            "a set has at most {MAX_BOARDS} boards"
        );
        if let Some(game) = games.chosen().filter(|game| game.programs().is_some()) {
            return self.add_files(game, paths);
        }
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
            self.add(games.board(board_name(&path), &self.name, &grid)?);
            self.sources.push(path);
        }
        Ok(())
    }

    pub fn add(&mut self, board: Board) {
        self.note_game(&board.id.game);
        self.members.push(Member::Read(board));
    }

    fn note_game(&mut self, game: &Arc<GameInfo>) {
        if !self.games.contains(game) {
            self.games.push(game.clone());
        }
    }

    /// Takes the boards that have been added for all that the set's definition lists.
    pub(super) fn into_whole(mut self) -> Self {
        let mut own = BoardNames::default();
        let mut seeds = Vec::new();
        for (index, member) in self.members.iter().enumerate() {
            match member {
                Member::Seed(_, seed) => seeds.push(*seed),
                Member::Read(_) | Member::File(..) => own.add_file(&self.name_of(index)),
            }
        }
        // A definition has at most one generator.
        if let Some((generator, _)) = (0..self.len()).find_map(|index| self.seed(index)) {
            own.add_seeds(&generator.prefix(), &seeds);
        }
        self.own = Some(own.into());
        self.is_whole = true;
        self
    }

    /// What a store should note about the set, for each of its games.
    pub fn listings(&self) -> impl Iterator<Item = SetListing> {
        self.games.iter().map(|game| SetListing {
            set: self.name.clone(),
            game: game.name.clone(),
            failure: self.failure,
            own: self.own.as_deref().cloned(),
            is_whole: self.is_whole,
        })
    }

    /// Each game of which a board has been added, even one that was then left out.
    pub fn games(&self) -> &[Arc<GameInfo>] {
        &self.games
    }

    /// Cuts the set to `count` boards, or goes on to that many with the seeds after its last. A set
    /// of files or of chosen seeds never grows.
    pub fn resize(&mut self, count: usize) -> Result<()> {
        self.members.truncate(count);
        match self.last_seed() {
            Some((generator, last)) if !self.has_chosen_seeds => {
                let next = (last..=u64::MAX).skip(1).take(count - self.len());
                self.add_seeds(&generator, &next.collect::<Vec<_>>())
            }
            _ => Ok(()),
        }
    }

    /// A set like this one, of `count` seeds that begin `skipped` seeds after its last. It is empty
    /// if this one has only files.
    pub fn following(&self, skipped: usize, count: usize) -> Result<Self> {
        let mut set = self.clone();
        set.members.clear();
        if let Some((generator, last)) = self.last_seed() {
            let next = (last..=u64::MAX).skip(1 + skipped).take(count);
            set.add_seeds(&generator, &next.collect::<Vec<_>>())?;
        }
        Ok(set)
    }

    pub fn has_chosen_seeds(&self) -> bool {
        self.has_chosen_seeds
    }

    fn last_seed(&self) -> Option<(Arc<Generator>, u64)> {
        let seeds = (0..self.len()).filter_map(|index| self.seed(index));
        let (generator, last) = seeds.max_by_key(|&(_, seed)| seed)?;
        Some((generator.clone(), last))
    }

    /// Keeps the boards at some indices, in that order.
    pub fn select(&mut self, indices: impl IntoIterator<Item = usize>) {
        let members = indices.into_iter().map(|index| self.members[index].clone());
        self.members = members.collect();
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn game(&self, index: usize) -> &Arc<GameInfo> {
        match &self.members[index] {
            Member::Seed(generator, _) => generator.game.info(),
            Member::Read(board) => &board.id.game,
            Member::File(game, _) => game.info(),
        }
    }

    /// The generator and the seed of a board, unless it is a file.
    pub fn seed(&self, index: usize) -> Option<(&Arc<Generator>, u64)> {
        match &self.members[index] {
            Member::Seed(generator, seed) => Some((generator, *seed)),
            Member::Read(_) | Member::File(..) => None,
        }
    }

    /// The name of a board, which is neither made nor read for this.
    pub fn name_of(&self, index: usize) -> String {
        match &self.members[index] {
            Member::Seed(generator, seed) => generator.board_name(*seed),
            Member::Read(board) => board.id.name.clone(),
            Member::File(_, source) => board_name(&self.sources[*source]),
        }
    }

    /// Generates or reads a board.
    pub fn board(&self, index: usize) -> Result<Board> {
        let mut board = self.make_board(index)?;
        if self.failure.is_some() {
            Arc::make_mut(&mut board.id).membership.failure = self.failure;
        }
        Ok(board)
    }

    fn make_board(&self, index: usize) -> Result<Board> {
        match &self.members[index] {
            Member::Seed(generator, seed) => {
                let upcoming = self.members[index + 1..]
                    .iter()
                    .map_while(|member| match member {
                        Member::Seed(_, seed) => Some(*seed),
                        Member::Read(_) | Member::File(..) => None,
                    });
                generator.board(*seed, upcoming, &self.name)
            }
            Member::File(game, source) => {
                let path = &self.sources[*source];
                game.read_board(board_name(path), &self.name, path)
            }
            Member::Read(board) => Ok(board.clone()),
        }
    }
}

/// The name of a board file, which is the same on every system.
fn board_name(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
