//! Finds the moves that leave the top edge with little clutter, sixteen moves at a time.
//!
//! A move is judged by the mismatch mask that it would leave; nothing is applied here.

use crate::bits::{Ones, Word, ends, span};
use crate::edge::Edge;
use crate::moves::{Move, Op};
use crate::simd::{LANES, Lanes, vectorised};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub step: Move,
    /// The top edge's mismatch mask after the move.
    pub mismatch: u64,
}

/// Sixteen moves of one kind. From lane to lane a pull goes one row deeper, and any other move one
/// cell further right.
#[derive(Clone, Copy)]
struct Batch<W> {
    mismatches: [W; LANES],
    /// The lanes that are good enough.
    good: u16,
    op: Op,
    /// The row or the left end of lane 0.
    first: u8,
    /// How far the right end lies from the left. Pulls leave that to their masks.
    reach: u8,
}

/// Batches beyond this many are dropped. Only a lax limit on a very long edge finds so many.
const BATCHES: usize = 512;

/// A word for each row or column, with room to load a vector from any of them.
type Lines<W> = [W; 64 + LANES];

/// The working memory of the search for candidates.
pub struct Finder<W> {
    /// Class and polarity of each column, from the top edge in bit 0 downwards.
    downwards: [Lines<W>; 2],
    /// The same with the top edge in the highest bit.
    upwards: [Lines<W>; 2],
    /// Class and polarity of each row, mirrored.
    mirrored: [Lines<W>; 2],
    batches: Box<[Batch<W>; BATCHES]>,
}

/// Collects the batches that hold a good move, with no branch to mispredict.
struct Sieve<'a, W> {
    batches: &'a mut [Batch<W>; BATCHES],
    count: usize,
    limit: u32,
}

impl<W: Word> Sieve<'_, W> {
    #[inline(always)]
    fn sift<V: Lanes<Word = W>>(
        &mut self,
        after: V,
        lanes: u64,
        op: Op,
        first: usize,
        reach: usize,
    ) {
        let good = after.tidier_than(self.limit, lanes) as u16;
        let batch = &mut self.batches[self.count % BATCHES];
        after.store(&mut batch.mismatches);
        (batch.good, batch.op, batch.first, batch.reach) = (good, op, first as u8, reach as u8);
        self.count += usize::from(good != 0);
    }
}

impl<W: Word> Finder<W> {
    pub fn new() -> Self {
        let blank = [[W::default(); 64 + LANES]; 2];
        let batch = Batch {
            mismatches: [W::default(); LANES],
            good: 0,
            op: Op::Invert,
            first: 0,
            reach: 0,
        };
        Self {
            downwards: blank,
            upwards: blank,
            mirrored: blank,
            batches: Box::new([batch; BATCHES]),
        }
    }

    /// Calls `found` with each move that leaves a top edge less clutter than `limit`.
    #[inline(always)]
    pub fn find<V: Lanes<Word = W>>(
        &mut self,
        edge: &Edge<W>,
        limit: u32,
        mut found: impl FnMut(Candidate),
    ) {
        self.lay_out::<V>(edge);
        let count = vectorised!(V, self.sift_pulls::<V>(edge, limit));
        let count = vectorised!(V, self.sift_turns::<V>(edge, limit, count));
        for batch in &self.batches[..count.min(BATCHES)] {
            for lane in Ones(batch.good.into()) {
                let mismatch = batch.mismatches[lane % LANES].widen();
                let (top, place, reach) = (
                    edge.row,
                    usize::from(batch.first) + lane,
                    usize::from(batch.reach),
                );
                let step = if batch.op == Op::FlipV {
                    let op = if place == top { Op::Invert } else { Op::FlipV };
                    Move::new(op, ends(edge.mismatch ^ mismatch), (top, place))
                } else {
                    let depth = if batch.op == Op::FlipH { 0 } else { reach };
                    Move::new(batch.op, (place, place + reach), (top, top + depth))
                };
                found(Candidate { step, mismatch });
            }
        }
    }

    /// Vertical flips, which pull part of a deeper row up to the edge, and inversions.
    ///
    /// Such a move is worth making only from the start of one run of matches to the end of the
    /// same or a later one. Each lane walks through those pairs of runs for its own row.
    #[inline(always)]
    fn sift_pulls<V: Lanes<Word = W>>(&mut self, edge: &Edge<W>, limit: u32) -> usize {
        let mut sieve = Sieve {
            batches: &mut self.batches,
            count: 0,
            limit,
        };
        let (top, bottom) = edge.state.frame.rows::<W>();
        let before = V::splat(edge.mismatch);
        for y in (top..bottom + 1).step_by(LANES) {
            let sources = edge.sources::<V>(y);
            let mut starts = before.without(sources.mismatch).keep(sources.lanes);
            while starts.nonzero() != 0 {
                let (start, mut stops) = (lowest(starts), starts);
                starts = starts.without(end_of_run(sources.mismatch, starts) - start);
                while let lanes @ 1.. = stops.nonzero() {
                    let cells = end_of_run(sources.mismatch, stops) - start;
                    stops = stops.without(cells);
                    let after = before.overlay(sources.mismatch, cells);
                    sieve.sift(after, lanes, Op::FlipV, sources.first_row, 0);
                }
            }
        }
        sieve.count
    }

