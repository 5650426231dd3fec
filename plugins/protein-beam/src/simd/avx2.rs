//! The primitives on pairs of 8-lane registers, for processors with AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::avx2_half::Half;
use super::portable::Instructions;
use super::{Lanes, Reals};

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_instructions<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// In use only after [`is_available`] has said yes, so its instructions exist.
#[derive(Clone, Copy)]
pub struct Avx2([Half; 2]);

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl std::ops::$operator for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self([self.0[0].$method(other.0[0]), self.0[1].$method(other.0[1])])
            }
        }
    )*};
}
operators!(BitAnd bitand, BitOr bitor, BitXor bitxor, Add add, Sub sub, Mul mul, Shl shl, Shr shr);

impl Instructions for Avx2 {
    type Reals = Avx2Reals;

    #[inline(always)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        // SAFETY: see the type.
        unsafe { with_instructions(work) }
    }
}

impl Lanes for Avx2 {
    type Word = u32;
    type Reals = Avx2Reals;

    #[inline(always)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        <Self as Instructions>::enable(work)
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([Half::splat(word); 2])
    }

    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        let words = &words[..16];
        Self([Half::load(words), Half::load(&words[8..])])
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        self.0[0].store(words);
        self.0[1].store(&mut words[8..]);
    }

    #[inline(always)]
    fn to_reals(self) -> Avx2Reals {
        Avx2Reals([self.0[0].to_reals(), self.0[1].to_reals()])
    }

    #[inline(always)]
    fn permute(self, mut from: Self) -> Self {
        let [low, high] = self.0;
        for half in &mut from.0 {
            *half = low
                .permute(*half)
                .select(high.permute(*half), *half << Half::splat(28));
        }
        from
    }

    #[inline(always)]
    fn partners(self, distance: usize) -> Self {
        let [low, high] = self.0;
        match distance as u64 {
            8 => Self([high, low]),
            near => Self([low.partners(near), high.partners(near)]),
        }
    }

    #[inline(always)]
    fn keep(self, lanes: u64) -> Self {
        Self([self.0[0].keep(lanes), self.0[1].keep(lanes >> 8)])
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self([self.0[0].without(other.0[0]), self.0[1].without(other.0[1])])
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self([self.0[0].min(other.0[0]), self.0[1].min(other.0[1])])
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        self.0[0].nonzero() | self.0[1].nonzero() << 8
    }

    #[inline(always)]
    fn having(self, bit: usize) -> u64 {
        let Self([low, high]) = self << Self::number(31 - bit);
        low.signs() | high.signs() << 8
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        Self([self.0[0].count_ones(), self.0[1].count_ones()])
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        Self([self.0[0].reverse_bits(), self.0[1].reverse_bits()])
    }

    #[inline(always)]
    fn clutter(self) -> Self {
        Self([self.0[0].clutter(), self.0[1].clutter()])
    }

    #[inline(always)]
    fn tidier_than(self, limit: u32, lanes: u64) -> u64 {
        let limit = Half::splat(limit.into());
        let mut tidier = (self.0[0].clutter() - limit).signs();
        if lanes & 0xff00 != 0 {
            tidier |= (self.0[1].clutter() - limit).signs() << 8;
        }
        tidier & lanes
    }

    #[inline(always)]
    fn transpose(plane: &[u32; 32]) -> [u32; 32] {
        let ([a, b], [c, d]) = (Self::load(plane).0, Self::load(&plane[16..]).0);
        let mut rows = [a, b, c, d];
        for (upper, distance, low_halves) in [
            (0, 16, 0xffff),
            (1, 16, 0xffff),
            (0, 8, 0x00ff_00ff),
            (2, 8, 0x00ff_00ff),
        ] {
            let (lower, distance) = (upper + distance / 8, Half::splat(distance as u64));
            let change = (rows[upper] >> distance ^ rows[lower]) & Half::splat(low_halves);
            rows[upper] = rows[upper] ^ change << distance;
            rows[lower] = rows[lower] ^ change;
        }
        let mut result = [0; 32];
        for (rows, words) in rows.iter().zip(result.chunks_exact_mut(8)) {
            rows.swap_quarters(4, 0x0f0f_0f0f)
                .swap_quarters(2, 0x3333_3333)
                .swap_quarters(1, 0x5555_5555)
                .store(words);
        }
        result
    }
}

/// In use only on a processor with AVX2.
#[derive(Clone, Copy)]
pub struct Avx2Reals(pub(super) [__m256; 2]);

impl Reals for Avx2Reals {
    #[inline(always)]
    fn load(reals: &[f32; 16]) -> Self {
        // SAFETY: both are 16 floats.
        Self(unsafe { transmute::<[f32; 16], [__m256; 2]>(*reals) })
    }

    #[inline(always)]
    fn splat(real: f32) -> Self {
        // SAFETY: see the type.
        Self([unsafe { _mm256_set1_ps(real) }; 2])
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 16] {
        // SAFETY: both are 16 floats.
        unsafe { transmute::<[__m256; 2], [f32; 16]>(self.0) }
    }

    #[inline(always)]
    fn plus(self, Self(other): Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe {
            [
                _mm256_add_ps(self.0[0], other[0]),
                _mm256_add_ps(self.0[1], other[1]),
            ]
        })
    }

    #[inline(always)]
    fn times(self, Self(other): Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe {
            [
                _mm256_mul_ps(self.0[0], other[0]),
                _mm256_mul_ps(self.0[1], other[1]),
            ]
        })
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { [_mm256_sqrt_ps(self.0[0]), _mm256_sqrt_ps(self.0[1])] })
    }

    #[inline(always)]
    fn rectified(self) -> Self {
        let zero = Self::splat(0.0).0[0];
        // SAFETY: see the type.
        Self(unsafe {
            [
                _mm256_max_ps(self.0[0], zero),
                _mm256_max_ps(self.0[1], zero),
            ]
        })
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        // SAFETY: see the type.
        unsafe {
            let eight = _mm256_add_ps(self.0[0], self.0[1]);
            let four = _mm_add_ps(
                _mm256_castps256_ps128(eight),
                _mm256_extractf128_ps::<1>(eight),
            );
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        }
    }
}
