//! The vector primitives, and the choice among their implementations at run time.
//!
//! The search is written once over [`Lanes`]. The AVX types are private to this module and reach
//! other code only through [`Path::run`], after the processor has been asked: that is what makes
//! their safe methods sound.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx2_half;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
#[cfg(test)]
mod tests;

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use crate::bits::Word;
use portable::Portable;

pub type Plane<V> = <<V as Lanes>::Word as Word>::Plane;

/// The lanes of a vector. Every path has the same number, so all find moves in the same order.
pub const LANES: usize = 16;

/// Sixteen words. Arithmetic wraps, and a shift by the word's width or more gives zero.
///
/// A set of lanes is a `u64` with a bit for each lane; its higher bits are ignored.
pub trait Lanes:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
{
    type Word: Word;
    type Reals: Reals;
    const BITS: usize = Self::Word::BITS;

    /// Calls `work` in a function of its own that may use this path's instructions. Only what is
    /// inlined gets them, so use [`vectorised!`], and mark what it calls `#[inline(always)]`.
    fn enable<R>(work: impl FnOnce() -> R) -> R;

    fn splat(word: u64) -> Self;
    /// The first sixteen words.
    fn load(words: &[Self::Word]) -> Self;
    fn store(self, words: &mut [Self::Word]);
    /// The lanes, which must be under 2³¹, as floats.
    fn to_reals(self) -> Self::Reals;
    /// Lane `i` takes lane `from[i] % 16`.
    fn permute(self, from: Self) -> Self;
    /// Lane `i` takes lane `i ^ distance`, for a distance of 1, 2, 4 or 8.
    fn partners(self, distance: usize) -> Self;
    /// Clears the lanes that are not in the set.
    fn keep(self, lanes: u64) -> Self;
    /// The bits of `self` that `other` lacks.
    fn without(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn nonzero(self) -> u64;
    /// The lanes that have this bit.
    fn having(self, bit: usize) -> u64;
    fn count_ones(self) -> Self;
    fn reverse_bits(self) -> Self;
    /// [`crate::clutter::clutter`] of each lane.
    fn clutter(self) -> Self;
    /// Those of `lanes` that have less clutter than `limit`.
    fn tidier_than(self, limit: u32, lanes: u64) -> u64;
    fn transpose(plane: &Plane<Self>) -> Plane<Self>;

    /// Takes the bits under `mask` from `other`.
    #[inline(always)]
    fn overlay(self, other: Self, mask: Self) -> Self {
        self ^ ((self ^ other) & mask)
    }

    #[inline(always)]
    fn number(number: usize) -> Self {
        Self::splat(number as u64)
    }

    /// A constant vector.
    #[inline(always)]
    fn of(numbers: [u8; LANES]) -> Self {
        let mut words = [Self::Word::default(); LANES];
        for (word, number) in words.iter_mut().zip(numbers) {
            *word = Self::Word::narrow(number.into());
        }
        Self::load(&words)
    }

    /// `first`, `first + 1` and so on.
    #[inline(always)]
    fn counting_from(first: usize) -> Self {
        Self::of([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]) + Self::number(first)
    }

    #[inline(always)]
    fn words(self) -> [Self::Word; LANES] {
        let mut words = [Self::Word::default(); LANES];
        self.store(&mut words);
        words
    }

    /// The smallest lane.
    #[inline(always)]
    fn least(mut self) -> u64 {
        for distance in [8, 4, 2, 1] {
            self = self.min(self.partners(distance));
        }
        self.words()[0].widen()
    }

    /// The sum of the lanes.
    #[inline(always)]
    fn total(mut self) -> u64 {
        for distance in [8, 4, 2, 1] {
            self = self + self.partners(distance);
        }
        self.words()[0].widen()
    }
}

/// Evaluates an expression in a function that may use the instructions of the given [`Lanes`].
macro_rules! vectorised {
    ($lanes:ty, $work:expr) => {
        <$lanes>::enable(
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use vectorised;

/// Sixteen floats. Each path rounds every step alike, so their results agree to the last bit.
pub trait Reals: Copy {
    fn load(reals: &[f32; 16]) -> Self;
    fn splat(real: f32) -> Self;
    fn to_array(self) -> [f32; 16];
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    /// Zero in place of what is not positive.
    fn rectified(self) -> Self;
    /// Adds the upper half to the lower until one float is left.
    fn sum(self) -> f32;
}

/// Work that can be done with any [`Lanes`].
pub trait Job {
    type Output;
    fn run<V: Lanes>(self) -> Self::Output;
}

/// An implementation of the primitives. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    Avx512,
    Avx2,
    Portable,
}

impl Path {
    /// Fastest first.
    pub const ALL: [Self; 3] = [Self::Avx512, Self::Avx2, Self::Portable];

    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
        }
    }

    pub fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => avx512::is_available(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => avx2::is_available(),
            _ => self == Self::Portable,
        }
    }

    pub fn fastest() -> Self {
        Self::ALL
            .into_iter()
            .find(|path| path.is_available())
            .unwrap_or(Self::Portable)
    }

    /// Runs `job` with words of at least `bits` bits; portably, if the processor lacks this path.
    pub fn run<J: Job>(self, bits: usize, job: J) -> J::Output {
        match (self, bits <= 32) {
            #[cfg(target_arch = "x86_64")]
            (Self::Avx512, true) if avx512::is_available() => job.run::<avx512::Avx512>(),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx2, true) if avx2::is_available() => job.run::<avx2::Avx2>(),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx512 | Self::Avx2, false) if avx2::is_available() => {
                job.run::<Portable<u64, avx2::Avx2>>()
            }
            (_, true) => job.run::<Portable<u32>>(),
            (_, false) => job.run::<Portable<u64>>(),
        }
    }
}
