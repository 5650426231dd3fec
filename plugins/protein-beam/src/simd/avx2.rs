//! The primitives on 8 lanes, for processors with AVX2.

use std::arch::x86_64::*;

use super::nibbles::{self, Nibbles};
use super::{Instructions, Lanes};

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

/// A vector register. It is used only after [`is_available`] has returned true.
#[derive(Clone, Copy)]
pub struct Avx2(__m256i);

operators! { Avx2:
    BitAnd<Self> bitand |a, b| _mm256_and_si256(a.0, b.0);
    BitOr<Self> bitor |a, b| _mm256_or_si256(a.0, b.0);
    BitXor<Self> bitxor |a, b| _mm256_xor_si256(a.0, b.0);
    Add<Self> add |a, b| _mm256_add_epi32(a.0, b.0);
    Sub<Self> sub |a, b| _mm256_sub_epi32(a.0, b.0);
    Shl<Self> shl |a, b| _mm256_sllv_epi32(a.0, b.0);
    Shr<Self> shr |a, b| _mm256_srlv_epi32(a.0, b.0);
    Shl<usize> shl |a, b| _mm256_sllv_epi32(a.0, Self::splat(b as u64).0);
    Shr<usize> shr |a, b| _mm256_srlv_epi32(a.0, Self::splat(b as u64).0);
}

impl Avx2 {
    /// The set of the lanes whose sign bit is set.
    #[inline(always)]
    fn signs(self) -> u64 {
        // SAFETY: `is_available` was checked.
        u64::from(unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(self.0)) } as u8)
    }

    /// All ones in the lanes that are equal.
    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm256_cmpeq_epi32(self.0, other.0) })
    }
}

impl Instructions for Avx2 {
    #[inline(always)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        // SAFETY: `is_available` was checked.
        unsafe { with_instructions(work) }
    }
}

impl Lanes for Avx2 {
    type Word = u32;
    const COUNT: usize = 8;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm256_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        // SAFETY: `is_available` was checked; the slice is one register long.
        Self(unsafe { _mm256_loadu_si256(words[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        // SAFETY: `is_available` was checked; the slice is one register long.
        unsafe { _mm256_storeu_si256(words[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe {
            _mm256_permutevar8x32_epi32(self.0, (Self::splat(7) - Self::counting_from(0)).0)
        })
    }

    #[inline(always)]
    fn keep(self, lanes: u64) -> Self {
        let bits = Self::load(&[1, 2, 4, 8, 16, 32, 64, 128]);
        self & (Self::splat(lanes) & bits).equals(bits)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        self.equals(Self::splat(0)).signs() ^ 0xff
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        nibbles::reverse_bits(self)
    }

    #[inline(always)]
    fn clutter(self) -> Self {
        nibbles::clutter(self)
    }

    #[inline(always)]
    fn clutter_below(self, limit: u32) -> u64 {
        (self.clutter() - Self::splat(limit.into())).signs()
    }
}

impl Nibbles for Avx2 {
    #[inline(always)]
    fn table(bytes: [u8; 16]) -> Self {
        // SAFETY: `is_available` was checked; the load reads the array's 16 bytes.
        Self(unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())) })
    }

    #[inline(always)]
    fn shuffle_bytes(self, from: Self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm256_shuffle_epi8(self.0, from.0) })
    }

    #[inline(always)]
    fn add_bytes(self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe {
            let pairs = _mm256_maddubs_epi16(self.0, _mm256_set1_epi8(1));
            _mm256_madd_epi16(pairs, _mm256_set1_epi16(1))
        })
    }
}
