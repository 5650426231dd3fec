//! Finds [preparations](crate::preparation): the squares to turn around the row that was pulled.
//!
//! There are over a thousand for each edge, too many to rate one by one. But whichever way a square
//! turns, the row gets the mirror image of one line: of another row for a half turn, of a column for
//! a quarter turn, and of itself for a flip. The [`Screen`] picks the lines and centres that are
//! promising, and only the moves that have one of those are rated.

use crate::bits::{Line, Ones, Word, ends, span};
use crate::clutter::{clutter, movable_cells};
use crate::collector::{Collector, Family, PackedMove};
use crate::edge::Edge;
use crate::moves::Op;
use crate::preparation::Pull;
use crate::screen::{Lines, Screen, rotate_left};
use crate::simd::{LANES, Lanes};
use crate::state::State;

/// A bit for each even number.
const EVEN: u64 = 0x5555_5555_5555_5555;

/// The row that a pull took its cells from, and the area around it in which squares may turn.
struct Site<'a, W: Word> {
    edge: &'a Edge<'a, W>,
    pull: Pull,
    /// The position before the pull, in which the moves are made.
    state: &'a State<W>,
    /// The first and the last row that a move may cover.
    rows: (usize, usize),
    /// The first and the last column that a move may cover.
    columns: (usize, usize),
    /// The mismatches that the row has before the move.
    mismatch: u64,
}

/// Collects the preparations for `pull` that pass the screen and leave less clutter than `limit`.
/// `unpulled` is the position before the pull.
#[inline(always)]
pub fn collect_squares<'a, V: Lanes>(
    edge: &Edge<V::Word>,
    pull: Pull,
    unpulled: &State<V::Word>,
    limit: u32,
    mut collector: Collector<'a, V::Word>,
) -> Collector<'a, V::Word> {
    let next = edge.line_at(1);
    let farthest = edge.state.frame.line::<V::Word>(edge.side ^ 2, 0);
    let outside = edge.wanted.complement();
    let gain = clutter::<V::Word>(edge.mismatch) as i32 - limit as i32;
    let shown = span(pull.widest.0, pull.widest.1);
    // What does not end up on the edge may be moved freely.
    let mut movable = (movable_cells(edge.mismatch) | !shown) & edge.cells;
    while movable != 0 {
        // A move lies within one run of movable cells.
        let run = movable & !movable.wrapping_add(1 << movable.trailing_zeros());
        movable ^= run;
        let mismatch = edge.mismatch & shown & run;
        let Some(screen) = Screen::new(edge.wanted, mismatch, gain) else {
            continue;
        };
        let site = Site {
            edge,
            pull,
            state: unpulled,
            rows: (next.min(farthest), next.max(farthest)),
            columns: ends(run),
            mismatch: unpulled.line(edge.side % 2, pull.source).mismatch(outside),
        };
        for op in [Op::Rotate90, Op::Rotate270, Op::Rotate180] {
            let (first, last) = site.line_range(op);
            for first in (first..last + 1).step_by(LANES) {
                let lanes = span(0, last - first);
                let lines = if op == Op::Rotate180 {
                    site.rows_from::<V>(first, lanes)
                } else {
                    site.columns_from::<V>(op, first, lanes)
                };
                let mut passed = Passed::new(screen.centres(&lines), &lines);
                while let Some((lane, bit)) = passed.next() {
                    let line = first + lane;
                    let least = site.least_centre(op, line, mismatch);
                    let centre = least + bit.wrapping_sub(least) % V::BITS;
                    let (left, largest, sizes) = site.moves(op, line, centre);
                    let inside = passed.mirrored(lane, centre).mismatch(outside);
                    collector.collect(site.after::<V>(inside, left, centre), sizes, limit, largest);
                }
            }
        }
    }
    collector
}

