//! The primitives on 4 lanes, for x86-64 processors with SSE4.1 and no AVX2.

use std::arch::x86_64::*;

use super::nibbles::{self, Nibbles};
use super::{Instructions, Lanes};

pub fn is_available() -> bool {
    is_x86_feature_detected!("sse4.1") && is_x86_feature_detected!("popcnt")
}

#[inline(never)]
#[target_feature(enable = "sse4.1,popcnt")]
fn with_instructions<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// A vector register. It is used only after [`is_available`] has returned true.
#[derive(Clone, Copy)]
pub struct Sse4(__m128i);

operators! { Sse4:
    BitAnd<Self> bitand |a, b| _mm_and_si128(a.0, b.0);
    BitOr<Self> bitor |a, b| _mm_or_si128(a.0, b.0);
    BitXor<Self> bitxor |a, b| _mm_xor_si128(a.0, b.0);
    Add<Self> add |a, b| _mm_add_epi32(a.0, b.0);
    Sub<Self> sub |a, b| _mm_sub_epi32(a.0, b.0);
    Shl<Self> shl |a, b| _mm_mullo_epi32(a.0, b.powers_of_two().0);
    Shr<Self> shr |a, b| {
        let factors = b.right_shift_factors().0;
        let even = _mm_mul_epu32(a.0, factors);
        let odd = _mm_mul_epu32(_mm_srli_epi64::<32>(a.0), _mm_srli_epi64::<32>(factors));
        _mm_blend_epi16::<0b1100_1100>(_mm_srli_epi64::<31>(even), _mm_slli_epi64::<1>(odd))
    };
    Shl<usize> shl |a, b| _mm_sll_epi32(a.0, _mm_cvtsi32_si128(b as i32));
    Shr<usize> shr |a, b| _mm_srl_epi32(a.0, _mm_cvtsi32_si128(b as i32));
}

impl Sse4 {
    /// The set of the lanes whose sign bit is set.
    #[inline(always)]
    fn signs(self) -> u64 {
        // SAFETY: `is_available` was checked.
        u64::from(unsafe { _mm_movemask_ps(_mm_castsi128_ps(self.0)) } as u8)
    }

    /// All ones in the lanes that are equal.
    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm_cmpeq_epi32(self.0, other.0) })
    }

    /// For each lane's count, the factor that leaves a word shifted right by that count in the bits
    /// from 31 up of their 64-bit product.
    #[inline(always)]
    fn right_shift_factors(self) -> Self {
        (Self::splat(31) - self).powers_of_two()
    }

    /// 2 to the power of each lane, built in a float's exponent. It stands in for a shift by lane,
    /// which SSE lacks. 2³¹ overflows the conversion, whose result for that case is the right one.
    #[inline(always)]
    fn powers_of_two(self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm_cvttps_epi32(_mm_castsi128_ps(((self + Self::splat(127)) << 23).0)) })
    }
}

impl Instructions for Sse4 {
    #[inline(always)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        // SAFETY: `is_available` was checked.
        unsafe { with_instructions(work) }
    }
}

impl Lanes for Sse4 {
    type Word = u32;
    const COUNT: usize = 4;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        // SAFETY: `is_available` was checked; the slice is one register long.
        Self(unsafe { _mm_loadu_si128(words[..4].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        // SAFETY: `is_available` was checked; the slice is one register long.
        unsafe { _mm_storeu_si128(words[..4].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm_shuffle_epi32::<0b00_01_10_11>(self.0) })
    }

    #[inline(always)]
    fn keep(self, lanes: u64) -> Self {
        let bits = Self::load(&[1, 2, 4, 8]);
        self & (Self::splat(lanes) & bits).equals(bits)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm_andnot_si128(other.0, self.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        self.equals(Self::splat(0)).signs() ^ 0xf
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

impl Nibbles for Sse4 {
    #[inline(always)]
    fn table(bytes: [u8; 16]) -> Self {
        // SAFETY: `is_available` was checked; the load reads the array's 16 bytes.
        Self(unsafe { _mm_loadu_si128(bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn shuffle_bytes(self, from: Self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe { _mm_shuffle_epi8(self.0, from.0) })
    }

    #[inline(always)]
    fn add_bytes(self) -> Self {
        // SAFETY: `is_available` was checked.
        Self(unsafe {
            let pairs = _mm_maddubs_epi16(self.0, _mm_set1_epi8(1));
            _mm_madd_epi16(pairs, _mm_set1_epi16(1))
        })
    }
}
