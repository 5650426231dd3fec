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

/// A move, in the form that is quickest to store.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub struct PackedMove {
    /// The line that a pull takes, or the first cell of any other move.
    pub place: u8,
    /// The distance from the first cell to the last. A pull's cells are read from its mask instead.
    pub reach: u8,
    /// The first line of a rotation, or the line of a flip.
    pub top: u8,
    pub op: Op,
    pub family: Family,
}

impl Candidate {
    /// Unpacks the move. `edge` must be the edge that the candidate was found for.
    #[inline(always)]
    pub fn step<V: Lanes>(self, edge: &Edge<V::Word>) -> Move {
        let PackedMove {
            place,
            reach,
            top,
            op,
            family,
        } = self.packed;
        let [place, reach, top] = [place, reach, top].map(usize::from);
        let (op, cells) = match family {
            Family::Pull if place == edge.line => (Op::Invert, ends(edge.mismatch ^ self.mismatch)),
            Family::Pull => (Op::FlipV, ends(edge.mismatch ^ self.mismatch)),
            _ => (op, (place, place + reach)),
        };
        let lines = match op {
            Op::FlipH if family == Family::Preparation => (top, top),
            Op::Invert | Op::FlipH => (edge.line, edge.line_at(best_depth::<V>(edge, op, cells))),
            Op::FlipV => (edge.line, place),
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
        if self.packed.family == Family::Preparation {
            step = crate::preparation::prepare::<V>(edge, step, &mut before)?;
        }
        after.play::<V>(&before, step);
        Some(after)
    }
}

/// Sixteen moves that differ only in their place, which grows by one from lane to lane.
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
        let good = after.clutter_below(limit, lanes);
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
        let mut index = 0;
        let mut good = self.batches[0].good;
        while index < self.count.min(BATCHES - 1) {
            let batch = &self.batches[index];
            let lane = good.trailing_zeros() as usize % LANES;
            let packed = PackedMove {
                place: batch.first.place + lane as u8,
                ..batch.first
            };
            found(Candidate {
                mismatch: batch.mismatches[lane].widen(),
                packed,
            });
            good &= good - 1;
            let following = self.batches[index + 1].good;
            index += usize::from(good == 0);
            good = select_unpredictable(good == 0, following, good);
        }
    }
}
