//! The vector primitives, and the choice among their implementations at run time.
//!
//! The search is written once over [`Lanes`]. The registers' types are private to this module and
//! reach other code only through [`Path::run`], after the processor has been asked: that is what
//! makes their safe methods sound.
#![allow(unsafe_code)]

/// Implements operators, each by an expression that calls intrinsics on the two operands.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operators {
    ($register:ty: $($operator:ident<$other:ty> $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl std::ops::$operator<$other> for $register {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: $other) -> Self {
                let $a = self;
                // SAFETY: a register exists only on a processor that has its instructions.
                Self(unsafe { $result })
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod nibbles;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod pair;
mod portable;
#[cfg(target_arch = "x86_64")]
mod sse4;
#[cfg(test)]
mod tests;

use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use crate::bits::Word;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use pair::Pair;
use portable::Portable;

/// The number of lanes that the search works with. Narrower registers are paired up to it, so all
/// paths find moves in the same order.
pub const LANES: usize = 8;

/// A set of instructions that the compiler may use, for intrinsics and for plain loops alike.
pub trait Instructions: Copy {
    /// Calls `work` in a function of its own that may use these instructions. Only what is inlined
    /// gets them, so use [`vectorised!`], and mark what it calls `#[inline(always)]`.
    fn enable<R>(work: impl FnOnce() -> R) -> R;
}

/// Evaluates an expression in a function that may use the given [`Instructions`].
macro_rules! vectorised {
    ($lanes:ty, $work:expr) => {
        <$lanes as $crate::simd::Instructions>::enable(
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use vectorised;

/// A vector of words. Arithmetic wraps. A shift by the word's width or more may give anything.
///
/// A set of lanes is a `u64` with a bit for each lane; its higher bits are ignored.
pub trait Lanes:
    Instructions
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Shl<Self, Output = Self>
    + Shr<Self, Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    type Word: Word;
    const BITS: usize = Self::Word::BITS;
    /// The number of lanes.
    const COUNT: usize;

    /// A vector with `word` in every lane.
    fn splat(word: u64) -> Self;
    /// Loads the first [`COUNT`](Self::COUNT) of `words`.
    fn load(words: &[Self::Word]) -> Self;
    /// Overwrites the first [`COUNT`](Self::COUNT) of `words`.
    fn store(self, words: &mut [Self::Word]);
    /// The lanes in reverse order.
    fn reversed(self) -> Self;
    /// Clears the lanes that are not in the set.
    fn keep(self, lanes: u64) -> Self;
    /// The bits of `self` that `other` lacks.
    fn without(self, other: Self) -> Self;
    /// The set of the lanes that are not 0.
    fn nonzero(self) -> u64;
    /// Reverses the bits within each lane.
    fn reverse_bits(self) -> Self;
    /// [`crate::clutter::clutter`] of each lane.
    fn clutter(self) -> Self;
    /// The set of the lanes whose clutter is less than `limit`.
    fn clutter_below(self, limit: u32) -> u64;

    /// Takes the bits under `mask` from `other`.
    #[inline(always)]
    fn overlay(self, other: Self, mask: Self) -> Self {
        self ^ ((self ^ other) & mask)
    }

    /// A vector whose lanes are `first`, `first + 1` and so on.
    #[inline(always)]
    fn counting_from(first: usize) -> Self {
        let mut words = [Self::Word::default(); LANES];
        for (word, number) in words.iter_mut().zip(0..) {
            *word = Self::Word::narrow(number);
        }
        Self::load(&words) + Self::splat(first as u64)
    }

    #[inline(always)]
    fn words(self) -> [Self::Word; LANES] {
        let mut words = [Self::Word::default(); LANES];
        self.store(&mut words);
        words
    }
}

/// Work that is generic over the vector type, for [`Path::run`]. The type has [`LANES`] lanes.
pub trait Job {
    type Output;
    fn run<V: Lanes>(self) -> Self::Output;
}

/// An instruction set that the primitives are implemented in. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    Avx2,
    Sse4,
    Neon,
    Portable,
}

impl Path {
    /// All paths, fastest first.
    pub const ALL: [Self; 4] = [Self::Avx2, Self::Sse4, Self::Neon, Self::Portable];

    pub fn name(self) -> &'static str {
        match self {
            Self::Avx2 => "avx2",
            Self::Sse4 => "sse4",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    /// Whether this processor has the path's instructions.
    pub fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => avx2::is_available(),
            #[cfg(target_arch = "x86_64")]
            Self::Sse4 => sse4::is_available(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => cfg!(target_feature = "neon"),
            _ => self == Self::Portable,
        }
    }

    pub fn fastest() -> Self {
        Self::ALL
            .into_iter()
            .find(|path| path.is_available())
            .unwrap_or(Self::Portable)
    }

    /// Runs `job` with words of at least `bits` bits. If the processor lacks this path's
    /// instructions, the portable path is used.
    pub fn run<J: Job>(self, bits: usize, job: J) -> J::Output {
        match (self.is_available().then_some(self), bits <= 32) {
            #[cfg(target_arch = "x86_64")]
            (Some(Self::Avx2), true) => job.run::<avx2::Avx2>(),
            #[cfg(target_arch = "x86_64")]
            (Some(Self::Avx2), false) => job.run::<Portable<u64, avx2::Avx2>>(),
            #[cfg(target_arch = "x86_64")]
            (Some(Self::Sse4), true) => job.run::<Pair<sse4::Sse4>>(),
            #[cfg(target_arch = "aarch64")]
            (Some(Self::Neon), true) => job.run::<Pair<neon::Neon>>(),
            (_, true) => job.run::<Portable<u32>>(),
            (_, false) => job.run::<Portable<u64>>(),
        }
    }
}
