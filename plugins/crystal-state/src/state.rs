//! A placement in which no lantern is ever lit, with the tables needed to evaluate a step.
//!
//! A *channel* is the path of a ray from one face to another, through mirrors and through lanterns
//! as if they were not there. The rules allow one lantern on each. Lanterns therefore come and go
//! without a ray being traced: only mirrors and obstacles change the channels.

use std::hint::select_unpredictable;

use boardbench_plugin_api::crystal::{Board, Item};
use wide::f32x4;

use crate::grid::{Face, Grid};
use crate::light::{self, Tables};
use crate::{Cell, PerCell, Piece, Prices, Tally};

/// The gain of a step that cannot be made.
pub(crate) const FORBIDDEN: f32 = -1e9;

/// A placement that is updated incrementally. It does not enforce the limits on mirrors and
/// obstacles: [`Search`](crate::Search) does.
#[derive(Debug)]
pub struct State {
    pub(crate) grid: Grid,
    pub(crate) pieces: PerCell<Piece>,
    /// For each cell and direction, the face where a ray that leaves the cell stops.
    pub(crate) ends: PerCell<[u32; 4]>,
    /// For each face, the lantern that shines on it.
    pub(crate) sources: PerCell<[u32; 4]>,
    /// For each face, its [code](light).
    pub(crate) codes: PerCell<[u8; 4]>,
    pub(crate) tables: Tables,
    pub(crate) tally: Tally,
    half_lit_bonus: f32,
    /// Each changed cell with what it held before, oldest first.
    pub(crate) journal: Vec<(Cell, Piece)>,
    /// The item prices that every gain is computed with.
    pub prices: Prices,
}

impl State {
    /// The top `rows` rows of a board, with no items. No ray comes back from the rows below, so
    /// a valid placement on these is valid on the whole board.
    pub fn new(board: &Board, rows: usize) -> Self {
        let grid = Grid::new(rows.clamp(1, board.height()), board.width());
        let mut state = Self {
            grid,
            pieces: PerCell::new(Piece::Fixed),
            ends: PerCell::new([0; 4]),
            sources: PerCell::new([0; 4]),
            codes: PerCell::new([0; 4]),
            tables: Tables::new(),
            tally: Tally::default(),
            half_lit_bonus: 0.0,
            journal: Vec::new(),
            prices: Prices::of(board),
        };
        let lines = board.cells().chunks(grid.width).take(grid.height);
        for (row, line) in lines.enumerate() {
            for (col, &symbol) in line.iter().enumerate() {
                match symbol {
                    b'.' => state.pieces[grid.cell(row, col)] = Piece::Empty,
                    b'X' => {}
                    digit => state.codes[grid.cell(row, col)] = light::dark(digit - b'0'),
                }
            }
        }
        state.find_straight_ends(grid.cells(), [0, 3]);
        state.find_straight_ends(grid.cells().rev(), [1, 2]);
        state
    }

    /// Fills `ends` for two directions on a board without mirrors. Each of `cells` must come after
    /// its neighbours in those directions.
    fn find_straight_ends(&mut self, cells: impl Iterator<Item = Cell>, directions: [usize; 2]) {
        for cell in cells {
            for direction in directions {
                let next = self.grid.neighbour(cell, direction);
                let choices = [self.ends[next][direction], next.face(direction).0];
                self.ends[cell][direction] = choices[usize::from(self.pieces[next].stops_rays())];
            }
        }
    }

    /// The cell at a row and a column of the board.
    pub fn cell(&self, row: usize, col: usize) -> Cell {
        self.grid.cell(row, col)
    }

    /// What a cell holds.
    #[inline]
    pub fn piece(&self, cell: Cell) -> Piece {
        self.pieces[cell]
    }

    /// Whether the cell holds no crystal, or one that gets exactly its colour.
    #[inline]
    pub fn is_satisfied(&self, cell: Cell) -> bool {
        let code = self.codes[cell][0];
        light::wanted(code) == 0 || light::wanted(code) == light::received(code)
    }

    /// The placement's totals.
    #[inline]
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The placed items, row by row.
    pub fn items(&self) -> Vec<Item> {
        self.items_of(self.pieces.before(self.grid.end()))
    }

