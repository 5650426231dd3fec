//! The light on a crystal's four sides, and the tables that say what changing one side is worth.
//!
//! Each side has a one-byte code that holds all that its value depends on. From the top bit: the
//! colour that the crystal wants (3 bits, 0 for a wall), the mix of colours on its other three
//! sides (3 bits), and the lantern that shines on this side (2 bits, 0 for none).

use std::array;

use boardbench_plugin_api::crystal::crystal_points;
use wide::f32x4;

use crate::Piece;

/// The colour of each of [`Piece::LANTERNS`].
const COLOURS: [u8; 4] = [0, 1, 2, 4];
const LANTERN_BITS: u8 = 0b11;

/// The codes of a dark crystal's sides.
pub(crate) fn dark(wanted: u8) -> [u8; 4] {
    [wanted << 5; 4]
}

/// The colour that the crystal wants, or 0 if this is no crystal.
#[inline]
pub(crate) fn wanted(code: u8) -> u8 {
    code >> 5
}

/// The mix of the colours that the crystal gets on all four sides.
#[inline]
pub(crate) fn received(code: u8) -> u8 {
    (code >> 2) & 7 | COLOURS[lantern(code)]
}

/// The index in [`Piece::LANTERNS`] of the lantern that shines on this side.
#[inline]
pub(crate) fn lantern(code: u8) -> usize {
    usize::from(code & LANTERN_BITS)
}

/// What one crystal adds to a [`Tally`](crate::Tally).
#[derive(Clone, Copy, Debug)]
pub(crate) struct CrystalScore {
    pub(crate) points: i32,
    pub(crate) half_lit: i32,
}

impl CrystalScore {
    fn of(code: u8) -> Self {
        let wanted = wanted(code);
        let received = if wanted == 0 { 0 } else { received(code) };
        Self {
            points: crystal_points(wanted.max(1), received) as i32,
            half_lit: i32::from(received != 0 && received != wanted && received & !wanted == 0),
        }
    }
}

/// Lookup tables indexed by a side's code. Together they fit the first-level cache.
#[derive(Debug)]
pub(crate) struct Tables {
    scores: [CrystalScore; 256],
    /// Maps the lanterns on four sides, two bits each, to the low five bits of the four codes.
    mixes: [u32; 256],
    /// For each lantern, the points and the half-lit crystals that it adds to a dark side.
    parts: [[f32x4; 2]; 256],
    light_values: [f32x4; 256],
    values: [f32; 256],
}

impl Tables {
    pub(crate) fn new() -> Self {
        let mut tables = Self {
            scores: array::from_fn(|code| CrystalScore::of(code as u8)),
            mixes: array::from_fn(mix),
            parts: array::from_fn(|code| parts(code as u8)),
            light_values: [f32x4::ZERO; 256],
            values: [0.0; 256],
        };
        tables.set_half_lit_bonus(0.0);
        tables
    }

    pub(crate) fn set_half_lit_bonus(&mut self, bonus: f32) {
        for (code, [points, half_lit]) in self.parts.iter().enumerate() {
            self.light_values[code] = *points + *half_lit * bonus;
            self.values[code] = self.light_values[code].as_array()[code % 4];
        }
    }

    #[inline]
    pub(crate) fn crystal_score(&self, code: u8) -> CrystalScore {
        self.scores[usize::from(code)]
    }

    /// What each of [`Piece::LANTERNS`] would add on a side with this code, compared with no light.
    #[inline]
    pub(crate) fn light_values(&self, code: u8) -> f32x4 {
        self.light_values[usize::from(code)]
    }

    /// What the current light adds on a side with this code, compared with no light.
    #[inline]
    pub(crate) fn value(&self, code: u8) -> f32 {
        self.values[usize::from(code)]
    }

    /// A crystal's four codes once `lantern` is what shines on `side`.
    #[inline]
    pub(crate) fn shine(&self, codes: [u8; 4], side: usize, lantern: Piece) -> [u8; 4] {
        let codes = u32::from_le_bytes(codes);
        let shift = 8 * side;
        let lanterns = codes & 0x0303_0303 & !(3 << shift) | (lantern as u32) << shift;
        // The product gathers the low two bits of each byte in the top byte.
        let gathered = lanterns.wrapping_mul(0x0104_1040) >> 24;
        (codes & 0xe0e0_e0e0 | self.mixes[gathered as usize]).to_le_bytes()
    }
}

/// One entry of [`Tables::mixes`].
fn mix(lanterns: usize) -> u32 {
    let lantern = |side: usize| (lanterns >> (2 * side)) % 4;
    u32::from_le_bytes(array::from_fn(|side| {
        let others = (1..4).fold(0, |mix, turn| mix | COLOURS[lantern(side ^ turn)]);
        others << 2 | lantern(side) as u8
    }))
}

/// One entry of [`Tables::parts`].
fn parts(code: u8) -> [f32x4; 2] {
    let with = [0, 1, 2, 3].map(|lantern| CrystalScore::of(code & !LANTERN_BITS | lantern));
    let points = with.map(|lit| (lit.points - with[0].points) as f32);
    let half_lit = with.map(|lit| (lit.half_lit - with[0].half_lit) as f32);
    [points.into(), half_lit.into()]
}
