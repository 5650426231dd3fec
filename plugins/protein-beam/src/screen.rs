//! Screens [preparations](crate::squares) in bulk, so that only the few that could be good are rated.
//!
//! A flip or a rotation gives a row the mirror image of part of one line. So what the row's cell `x`
//! gets depends only on that line and on the move's *centre*, the sum of its first and last cell: it
//! is the line's cell `centre - x`. With a lane for each line and a bit for each centre, one
//! instruction compares a cell for 256 such pairs. A pair passes if it would clear enough windows of
//! 4 cells of their mismatches, which make up about a third of the [clutter](crate::clutter).

use crate::bits::{Line, Ones};
use crate::simd::Lanes;
use crate::tuning;

/// The points of clutter that go with each window of 4 cells.
const CLUTTER_PER_WINDOW: i32 = 3;
/// The bits of the counter of cleared windows.
const COUNTER_BITS: usize = 3;
/// The most windows that the counter can ask for.
const MAX_WINDOWS: i32 = 1 << COUNTER_BITS;

/// Eight lines that can be mirrored into a row, one in each lane. A set of centres has a bit for
/// each, modulo the word's width.
pub struct Lines<V> {
    /// The classes and the polarities, laid along the row.
    pub acids: [V; 2],
    /// The cells that a move may cover.
    pub usable: V,
    /// The centres that a move may have.
    pub centres: V,
}

/// The test that a line and a centre must pass.
pub struct Screen {
    wanted: Line,
    /// The cells that have to be matched.
    cells: u64,
    /// The windows that hold one of those cells and end no later than the last, by their last cell.
    windows: u64,
    /// The number of windows to clear.
    needed: i32,
}

impl Screen {
    /// A screen for moves that fix enough of `mismatch` to remove over `gain` points of clutter, or
    /// `None` if there is not that much to fix.
    #[inline(always)]
    pub fn new(wanted: Line, mismatch: u64, gain: i32) -> Option<Self> {
        // One or two matches between mismatches usually lie inside a move, and must be matched again.
        let cells = mismatch
            | (mismatch << 1 | mismatch << 2) & mismatch >> 1
            | mismatch << 1 & mismatch >> 2;
        let two = cells | cells << 1;
        let windows = (two | two << 2) & u64::MAX.checked_shr(cells.leading_zeros())?;
        let needed = (gain + tuning::SCREEN_MARGIN) / CLUTTER_PER_WINDOW;
        // Three more windows end beyond the last cell.
        (needed <= windows.count_ones() as i32 + 3).then_some(Self {
            wanted,
            cells,
            windows,
            needed: needed.clamp(tuning::MIN_WINDOWS, MAX_WINDOWS),
        })
    }

    /// For each line, the set of centres that pass.
    #[inline(always)]
    pub fn centres<V: Lanes>(&self, lines: &Lines<V>) -> V {
        let all = V::splat(u64::MAX);
        let [class, polarity] = lines.acids;
        let by_class = [lines.usable.without(class), lines.usable & class];
        let by_acid = [
            by_class[0].without(polarity),
            by_class[0] & polarity,
            by_class[1].without(polarity),
            by_class[1] & polarity,
        ];
        let mut cleared = Counter::new(self.needed);
        // The centres at which the last one, two and three cells are right.
        let mut runs = [all; 3];
        for x in Ones(self.windows) {
            let place = V::splat(x as u64);
            let acid = 2 * (self.wanted.class >> x & 1) + (self.wanted.polarity >> x & 1);
            let is_usable = V::splat(0) - (lines.usable >> place & V::splat(1));
            let is_free = (V::splat(self.cells) >> place & V::splat(1)) - V::splat(1);
            let right = rotate_left(by_acid[acid as usize], place) & is_usable | is_free;
            cleared.add(right & runs[2]);
            runs = [right, right & runs[0], right & runs[1]];
        }
        for run in runs {
            cleared.add(run);
        }
        cleared.overflowed & lines.centres
    }
}

/// A counter for every bit of a vector, which tells whether it has reached a target.
struct Counter<V> {
    bits: [V; COUNTER_BITS],
    overflowed: V,
}

impl<V: Lanes> Counter<V> {
    /// Counters that start so high that they overflow at `target`.
    #[inline(always)]
    fn new(target: i32) -> Self {
        let start = (MAX_WINDOWS - target) as u64;
        let mut bits = [V::splat(0); COUNTER_BITS];
        for (place, bit) in bits.iter_mut().enumerate() {
            *bit = V::splat((start >> place & 1).wrapping_neg());
        }
        Self {
            bits,
            overflowed: V::splat(0),
        }
    }

    /// Adds one to the counter of each set bit.
    #[inline(always)]
    fn add(&mut self, mut carry: V) {
        for bit in &mut self.bits {
            let sum = *bit ^ carry;
            carry = carry & *bit;
            *bit = sum;
        }
        self.overflowed = self.overflowed | carry;
    }
}

/// Rotates each lane by its count, which must be less than the word's width.
#[inline(always)]
pub fn rotate_left<V: Lanes>(words: V, counts: V) -> V {
    words << counts | words >> 1 >> (V::splat(V::BITS as u64 - 1) - counts)
}
