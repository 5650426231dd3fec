//! The board, and how moves and bonds change it.

use std::fmt;

use super::{Edge, IllegalMove, Move, Operation, Rect};
use crate::{BoardError, View};

/// The side of the smallest board.
pub const MIN_SIZE: usize = 4;
/// The side of the largest board.
pub const MAX_SIZE: usize = 64;

/// An amino acid. The value is its letter in a board file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Acid {
    /// The complement of blue.
    Red = b'R',
    /// The complement of red.
    Blue = b'B',
    /// The complement of orange.
    Green = b'G',
    /// The complement of green.
    Orange = b'O',
}

impl Acid {
    /// All four acids.
    pub const ALL: [Self; 4] = [Self::Red, Self::Blue, Self::Green, Self::Orange];

    /// The acid that this one bonds with.
    pub const fn complement(self) -> Self {
        Self::from_letter(complement(self as u8))
    }

    /// 0 for red and blue, 1 for green and orange. No move changes a cell's class.
    pub const fn class(self) -> usize {
        (self as usize) & 1
    }

    const fn from_letter(letter: u8) -> Self {
        match letter {
            b'R' => Self::Red,
            b'B' => Self::Blue,
            b'G' => Self::Green,
            _ => Self::Orange,
        }
    }
}

/// The letter of the complementary acid. `R` and `B` are even and differ in bit 4; `G` and `O` are
/// odd and differ in bit 3.
const fn complement(letter: u8) -> u8 {
    letter ^ if letter & 1 == 0 { 0x10 } else { 0x08 }
}

/// A valid position, in which everything that can bond has bonded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: usize,
    cells: Vec<u8>,
    protein: Rect,
}

impl Board {
    /// The start of a game on `size` rows of `size` letters: the central 2×2, after any bonds.
    pub fn new(size: usize, cells: &[u8]) -> Result<Self, BoardError> {
        Self::from_view(View {
            width: size,
            height: size,
            cells,
            numbers: &[],
        })
    }

    /// A position with the given protein, after any bonds.
    pub fn with_protein(size: usize, cells: &[u8], protein: Rect) -> Result<Self, BoardError> {
        let numbers = [protein.left, protein.top, protein.width, protein.height].map(i64::from);
        Self::from_view(View {
            width: size,
            height: size,
            cells,
            numbers: &numbers,
        })
    }

    pub(super) fn from_view(view: View<'_>) -> Result<Self, BoardError> {
        let is_acid = |cell| (cell == b'R') | (cell == b'B') | (cell == b'G') | (cell == b'O');
        view.check_cells(is_acid, "an amino acid (R, B, G or O)")?;
        let size = view.width;
        if view.height != size {
            return Err(BoardError::new(format!(
                "a protein board is square, but this one has {} rows of {size}",
                view.height
            )));
        }
        check_size(size)?;
        let mut board = Self {
            size,
            cells: view.cells.to_vec(),
            protein: starting_protein(size, view.numbers)?,
        };
        board.bond();
        Ok(board)
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The letters, row by row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The acid in column `x` of row `y`.
    ///
    /// # Panics
    ///
    /// If that is off the board.
    pub fn acid(&self, x: i32, y: i32) -> Acid {
        let row = &self.cells[y as usize * self.size..][..self.size];
        Acid::from_letter(row[x as usize])
    }

    /// The rectangle that has bonded so far.
    pub fn protein(&self) -> Rect {
        self.protein
    }

    /// The rectangle that covers the whole board.
    pub fn bounds(&self) -> Rect {
        let last = self.size as i32 - 1;
        Rect::new(0, 0, last, last)
    }

    /// Whether the protein covers the board, which ends the game.
    pub fn is_solved(&self) -> bool {
        self.protein == self.bounds()
    }

    /// Whether the board goes on beyond this edge of the protein.
    pub fn is_open(&self, edge: Edge) -> bool {
        self.bounds().contains(self.protein.grown(edge))
    }

    /// Makes a move and bonds what it matches. An illegal move changes nothing.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        played.check(self.protein)?;
        self.transform(played);
        self.bond();
        Ok(())
    }

    fn transform(&mut self, Move { operation, rect }: Move) {
        match operation {
            Operation::FlipH => self.rows(rect).for_each(<[u8]>::reverse),
            Operation::FlipV => {
                let mut rows = self.rows(rect);
                while let (Some(upper), Some(lower)) = (rows.next(), rows.next_back()) {
                    upper.swap_with_slice(lower);
                }
            }
            Operation::Invert => self.rows(rect).for_each(|row| {
                row.iter_mut().for_each(|cell| *cell = complement(*cell));
            }),
            Operation::Rotate90 => {
                self.transpose(rect);
                self.transform(Move::new(Operation::FlipH, rect));
            }
            Operation::Rotate180 => {
                self.transform(Move::new(Operation::FlipH, rect));
                self.transform(Move::new(Operation::FlipV, rect));
            }
            Operation::Rotate270 => {
                self.transpose(rect);
                self.transform(Move::new(Operation::FlipV, rect));
            }
        }
    }

    fn rows(&mut self, rect: Rect) -> impl DoubleEndedIterator<Item = &mut [u8]> {
        let band = rect.top as usize * self.size..(rect.bottom() as usize + 1) * self.size;
        self.cells[band]
            .chunks_exact_mut(self.size)
            .map(move |row| &mut row[rect.left as usize..=rect.right() as usize])
    }

    fn transpose(&mut self, square: Rect) {
        let size = self.size;
        let cells = &mut self.cells[square.top as usize * size + square.left as usize..];
        for y in 1..=square.height as usize {
            for x in 0..y {
                cells.swap(y * size + x, x * size + y);
            }
        }
    }

    /// Grows the protein until no edge matches. Each round tests all four edges before growing any.
    fn bond(&mut self) {
        loop {
            let matched = Edge::ALL.into_iter().filter(|&edge| self.matches(edge));
            let grown = matched.fold(self.protein, Rect::grown);
            if grown == self.protein {
                return;
            }
            self.protein = grown;
        }
    }

    fn matches(&self, edge: Edge) -> bool {
        let (dx, dy) = edge.outward();
        let letter = |x: i32, y: i32| self.cells[y as usize * self.size + x as usize];
        let mut cells = self.protein.inside(edge).cells();
        self.is_open(edge) && cells.all(|(x, y)| letter(x, y) == complement(letter(x + dx, y + dy)))
    }
}

/// Writes the board in the format of a board file: one line of letters for each row.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = self.cells.chunks(self.size);
        rows.try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(row)))
    }
}

pub(super) fn check_size(size: usize) -> Result<(), BoardError> {
    if size.is_multiple_of(2) && (MIN_SIZE..=MAX_SIZE).contains(&size) {
        return Ok(());
    }
    Err(BoardError::new(format!(
        "a protein board's size is even, from {MIN_SIZE} to {MAX_SIZE}, not {size}"
    )))
}

pub(super) fn centre(size: usize) -> Rect {
    let corner = size as i32 / 2 - 1;
    Rect::new(corner, corner, 1, 1)
}

fn starting_protein(size: usize, numbers: &[i64]) -> Result<Rect, BoardError> {
    let fits = |start: i64, extent: i64| {
        (0..size as i64).contains(&start) && (0..size as i64 - start).contains(&extent)
    };
    match *numbers {
        [] => Ok(centre(size)),
        [left, top, width, height] if fits(left, width) && fits(top, height) => Ok(Rect::new(
            left as i32,
            top as i32,
            width as i32,
            height as i32,
        )),
        _ => Err(BoardError::new(format!(
            "{numbers:?} is not a protein on this board"
        ))),
    }
}