impl<W: Word> Site<'_, W> {
    /// The first and the last row or column that `op` can bring to the pulled row.
    #[inline(always)]
    fn line_range(&self, op: Op) -> (usize, usize) {
        if op != Op::Rotate180 {
            return self.columns;
        }
        let reach = self.columns.1 - self.columns.0;
        let row = self.pull.source;
        (
            row.saturating_sub(reach).max(self.rows.0),
            (row + reach).min(self.rows.1),
        )
    }

    /// The least of the centres that a set from the screen stands for. A half turn on a long edge
    /// can have more centres than a word has bits, so those far from `mismatch` are left out.
    #[inline(always)]
    fn least_centre(&self, op: Op, line: usize, mismatch: u64) -> usize {
        let (first, last) = ends(mismatch);
        let middle = (self.columns.0 + self.columns.1 + first + last) / 2;
        if op == Op::Rotate180 {
            middle.saturating_sub(W::BITS / 2)
        } else {
            line
        }
    }

    /// The rows from `first` on, in these `lanes`, as half turns and flips bring them to the site.
    #[inline(always)]
    fn rows_from<V: Lanes<Word = W>>(&self, first: usize, lanes: u64) -> Lines<V> {
        let row = self.pull.source;
        // Two rows trade places only in squares of every other size.
        let parities = V::counting_from(row + first) & V::splat(1);
        // The row itself needs no square, but a flip.
        let flips = V::splat(u64::MAX).keep(1 << row >> first);
        Lines {
            acids: self.state.lines(self.edge.side % 2, first as isize),
            usable: V::splat(span(self.columns.0, self.columns.1)).keep(lanes),
            centres: V::splat(EVEN) << parities | flips,
        }
    }

    /// The columns from `first` on, in these `lanes`, as the quarter turn `op` lays them along the site.
    #[inline(always)]
    fn columns_from<V: Lanes<Word = W>>(&self, op: Op, first: usize, lanes: u64) -> Lines<V> {
        let [mut class, mut polarity] = self
            .state
            .lines::<V>(1 - self.edge.side % 2, first as isize);
        let mut rows = V::splat(span(self.rows.0, self.rows.1));
        let mut crossing = self.pull.source;
        if op == Op::Rotate270 {
            class = class.reverse_bits();
            polarity = polarity.reverse_bits();
            rows = rows.reverse_bits();
            crossing = W::BITS - 1 - crossing;
        }
        // Each column is laid down about the cell in which it crosses the row, and a square must
        // hold that cell.
        let places = V::counting_from(first) & V::splat(W::BITS as u64 - 1);
        let usable = slide(rows, crossing, places)
            & V::splat(span(self.columns.0, self.columns.1)).keep(lanes);
        Lines {
            acids: [
                slide(class, crossing, places),
                slide(polarity, crossing, places),
            ],
            usable,
            centres: rotate_left(usable, places),
        }
    }

    /// The moves that bring `line` to the site about `centre`: the first cell of the largest, that
    /// move, and a set of lanes. Lane `n` is in it if the move still does so with `n` cells less at
    /// each end.
    #[inline(always)]
    fn moves(&self, op: Op, line: usize, centre: usize) -> (usize, PackedMove, u64) {
        let [line, centre, row] = [line, centre, self.pull.source].map(|index| index as isize);
        let mut left = (self.columns.0 as isize).max(centre - self.columns.1 as isize);
        // A move has at least two cells.
        let mut last_left = (centre - 1).div_euclid(2);
        let mut top = row;
        let is_flip = op == Op::Rotate180 && line == row;
        if !is_flip {
            // As a square shrinks about its centre, its top follows its left, and its bottom mirrors it.
            let top_less_left = match op {
                Op::Rotate90 => row - line,
                Op::Rotate270 => row + line - centre,
                _ => (row + line - centre) / 2,
            };
            let bottom_plus_left = top_less_left + centre;
            left = left
                .max(self.rows.0 as isize - top_less_left)
                .max(bottom_plus_left - self.rows.1 as isize);
            last_left = last_left
                .min(row - top_less_left)
                .min(bottom_plus_left - row);
            top = top_less_left + left;
        }
        let op = if is_flip { Op::FlipH } else { op };
        let [place, reach, top] = [left, centre - 2 * left, top].map(|field| field as u8);
        let count = (last_left + 1 - left).clamp(0, LANES as isize);
        (
            left as usize,
            PackedMove::new(Family::Preparation, op, place, reach, top),
            (1 << count) - 1,
        )
    }

    /// The edge's mismatch masks after the moves about `centre` that start from `left` on, one in
    /// each lane. They give the row the mismatches `inside`, and the pull is widened to take them in.
    #[inline(always)]
    fn after<V: Lanes<Word = W>>(&self, inside: u64, left: usize, centre: usize) -> V {
        let Pull { cells, widest, .. } = self.pull;
        let lefts = V::counting_from(left) & V::splat(W::BITS as u64 - 1);
        let rights = (V::splat(centre as u64) - lefts) & V::splat(W::BITS as u64 - 1);
        let from_left = V::splat(u64::MAX) << lefts;
        let to_right = (V::splat(2) << rights) - V::splat(1);
        let row = V::splat(self.mismatch).overlay(V::splat(inside), from_left & to_right);
        let pulled = (from_left | V::splat(u64::MAX << cells.0))
            & (to_right | V::splat(span(0, cells.1)))
            & V::splat(span(widest.0, widest.1));
        V::splat(self.edge.mismatch).overlay(row, pulled)
    }
}

/// The lines and centres that have passed the screen, and are yet to be rated.
struct Passed<W> {
    /// For the line in each SIMD lane, a bit for each centre that has passed with it.
    centres: [W; LANES],
    /// The lanes whose set is not empty.
    lanes: u64,
    /// The lines' classes and polarities, with their bits reversed.
    reversed: [[W; LANES]; 2],
}

impl<W: Word> Passed<W> {
    #[inline(always)]
    fn new<V: Lanes<Word = W>>(centres: V, lines: &Lines<V>) -> Self {
        let [class, polarity] = lines.acids;
        Self {
            centres: centres.words(),
            lanes: centres.nonzero(),
            reversed: [
                class.reverse_bits().words(),
                polarity.reverse_bits().words(),
            ],
        }
    }

    /// Takes out a lane and a bit of its set. This has no loop for each lane, whose end would be
    /// mispredicted.
    #[inline(always)]
    fn next(&mut self) -> Option<(usize, usize)> {
        let lane = Ones(self.lanes).next()? % LANES;
        let centres = self.centres[lane].widen();
        let rest = centres & centres.wrapping_sub(1);
        self.centres[lane] = W::narrow(rest);
        self.lanes ^= u64::from(rest == 0) << lane;
        Some((lane, centres.trailing_zeros() as usize))
    }

    /// A lane's line, mirrored so that each cell `x` comes to `centre - x`.
    #[inline(always)]
    fn mirrored(&self, lane: usize, centre: usize) -> Line {
        let plane = |plane: usize| {
            self.reversed[plane][lane]
                .rotate_left(centre as u32 + 1)
                .widen()
        };
        Line {
            class: plane(0),
            polarity: plane(1),
        }
    }
}

/// Shifts each lane up or down, so that its bit `from` comes to its bit `to`.
#[inline(always)]
fn slide<V: Lanes>(words: V, from: usize, to: V) -> V {
    let highest = V::BITS - 1;
    words >> from << to | words << (highest - from) >> (V::splat(highest as u64) - to)
}
