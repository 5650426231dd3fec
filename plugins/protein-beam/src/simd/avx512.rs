//! The primitives on 16 lanes, for processors with AVX-512, its byte permutes and counts, and GFNI.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::avx2::Avx2Reals;
use super::{Lanes, Reals};
use crate::clutter::OVERHANG;

pub fn is_available() -> bool {
    super::avx2::is_available()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vpopcntdq")
        && is_x86_feature_detected!("gfni")
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,gfni")]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vpopcntdq")]
fn with_instructions<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// In use only after [`is_available`] has said yes, so its instructions exist.
#[derive(Clone, Copy)]
pub struct Avx512(__m512i);

/// A constant vector, from a formula for each of its bytes.
macro_rules! bytes {
    (|$index:ident| $byte:expr) => {{
        let mut bytes = [0u8; 64];
        let mut $index = 0;
        while $index < 64 {
            bytes[$index] = $byte as u8;
            $index += 1;
        }
        // SAFETY: any 64 bytes are a vector.
        unsafe { transmute::<[u8; 64], __m512i>(bytes) }
    }};
}

const OVERHANGS: __m512i = bytes!(|i| if i % 4 == 0 { OVERHANG[i / 4] } else { 0 });
const SWAP_BYTES: __m512i = bytes!(|i| (i % 16) ^ 3);
/// As a GFNI matrix this reverses each byte; as GFNI's data it transposes the matrix.
const DIAGONAL: __m512i = bytes!(|i| 1 << (i % 8));
/// Gathers 16 rows into eight 8×8 blocks, last row first, as GFNI reads a matrix.
const TO_BLOCKS: __m512i = bytes!(|i| (i / 32 * 8 + 7 - i % 8) * 4 + i / 8 % 4);
/// Gathers the upper and the lower 16 rows of the result from the 16 transposed blocks.
const TO_UPPER_ROWS: __m512i = bytes!(|i| i % 4 * 32 + i / 4);
const TO_LOWER_ROWS: __m512i = bytes!(|i| i % 4 * 32 + i / 4 + 16);

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for Avx512 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: see the type.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
operator!(BitAnd, bitand, _mm512_and_si512);
operator!(BitOr, bitor, _mm512_or_si512);
operator!(BitXor, bitxor, _mm512_xor_si512);
operator!(Add, add, _mm512_add_epi32);
operator!(Sub, sub, _mm512_sub_epi32);
operator!(Mul, mul, _mm512_mullo_epi32);
operator!(Shl, shl, _mm512_sllv_epi32);
operator!(Shr, shr, _mm512_srlv_epi32);

impl Lanes for Avx512 {
    type Word = u32;
    type Reals = Avx512Reals;

    #[inline(always)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        // SAFETY: see the type.
        unsafe { with_instructions(work) }
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        // SAFETY: see the type; the slice is one vector long.
        Self(unsafe { _mm512_loadu_si512(words[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        // SAFETY: see the type; the slice is one vector long.
        unsafe { _mm512_storeu_si512(words[..16].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn to_reals(self) -> Avx512Reals {
        // SAFETY: see the type.
        Avx512Reals(unsafe { _mm512_cvtepi32_ps(self.0) })
    }

    #[inline(always)]
    fn permute(self, from: Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_permutexvar_epi32(from.0, self.0) })
    }

    #[inline(always)]
    fn partners(self, distance: usize) -> Self {
        self.permute(Self::counting_from(0) ^ Self::number(distance))
    }

    #[inline(always)]
    fn keep(self, lanes: u64) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_maskz_mov_epi32(lanes as u16, self.0) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_min_epu32(self.0, other.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        // SAFETY: see the type.
        unsafe { _mm512_test_epi32_mask(self.0, self.0) }.into()
    }

    #[inline(always)]
    fn having(self, bit: usize) -> u64 {
        (self & Self::splat(1 << bit)).nonzero()
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_popcnt_epi32(self.0) })
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        // SAFETY: see the type.
        Self(unsafe {
            _mm512_gf2p8affine_epi64_epi8::<0>(_mm512_shuffle_epi8(self.0, SWAP_BYTES), DIAGONAL)
        })
    }

    #[inline(always)]
    fn clutter(self) -> Self {
        let two = self | self << Self::splat(1);
        let four = two | two << Self::splat(2);
        let six = four | two << Self::splat(4);
        let overhang = Self(OVERHANGS).permute(self >> Self::splat(28));
        overhang + two.count_ones() + four.count_ones() + six.count_ones()
    }

    #[inline(always)]
    fn tidier_than(self, limit: u32, lanes: u64) -> u64 {
        let limit = Self::splat(limit.into());
        // SAFETY: see the type.
        unsafe { _mm512_mask_cmplt_epu32_mask(lanes as u16, self.clutter().0, limit.0) }.into()
    }

    #[inline(always)]
    fn transpose(plane: &[u32; 32]) -> [u32; 32] {
        let mut result = [0; 32];
        // SAFETY: see the type.
        unsafe {
            let upper = _mm512_permutexvar_epi8(TO_BLOCKS, Self::load(plane).0);
            let lower = _mm512_permutexvar_epi8(TO_BLOCKS, Self::load(&plane[16..]).0);
            let upper = _mm512_gf2p8affine_epi64_epi8::<0>(DIAGONAL, upper);
            let lower = _mm512_gf2p8affine_epi64_epi8::<0>(DIAGONAL, lower);
            Self(_mm512_permutex2var_epi8(upper, TO_UPPER_ROWS, lower)).store(&mut result);
            Self(_mm512_permutex2var_epi8(upper, TO_LOWER_ROWS, lower)).store(&mut result[16..]);
        }
        result
    }
}

/// In use only where [`Avx512`] is.
#[derive(Clone, Copy)]
pub struct Avx512Reals(__m512);

impl Reals for Avx512Reals {
    #[inline(always)]
    fn load(reals: &[f32; 16]) -> Self {
        // SAFETY: both are 16 floats.
        Self(unsafe { transmute::<[f32; 16], __m512>(*reals) })
    }

    #[inline(always)]
    fn splat(real: f32) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_set1_ps(real) })
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 16] {
        // SAFETY: both are 16 floats.
        unsafe { transmute::<__m512, [f32; 16]>(self.0) }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_add_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_mul_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_sqrt_ps(self.0) })
    }

    #[inline(always)]
    fn rectified(self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm512_max_ps(self.0, _mm512_setzero_ps()) })
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        // SAFETY: see the type.
        Avx2Reals(unsafe {
            [
                _mm512_castps512_ps256(self.0),
                _mm512_extractf32x8_ps::<1>(self.0),
            ]
        })
        .sum()
    }
}
