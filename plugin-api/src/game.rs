//! What turns the ABI's characters and integers into a game's own types.

use std::fmt;

/// A game, as a [`Solver`](crate::Solver) sees it.
pub trait Game {
    /// The name that plugins and the command line use.
    const NAME: &'static str;
    /// Whether a move changes the board that the solver is shown. If not, it is read only once.
    const MOVES_CHANGE_BOARD: bool;
    /// A valid position.
    type Board: Send;
    /// One move.
    type Move;

    /// Validates a position from the ABI and converts it to the game's own board type.
    fn board(view: View<'_>) -> Result<Self::Board, BoardError>;

    /// The integers that stand for a move in the ABI.
    fn encode(played: Self::Move) -> Step;
}

/// A position of any game, as the ABI carries it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The cells, row by row, as the characters of a board file.
    pub cells: &'a [u8],
    /// The game's integers.
    pub numbers: &'a [i64],
}

impl<'a> View<'a> {
    /// Wraps a position's cells and numbers without validating them.
    pub const fn new(width: usize, height: usize, cells: &'a [u8], numbers: &'a [i64]) -> Self {
        Self {
            width,
            height,
            cells,
            numbers,
        }
    }

    /// Checks that there are `width * height` cells and that `is_valid` accepts each. The error
    /// describes a valid cell with the words in `expected`.
    pub(crate) fn check_cells(
        &self,
        is_valid: impl Fn(u8) -> bool,
        expected: &str,
    ) -> Result<(), BoardError> {
        if self.width.checked_mul(self.height) != Some(self.cells.len()) {
            let count = self.cells.len();
            let Self { width, height, .. } = self;
            return Err(BoardError::new(format!(
                "{count} cells do not fill a {width}×{height} board"
            )));
        }
        // This runs for every move, and a fold with no early exit is vectorised.
        if self
            .cells
            .iter()
            .fold(true, |all, &cell| all & is_valid(cell))
        {
            return Ok(());
        }
        let index = self
            .cells
            .iter()
            .take_while(|&&cell| is_valid(cell))
            .count();
        Err(BoardError {
            cell: Some(index),
            cause: format!("{:?} is not {expected}", char::from(self.cells[index])),
        })
    }
}

/// A move of any game, as the ABI carries it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Step {
    /// The kind of move.
    pub operation: i32,
    /// The move's integers.
    pub arguments: [i32; 6],
}

/// Why some cells and numbers are not a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardError {
    cell: Option<usize>,
    cause: String,
}

impl BoardError {
    /// An error about the board as a whole.
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            cell: None,
            cause: cause.into(),
        }
    }

    /// The index of the invalid cell, or `None` if the error is about the board as a whole.
    pub fn cell(&self) -> Option<usize> {
        self.cell
    }
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for BoardError {}
