//! Two registers that act as one of twice the width.

use super::{Instructions, Lanes};

#[derive(Clone, Copy)]
pub struct Pair<H>(H, H);

macro_rules! by_halves {
    ($($operator:ident<$other:ty> $method:ident |$b:ident| $halves:expr;)*) => {$(
        impl<H: Lanes> std::ops::$operator<$other> for Pair<H> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: $other) -> Self {
                let (low, high) = $halves;
                Self(self.0.$method(low), self.1.$method(high))
            }
        }
    )*};
}
by_halves! {
    BitAnd<Self> bitand |b| (b.0, b.1);
    BitOr<Self> bitor |b| (b.0, b.1);
    BitXor<Self> bitxor |b| (b.0, b.1);
    Add<Self> add |b| (b.0, b.1);
    Sub<Self> sub |b| (b.0, b.1);
    Shl<Self> shl |b| (b.0, b.1);
    Shr<Self> shr |b| (b.0, b.1);
    Shl<usize> shl |b| (b, b);
    Shr<usize> shr |b| (b, b);
}

impl<H: Instructions> Instructions for Pair<H> {
    #[inline(always)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        H::enable(work)
    }
}

impl<H: Lanes> Lanes for Pair<H> {
    type Word = H::Word;
    const COUNT: usize = 2 * H::COUNT;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(H::splat(word), H::splat(word))
    }

    #[inline(always)]
    fn load(words: &[H::Word]) -> Self {
        let (low, high) = words[..Self::COUNT].split_at(H::COUNT);
        Self(H::load(low), H::load(high))
    }

    #[inline(always)]
    fn store(self, words: &mut [H::Word]) {
        let (low, high) = words[..Self::COUNT].split_at_mut(H::COUNT);
        self.0.store(low);
        self.1.store(high);
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self(self.1.reversed(), self.0.reversed())
    }

    #[inline(always)]
    fn keep(self, lanes: u64) -> Self {
        Self(self.0.keep(lanes), self.1.keep(lanes >> H::COUNT))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(self.0.without(other.0), self.1.without(other.1))
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        self.0.nonzero() | self.1.nonzero() << H::COUNT
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        Self(self.0.reverse_bits(), self.1.reverse_bits())
    }

    #[inline(always)]
    fn clutter(self) -> Self {
        Self(self.0.clutter(), self.1.clutter())
    }

    #[inline(always)]
    fn clutter_below(self, limit: u32) -> u64 {
        self.0.clutter_below(limit) | self.1.clutter_below(limit) << H::COUNT
    }
}
