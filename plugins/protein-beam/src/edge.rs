//! One edge of a position, and how well each line behind it would do in its place.

use crate::bits::{Line, Word, span};
use crate::moves::{Move, Op};
use crate::simd::Lanes;
use crate::state::State;

/// One edge of a position, with the masks that its candidate moves are computed from.
pub struct Edge<'a, W: Word> {
    pub state: &'a State<W>,
    pub side: usize,
    /// The index of the edge's row or column.
    pub line: usize,
    /// The acids that the edge needs in order to bond.
    pub wanted: Line,
    /// A bit for each cell of the edge.
    pub cells: u64,
    /// A bit for each cell of the edge that differs from `wanted`.
    pub mismatch: u64,
}

/// Eight lines that one move can bring to an edge. An inversion stands in for the edge's own line.
pub struct Sources<V> {
    /// In each lane, the mismatch mask that the edge would have if it held that lane's line.
    pub mismatch: V,
    /// The lanes that hold lines of the protein.
    pub lanes: u64,
}

impl<'a, W: Word> Edge<'a, W> {
    #[inline(always)]
    pub fn new(state: &'a State<W>, side: usize) -> Self {
        let cells = state.frame.cells::<W>(side);
        Self {
            state,
            side,
            line: state.frame.line::<W>(side, 0),
            wanted: state.behind(side, -1).complement(),
            cells,
            mismatch: state.line_mismatch(side) & cells,
        }
    }

    /// The protein's lines from index `first` on, one in each lane, as sources for this edge.
    #[inline(always)]
    pub fn sources<V: Lanes<Word = W>>(&self, first: usize) -> Sources<V> {
        let axis = self.side % 2;
        let [class, polarity] = self.state.lines::<V>(axis, first as isize);
        let polarity = polarity ^ V::splat(u64::MAX).keep(1 << self.line >> first);
        let differs =
            (class ^ V::splat(self.wanted.class)) | (polarity ^ V::splat(self.wanted.polarity));
        Sources {
            mismatch: differs & V::splat(self.cells),
            lanes: span(0, self.state.frame.extent::<W>(axis).1) >> first,
        }
    }

    /// The move `op` on `cells` of the lines from `a` to `b`. `op` is named as if those were rows.
    #[inline(always)]
    pub fn step(&self, op: Op, cells: (usize, usize), (a, b): (usize, usize)) -> Move {
        Move::new(op, cells, (a.min(b), a.max(b))).seen_from(self.side)
    }

    /// The index of the line that lies `depth` behind the edge.
    #[inline(always)]
    pub fn line_at(&self, depth: usize) -> usize {
        self.state.frame.line::<W>(self.side, depth as isize)
    }
}
