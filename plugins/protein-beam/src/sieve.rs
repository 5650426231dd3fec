//! Notes down the good moves among those that are judged, with no branch to mispredict.

use std::hint::select_unpredictable;

use crate::bits::{Word, ends};
use crate::depth::best_depth;
use crate::edge::Edge;
use crate::moves::{Move, Op};
use crate::simd::{LANES, Lanes};

/// Moves of one family tend to leave an edge alike, so each has its own guess and its own limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    /// Pulls and inversions.
    #[default]
    Pull,
    /// Flips along the edge, and rotations.
    Turn,
    /// Those that go [before the last move](crate::preparation).
    Preparation,
}

pub const FAMILIES: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate {
    /// The edge's mismatch mask after the move.
    pub mismatch: u64,
    pub kind: Kind,
}

/// A move, in the form that is quickest to note down.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub struct Kind {
    /// The line that a pull takes, or the first cell of any other move.
    pub place: u8,
    /// How far the last cell lies from the first. Pulls leave that to their masks.
    pub reach: u8,
    /// The first line of a rotation, or the line of a flip.
    pub top: u8,
    pub op: Op,
    pub family: Family,
}

impl Candidate {
    /// The move, on the edge that it was found for.
    #[inline(always)]
    pub fn step<V: Lanes>(self, edge: &Edge<V::Word>) -> Move {
        let Kind {
            place,
            reach,
            top,
            op,
            family,
        } = self.kind;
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

    /// The position after the move, unless it is a preparation that fails.
    #[cfg(any(test, feature = "fit"))]
    #[inline(always)]
    pub fn result<V: Lanes>(self, edge: &Edge<V::Word>) -> Option<crate::state::State<V::Word>> {
        let (mut before, mut after, mut step) = (*edge.state, *edge.state, self.step::<V>(edge));
        if self.kind.family == Family::Preparation {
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
    /// The lanes that are good enough.
    good: u64,
    first: Kind,
}

/// Once all but one are taken, further ones are dropped. Only a lax limit on a long edge does that.
const BATCHES: usize = 512;

pub struct Batches<W>(Box<[Batch<W>; BATCHES]>);

impl<W: Word> Batches<W> {
    pub fn new() -> Self {
        let batch = Batch {
            mismatches: [W::default(); LANES],
            good: 0,
            first: Kind::default(),
        };
        Self(Box::new([batch; BATCHES]))
    }

    #[inline(always)]
    pub fn sieve(&mut self) -> Sieve<'_, W> {
        Sieve {
            batches: &mut self.0,
            count: 0,
        }
    }
}

/// Passed by value, so that its count stays in a register.
pub struct Sieve<'a, W> {
    batches: &'a mut [Batch<W>; BATCHES],
    count: usize,
}

impl<W: Word> Sieve<'_, W> {
    /// Keeps those of `lanes` whose mismatch mask `after` has less clutter than `limit`.
    #[inline(always)]
    pub fn sift<V: Lanes<Word = W>>(&mut self, after: V, lanes: u64, limit: u32, first: Kind) {
        let good = after.tidier_than(limit, lanes);
        let batch = &mut self.batches[self.count.min(BATCHES - 1)];
        after.store(&mut batch.mismatches);
        (batch.good, batch.first) = (good, first);
        self.count += usize::from(good != 0);
    }

    /// One flat loop, since the end of a loop for each batch would be mispredicted.
    #[inline(always)]
    pub fn for_each(self, mut found: impl FnMut(Candidate)) {
        let (mut index, mut good) = (0, self.batches[0].good);
        while index < self.count.min(BATCHES - 1) {
            let (batch, lane) = (&self.batches[index], good.trailing_zeros() as usize % LANES);
            let kind = Kind {
                place: batch.first.place + lane as u8,
                ..batch.first
            };
            found(Candidate {
                mismatch: batch.mismatches[lane].widen(),
                kind,
            });
            good &= good - 1;
            let following = self.batches[index + 1].good;
            index += usize::from(good == 0);
            good = select_unpredictable(good == 0, following, good);
        }
    }
}
