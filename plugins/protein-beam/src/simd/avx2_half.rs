//! One AVX2 register of eight words: half of a vector.

use std::arch::x86_64::*;

use crate::clutter::OVERHANG;

/// In use only on a processor with AVX2.
#[derive(Clone, Copy)]
pub struct Half(__m256i);

/// A table of 16 bytes, from a formula for each.
macro_rules! table {
    (|$nibble:ident| $byte:expr) => {{
        let mut table = [0u8; 16];
        let mut $nibble = 0u8;
        while $nibble < 16 {
            table[$nibble as usize] = $byte as u8;
            $nibble += 1;
        }
        table
    }};
}

const SWAP_BYTES: [u8; 16] = table!(|i| i ^ 3);
const REVERSED_LOW: [u8; 16] = table!(|nibble| nibble.reverse_bits());
const REVERSED_HIGH: [u8; 16] = table!(|nibble| nibble.reverse_bits() >> 4);
const COUNTS: [u8; 16] = table!(|nibble| nibble.count_ones());
const DOUBLE_COUNTS: [u8; 16] = table!(|nibble| nibble.count_ones() * 2);

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for Half {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: see the type.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(BitXor, bitxor, _mm256_xor_si256);
operator!(Add, add, _mm256_add_epi32);
operator!(Sub, sub, _mm256_sub_epi32);
operator!(Mul, mul, _mm256_mullo_epi32);
operator!(Shl, shl, _mm256_sllv_epi32);
operator!(Shr, shr, _mm256_srlv_epi32);

impl Half {
    #[inline(always)]
    pub fn splat(word: u64) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm256_set1_epi32(word as i32) })
    }

    #[inline(always)]
    pub fn load(words: &[u32]) -> Self {
        // SAFETY: see the type; the slice is one register long.
        Self(unsafe { _mm256_loadu_si256(words[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    pub fn store(self, words: &mut [u32]) {
        // SAFETY: see the type; the slice is one register long.
        unsafe { _mm256_storeu_si256(words[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    pub fn to_reals(self) -> __m256 {
        // SAFETY: see the type.
        unsafe { _mm256_cvtepi32_ps(self.0) }
    }

    #[inline(always)]
    pub fn indices() -> Self {
        Self::load(&[0, 1, 2, 3, 4, 5, 6, 7])
    }

    #[inline(always)]
    pub fn permute(self, from: Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm256_permutevar8x32_epi32(self.0, from.0) })
    }

    #[inline(always)]
    pub fn partners(self, distance: u64) -> Self {
        self.permute(Self::indices() ^ Self::splat(distance))
    }

    /// Takes `other` in the lanes where `choice` is negative.
    #[inline(always)]
    pub fn select(self, other: Self, choice: Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe {
            let [a, b, choice] = [
                _mm256_castsi256_ps(self.0),
                _mm256_castsi256_ps(other.0),
                _mm256_castsi256_ps(choice.0),
            ];
            _mm256_castps_si256(_mm256_blendv_ps(a, b, choice))
        })
    }

    #[inline(always)]
    pub fn keep(self, lanes: u64) -> Self {
        let signs = Self::splat(lanes) << (Self::splat(31) - Self::indices());
        // SAFETY: see the type.
        self & Self(unsafe { _mm256_srai_epi32::<31>(signs.0) })
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm256_min_epu32(self.0, other.0) })
    }

    /// The lanes that are negative.
    #[inline(always)]
    pub fn signs(self) -> u64 {
        // SAFETY: see the type.
        u64::from(unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(self.0)) } as u8)
    }

    #[inline(always)]
    pub fn nonzero(self) -> u64 {
        // SAFETY: see the type.
        Self(unsafe { _mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()) }).signs() ^ 0xff
    }

    #[inline(always)]
    pub fn reverse_bits(self) -> Self {
        self.shuffle_bytes(Self::table(SWAP_BYTES))
            .look_up(REVERSED_LOW, REVERSED_HIGH)
    }

    #[inline(always)]
    pub fn count_ones(self) -> Self {
        self.look_up(COUNTS, COUNTS).add_bytes()
    }

    #[inline(always)]
    pub fn clutter(self) -> Self {
        // The windows nest, so a cell ends in none, one, two or all three kinds. Two counts tell.
        let two = self | self << Self::splat(1);
        let four = two | two << Self::splat(2);
        let odd = two | (two << Self::splat(4)).without(four);
        let overhang = Self::table(OVERHANG).shuffle_bytes(self >> Self::splat(28));
        (overhang + odd.look_up(COUNTS, COUNTS) + four.look_up(DOUBLE_COUNTS, DOUBLE_COUNTS))
            .add_bytes()
    }

    /// One round of a transposition, between the rows of this register that lie `distance` apart.
    #[inline(always)]
    pub fn swap_quarters(self, distance: u64, low_halves: u64) -> Self {
        let down = Self::indices() & Self::splat(distance);
        let up = down ^ Self::splat(distance);
        let swapped = self.partners(distance) << up >> down;
        self ^ ((self ^ swapped) & Self::splat(low_halves) << up)
    }

    #[inline(always)]
    fn table(bytes: [u8; 16]) -> Self {
        // SAFETY: see the type; the load reads the array's 16 bytes.
        Self(unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())) })
    }

    #[inline(always)]
    fn shuffle_bytes(self, from: Self) -> Self {
        // SAFETY: see the type.
        Self(unsafe { _mm256_shuffle_epi8(self.0, from.0) })
    }

    /// Replaces each byte by the sum of its nibbles' entries, which must fit a byte.
    #[inline(always)]
    fn look_up(self, low: [u8; 16], high: [u8; 16]) -> Self {
        let nibbles = Self::splat(0x0f0f_0f0f);
        Self::table(low).shuffle_bytes(self & nibbles)
            + Self::table(high).shuffle_bytes(self >> Self::splat(4) & nibbles)
    }

    /// The sum of each lane's four bytes.
    #[inline(always)]
    fn add_bytes(self) -> Self {
        // SAFETY: see the type.
        Self(unsafe {
            let pairs = _mm256_maddubs_epi16(self.0, _mm256_set1_epi8(1));
            _mm256_madd_epi16(pairs, _mm256_set1_epi16(1))
        })
    }
}
