//! Finds horizontal flips and rotations: for each size and height, a lane for each place along a row.

use crate::bits::{Word, span};
use crate::collector::{Collector, Family, PackedMove};
use crate::edge::Edge;
use crate::moves::Op;
use crate::preparation::Pull;
use crate::simd::{LANES, Lanes};
use crate::state::State;

/// The row that the moves are to change: the edge itself, or the one that was pulled to it.
pub struct Site {
    family: Family,
    row: usize,
    /// The first and the last row that a move may change.
    rows: (usize, usize),
    /// The cells of the row that end up on the edge.
    shown: u64,
    /// The first and the last cell of the range that a move must overlap.
    touched: (usize, usize),
}

impl Site {
    /// The site for moves on the edge itself.
    #[inline(always)]
    pub fn edge<W: Word>(edge: &Edge<W>) -> Self {
        Self {
            family: Family::Turn,
            row: edge.line,
            rows: edge.state.frame.extent::<W>(edge.side % 2),
            shown: edge.cells,
            touched: (0, W::BITS - 1),
        }
    }

    /// The site for preparations: the row that `pull` took its cells from.
    #[inline(always)]
    pub fn source<W: Word>(edge: &Edge<W>, pull: Pull) -> Self {
        let next = edge.line_at(1);
        let farthest = edge.state.frame.line::<W>(edge.side ^ 2, 0);
        Self {
            family: Family::Preparation,
            row: pull.source,
            rows: (next.min(farthest), next.max(farthest)),
            shown: span(pull.widest.0, pull.widest.1),
            touched: (
                pull.cells.0.saturating_sub(1),
                (pull.cells.1 + 1).min(W::BITS - 1),
            ),
        }
    }
}

/// A word for each row or column, with room to load a vector from any of them.
type Lines<W> = [[W; 64 + LANES]; 2];

/// The lines that flips and rotations move, copied in the forms that they are compared in.
#[repr(C, align(64))]
pub struct Layout<W> {
    columns: Lines<W>,
    mirrored_columns: Lines<W>,
    mirrored_rows: Lines<W>,
    /// The acids that the edge needs, from each of its cells on.
    wanted: Lines<W>,
}

impl<W: Word> Layout<W> {
    pub fn new() -> Self {
        let blank = [[W::default(); 64 + LANES]; 2];
        Self {
            columns: blank,
            mirrored_columns: blank,
            mirrored_rows: blank,
            wanted: blank,
        }
    }

    /// Copies the lines of `state`, oriented so that `edge` is a row.
    #[inline(always)]
    pub fn fill<V: Lanes<Word = W>>(&mut self, edge: &Edge<W>, state: &State<W>) {
        for chunk in 0..W::BITS / LANES {
            let start = chunk * LANES;
            let rows = state.lines::<V>(edge.side % 2, start as isize);
            let columns = state.lines::<V>(1 - edge.side % 2, start as isize);
            for (plane, wanted) in [edge.wanted.class, edge.wanted.polarity]
                .into_iter()
                .enumerate()
            {
                columns[plane].store(&mut self.columns[plane][start..]);
                columns[plane]
                    .reverse_bits()
                    .store(&mut self.mirrored_columns[plane][start..]);
                rows[plane]
                    .reverse_bits()
                    .store(&mut self.mirrored_rows[plane][start..]);
                let wanted = V::splat(wanted).reverse_bits() << V::counting_from(start);
                wanted
                    .reverse_bits()
                    .store(&mut self.wanted[plane][start..]);
            }
        }
    }
}

