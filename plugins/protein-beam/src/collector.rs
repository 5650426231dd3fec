//! Collects the candidate moves that leave little clutter, with no branch to mispredict.

use std::hint::select_unpredictable;

use crate::bits::{Word, ends};
use crate::depth::best_depth;
use crate::edge::Edge;
use crate::moves::{Move, Op};
use crate::simd::{LANES, Lanes};

/// A family of moves. The moves of one family tend to leave an edge in a similar state, so each
/// family has its own estimate and its own limit on clutter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    /// Pulls and inversions.
    #[default]
    Pull,
    /// Flips along the edge, and rotations.
    Turn,
    /// Moves that are inserted [before the last move](crate::preparation).
    Preparation,
}

pub const FAMILIES: usize = 3;

/// A move that was found for an edge, and has not been played.
#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate {
    /// The edge's mismatch mask after the move.
    pub mismatch: u64,
    pub packed: PackedMove,
}

/// A move, in the form that is quickest to store: a byte for each argument of [`new`](Self::new),
/// which describe the first move of a [`Batch`], and one for the move's lane in that batch.
#[derive(Clone, Copy, Debug, Default)]
pub struct PackedMove(u64);

impl PackedMove {
    /// A flip of the cells `place..=place + reach` of line `top`, or a rotation of the square that
    /// starts there. For a pull `place` is the line that it takes, and its cells are read from its mask.
    #[inline(always)]
    pub fn new(family: Family, op: Op, place: u8, reach: u8, top: u8) -> Self {
        Self(u64::from_le_bytes([
            0,
            place,
            reach,
            top,
            op as u8,
            family as u8,
            0,
            0,
        ]))
    }

    #[inline(always)]
    fn in_lane(self, lane: usize) -> Self {
        Self(self.0 | lane as u64)
    }

    #[inline(always)]
    pub fn family(self) -> Family {
        match self.0 >> 40 {
            0 => Family::Pull,
            1 => Family::Turn,
            _ => Family::Preparation,
        }
    }
}

impl Candidate {
    /// Unpacks the move. `edge` must be the edge that the candidate was found for.
    #[inline(always)]
    pub fn step<V: Lanes>(self, edge: &Edge<V::Word>) -> Move {
        let [lane, place, reach, top, op, ..] = self.packed.0.to_le_bytes().map(usize::from);
        let family = self.packed.family();
        let op = Op::ALL[op];
        let place = place + lane;
        let (op, cells) = match family {
            Family::Pull if place == edge.line => (Op::Invert, ends(edge.mismatch ^ self.mismatch)),
            Family::Pull => (Op::FlipV, ends(edge.mismatch ^ self.mismatch)),
            Family::Turn => (op, (place, place + reach)),
            Family::Preparation => (op, (place, place + reach - 2 * lane)),
        };
        let lines = match op {
            Op::FlipH if family == Family::Preparation => (top, top),
            Op::Invert | Op::FlipH => (edge.line, edge.line_at(best_depth::<V>(edge, op, cells))),
            Op::FlipV => (edge.line, place),
            _ if family == Family::Preparation => (top + lane, top + reach - lane),
            _ => (top, top + reach),
        };
        edge.step(op, cells, lines)
    }

    /// The position after the move, or `None` for a preparation that would bond an edge.
    #[cfg(any(test, feature = "fit"))]
    #[inline(always)]
    pub fn result<V: Lanes>(self, edge: &Edge<V::Word>) -> Option<crate::state::State<V::Word>> {
        let mut before = *edge.state;
        let mut after = *edge.state;
        let mut step = self.step::<V>(edge);
        if self.packed.family() == Family::Preparation {
            step = crate::preparation::prepare::<V>(edge, step, &mut before)?;
        }
        after.play::<V>(&before, step);
        Some(after)
    }
}

/// Eight moves whose place grows by one from lane to lane. Preparations keep their centre, so
/// they also get smaller.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Batch<W> {
    mismatches: [W; LANES],
    /// The set of lanes whose clutter is under the limit.
    good: u64,
    first: PackedMove,
}

/// The size of the buffer. Once all but one of its batches are used, further ones are dropped,
/// which takes a lax limit on a long edge.
const BATCHES: usize = 512;

/// The buffer that a [`Collector`] writes to, which is allocated once.
pub struct Batches<W>(Box<[Batch<W>; BATCHES]>);

impl<W: Word> Batches<W> {
    pub fn new() -> Self {
        let batch = Batch {
            mismatches: [W::default(); LANES],
            good: 0,
            first: PackedMove::default(),
        };
        Self(Box::new([batch; BATCHES]))
    }

    #[inline(always)]
    pub fn collector(&mut self) -> Collector<'_, W> {
        Collector {
            batches: &mut self.0,
            count: 0,
        }
    }
}

/// Collects candidates in a buffer. It is passed by value, so that its count stays in a register.
pub struct Collector<'a, W> {
    batches: &'a mut [Batch<W>; BATCHES],
    count: usize,
}

impl<W: Word> Collector<'_, W> {
    /// Stores those of `lanes` whose mismatch mask `after` has less clutter than `limit`. `first`
    /// is the move in lane 0.
    #[inline(always)]
    pub fn collect<V: Lanes<Word = W>>(
        &mut self,
        after: V,
        lanes: u64,
        limit: u32,
        first: PackedMove,
    ) {
        let good = after.clutter_below(limit) & lanes;
        let batch = &mut self.batches[self.count.min(BATCHES - 1)];
        after.store(&mut batch.mismatches);
        batch.good = good;
        batch.first = first;
        self.count += usize::from(good != 0);
    }

    /// Calls `found` with each stored candidate. It is one flat loop, since the end of a loop for
    /// each batch would be mispredicted.
    #[inline(always)]
    pub fn for_each(self, mut found: impl FnMut(Candidate)) {
        // The last come first. Of moves that leave the same mismatches the first are preferred, and
        // large squares make the most new lines for later moves to choose from.
        let mut left = self.count.min(BATCHES - 1);
        let mut good = self.batches[left.wrapping_sub(1) % BATCHES].good;
        while left > 0 {
            let batch = &self.batches[(left - 1) % BATCHES];
            let lane = good.trailing_zeros() as usize % LANES;
            found(Candidate {
                mismatch: batch.mismatches[lane].widen(),
                packed: batch.first.in_lane(lane),
            });
            good &= good - 1;
            let following = self.batches[left.wrapping_sub(2) % BATCHES].good;
            left -= usize::from(good == 0);
            good = select_unpredictable(good == 0, following, good);
        }
    }
}
