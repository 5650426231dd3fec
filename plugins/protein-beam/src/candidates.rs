//! Finds the moves that leave an edge with little clutter, sixteen moves at a time.
//!
//! A move is judged by the mismatch mask that it would leave; nothing is applied here. Moves, rows
//! and columns are named as if the edge were the top one.

use crate::bits::Word;
use crate::edge::Edge;
use crate::preparation::Pull;
use crate::sieve::{Batches, Candidate, FAMILIES, Kind, Sieve};
use crate::simd::{LANES, Lanes, vectorised};
use crate::state::State;
use crate::turns::{Layout, Site, sift_turns};

/// The working memory of the search for candidates.
pub struct Finder<W: Word> {
    layout: Layout<W>,
    unpulled: State<W>,
    batches: Batches<W>,
}

impl<W: Word> Finder<W> {
    pub fn new() -> Self {
        Self {
            layout: Layout::new(),
            unpulled: State::blank(),
            batches: Batches::new(),
        }
    }

    /// Calls `found` with each move that leaves the edge less clutter than its family's limit.
    #[inline(always)]
    pub fn find<V: Lanes<Word = W>>(
        &mut self,
        edge: &Edge<W>,
        [pulls, turns, preparations]: [u32; FAMILIES],
        found: impl FnMut(Candidate),
    ) {
        let (layout, mut sieve) = (&mut self.layout, self.batches.sieve());
        layout.fill::<V>(edge, edge.state);
        sieve = vectorised!(V, sift_pulls::<V>(edge, pulls, sieve));
        sieve = vectorised!(
            V,
            sift_turns::<V>(edge, layout, Site::edge(edge), turns, sieve)
        );
        if let Some(pull) = Pull::to(edge) {
            pull.undo::<V>(edge, &mut self.unpulled);
            layout.fill::<V>(edge, &self.unpulled);
            sieve = vectorised!(
                V,
                sift_turns::<V>(edge, layout, Site::source(edge, pull), preparations, sieve)
            );
        }
        sieve.for_each(found);
    }
}

/// Vertical flips, which pull part of a deeper row up to the edge, and inversions.
///
/// Such a move is worth making only from the start of one run of matches to the end of the
/// same or a later one. Each lane walks through those pairs of runs for its own row.
#[inline(always)]
fn sift_pulls<'a, V: Lanes>(
    edge: &Edge<V::Word>,
    limit: u32,
    mut sieve: Sieve<'a, V::Word>,
) -> Sieve<'a, V::Word> {
    let (top, bottom) = edge.state.frame.extent::<V::Word>(edge.side % 2);
    let before = V::splat(edge.mismatch);
    for y in (top..bottom + 1).step_by(LANES) {
        let sources = edge.sources::<V>(y);
        let first = Kind {
            place: y as u8,
            ..Kind::default()
        };
        let mut starts = before.without(sources.mismatch).keep(sources.lanes);
        while starts.nonzero() != 0 {
            let (start, mut stops) = (lowest(starts), starts);
            starts = starts.without(end_of_run(sources.mismatch, starts) - start);
            while let lanes @ 1.. = stops.nonzero() {
                let cells = end_of_run(sources.mismatch, stops) - start;
                stops = stops.without(cells);
                let after = before.overlay(sources.mismatch, cells);
                sieve.sift(after, lanes, limit, first);
            }
        }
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
