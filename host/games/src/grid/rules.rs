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

    /// Generates the board of a seed. It must be the same in every version.
    fn generate(&self, size: Option<usize>, seed: u64) -> Result<Layout, BoardError>;

    /// Generates a board like those of [`Self::generate`], from uniformly random words and no seed.
    fn generate_from(
        &self,
        size: Option<usize>,
        random: &mut dyn FnMut() -> u64,
    ) -> Result<Layout, BoardError>;

    /// Whether an upper-case character can be a cell. A file's game is recognised by this.
    fn is_cell(&self, character: char) -> bool;

    /// Parses a board from the lines of a file after its title. A contest program's input is also
    /// read.
    fn read_board(&self, file: &Text, lines: &[Line<'_>]) -> Result<Layout>;

    /// The board as the text of a board file, which `boardbench generate` prints.
    fn board_file(&self, layout: &Layout) -> String {
        layout.input()
    }

    /// A warning about a board that is valid but doubtful, such as one that may be unsolvable.
    fn warning(&self, _layout: &Layout) -> Option<String> {
        None
    }

    /// The board's features, by which a comparison is broken down. Every board has the same names.
    fn features(&self, layout: &Layout) -> Features {
        vec![("size".into(), layout.width as f64)]
    }

    /// Validates a board, and returns the position before its first move.
    fn start(&self, layout: &Layout) -> Result<Box<dyn Position>, BoardError>;

    /// The most moves that a play may take.
    fn move_limit(&self, layout: &Layout) -> usize;

    /// Whether the solver, not the rules, ends a play. If so, a contest program's answer opens
    /// with the number of its moves.
    fn solver_finishes(&self) -> bool;

    /// Parses one move in the game's notation, without checking that it is legal.
    fn read_move(&self, text: &str) -> Result<Step, Unreadable>;

    /// Writes a move in the game's notation. `None` if its operation is not one of the game's.
    fn write_move(&self, step: Step) -> Option<String>;

    /// Valid boards that `check` tries, because solvers tend to go wrong on them.
    fn awkward_boards(&self) -> Vec<Awkward>;

    /// The solvers that `boardbench new` starts from.
    fn templates(&self) -> Templates;

    /// Calls `show` with each picture of a play, for its replay, up to its first illegal move.
    fn draw(&self, layout: &Layout, moves: &[Step], show: Show<'_>) -> Result<(), BoardError>;

    /// The official score of a finished play, from its [points](Position::points) and its time.
    fn score(&self, points: f64, _time: Duration) -> f64 {
        points
    }
}

/// A play in progress.
pub trait Position {
    /// What the solver is shown.
    fn view(&self) -> View<'_>;

    /// Makes a move. An illegal one changes nothing, and the error names the rule that it breaks.
    fn play(&mut self, step: Step) -> Result<(), String>;

    /// Whether the rules have ended the play.
    fn is_over(&self) -> bool;

    /// The points if the play ended now, or the rule that ending now would break.
    fn points(&self) -> Result<f64, String>;
}

/// A board that solvers tend to go wrong on.
pub struct Awkward {
    pub name: &'static str,
    /// What makes the board awkward, in a few words.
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
    /// Whether the line looks like a mistyped move, and so must not be skipped as a title.
    pub resembles_move: bool,
}
