//! An edge that is a row, and how well each row behind it would do in its place.

use crate::bits::{Line, Word, span};
use crate::frame::TOP;
use crate::simd::{LANES, Lanes};
use crate::state::State;

/// The top or the bottom edge of a position.
pub struct Edge<'a, W: Word> {
    pub state: &'a State<W>,
    pub row: usize,
    /// The acids that would match.
    pub wanted: Line,
    pub cells: u64,
    pub mismatch: u64,
}

/// Sixteen rows that one move can bring to an edge. An inversion stands in for the edge's own row.
pub struct Sources<V> {
    /// The edge's mismatch mask if it held this row.
    pub mismatch: V,
    pub first_row: usize,
    /// The lanes that hold rows of the protein.
    pub lanes: u64,
}

impl<'a, W: Word> Edge<'a, W> {
    /// `side` is the top or the bottom.
    #[inline(always)]
    pub fn new(state: &'a State<W>, side: usize) -> Self {
        let (top, bottom) = state.frame.rows::<W>();
        let row = if side == TOP { top } else { bottom };
        let outside = state.row((row + side).wrapping_sub(1));
        let cells = state.frame.cells::<W>(TOP);
        Self {
            state,
            row,
            wanted: outside.complement(),
            cells,
            mismatch: state.row(row).mismatch(outside) & cells,
        }
    }

    /// The protein's rows from `y` on, as many as fit.
    #[inline(always)]
    pub fn sources<V: Lanes<Word = W>>(&self, y: usize) -> Sources<V> {
        let first_row = y.min(W::BITS - LANES);
        let inversion = V::splat(u64::MAX).keep(1 << self.row >> first_row);
        let class = V::load(&self.state.class.as_ref()[first_row..]);
        let polarity = V::load(&self.state.polarity.as_ref()[first_row..]) ^ inversion;
        let differs =
            (class ^ V::splat(self.wanted.class)) | (polarity ^ V::splat(self.wanted.polarity));
        let lanes = span(y, self.state.frame.rows::<W>().1) >> first_row;
        Sources {
            mismatch: differs & V::splat(self.cells),
            first_row,
            lanes,
        }
    }
}
