//! Clutter: a quick measure of an edge's mismatches, by which every candidate move is rated.
//!
//! It counts the windows of 2, 4 and 6 cells that hold a mismatch, so mismatches that lie together,
//! which one move may fix, weigh less than scattered ones. A matched edge has none.

use crate::bits::Word;

/// No mask has more clutter than this.
pub const MAX_CLUTTER: u32 = 3 * 70;

/// For each value of a word's top four bits, the number of windows with a mismatch that end beyond
/// the word's top bit.
pub const OVERHANG: [u8; 16] = {
    let mut table = [0; 16];
    let mut top = 1;
    while top < 16 {
        table[top] = windows((top as u64) << 4, !0xff) as u8;
        top += 1;
    }
    table
};

/// Counts the windows that hold a mismatch of `mask` and end in one of `cells`.
#[inline(always)]
const fn windows(mask: u64, cells: u64) -> u32 {
    let two = mask | mask << 1;
    let four = two | two << 2;
    let six = four | two << 4;
    (two & cells).count_ones() + (four & cells).count_ones() + (six & cells).count_ones()
}

/// The clutter of a mismatch mask, which must fit a `W`.
#[inline(always)]
pub fn clutter<W: Word>(mask: u64) -> u32 {
    let overhang = OVERHANG[(mask >> (W::BITS - 4)) as usize & 15];
    windows(mask, u64::MAX >> (64 - W::BITS)) + u32::from(overhang)
}

/// The cells that a flip or rotation may change: those within two of a mismatch.
#[inline(always)]
pub fn movable_cells(mismatch: u64) -> u64 {
    let near = mismatch | mismatch << 1 | mismatch >> 1;
    near | near << 1 | near >> 1
}