    pub(crate) fn items_of(&self, pieces: &[Piece]) -> Vec<Item> {
        let item = |(index, piece): (u32, &Piece)| {
            let kind = piece.kind()?;
            let (row, col) = self.grid.position(Cell(index));
            Some(Item::new(row, col, kind))
        };
        (0..).zip(pieces).filter_map(item).collect()
    }

    /// Counts a half-lit crystal as this much better than its −10 points, in every gain. That lets
    /// a search light a secondary crystal one lantern at a time.
    pub fn set_half_lit_bonus(&mut self, bonus: f32) {
        self.half_lit_bonus = bonus;
        self.tables.set_half_lit_bonus(bonus);
    }

    /// The exact gain since the totals were `before`.
    #[inline]
    pub fn gain_since(&self, before: Tally) -> f32 {
        let change = self.tally - before;
        self.prices.gain(change) + self.half_lit_bonus * change.half_lit as f32
    }

    /// The gain from [placing](Self::place) each of [`Piece::LANTERNS`] in an open cell, or a huge
    /// loss where that would change nothing. It is exact unless the step reaches one crystal
    /// twice, or the new lantern would light itself.
    #[inline]
    pub fn lantern_gains(&self, cell: Cell) -> f32x4 {
        const NO_CHANGE: [[f32; 4]; 8] = {
            let mut lanes = [[FORBIDDEN; 4]; 8];
            lanes[Piece::Empty as usize] = [FORBIDDEN, 0.0, 0.0, 0.0];
            lanes[Piece::Blue as usize] = [0.0, FORBIDDEN, 0.0, 0.0];
            lanes[Piece::Yellow as usize] = [0.0, 0.0, FORBIDDEN, 0.0];
            lanes[Piece::Red as usize] = [0.0, 0.0, 0.0, FORBIDDEN];
            lanes
        };
        let [up, right, down, left] = self.ends(cell);
        let light = (self.light_values(up) + self.light_values(right))
            + (self.light_values(down) + self.light_values(left));
        let evicted = self.net_value_on(up, right);
        let forbidden = f32x4::from(NO_CHANGE[self.pieces[cell] as usize]);
        light - f32x4::splat(evicted) + (forbidden - self.lantern_prices())
    }

    #[inline]
    pub(crate) fn lantern_prices(&self) -> f32x4 {
        f32x4::from([0.0, 1.0, 1.0, 1.0]) * self.prices.lantern
    }

    #[inline]
    pub(crate) fn ends(&self, cell: Cell) -> [Face; 4] {
        let [up, right, down, left] = self.ends[cell];
        [Face(up), Face(right), Face(down), Face(left)]
    }

    #[inline]
    pub(crate) fn end(&self, cell: Cell, direction: usize) -> Face {
        Face(self.ends[cell][direction % 4])
    }

    #[inline]
    pub(crate) fn source(&self, face: Face) -> Cell {
        Cell(self.sources[face])
    }

    #[inline]
    pub(crate) fn light_values(&self, face: Face) -> f32x4 {
        self.tables.light_values(self.codes[face])
    }

    /// The points that removing the lantern in this cell would lose, less its price. The result is 0
    /// for [`Cell::NONE`], without a branch.
    #[inline]
    pub(crate) fn net_value(&self, lantern: Cell) -> f32 {
        let [up, right, down, left] = self.ends(lantern);
        let value = |face: Face| self.tables.value(self.codes[face]);
        let price = select_unpredictable(lantern == Cell::NONE, 0, self.prices.lantern.to_bits());
        (value(up) + value(right)) + (value(down) + value(left)) - f32::from_bits(price)
    }

    /// The total [net value](Self::net_worth) of the lanterns that shine on two faces. A lantern
    /// that shines on both counts once.
    #[inline]
    pub(crate) fn net_value_on(&self, one: Face, other: Face) -> f32 {
        let one = self.source(one);
        let other = self.source(other);
        let other = select_unpredictable(one == other, Cell::NONE, other);
        self.net_value(one) + self.net_value(other)
    }
}

/// The piece with the highest of four gains, and that gain.
#[inline]
pub fn best_of(gains: f32x4, pieces: [Piece; 4]) -> (Piece, f32) {
    let [a, b, c, d] = gains.to_array();
    let higher = |a: f32, b: f32| if a > b { a } else { b };
    let best = higher(higher(a, b), higher(c, d));
    let lanes = gains.simd_eq(f32x4::splat(best)).to_bitmask();
    (pieces[lanes.trailing_zeros() as usize % 4], best)
}
