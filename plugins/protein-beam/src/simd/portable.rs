//! The primitives in plain Rust, for any target. They are also the reference for the other paths.

use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use super::{LANES, Lanes, Reals};
use crate::bits::Word;
use crate::clutter::clutter;

/// The instructions that the compiler may use for the plain code.
pub trait Instructions: Copy {
    type Reals: Reals;

    fn enable<R>(work: impl FnOnce() -> R) -> R;
}

/// Those that every processor of the target has.
#[derive(Clone, Copy)]
pub struct Baseline;

impl Instructions for Baseline {
    type Reals = [f32; 16];

    #[inline(never)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[derive(Clone, Copy)]
pub struct Portable<W, I = Baseline>([W; LANES], PhantomData<I>);

impl<W: Word, I> Portable<W, I> {
    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> u64) -> Self {
        let mut words = [W::default(); LANES];
        for (index, word) in words.iter_mut().enumerate() {
            *word = W::narrow(lane(index));
        }
        Self(words, PhantomData)
    }

    #[inline(always)]
    fn lane(&self, index: usize) -> u64 {
        self.0[index].widen()
    }

    #[inline(always)]
    fn lanes_where(holds: impl Fn(usize) -> bool) -> u64 {
        (0..LANES).fold(0, |lanes, i| lanes | u64::from(holds(i)) << i)
    }
}

macro_rules! operator {
    ($operator:ident $method:ident |$a:ident, $b:ident| $result:expr) => {
        impl<W: Word, I> $operator for Portable<W, I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|i| {
                    let ($a, $b) = (self.lane(i), other.lane(i));
                    $result
                })
            }
        }
    };
}
operator!(BitAnd bitand |a, b| a & b);
operator!(BitOr bitor |a, b| a | b);
operator!(BitXor bitxor |a, b| a ^ b);
operator!(Add add |a, b| a.wrapping_add(b));
operator!(Sub sub |a, b| a.wrapping_sub(b));
operator!(Mul mul |a, b| a.wrapping_mul(b));
operator!(Shl shl |a, b| if b < 64 { a << b } else { 0 });
operator!(Shr shr |a, b| if b < 64 { a >> b } else { 0 });

impl<W: Word, I: Instructions> Lanes for Portable<W, I> {
    type Word = W;
    type Reals = I::Reals;

    #[inline(always)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        I::enable(work)
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::from_fn(|_| word)
    }

    #[inline(always)]
    fn load(words: &[W]) -> Self {
        let words = &words[..LANES];
        Self::from_fn(|i| words[i].widen())
    }

    #[inline(always)]
    fn store(self, words: &mut [W]) {
        words[..LANES].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn to_reals(self) -> I::Reals {
        I::Reals::load(&self.0.map(|word| word.widen() as i32 as f32))
    }

    #[inline(always)]
    fn permute(self, from: Self) -> Self {
        Self::from_fn(|i| self.lane(from.lane(i) as usize % LANES))
    }

    #[inline(always)]
    fn partners(self, distance: usize) -> Self {
        Self::from_fn(|i| self.lane(i ^ distance))
    }

    #[inline(always)]
    fn keep(self, lanes: u64) -> Self {
        Self::from_fn(|i| self.lane(i) & (lanes >> i & 1).wrapping_neg())
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self::from_fn(|i| self.lane(i) & !other.lane(i))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::from_fn(|i| self.lane(i).min(other.lane(i)))
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        Self::lanes_where(|i| self.lane(i) != 0)
    }

    #[inline(always)]
    fn having(self, bit: usize) -> u64 {
        Self::lanes_where(|i| self.lane(i) >> bit & 1 != 0)
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        Self::from_fn(|i| self.lane(i).count_ones().into())
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        Self::from_fn(|i| self.lane(i).reverse_bits() >> (64 - W::BITS))
    }

    #[inline(always)]
    fn clutter(self) -> Self {
        Self::from_fn(
            #[inline(always)]
            |i| clutter::<W>(self.lane(i)).into(),
        )
    }

    #[inline(always)]
    fn tidier_than(self, limit: u32, lanes: u64) -> u64 {
        let clutter = self.clutter();
        Self::lanes_where(|i| (clutter.lane(i) as u32) < limit) & lanes
    }

    /// Swaps the two off-diagonal quarters of the plane, then of each quarter, and so on down.
    #[inline(always)]
    fn transpose(plane: &W::Plane) -> W::Plane {
        let mut result = *plane;
        let mut half = W::BITS / 2;
        let mut low_halves = (1u64 << half) - 1;
        while half > 0 {
            for block in result.as_mut().chunks_exact_mut(2 * half) {
                let (upper, lower) = block.split_at_mut(half);
                for (upper, lower) in upper.iter_mut().zip(lower) {
                    let change = (upper.widen() >> half ^ lower.widen()) & low_halves;
                    *upper = W::narrow(upper.widen() ^ change << half);
                    *lower = W::narrow(lower.widen() ^ change);
                }
            }
            half /= 2;
            low_halves ^= low_halves << half;
        }
        result
    }
}

impl Reals for [f32; 16] {
    #[inline(always)]
    fn load(reals: &[f32; 16]) -> Self {
        *reals
    }

    #[inline(always)]
    fn splat(real: f32) -> Self {
        [real; 16]
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 16] {
        self
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i] + other[i])
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i] * other[i])
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        self.map(f32::sqrt)
    }

    #[inline(always)]
    fn rectified(self) -> Self {
        self.map(|real| if real > 0.0 { real } else { 0.0 })
    }

    #[inline(always)]
    fn sum(mut self) -> f32 {
        for half in [8, 4, 2, 1] {
            for i in 0..half {
                self[i] += self[i + half];
            }
        }
        self[0]
    }
}
