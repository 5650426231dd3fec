//! Counts and reverses bits by looking nibbles up in tables, since SSE and AVX2 have no
//! instructions for either.

use super::Lanes;
use crate::clutter::OVERHANG;

/// A table of 16 bytes, from a formula for each.
macro_rules! table {
    (|$nibble:ident| $byte:expr) => {{
        let mut table = [0u8; 16];
        let mut $nibble = 0u8;
        while $nibble < 16 {
            table[$nibble as usize] = $byte as u8;
            $nibble += 1;
        }
        table
    }};
}

const SWAP_BYTES: [u8; 16] = table!(|i| i ^ 3);
const REVERSED_LOW: [u8; 16] = table!(|nibble| nibble.reverse_bits());
const REVERSED_HIGH: [u8; 16] = table!(|nibble| nibble.reverse_bits() >> 4);
const COUNTS: [u8; 16] = table!(|nibble| nibble.count_ones());
const DOUBLE_COUNTS: [u8; 16] = table!(|nibble| nibble.count_ones() * 2);

/// The byte operations that lookups by nibble need.
pub trait Nibbles: Lanes<Word = u32> {
    /// A vector that repeats these 16 bytes in each of its 128-bit parts.
    fn table(bytes: [u8; 16]) -> Self;
    /// For each byte of `from`, the byte of `self` at that index within the same 128-bit part.
    fn shuffle_bytes(self, from: Self) -> Self;
    /// The sum of each lane's four bytes.
    fn add_bytes(self) -> Self;
}

#[inline(always)]
pub fn reverse_bits<V: Nibbles>(words: V) -> V {
    let swapped = words.shuffle_bytes(V::table(SWAP_BYTES));
    look_up(swapped, REVERSED_LOW, REVERSED_HIGH)
}

#[inline(always)]
pub fn clutter<V: Nibbles>(masks: V) -> V {
    // The windows nest, so a cell ends in none, one, two or all three kinds. Two counts tell.
    let two = masks | masks << 1;
    let four = two | two << 2;
    let odd = two | (two << 4).without(four);
    let overhang = V::table(OVERHANG).shuffle_bytes(masks >> 28);
    (overhang + look_up(odd, COUNTS, COUNTS) + look_up(four, DOUBLE_COUNTS, DOUBLE_COUNTS))
        .add_bytes()
}

/// Replaces each byte by the sum of its nibbles' entries, which must fit a byte.
#[inline(always)]
fn look_up<V: Nibbles>(words: V, low: [u8; 16], high: [u8; 16]) -> V {
    let nibbles = V::splat(0x0f0f_0f0f);
    V::table(low).shuffle_bytes(words & nibbles)
        + V::table(high).shuffle_bytes(words >> 4 & nibbles)
}
