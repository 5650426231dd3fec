//! Bit planes, and the masks that the solver reads from them.

use std::fmt::Debug;

use crate::simd::LANES;

/// One row of a bit plane: `u32` for boards up to 32×32, `u64` beyond.
pub trait Word: Copy + Default + Debug + Eq {
    const BITS: usize;
    /// An array of four planes of `BITS` words, with a vector's worth of padding at each end.
    type Planes: Copy + Debug + Eq + AsRef<[Self]> + AsMut<[Self]>;
    const BLANK: Self::Planes;

    /// Truncates a mask to its low `BITS` bits.
    fn narrow(mask: u64) -> Self;
    /// Extends the word with zeroes.
    fn widen(self) -> u64;
    /// The number of set bits.
    fn count(self) -> u32;
    fn rotate_left(self, count: u32) -> Self;
}

macro_rules! word {
    ($word:ty) => {
        impl Word for $word {
            const BITS: usize = <$word>::BITS as usize;
            type Planes = [$word; 4 * Self::BITS as usize + 2 * LANES];
            const BLANK: Self::Planes = [0; _];

            #[inline(always)]
            fn narrow(mask: u64) -> Self {
                mask as $word
            }

            #[inline(always)]
            fn widen(self) -> u64 {
                self.into()
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn rotate_left(self, count: u32) -> Self {
                <$word>::rotate_left(self, count)
            }
        }
    };
}
word!(u32);
word!(u64);

/// A mask with the bits `first..=last` set.
#[inline(always)]
pub fn span(first: usize, last: usize) -> u64 {
    (2u64 << last).wrapping_sub(1 << first)
}

/// The positions of the lowest and the highest set bit of a mask, which must not be 0.
#[inline(always)]
pub fn ends(mask: u64) -> (usize, usize) {
    (
        mask.trailing_zeros() as usize,
        63 - mask.leading_zeros() as usize,
    )
}

/// The bits `first..=last` of a mask in reverse order, and no others.
#[inline(always)]
pub fn mirror(mask: u64, (first, last): (usize, usize)) -> u64 {
    (mask.reverse_bits() >> (63 - last) << first) & span(first, last)
}

/// An iterator over the positions of a mask's set bits, lowest first.
pub struct Ones(pub u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let position = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        position
    }
}

/// A row or column of acids. Complements have the same class and opposite polarities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub class: u64,
    pub polarity: u64,
}

impl Line {
    #[inline(always)]
    pub fn complement(self) -> Self {
        Self {
            class: self.class,
            polarity: !self.polarity,
        }
    }

    /// A bit for each cell that is not the complement of its neighbour in `outside`.
    #[inline(always)]
    pub fn mismatch(self, outside: Self) -> u64 {
        (self.class ^ outside.class) | !(self.polarity ^ outside.polarity)
    }
}

/// Combines `word` into a hash.
#[inline(always)]
pub fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}
