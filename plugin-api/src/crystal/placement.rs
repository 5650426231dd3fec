//! A board with items on it, and the rules for adding one.

use std::fmt;

use super::{Board, Cell, Item, ItemKind};

/// The items placed so far. Whether a lantern is lit is judged on the finished placement, by
/// [`score`](Self::score).
#[derive(Clone, Debug)]
pub struct Placement {
    board: Board,
    items: Vec<Item>,
    kinds: Vec<Option<ItemKind>>,
    mirrors: usize,
    obstacles: usize,
}

impl Placement {
    /// A board with nothing on it.
    pub fn new(board: Board) -> Self {
        Self {
            kinds: vec![None; board.cells().len()],
            board,
            items: Vec::new(),
            mirrors: 0,
            obstacles: 0,
        }
    }

    /// A board with all these items on it.
    pub fn with_items(
        board: Board,
        items: impl IntoIterator<Item = Item>,
    ) -> Result<Self, InvalidPlacement> {
        let mut placement = Self::new(board);
        items
            .into_iter()
            .try_for_each(|item| placement.place(item))?;
        Ok(placement)
    }

    /// The board, without the placed items.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The items, in the order that they were placed.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The item in a cell.
    pub fn item_at(&self, row: i32, col: i32) -> Option<ItemKind> {
        self.kinds[self.board.index(row, col)?]
    }

    /// Adds an item. An invalid one changes nothing.
    pub fn place(&mut self, item: Item) -> Result<(), InvalidPlacement> {
        let index = self.board.index(item.row, item.col);
        let index = index.ok_or(InvalidPlacement::OutsideBoard)?;
        if self.board.cell(item.row, item.col) != Some(Cell::Empty) {
            return Err(InvalidPlacement::NotEmpty);
        }
        if self.kinds[index].is_some() {
            return Err(InvalidPlacement::Occupied);
        }
        let mirrors = self.mirrors + usize::from(item.kind.is_mirror());
        if mirrors > self.board.max_mirrors() {
            return Err(InvalidPlacement::TooManyMirrors(self.mirrors));
        }
        let obstacles = self.obstacles + usize::from(item.kind == ItemKind::Obstacle);
        if obstacles > self.board.max_obstacles() {
            return Err(InvalidPlacement::TooManyObstacles(self.obstacles));
        }
        self.mirrors = mirrors;
        self.obstacles = obstacles;
        self.kinds[index] = Some(item.kind);
        self.items.push(item);
        Ok(())
    }

    /// The contest's score for this placement as the final answer.
    pub fn score(&self) -> Result<i64, InvalidPlacement> {
        let lighting = self.lighting();
        lighting.fault().map_or(Ok(lighting.points()), Err)
    }
}

/// The rule that a placement breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InvalidPlacement {
    /// The item is off the board.
    OutsideBoard,
    /// The board has a crystal or an obstacle there.
    NotEmpty,
    /// Another item stands there.
    Occupied,
    /// The board allows only this many mirrors.
    TooManyMirrors(usize),
    /// The board allows only this many obstacles.
    TooManyObstacles(usize),
    /// A ray reaches a lantern.
    LanternLit {
        /// The lantern that shines.
        source: Item,
        /// The lantern that it reaches, which may be itself.
        target: Item,
    },
}

impl fmt::Display for InvalidPlacement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OutsideBoard => f.write_str("outside the board"),
            Self::NotEmpty => f.write_str("cell is not empty"),
            Self::Occupied => f.write_str("two items on one cell"),
            Self::TooManyMirrors(most) => write!(f, "too many mirrors (at most {most})"),
            Self::TooManyObstacles(most) => write!(f, "too many obstacles (at most {most})"),
            Self::LanternLit { source, target } => {
                let Item { row, col, .. } = source;
                write!(f, "a lantern is lit: the one at ({row}, {col}) lights ")?;
                if source == target {
                    f.write_str("itself")
                } else {
                    write!(f, "the one at ({}, {})", target.row, target.col)
                }
            }
        }
    }
}

impl std::error::Error for InvalidPlacement {}
