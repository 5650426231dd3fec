//! What a game on a grid has to supply.

use std::time::Duration;

use anyhow::Result;
use boardbench_plugin_api::{BoardError, Step, View};

use super::layout::Layout;
use crate::Practice;
use crate::picture::Show;
use crate::templates::Templates;
use boardbench_model::board::Features;
use boardbench_model::game::GameInfo;
use boardbench_model::text::{Line, Text};

/// A game's rules, notation and generator.
pub trait Rules: Sync {
    /// The name that plugins and the command line use.
    fn name(&self) -> &'static str;

    fn info(&self) -> GameInfo;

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

    /// What `boardbench generate` prints.
    fn board_file(&self, layout: &Layout) -> String {
        layout.input()
    }

    /// What is doubtful about a valid board.
    fn warning(&self, _layout: &Layout) -> Option<String> {
        None
    }

    /// The named numbers by which a comparison is broken down, the same names for every board.
    fn features(&self, layout: &Layout) -> Features {
        vec![("size".into(), layout.width as f64)]
    }

    /// Checks a board, and begins a play on it.
    fn start(&self, layout: &Layout) -> Result<Box<dyn Position>, BoardError>;

    /// The most moves that a play may take.
    fn move_limit(&self, layout: &Layout) -> usize;

    /// Whether the solver, not the rules, ends a play. If so, a contest program's answer opens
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

    /// Draws a play for its replay, up to its first illegal move.
    fn draw(&self, layout: &Layout, moves: &[Step], show: Show<'_>) -> Result<(), BoardError>;

    /// The official score of a finished play.
    fn score(&self, points: f64, _time: Duration) -> f64 {
        points
    }
}

/// A play in progress.
pub trait Position {
    /// What the solver is shown.
    fn view(&self) -> View<'_>;

    /// Makes a move, or names the rule that it breaks and changes nothing.
    fn play(&mut self, step: Step) -> Result<(), String>;

    /// Whether the rules have ended the play.
    fn is_over(&self) -> bool;

    /// The points of the play as it stands, or the rule that this ending breaks.
    fn points(&self) -> Result<f64, String>;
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

/// Why a line is not a move.
#[derive(Debug)]
pub struct Unreadable {
    pub cause: String,
    /// Whether it has a move's shape all the same, and so cannot be a title.
    pub resembles_move: bool,
}