    /// Horizontal flips and rotations: for each size, a lane for each place along the edge.
    #[inline(always)]
    fn sift_turns<V: Lanes<Word = W>>(
        &mut self,
        edge: &Edge<W>,
        limit: u32,
        count: usize,
    ) -> usize {
        let mut sieve = Sieve {
            batches: &mut self.batches,
            count,
            limit,
        };
        let (top, bottom) = edge.state.frame.rows::<W>();
        let loose = loose_cells(edge.mismatch) & edge.cells;
        let (mut reach, mut places) = (1, loose & loose >> 1);
        while places != 0 {
            let unused = V::number(W::BITS - 1 - reach);
            let mut untried = places;
            while untried != 0 {
                let first = untried.trailing_zeros() as usize % 64;
                let lanes = untried >> first;
                untried &= !(span(0, LANES - 1) << first);
                let probe = Probe::<V>::new(edge, first, reach);
                let flipped = shift(splat(&self.mirrored, top), unused - probe.lefts);
                sieve.sift(probe.mismatch(flipped), lanes, Op::FlipH, first, reach);
                if top + reach <= bottom {
                    let opposite = shift(splat(&self.mirrored, top + reach), unused - probe.lefts);
                    sieve.sift(probe.mismatch(opposite), lanes, Op::Rotate180, first, reach);
                    let left_side = shift(load(&self.upwards, first), unused);
                    sieve.sift(probe.mismatch(left_side), lanes, Op::Rotate90, first, reach);
                    let right_side = load(&self.downwards, first + reach);
                    sieve.sift(
                        probe.mismatch(right_side),
                        lanes,
                        Op::Rotate270,
                        first,
                        reach,
                    );
                }
            }
            reach += 1;
            places &= places >> 1;
        }
        sieve.count
    }

    #[inline(always)]
    fn lay_out<V: Lanes<Word = W>>(&mut self, edge: &Edge<W>) {
        for (index, plane) in [&edge.state.class, &edge.state.polarity]
            .into_iter()
            .enumerate()
        {
            let columns = V::transpose(plane);
            for chunk in 0..W::BITS / LANES {
                let at = chunk * LANES;
                let downwards = V::load(&columns.as_ref()[at..]) >> V::number(edge.row);
                downwards.store(&mut self.downwards[index][at..]);
                downwards
                    .reverse_bits()
                    .store(&mut self.upwards[index][at..]);
                V::load(&plane.as_ref()[at..])
                    .reverse_bits()
                    .store(&mut self.mirrored[index][at..]);
            }
        }
    }
}

#[inline(always)]
fn lowest<V: Lanes>(bits: V) -> V {
    bits & (V::splat(0) - bits)
}

/// In each lane, the first mismatch above the lowest of `fixes`; zero if there is none.
#[inline(always)]
fn end_of_run<V: Lanes>(mismatch: V, fixes: V) -> V {
    mismatch.without(mismatch - lowest(fixes))
}

#[inline(always)]
fn load<V: Lanes>([class, polarity]: &[Lines<V::Word>; 2], first: usize) -> [V; 2] {
    [
        V::load(&class[first % 64..]),
        V::load(&polarity[first % 64..]),
    ]
}

#[inline(always)]
fn splat<V: Lanes>([class, polarity]: &[Lines<V::Word>; 2], line: usize) -> [V; 2] {
    [
        V::splat(class[line % 64].widen()),
        V::splat(polarity[line % 64].widen()),
    ]
}

#[inline(always)]
fn shift<V: Lanes>([class, polarity]: [V; 2], by: V) -> [V; 2] {
    [class >> by, polarity >> by]
}

/// The cells that a flip or rotation may disturb: those within two of a mismatch.
#[inline(always)]
fn loose_cells(mismatch: u64) -> u64 {
    let near = mismatch | mismatch << 1 | mismatch >> 1;
    near | near << 1 | near >> 1
}

/// Stretches of the top edge, all of one length, one in each lane.
struct Probe<V> {
    before: V,
    /// The class and polarity that each stretch needs, from bit 0.
    wanted: [V; 2],
    cells: V,
    lefts: V,
}

impl<V: Lanes> Probe<V> {
    #[inline(always)]
    fn new(edge: &Edge<V::Word>, first: usize, reach: usize) -> Self {
        let lefts = V::counting_from(first);
        Self {
            before: V::splat(edge.mismatch),
            wanted: shift(
                [V::splat(edge.wanted.class), V::splat(edge.wanted.polarity)],
                lefts,
            ),
            cells: V::splat(span(0, reach)) << lefts,
            lefts,
        }
    }

    /// The edge's mismatch mask once each stretch holds these acids.
    #[inline(always)]
    fn mismatch(&self, [class, polarity]: [V; 2]) -> V {
        let differs = (class ^ self.wanted[0]) | (polarity ^ self.wanted[1]);
        self.before.overlay(differs << self.lefts, self.cells)
    }
}
