//! Clutter: the quick measure of an edge's mismatches, by which every candidate move is judged.
//!
//! It counts the windows of 2, 4 and 6 cells that hold a mismatch, so mismatches that lie together,
//! which one move may fix, weigh less than scattered ones. A matched edge has none.

use crate::bits::Word;

/// No mask has more clutter than this.
pub const MOST: u32 = 3 * 70;

/// The windows that hang over the top of a word, by the word's top four bits.
pub const OVERHANG: [u8; 16] = {
    let mut table = [0; 16];
    let mut top = 1;
    while top < 16 {
        table[top] = windows((top as u64) << 4, !0xff) as u8;
        top += 1;
    }
    table
};

/// The windows with a mismatch whose last cell is one of `cells`.
#[inline(always)]
const fn windows(mask: u64, cells: u64) -> u32 {
    let two = mask | mask << 1;
    let four = two | two << 2;
    let six = four | two << 4;
    (two & cells).count_ones() + (four & cells).count_ones() + (six & cells).count_ones()
}

/// The clutter of a mask that fits a `W`.
#[inline(always)]
pub fn clutter<W: Word>(mask: u64) -> u32 {
    let overhang = OVERHANG[(mask >> (W::BITS - 4)) as usize & 15];
    windows(mask, u64::MAX >> (64 - W::BITS)) + u32::from(overhang)
}
