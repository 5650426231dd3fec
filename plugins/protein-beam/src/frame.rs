//! The protein's rectangle, as its distances from the four borders of the bit planes.

use crate::bits::{Word, mix, span};

// The two axes, named for their lines.
pub const ROWS: usize = 0;
pub const COLUMNS: usize = 1;

// A side's edge is a line of the axis `side % 2`, and `side ^ 2` is the opposite side.
pub const TOP: usize = 0;
pub const LEFT: usize = 1;
pub const BOTTOM: usize = 2;
pub const RIGHT: usize = 3;

/// The protein's rectangle. Its methods take a side as [`TOP`], [`LEFT`], [`BOTTOM`] or [`RIGHT`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// For each side, the lines between the protein and the border of the planes.
    pub insets: [u8; 4],
    /// The inset of a side that has reached the board's border. The board is centred in the planes.
    pub border_inset: u8,
}

impl Frame {
    #[inline(always)]
    pub fn inset(self, side: usize) -> usize {
        usize::from((self.packed() >> (side % 4 * 8)) as u8)
    }

    /// Whether the protein can still grow on this side.
    #[inline(always)]
    pub fn is_open(self, side: usize) -> bool {
        self.inset(side) > self.border_inset.into()
    }

    /// Whether the protein covers the whole board.
    #[inline(always)]
    pub fn is_full(self) -> bool {
        self.insets == [self.border_inset; 4]
    }

    /// The frame after `side`, which must be open, has bonded.
    #[inline(always)]
    pub fn grown(self, side: usize) -> Self {
        Self {
            insets: (self.packed() - (1 << (8 * side))).to_le_bytes(),
            ..self
        }
    }

    /// The protein's first and last line of an axis.
    #[inline(always)]
    pub fn extent<W: Word>(self, axis: usize) -> (usize, usize) {
        (self.inset(axis), W::BITS - 1 - self.inset(axis + 2))
    }

    /// The line that lies `depth` behind a side's edge. The line outside the edge is at -1.
    #[inline(always)]
    pub fn line<W: Word>(self, side: usize, depth: isize) -> usize {
        let mirror = if side < 2 { 0 } else { W::BITS - 1 };
        (self.inset(side).wrapping_add_signed(depth) ^ mirror) % W::BITS
    }

    /// The cells of a side's edge, as bits of a row or a column.
    #[inline(always)]
    pub fn cells<W: Word>(self, side: usize) -> u64 {
        let (first, last) = self.extent::<W>(1 - side % 2);
        span(first, last)
    }

    /// The length of a side's edge, and the protein's depth behind it.
    #[inline(always)]
    pub fn shape<W: Word>(self, side: usize) -> (usize, usize) {
        let lines = |side| W::BITS - self.inset(side) - self.inset(side + 2);
        (lines(side + 1), lines(side))
    }

    /// A hash of the rectangle and one of its sides.
    #[inline(always)]
    pub fn hash(self, side: usize) -> u64 {
        mix((side as u64) << 32, self.packed().into())
    }

    #[inline(always)]
    fn packed(self) -> u32 {
        u32::from_le_bytes(self.insets)
    }
}
