//! Finds the moves that leave an edge with little clutter, eight moves at a time.
//!
//! A move is rated by the mismatch mask that it would leave; nothing is applied here. Moves, rows
//! and columns are named as if the edge were the top one.

use crate::bits::Word;
use crate::collector::{Batches, Candidate, Collector, FAMILIES, Family, PackedMove};
use crate::edge::Edge;
use crate::moves::Op;
use crate::preparation::Pull;
use crate::simd::{LANES, Lanes, vectorised};
use crate::squares::collect_squares;
use crate::state::State;
use crate::turns::{Layout, collect_turns};

/// The working memory of the search for candidates.
pub struct Finder<W: Word> {
    layout: Layout<W>,
    /// The position before the last pull, in which preparations are looked for.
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

    /// Calls `found` with each move that leaves the edge with less clutter than the limit for the
    /// move's [`Family`], except preparations that fail the [screen](crate::screen).
    #[inline(always)]
    pub fn find<V: Lanes<Word = W>>(
        &mut self,
        edge: &Edge<W>,
        [pulls, turns, preparations]: [u32; FAMILIES],
        found: impl FnMut(Candidate),
    ) {
        let mut collector = self.batches.collector();
        collector = vectorised!(V, collect_pulls::<V>(edge, pulls, collector));
        let layout = &mut self.layout;
        collector = vectorised!(V, collect_turns::<V>(edge, layout, turns, collector));
        if let Some(pull) = Pull::last_to(edge) {
            pull.undo::<V>(edge, &mut self.unpulled);
            let unpulled = &self.unpulled;
            collector = vectorised!(
                V,
                collect_squares::<V>(edge, pull, unpulled, preparations, collector)
            );
        }
        collector.for_each(found);
    }
}

/// Collects the vertical flips, which pull part of a deeper row up to the edge, and the inversions
/// that leave less clutter than `limit`.
///
/// Such a move is worth making only from the start of one run of matches to the end of the
/// same or a later one. Each lane walks through those pairs of runs for its own row.
#[inline(always)]
fn collect_pulls<'a, V: Lanes>(
    edge: &Edge<V::Word>,
    limit: u32,
    mut collector: Collector<'a, V::Word>,
) -> Collector<'a, V::Word> {
    let (top, bottom) = edge.state.frame.extent::<V::Word>(edge.side % 2);
    let before = V::splat(edge.mismatch);
    for y in (top..bottom + 1).step_by(LANES) {
        let sources = edge.sources::<V>(y);
        let first = PackedMove::new(Family::Pull, Op::FlipV, y as u8, 0, 0);
        let mut starts = before.without(sources.mismatch).keep(sources.lanes);
        while starts.nonzero() != 0 {
            let start = lowest_bit(starts);
            let mut stops = starts;
            starts = starts.without(end_of_run(sources.mismatch, starts) - start);
            while let lanes @ 1.. = stops.nonzero() {
                let cells = end_of_run(sources.mismatch, stops) - start;
                stops = stops.without(cells);
                let after = before.overlay(sources.mismatch, cells);
                collector.collect(after, lanes, limit, first);
            }
        }
    }
    collector
}

/// The lowest set bit of each lane.
#[inline(always)]
fn lowest_bit<V: Lanes>(bits: V) -> V {
    bits & (V::splat(0) - bits)
}

/// In each lane, the first mismatch above the lowest of `fixes`; zero if there is none.
#[inline(always)]
fn end_of_run<V: Lanes>(mismatch: V, fixes: V) -> V {
    mismatch.without(mismatch - lowest_bit(fixes))
}
