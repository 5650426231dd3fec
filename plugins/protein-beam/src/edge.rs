//! One edge of a position, and how well each line behind it would do in its place.

use crate::bits::{Line, Word, span};
use crate::moves::{Move, Op};
use crate::simd::Lanes;
use crate::state::State;

pub struct Edge<'a, W: Word> {
    pub state: &'a State<W>,
    pub side: usize,
    /// The index of its row or column.
    pub line: usize,
    /// The acids that would match.
    pub wanted: Line,
    pub cells: u64,
    pub mismatch: u64,
}

/// Sixteen lines that one move can bring to an edge. An inversion stands in for the edge's own line.
pub struct Sources<V> {
    /// The edge's mismatch mask if it held this line.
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
            mismatch: state.seam(side) & cells,
        }
    }

    /// The protein's lines from `first` on, as many as fit.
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

    /// A move on these cells of the lines between two, with `op` named as if they were rows.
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
