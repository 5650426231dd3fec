//! Notes down the good moves among those that are judged, with no branch to mispredict.

use std::hint::select_unpredictable;

use crate::bits::{Word, ends};
use crate::edge::Edge;
use crate::moves::{Move, Op};
use crate::simd::{LANES, Lanes};

#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate {
    /// The top edge's mismatch mask after the move.
    pub mismatch: u64,
    kind: Kind,
}

/// A move, in the form that is quickest to note down.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(4))]
struct Kind {
    /// The deepest row of a pull, or the left end of any other move.
    place: u8,
    /// How far the right end lies from the left. Pulls leave that to their masks.
    reach: u8,
    op: Op,
}

impl Candidate {
    /// The move, on the edge that it was found for. One that may have any depth has the least.
    #[inline(always)]
    pub fn step<W: Word>(self, edge: &Edge<W>) -> Move {
        let (top, place, reach) = (
            edge.row,
            usize::from(self.kind.place),
            usize::from(self.kind.reach),
        );
        let changed = edge.mismatch ^ self.mismatch;
        match self.kind.op {
            Op::FlipV if place == top => Move::new(Op::Invert, ends(changed), (top, top)),
            Op::FlipV => Move::new(Op::FlipV, ends(changed), (top, place)),
            Op::FlipH => Move::new(Op::FlipH, (place, place + reach), (top, top)),
            rotation => Move::new(rotation, (place, place + reach), (top, top + reach)),
        }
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

    /// An empty sieve for moves that leave less clutter than `limit`.
    #[inline(always)]
    pub fn sieve(&mut self, limit: u32) -> Sieve<'_, W> {
        Sieve {
            batches: &mut self.0,
            count: 0,
            limit,
        }
    }
}

/// Passed by value, so that its count stays in a register.
pub struct Sieve<'a, W> {
    batches: &'a mut [Batch<W>; BATCHES],
    count: usize,
    limit: u32,
}

impl<W: Word> Sieve<'_, W> {
    /// Keeps those of `lanes` whose mismatch mask `after` is good enough.
    #[inline(always)]
    pub fn sift<V: Lanes<Word = W>>(
        &mut self,
        after: V,
        lanes: u64,
        op: Op,
        first: usize,
        reach: usize,
    ) {
        let good = after.tidier_than(self.limit, lanes);
        let batch = &mut self.batches[self.count.min(BATCHES - 1)];
        after.store(&mut batch.mismatches);
        batch.good = good;
        batch.first = Kind {
            place: first as u8,
            reach: reach as u8,
            op,
        };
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
