//! Finds the moves that leave the top edge with little clutter, sixteen moves at a time.
//!
//! A move is judged by the mismatch mask that it would leave; nothing is applied here.

use crate::bits::{Word, span};
use crate::edge::Edge;
use crate::moves::Op;
use crate::sieve::{Batches, Candidate, Sieve};
use crate::simd::{LANES, Lanes, vectorised};

/// The working memory of the search for candidates.
pub struct Finder<W> {
    layout: Layout<W>,
    batches: Batches<W>,
}

impl<W: Word> Finder<W> {
    pub fn new() -> Self {
        let blank = [[W::default(); 64 + LANES]; 2];
        Self {
            layout: Layout {
                downwards: blank,
                upwards: blank,
                mirrored: blank,
            },
            batches: Batches::new(),
        }
    }

    /// Calls `found` with each move that leaves a top edge less clutter than `limit`.
    #[inline(always)]
    pub fn find<V: Lanes<Word = W>>(
        &mut self,
        edge: &Edge<W>,
        limit: u32,
        found: impl FnMut(Candidate),
    ) {
        self.layout.fill::<V>(edge);
        let (layout, sieve) = (&self.layout, self.batches.sieve(limit));
        let sieve = vectorised!(V, sift_pulls::<V>(edge, sieve));
        vectorised!(V, sift_turns::<V>(edge, layout, sieve)).for_each(found);
    }
}

/// A word for each row or column, with room to load a vector from any of them.
type Lines<W> = [W; 64 + LANES];

/// The class and the polarity of the lines that flips and rotations bring to the top edge.
struct Layout<W> {
    /// Each column, from the top edge in bit 0 downwards.
    downwards: [Lines<W>; 2],
    /// The same with the top edge in the highest bit.
    upwards: [Lines<W>; 2],
    /// Each row, mirrored.
    mirrored: [Lines<W>; 2],
}

impl<W: Word> Layout<W> {
    #[inline(always)]
    fn fill<V: Lanes<Word = W>>(&mut self, edge: &Edge<W>) {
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

/// Vertical flips, which pull part of a deeper row up to the edge, and inversions.
///
/// Such a move is worth making only from the start of one run of matches to the end of the
/// same or a later one. Each lane walks through those pairs of runs for its own row.
#[inline(always)]
fn sift_pulls<'a, V: Lanes>(
    edge: &Edge<V::Word>,
    mut sieve: Sieve<'a, V::Word>,
) -> Sieve<'a, V::Word> {
    let (top, bottom) = edge.state.frame.rows::<V::Word>();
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
    sieve
}

/// Horizontal flips and rotations: for each size, a lane for each place along the edge.
#[inline(always)]
fn sift_turns<'a, V: Lanes>(
    edge: &Edge<V::Word>,
    layout: &Layout<V::Word>,
    mut sieve: Sieve<'a, V::Word>,
) -> Sieve<'a, V::Word> {
    let (top, bottom) = edge.state.frame.rows::<V::Word>();
    let loose = loose_cells(edge.mismatch) & edge.cells;
    let (mut reach, mut places) = (1, loose & loose >> 1);
    while places != 0 {
        let unused = V::number(V::BITS - 1 - reach);
        let mut untried = places;
        while untried != 0 {
            let first = untried.trailing_zeros() as usize % 64;
            let lanes = untried >> first;
            untried &= !(span(0, LANES - 1) << first);
            let probe = Probe::<V>::new(edge, first, reach);
            let flipped = shift(splat(&layout.mirrored, top), unused - probe.lefts);
            sieve.sift(probe.mismatch(flipped), lanes, Op::FlipH, first, reach);
            if top + reach <= bottom {
                let opposite = shift(splat(&layout.mirrored, top + reach), unused - probe.lefts);
                sieve.sift(probe.mismatch(opposite), lanes, Op::Rotate180, first, reach);
                let left_side = shift(load(&layout.upwards, first), unused);
                sieve.sift(probe.mismatch(left_side), lanes, Op::Rotate90, first, reach);
                let right_side = load(&layout.downwards, first + reach);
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
    sieve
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