/// Collects the flips and rotations at `site` that leave less clutter than `limit`.
#[inline(always)]
pub fn collect_turns<'a, V: Lanes>(
    edge: &Edge<V::Word>,
    layout: &Layout<V::Word>,
    site: Site,
    limit: u32,
    mut collector: Collector<'a, V::Word>,
) -> Collector<'a, V::Word> {
    let movable = (movable_cells(edge.mismatch) | !site.shown) & edge.cells;
    let mut reach = 1;
    let mut places = movable & movable >> 1;
    while places != 0 {
        let mut untried = places & span(site.touched.0.saturating_sub(reach), site.touched.1);
        while untried != 0 {
            let first = untried.trailing_zeros() as usize % 64;
            let stretches = Stretches::<V>::new(edge, layout, site.shown, first, reach);
            // Leaves out the places where not even a perfect match would be good enough.
            let lanes = stretches.others.clutter_below(limit, untried >> first);
            untried &= !(span(0, LANES - 1) << first);
            if lanes == 0 {
                continue;
            }
            let kind = |op, top: usize| PackedMove {
                place: first as u8,
                reach: reach as u8,
                top: top as u8,
                op,
                family: site.family,
            };
            let flipped = stretches.mirrored_row(layout, site.row);
            collector.collect(flipped, lanes, limit, kind(Op::FlipH, site.row));
            let highest = site.row.saturating_sub(reach).max(site.rows.0);
            for top in highest..(site.row + 1).min((site.rows.1 + 1).saturating_sub(reach)) {
                let above = site.row - top;
                let bottom = top + reach;
                let opposite = stretches.mirrored_row(layout, bottom - above);
                collector.collect(opposite, lanes, limit, kind(Op::Rotate180, top));
                let left = stretches.columns(
                    &layout.mirrored_columns,
                    first + above,
                    V::BITS - 1 - bottom,
                );
                collector.collect(left, lanes, limit, kind(Op::Rotate90, top));
                let right = stretches.columns(&layout.columns, first + reach - above, top);
                collector.collect(right, lanes, limit, kind(Op::Rotate270, top));
            }
        }
        reach += 1;
        places &= places >> 1;
    }
    collector
}

/// The cells that a flip or rotation may change: those within two of a mismatch.
#[inline(always)]
fn movable_cells(mismatch: u64) -> u64 {
    let near = mismatch | mismatch << 1 | mismatch >> 1;
    near | near << 1 | near >> 1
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
    reach: usize,
}

impl<V: Lanes> Stretches<V> {
    #[inline(always)]
    fn new(
        edge: &Edge<V::Word>,
        layout: &Layout<V::Word>,
        shown: u64,
        first: usize,
        reach: usize,
    ) -> Self {
        let lefts = V::counting_from(first);
        let cells = V::splat(span(0, reach)) << lefts & V::splat(shown);
        Self {
            others: V::splat(edge.mismatch).without(cells),
            wanted: load(&layout.wanted, first),
            cells,
            lefts,
            reach,
        }
    }

    /// The mismatch masks if each stretch is replaced by the same stretch of `row`, mirrored.
    #[inline(always)]
    fn mirrored_row(&self, layout: &Layout<V::Word>, row: usize) -> V {
        let [class, polarity] = &layout.mirrored_rows;
        let class = V::splat(class[row % 64].widen()) << self.lefts;
        let polarity = V::splat(polarity[row % 64].widen()) << self.lefts;
        self.mismatch([class, polarity], V::BITS - 1 - self.reach)
    }

    /// The mismatch masks if the stretches are replaced by the columns from `first` on, each without
    /// its lowest `skipped` bits.
    #[inline(always)]
    fn columns(&self, columns: &Lines<V::Word>, first: usize, skipped: usize) -> V {
        self.mismatch(load(columns, first), skipped)
    }

    #[inline(always)]
    fn mismatch(&self, [class, polarity]: [V; 2], skipped: usize) -> V {
        let differs = (class >> skipped ^ self.wanted[0]) | (polarity >> skipped ^ self.wanted[1]);
        self.others | differs << self.lefts & self.cells
    }
}

#[inline(always)]
fn load<V: Lanes>([class, polarity]: &Lines<V::Word>, first: usize) -> [V; 2] {
    [
        V::load(&class[first % 64..]),
        V::load(&polarity[first % 64..]),
    ]
}
