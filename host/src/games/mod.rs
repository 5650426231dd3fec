//! What the host needs from a game, and the registry: the only code that names one.

pub mod answer;
mod crystal;
mod grid;
pub mod picture;
mod protein;
pub mod referee;
pub mod rejudge;

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use boardbench_plugin_api::{BoardError, Step, View};
use serde::{Deserialize, Serialize};

use self::picture::Show;
use crate::text::wording;
use crate::text::{Line, Text};

/// Every game.
pub const ALL: &[&dyn Game] = &[&protein::Protein, &crystal::Crystal];

/// A game's rules, notation and generator, in terms that shared code can handle.
pub trait Game: Sync {
    /// The name that plugins and the command line use.
    fn name(&self) -> &'static str;

    fn goal(&self) -> Goal;

    /// The board sizes that have a bundled set; `None` lets each seed choose.
    fn set_sizes(&self) -> &'static [Option<usize>];

    /// The short set that solvers play when no boards are named.
    fn practice(&self) -> Practice;

    /// The board of a seed, which is the same for ever.
    fn generate(&self, size: Option<usize>, seed: u64) -> Result<Layout, BoardError>;

    /// A board like those of [`Self::generate`], drawn from uniformly random words and no seed.
    fn generate_from(
        &self,
        size: Option<usize>,
        random: &mut dyn FnMut() -> u64,
    ) -> Result<Layout, BoardError>;

    /// Whether an upper-case character is a cell, which is how a file's game is recognised.
    fn is_cell(&self, character: char) -> bool;

    /// Reads the lines of a board file after its title, or what a contest program is given.
    fn read_board(&self, file: &Text, lines: &[Line<'_>]) -> Result<Layout>;

    /// What a contest program reads. It opens with the number of rows.
    fn contest_input(&self, layout: &Layout) -> String;

    /// What `boardbench generate` prints.
    fn board_file(&self, layout: &Layout) -> String {
        self.contest_input(layout)
    }

    /// What is doubtful about a valid board.
    fn warning(&self, _layout: &Layout) -> Option<String> {
        None
    }

    /// The named numbers by which a comparison is broken down, the same names for every board.
    fn features(&self, layout: &Layout) -> Vec<(&'static str, i64)> {
        vec![("size", layout.width as i64)]
    }

    /// Checks a board, and begins a game on it.
    fn start(&self, layout: &Layout) -> Result<Box<dyn Position>, BoardError>;

    /// The most moves that a game may take.
    fn move_limit(&self, layout: &Layout) -> usize;

    /// Whether the solver, not the rules, ends the game. If so, a contest program's answer opens
    /// with the number of its moves.
    fn solver_finishes(&self) -> bool;

    /// Reads one line in the game's notation. Whether the move is legal is not its concern.
    fn read_move(&self, text: &str) -> Result<Step, Unreadable>;

    /// A move in the game's notation, unless its operation is none of the game's.
    fn write_move(&self, step: Step) -> Option<String>;

    /// Valid boards that `check` tries, because solvers tend to go wrong on them.
    fn awkward_boards(&self) -> Vec<Awkward>;

    /// The solvers that `new` starts from.
    fn templates(&self) -> Templates;

    /// Draws a game for its replay, up to its first illegal move.
    fn draw(&self, layout: &Layout, moves: &[Step], show: Show<'_>) -> Result<(), BoardError>;

    /// The official score of a finished game.
    fn score(&self, points: f64, _time: Duration) -> f64 {
        points
    }
}

/// A game in progress.
pub trait Position {
    /// What the solver is shown.
    fn view(&self) -> View<'_>;

    /// Makes a move, or names the rule that it breaks and changes nothing.
    fn play(&mut self, step: Step) -> Result<(), String>;

    /// Whether the rules have ended the game.
    fn is_over(&self) -> bool;

    /// The points of the game as it stands, or the rule that this ending breaks.
    fn points(&self) -> Result<f64, String>;
}

/// Which scores are the good ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Lower,
    Higher,
}

/// The first few seeds of one size, under a time limit of their own.
pub struct Practice {
    pub size: Option<usize>,
    pub boards: u64,
    pub time_limit: Option<Duration>,
}

/// A board that solvers tend to go wrong on.
pub struct Awkward {
    pub name: &'static str,
    pub about: &'static str,
    pub layout: Layout,
}

impl Awkward {
    pub fn new(name: &'static str, about: &'static str, layout: Layout) -> Self {
        Self {
            name,
            about,
            layout,
        }
    }
}

/// A small, working solver in each language. Each calls itself `my-solver`.
pub struct Templates {
    pub rust: &'static str,
    pub c: &'static str,
    pub cpp: &'static str,
    pub python: &'static str,
}

/// Why a line is not a move.
#[derive(Debug)]
pub struct Unreadable {
    pub cause: String,
    /// Whether it has a move's shape all the same, and so cannot be a title.
    pub resembles_move: bool,
}

/// The starting cells and numbers of a board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    /// One ASCII character for each cell, row by row.
    pub cells: String,
    pub numbers: Vec<i64>,
}

impl Layout {
    fn new(width: usize, cells: &[u8], numbers: &[i64]) -> Self {
        Self {
            width,
            height: cells.len() / width,
            cells: str::from_utf8(cells).expect("cells are ASCII").to_owned(),
            numbers: numbers.to_vec(),
        }
    }

    pub fn view(&self) -> View<'_> {
        View::new(
            self.width,
            self.height,
            self.cells.as_bytes(),
            &self.numbers,
        )
    }

    /// The cells, one line for each row.
    fn rows(&self) -> String {
        let mut rows = String::with_capacity(self.cells.len() + self.height);
        for start in (0..self.cells.len()).step_by(self.width) {
            rows += &self.cells[start..start + self.width];
            rows.push('\n');
        }
        rows
    }
}

/// The game with this name, in any case.
pub fn find(name: &str) -> Result<&'static dyn Game> {
    let found = ALL
        .iter()
        .find(|game| game.name().eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| {
        let hint = wording::suggest(name, ALL.iter().map(|game| game.name()));
        anyhow!("there is no game '{name}': {hint}")
    })
}

/// Reads a board of any game. A fault is put in the terms of the game that the characters fit best.
pub fn read_board(file: &Text) -> Result<(&'static dyn Game, Layout)> {
    let lines = grid::lines(file)?;
    ensure!(
        !lines.is_empty(),
        "{}: the file holds no board",
        file.name()
    );
    // A failure costs more than a reading, so the likeliest game is tried first.
    let middle = lines[lines.len() / 2].text;
    let is_unlikely = |game: &dyn Game| !middle.starts_with(|cell| game.is_cell(cell));
    let mut games = ALL.to_vec();
    games.sort_by_key(|&game| is_unlikely(game));
    let mut errors = Vec::new();
    for game in games {
        match grid::read(game, file, &lines) {
            Ok(layout) => return Ok((game, layout)),
            Err(error) => errors.push((game, error)),
        }
    }
    let unknown = file.error(lines[0].number, "this is not a board of any known game");
    let mut best = (0, unknown);
    for (game, error) in errors {
        let characters = lines.iter().flat_map(|line| line.text.chars());
        let fit = characters
            .filter(|c| game.is_cell(c.to_ascii_uppercase()))
            .count();
        if fit > best.0 {
            best = (fit, error);
        }
    }
    Err(best.1)
}

#[cfg(test)]
mod contract;
