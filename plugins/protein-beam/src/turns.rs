//! Finds horizontal flips and rotations at the edge: for each size, a lane for each place along it.

use crate::bits::{Word, span};
use crate::clutter::movable_cells;
use crate::collector::{Collector, Family, PackedMove};
use crate::edge::Edge;
use crate::moves::Op;
use crate::simd::{LANES, Lanes};
use crate::tuning;

/// The classes and the polarities of every row or column, with room to load a vector from any.
type Lines<W> = [[W; 64 + LANES]; 2];

/// The lines that flips and rotations move, copied in the forms that they are compared in.
#[repr(C, align(64))]
pub struct Layout<W> {
    columns: Lines<W>,
    mirrored_columns: Lines<W>,
    mirrored_rows: Lines<W>,
}

impl<W: Word> Layout<W> {
    pub fn new() -> Self {
        let blank = [[W::default(); 64 + LANES]; 2];
        Self {
            columns: blank,
            mirrored_columns: blank,
            mirrored_rows: blank,
        }
    }

    /// Copies the lines of the edge's position, oriented so that the edge is a row.
    #[inline(always)]
    fn fill<V: Lanes<Word = W>>(&mut self, edge: &Edge<W>) {
        for chunk in 0..W::BITS / LANES {
            let start = chunk * LANES;
            let rows = edge.state.lines::<V>(edge.side % 2, start as isize);
            let columns = edge.state.lines::<V>(1 - edge.side % 2, start as isize);
            for plane in 0..2 {
                columns[plane].store(&mut self.columns[plane][start..]);
                columns[plane]
                    .reverse_bits()
                    .store(&mut self.mirrored_columns[plane][start..]);
                rows[plane]
                    .reverse_bits()
                    .store(&mut self.mirrored_rows[plane][start..]);
            }
        }
    }
}

/// Collects the flips and rotations at the edge that leave less clutter than `limit`.
#[inline(always)]
pub fn collect_turns<'a, V: Lanes>(
    edge: &Edge<V::Word>,
    layout: &mut Layout<V::Word>,
    limit: u32,
    mut collector: Collector<'a, V::Word>,
) -> Collector<'a, V::Word> {
    layout.fill::<V>(edge);
    let (_, depth) = edge.state.frame.shape::<V::Word>(edge.side);
    let movable = movable_cells(edge.mismatch) & edge.cells;
    let mut reach = 1;
    let mut places = movable & movable >> 1;
    while places != 0 {
        let mut untried = places;
        while untried != 0 {
            let first = untried.trailing_zeros() as usize % 64;
            let stretches = Stretches::<V>::new(edge, first, reach);
            let lanes = stretches.with_lucky_ends().clutter_below(limit) & untried >> first;
            untried &= !(span(0, LANES - 1) << first);
            if lanes == 0 {
                continue;
            }
            let kind = |op, top: usize| {
                PackedMove::new(Family::Turn, op, first as u8, reach as u8, top as u8)
            };
            let flipped = stretches.mirrored_row(layout, edge.line);
            collector.collect(flipped, lanes, limit, kind(Op::FlipH, edge.line));
            if reach >= depth {
                continue;
            }
            let far = edge.line_at(reach);
            let top = far.min(edge.line);
            let above = edge.line - top;
            let opposite = stretches.mirrored_row(layout, far);
            collector.collect(opposite, lanes, limit, kind(Op::Rotate180, top));
            let below = V::BITS - 1 - (top + reach);
            let left = stretches.columns(&layout.mirrored_columns, first + above, below);
            collector.collect(left, lanes, limit, kind(Op::Rotate90, top));
            let right = stretches.columns(&layout.columns, first + reach - above, top);
            collector.collect(right, lanes, limit, kind(Op::Rotate270, top));
        }
        reach += 1;
        places &= places >> 1;
    }
    collector
}

/// Stretches of the edge, all of one length, one in each lane. Its methods give the edge's mismatch
/// mask once each stretch has been replaced.
struct Stretches<V> {
    /// The mismatches outside each stretch.
    others: V,
    /// The class and polarity that each stretch needs, from bit 0.
    wanted: [V; 2],
    cells: V,
    lefts: V,
    /// The shift that brings each stretch of a mirrored row to bit 0.
    mirrored_lefts: V,
}

impl<V: Lanes> Stretches<V> {
    #[inline(always)]
    fn new(edge: &Edge<V::Word>, first: usize, reach: usize) -> Self {
        let lefts = V::counting_from(first);
        let cells = V::splat(span(0, reach)) << lefts;
        Self {
            others: V::splat(edge.mismatch).without(cells),
            wanted: [
                V::splat(edge.wanted.class) >> lefts,
                V::splat(edge.wanted.polarity) >> lefts,
            ],
            cells,
            lefts,
            mirrored_lefts: V::splat((V::BITS - 1 - reach) as u64) - lefts,
        }
    }

    /// The mismatch masks if a few cells match at each end of each stretch, and no others. A move
    /// seldom does better, so a place where this is not good enough is left out.
    #[inline(always)]
    fn with_lucky_ends(&self) -> V {
        self.others | self.cells << tuning::LUCKY_CELLS & self.cells >> tuning::LUCKY_CELLS
    }

    /// The mismatch masks if each stretch is replaced by the same stretch of `row`, mirrored.
    #[inline(always)]
    fn mirrored_row(&self, layout: &Layout<V::Word>, row: usize) -> V {
        let [class, polarity] = &layout.mirrored_rows;
        self.mismatch(
            V::splat(class[row % 64].widen()) >> self.mirrored_lefts,
            V::splat(polarity[row % 64].widen()) >> self.mirrored_lefts,
        )
    }

    /// The mismatch masks if the stretches are replaced by the columns from `first` on, each without
    /// its lowest `skipped` bits.
    #[inline(always)]
    fn columns(&self, [class, polarity]: &Lines<V::Word>, first: usize, skipped: usize) -> V {
        self.mismatch(
            V::load(&class[first % 64..]) >> skipped,
            V::load(&polarity[first % 64..]) >> skipped,
        )
    }

    #[inline(always)]
    fn mismatch(&self, class: V, polarity: V) -> V {
        let differs = (class ^ self.wanted[0]) | (polarity ^ self.wanted[1]);
        self.others | differs << self.lefts & self.cells
    }
}
