//! The primitives on 4 lanes, for 64-bit Arm processors.

use std::arch::aarch64::*;

use super::{Instructions, Lanes};
use crate::clutter::OVERHANG;

/// A vector register. It is used only where the target itself has NEON.
#[derive(Clone, Copy)]
pub struct Neon(uint32x4_t);

/// Each lane's bit in a set of lanes.
const LANE_BITS: [u32; 4] = [1, 2, 4, 8];

operators! { Neon:
    BitAnd<Self> bitand |a, b| vandq_u32(a.0, b.0);
    BitOr<Self> bitor |a, b| vorrq_u32(a.0, b.0);
    BitXor<Self> bitxor |a, b| veorq_u32(a.0, b.0);
    Add<Self> add |a, b| vaddq_u32(a.0, b.0);
    Sub<Self> sub |a, b| vsubq_u32(a.0, b.0);
    Shl<Self> shl |a, b| vshlq_u32(a.0, vreinterpretq_s32_u32(b.0));
    Shr<Self> shr |a, b| vshlq_u32(a.0, vnegq_s32(vreinterpretq_s32_u32(b.0)));
    Shl<usize> shl |a, b| vshlq_u32(a.0, vdupq_n_s32(b as i32));
    Shr<usize> shr |a, b| vshlq_u32(a.0, vdupq_n_s32(-(b as i32)));
}

impl Neon {
    #[inline(always)]
    fn bytes(self) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vreinterpretq_u8_u32(self.0) }
    }

    /// The set of the lanes in which a comparison came out true.
    #[inline(always)]
    fn true_lanes(self) -> u64 {
        // SAFETY: the target has NEON.
        unsafe { vaddvq_u32((self & Self::load(&LANE_BITS)).0) }.into()
    }
}

impl Instructions for Neon {
    #[inline(never)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl Lanes for Neon {
    type Word = u32;
    const COUNT: usize = 4;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vdupq_n_u32(word as u32) })
    }

    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        // SAFETY: the target has NEON; the slice is one register long.
        Self(unsafe { vld1q_u32(words[..4].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        // SAFETY: the target has NEON; the slice is one register long.
        unsafe { vst1q_u32(words[..4].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vrev64q_u32(vextq_u32::<2>(self.0, self.0)) })
    }

    #[inline(always)]
    fn keep(self, lanes: u64) -> Self {
        // SAFETY: the target has NEON.
        self & Self(unsafe { vtstq_u32(Self::splat(lanes).0, Self::load(&LANE_BITS).0) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vbicq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u64 {
        // SAFETY: the target has NEON.
        Self(unsafe { vtstq_u32(self.0, self.0) }).true_lanes()
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vreinterpretq_u32_u8(vrbitq_u8(vrev32q_u8(self.bytes()))) })
    }

    #[inline(always)]
    fn clutter(self) -> Self {
        let two = self | self << 1;
        let four = two | two << 2;
        let six = four | two << 4;
        // SAFETY: the target has NEON; the load reads the table's 16 bytes.
        Self(unsafe {
            let mut counts = vqtbl1q_u8(vld1q_u8(OVERHANG.as_ptr()), (self >> 28).bytes());
            for windows in [two, four, six] {
                counts = vaddq_u8(counts, vcntq_u8(windows.bytes()));
            }
            vpaddlq_u16(vpaddlq_u8(counts))
        })
    }

    #[inline(always)]
    fn clutter_below(self, limit: u32) -> u64 {
        // SAFETY: the target has NEON.
        Self(unsafe { vcltq_u32(self.clutter().0, vdupq_n_u32(limit)) }).true_lanes()
    }
}
