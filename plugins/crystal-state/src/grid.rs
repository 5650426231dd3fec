//! Cells, their sides, and the arrays that they index without a bounds check.

use std::ops::{Index, IndexMut};

use boardbench_plugin_api::crystal::{ItemKind, MAX_SIDE};

/// Room for the largest board and its frame. A power of two, so a mask keeps an index in bounds.
const CAPACITY: usize = ((MAX_SIDE + 2) * (MAX_SIDE + 1) + 1).next_power_of_two();

/// Directions are 0 up, 1 right, 2 down and 3 left, so that XOR turns them.
pub(crate) const DIRECTIONS: [usize; 4] = [0, 1, 2, 3];
/// XOR with this reverses a direction.
pub(crate) const BACK: usize = 2;

/// A cell of the board, or of the frame of walls around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(pub(crate) u32);

impl Cell {
    /// A corner of the frame, which stands for "no lantern".
    pub(crate) const NONE: Self = Self(0);

    /// The face of this cell that a ray travelling in `direction` hits.
    #[inline]
    pub(crate) fn face(self, direction: usize) -> Face {
        Face(self.0 * 4 + direction as u32)
    }
}

/// Where a ray stops: one side of a crystal, an obstacle or the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Face(pub(crate) u32);

impl Face {
    /// The end of a ray that runs in a ring of mirrors. No real ray reaches this corner.
    pub(crate) const RING: Self = Self(1);

    #[inline]
    pub(crate) fn cell(self) -> Cell {
        Cell(self.0 / 4)
    }

    #[inline]
    pub(crate) fn side(self) -> usize {
        self.0 as usize % 4
    }
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    /// Nothing.
    Empty,
    /// A blue lantern.
    Blue,
    /// A yellow lantern.
    Yellow,
    /// A red lantern.
    Red,
    /// The mirror `/`.
    Slash,
    /// The mirror `\`.
    Backslash,
    /// A placed obstacle.
    Obstacle,
    /// A crystal, an obstacle of the bare board, or the frame.
    Fixed,
}

impl Piece {
    /// What the lanes of [`State::lantern_gains`](crate::State::lantern_gains) stand for.
    pub const LANTERNS: [Self; 4] = [Self::Empty, Self::Blue, Self::Yellow, Self::Red];
    /// What the lanes of [`Cross::gains`](crate::Cross::gains) stand for.
    pub const SHAPES: [Self; 4] = [Self::Empty, Self::Slash, Self::Backslash, Self::Obstacle];

    /// Whether it is one of the three lanterns.
    #[inline]
    pub fn is_lantern(self) -> bool {
        matches!(self, Self::Blue | Self::Yellow | Self::Red)
    }

    /// Whether it is one of the two mirrors.
    #[inline]
    pub fn is_mirror(self) -> bool {
        matches!(self, Self::Slash | Self::Backslash)
    }

    /// Whether a channel runs straight through the piece, as it does if it is empty or a lantern.
    #[inline]
    pub fn is_open(self) -> bool {
        self <= Self::Red
    }

    /// The piece's index in [`SHAPES`](Self::SHAPES). A lantern has the shape of an empty cell.
    #[inline]
    pub fn shape(self) -> usize {
        (self as usize).saturating_sub(3) % 4
    }

    #[inline]
    pub(crate) fn stops_rays(self) -> bool {
        self >= Self::Obstacle
    }

    /// The direction in which a ray leaves this piece, having entered it in `direction`.
    #[inline]
    pub(crate) fn turn(self, direction: usize) -> usize {
        static TURNS: [usize; 8] = [0, 0, 0, 0, 1, 3, 0, 0];
        (direction ^ TURNS[self as usize]) % 4
    }

    /// The kind of item that this piece is, or `None` if it is empty or fixed.
    pub fn kind(self) -> Option<ItemKind> {
        let index = (self as usize).checked_sub(1)?;
        ItemKind::ALL.get(index).copied()
    }
}

/// An array with a value for each cell of the largest board. One that starts as zeroes takes no
/// memory until it is touched.
#[derive(Debug)]
pub struct PerCell<T>(Box<[T; CAPACITY]>);

impl<T: Clone> PerCell<T> {
    /// An array with `value` in every cell.
    pub fn new(value: T) -> Self {
        let values = vec![value; CAPACITY].try_into();
        Self(values.unwrap_or_else(|_| unreachable!("the length is CAPACITY")))
    }

    /// The values of all cells before `end`.
    pub(crate) fn before(&self, end: Cell) -> &[T] {
        &self.0[..end.0 as usize]
    }
}

impl<T> Index<Cell> for PerCell<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: Cell) -> &T {
        &self.0[cell.0 as usize % CAPACITY]
    }
}

impl<T> IndexMut<Cell> for PerCell<T> {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[cell.0 as usize % CAPACITY]
    }
}

impl<T> Index<Face> for PerCell<[T; 4]> {
    type Output = T;

    #[inline]
    fn index(&self, face: Face) -> &T {
        &self.0.as_flattened()[face.0 as usize % (4 * CAPACITY)]
    }
}

impl<T> IndexMut<Face> for PerCell<[T; 4]> {
    #[inline]
    fn index_mut(&mut self, face: Face) -> &mut T {
        &mut self.0.as_flattened_mut()[face.0 as usize % (4 * CAPACITY)]
    }
}

/// How cells are numbered: row by row, with one column of walls between the rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub(crate) height: usize,
    pub(crate) width: usize,
    steps: [i32; 4],
}

impl Grid {
    pub(crate) fn new(height: usize, width: usize) -> Self {
        let stride = width as i32 + 1;
        Self {
            height,
            width,
            steps: [-stride, 1, stride, -1],
        }
    }

    #[inline]
    pub(crate) fn cell(&self, row: usize, col: usize) -> Cell {
        Cell(((row + 1) * (self.width + 1) + col + 1) as u32)
    }

    /// The row and column of a cell of the board.
    pub(crate) fn position(&self, cell: Cell) -> (i32, i32) {
        let index = cell.0 as i32;
        let stride = self.steps[2];
        (index / stride - 1, index % stride - 1)
    }

    /// The board's cells, and the walls between its rows.
    pub(crate) fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + use<> {
        (self.cell(0, 0).0..self.end().0).map(Cell)
    }

    /// The first cell below the board.
    pub(crate) fn end(&self) -> Cell {
        self.cell(self.height, 0)
    }

    #[inline]
    pub(crate) fn neighbour(&self, cell: Cell, direction: usize) -> Cell {
        Cell(cell.0.wrapping_add_signed(self.steps[direction % 4]))
    }

    /// Follows the ray that leaves `start` in the direction `arm`, and returns the face where it
    /// stops. `visit` gets each cell that the ray enters, and its direction on entry.
    #[inline]
    pub(crate) fn follow(
        &self,
        pieces: &PerCell<Piece>,
        start: Cell,
        arm: usize,
        mut visit: impl FnMut(Cell, usize),
    ) -> Face {
        let mut cell = start;
        let mut direction = arm;
        loop {
            cell = self.neighbour(cell, direction);
            visit(cell, direction);
            if pieces[cell].stops_rays() {
                return cell.face(direction);
            }
            if pieces[cell].is_mirror() {
                direction = pieces[cell].turn(direction);
            }
            // Rays are reversible, so one that never stops comes back to its start.
            if cell == start && direction == arm {
                return Face::RING;
            }
        }
    }
}
