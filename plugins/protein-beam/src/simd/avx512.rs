//! The primitives on 16 lanes, for processors with AVX-512, its byte permutes and counts, and GFNI.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Instructions, Lanes};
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

/// A vector register. It is used only after [`is_available`] has returned true.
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
/// The GFNI matrix that reverses the bits of each byte.
const DIAGONAL: __m512i = bytes!(|i| 1 << (i % 8));

operators! { Avx512:
    BitAnd<Self> bitand |a, b| _mm512_and_si512(a.0, b.0);
    BitOr<Self> bitor |a, b| _mm512_or_si512(a.0, b.0);
    BitXor<Self> bitxor |a, b| _mm512_xor_si512(a.0, b.0);
    Add<Self> add |a, b| _mm512_add_epi32(a.0, b.0);
    Sub<Self> sub |a, b| _mm512_sub_epi32(a.0, b.0);
    Shl<Self> shl |a, b| _mm512_sllv_epi32(a.0, b.0);
    Shl<usize> shl |a, b| _mm512_sllv_epi32(a.0, Self::splat(b as u64).0);
    Shr<usize> shr |a, b| _mm512_srlv_epi32(a.0, Self::splat(b as u64).0);
}

impl Avx512 {
    /// Lane `i` takes lane `from[i]`.
    #[inline(always)]
    fn permute(self, from: Self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm512_permutexvar_epi32(from.0, self.0) })
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm512_popcnt_epi32(self.0) })
    }
}

impl Instructions for Avx512 {
    #[inline(always)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        // SAFETY: `is_available` was checked.
        unsafe { with_instructions(work) }
    }
}

impl Lanes for Avx512 {
    type Word = u32;
    const COUNT: usize = 16;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm512_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        // SAFETY: `is_available` was checked; the slice is one register long.
        Self(unsafe { _mm512_loadu_si512(words[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        // SAFETY: `is_available` was checked; the slice is one register long.
        unsafe { _mm512_storeu_si512(words[..16].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        self.permute(Self::splat(15) - Self::counting_from(0))
    }

    #[inline(always)]
    fn keep(self, lanes: u64) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm512_maskz_mov_epi32(lanes as u16, self.0) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        // SAFETY: `is_available` was checked.
        unsafe { _mm512_test_epi32_mask(self.0, self.0) }.into()
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe {
            _mm512_gf2p8affine_epi64_epi8::<0>(_mm512_shuffle_epi8(self.0, SWAP_BYTES), DIAGONAL)
        })
    }

    #[inline(always)]
    fn clutter(self) -> Self {
        let two = self | self << 1;
        let four = two | two << 2;
        let six = four | two << 4;
        let overhang = Self(OVERHANGS).permute(self >> 28);
        overhang + two.count_ones() + four.count_ones() + six.count_ones()
    }

    #[inline(always)]
    fn clutter_below(self, limit: u32, lanes: u64) -> u64 {
        let limit = Self::splat(limit.into());
        // SAFETY: `is_available` was checked.
        unsafe { _mm512_mask_cmplt_epu32_mask(lanes as u16, self.clutter().0, limit.0) }.into()
    }
}
