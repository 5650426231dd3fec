//! The primitives in plain Rust, for any target. They are also the reference for the other paths.

use std::marker::PhantomData;

use super::{Instructions, LANES, Lanes};
use crate::bits::Word;
use crate::clutter::clutter;

/// The instructions that every processor of the target has.
#[derive(Clone, Copy)]
pub struct Baseline;

impl Instructions for Baseline {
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

macro_rules! by_lanes {
    ($($operator:ident<$other:ty> $method:ident |$a:ident, $b:ident, $i:ident| $lane:expr;)*) => {$(
        impl<W: Word, I> std::ops::$operator<$other> for Portable<W, I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: $other) -> Self {
                Self::from_fn(|$i| {
                    let $a = self.lane($i);
                    $lane
                })
            }
        }
    )*};
}
by_lanes! {
    BitAnd<Self> bitand |a, b, i| a & b.lane(i);
    BitOr<Self> bitor |a, b, i| a | b.lane(i);
    BitXor<Self> bitxor |a, b, i| a ^ b.lane(i);
    Add<Self> add |a, b, i| a.wrapping_add(b.lane(i));
    Sub<Self> sub |a, b, i| a.wrapping_sub(b.lane(i));
    Shl<Self> shl |a, b, i| a << (b.lane(i) % W::BITS as u64);
    Shr<Self> shr |a, b, i| a >> (b.lane(i) % W::BITS as u64);
    Shl<usize> shl |a, b, i| a << (b % W::BITS);
    Shr<usize> shr |a, b, i| a >> (b % W::BITS);
}

impl<W: Word, I: Instructions> Instructions for Portable<W, I> {
    #[inline(always)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        I::enable(work)
    }
}

impl<W: Word, I: Instructions> Lanes for Portable<W, I> {
    type Word = W;
    const COUNT: usize = LANES;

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
    fn reversed(self) -> Self {
        Self::from_fn(|i| self.lane(LANES - 1 - i))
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
    fn nonzero(self) -> u64 {
        Self::lanes_where(|i| self.lane(i) != 0)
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
    fn clutter_below(self, limit: u32) -> u64 {
        let clutter = self.clutter();
        Self::lanes_where(|i| (clutter.lane(i) as u32) < limit)
    }
}
