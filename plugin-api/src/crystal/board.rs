//! A crystal board before any item is placed, with its costs and limits.

use std::fmt;

use super::ItemKind;
use crate::{BoardError, View};

/// The most rows, and the most columns. The contest's boards have 10 to 100.
pub const MAX_SIDE: usize = 500;
/// The highest cost or limit.
pub const MAX_NUMBER: i64 = 1_000_000;

const NUMBER_NAMES: [&str; 5] = [
    "a lantern's cost",
    "a mirror's cost",
    "an obstacle's cost",
    "the most mirrors",
    "the most obstacles",
];

/// What a cell holds before any item is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// Room for an item.
    Empty,
    /// A fixed obstacle, which stops rays.
    Obstacle,
    /// A crystal that wants this colour, 1 to 6: the OR of 1 blue, 2 yellow and 4 red.
    Crystal(u8),
}

/// A valid board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    width: usize,
    cells: Vec<u8>,
    numbers: [i64; 5],
}

impl Board {
    /// A board from its characters, row by row, and its five [numbers](Self::numbers).
    pub fn new(
        height: usize,
        width: usize,
        cells: &[u8],
        numbers: [i64; 5],
    ) -> Result<Self, BoardError> {
        Self::from_view(View {
            width,
            height,
            cells,
            numbers: &numbers,
        })
    }

    pub(super) fn from_view(view: View<'_>) -> Result<Self, BoardError> {
        let is_cell = |cell| matches!(cell, b'.' | b'X' | b'1'..=b'6');
        view.check_cells(is_cell, "a cell ('.', 'X', or a crystal from 1 to 6)")?;
        check_sides(view.height, view.width)?;
        let numbers: [i64; 5] = view.numbers.try_into().map_err(|_| {
            BoardError::new(format!(
                "five numbers follow the rows ({}), not {}",
                NUMBER_NAMES.join(", "),
                view.numbers.len()
            ))
        })?;
        for (number, name) in numbers.iter().zip(NUMBER_NAMES) {
            if !(0..=MAX_NUMBER).contains(number) {
                let cause = format!("{name} is from 0 to {MAX_NUMBER}, not {number}");
                return Err(BoardError::new(cause));
            }
        }
        Ok(Self {
            width: view.width,
            cells: view.cells.to_vec(),
            numbers,
        })
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The characters, row by row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// What stands in a cell, or `None` off the board.
    pub fn cell(&self, row: i32, col: i32) -> Option<Cell> {
        Some(match self.cells[self.index(row, col)?] {
            b'.' => Cell::Empty,
            b'X' => Cell::Obstacle,
            digit => Cell::Crystal(digit - b'0'),
        })
    }

    /// Each crystal as `(row, col, colour)`, row by row.
    pub fn crystals(&self) -> impl Iterator<Item = (i32, i32, u8)> + '_ {
        let digits = self.cells.iter().enumerate();
        digits
            .filter(|(_, cell)| cell.is_ascii_digit())
            .map(|(index, digit)| {
                let row = (index / self.width) as i32;
                let col = (index % self.width) as i32;
                (row, col, digit - b'0')
            })
    }

    /// The board's five numbers, in order: the costs of a lantern, a mirror and an obstacle, then
    /// the most mirrors and the most obstacles that may be placed.
    pub fn numbers(&self) -> &[i64; 5] {
        &self.numbers
    }

    /// What an item of this kind costs.
    pub fn cost(&self, kind: ItemKind) -> i64 {
        match kind {
            ItemKind::Obstacle => self.numbers[2],
            ItemKind::Slash | ItemKind::Backslash => self.numbers[1],
            _ => self.numbers[0],
        }
    }

    /// The most mirrors that may be placed.
    pub fn max_mirrors(&self) -> usize {
        self.numbers[3] as usize
    }

    /// The most obstacles that may be placed.
    pub fn max_obstacles(&self) -> usize {
        self.numbers[4] as usize
    }

    /// The position of a cell in [`cells`](Self::cells), or `None` off the board.
    pub(super) fn index(&self, row: i32, col: i32) -> Option<usize> {
        let row = usize::try_from(row).ok()?;
        let col = usize::try_from(col).ok()?;
        let index = row.checked_mul(self.width)?.checked_add(col)?;
        (col < self.width && index < self.cells.len()).then_some(index)
    }
}

/// Writes the board in the format of a board file, which is also what a contest program reads.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.height())?;
        for row in self.cells.chunks(self.width) {
            writeln!(f, "{}", String::from_utf8_lossy(row))?;
        }
        self.numbers.iter().try_for_each(|n| writeln!(f, "{n}"))
    }
}

pub(super) fn check_sides(height: usize, width: usize) -> Result<(), BoardError> {
    let sides = 1..=MAX_SIDE;
    if sides.contains(&height) && sides.contains(&width) {
        return Ok(());
    }
    Err(BoardError::new(format!(
        "a crystal board has 1 to {MAX_SIDE} rows and columns, not {height} rows of {width}"
    )))
}
