//! The protein's rectangle, as its distances from the four borders of the bit planes.

use crate::bits::{Word, mix, span};

// Each side is the number of clockwise quarter turns that bring it to the top.
pub const TOP: usize = 0;
pub const LEFT: usize = 1;
pub const BOTTOM: usize = 2;
pub const RIGHT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// For each side, the lines between the protein and the border of the planes.
    pub insets: [u8; 4],
    /// The inset of a side that has reached the board's border. The board lies in the middle.
    pub wall: u8,
}

impl Frame {
    #[inline(always)]
    pub fn inset(self, side: usize) -> usize {
        usize::from(self.turned(side).insets[TOP])
    }

    #[inline(always)]
    pub fn is_open(self, side: usize) -> bool {
        self.inset(side) > self.wall.into()
    }

    #[inline(always)]
    pub fn is_full(self) -> bool {
        self.insets == [self.wall; 4]
    }

    /// The frame with `side` on top.
    #[inline(always)]
    pub fn turned(self, side: usize) -> Self {
        self.with(self.packed().rotate_right(8 * side as u32))
    }

    /// The frame with rows and columns swapped.
    #[inline(always)]
    pub fn transposed(self) -> Self {
        self.with(self.packed().swap_bytes().rotate_right(16))
    }

    /// The frame after `side`, which must be open, has bonded.
    #[inline(always)]
    pub fn grown(self, side: usize) -> Self {
        self.with(self.packed() - (1 << (8 * side)))
    }

    /// The protein's first and last column.
    #[inline(always)]
    pub fn columns<W: Word>(self) -> (usize, usize) {
        (self.inset(LEFT), W::BITS - 1 - self.inset(RIGHT))
    }

    /// The protein's first and last row.
    #[inline(always)]
    pub fn rows<W: Word>(self) -> (usize, usize) {
        (self.inset(TOP), W::BITS - 1 - self.inset(BOTTOM))
    }

    /// The cells of a side's edge, as bits of a row or a column.
    #[inline(always)]
    pub fn cells<W: Word>(self, side: usize) -> u64 {
        let across = 1 - side % 2;
        span(self.inset(across), W::BITS - 1 - self.inset(across + 2))
    }

    /// The length of a side's edge, and the protein's depth behind it.
    #[inline(always)]
    pub fn shape<W: Word>(self, side: usize) -> (usize, usize) {
        let [top, left, bottom, right] = self.turned(side).insets.map(usize::from);
        (W::BITS - left - right, W::BITS - top - bottom)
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

    #[inline(always)]
    fn with(self, packed: u32) -> Self {
        Self {
            insets: packed.to_le_bytes(),
            ..self
        }
    }
}
