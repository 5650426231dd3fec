//! For every rectangle, an estimate of the moves that the rest of the board will take.
//!
//! A line joins the protein untouched, so the mismatches that it will have with the next line out
//! are known from the start. Dynamic programming over all rectangles then finds the order of growth
//! that meets the easiest edges in the best shapes, and that avoids dead ends.

use crate::bits::{Ones, Word};
use crate::evaluation::scaled_clutter;
use crate::frame::{BOTTOM, COLUMNS, Frame, LEFT, RIGHT, ROWS, TOP};
use crate::model::Model;
use crate::simd::{LANES, Lanes};
use crate::state::State;
use crate::tuning;

/// The cost of a rectangle that cannot grow to the whole board by bonding one edge at a time.
pub const DEAD_END: f32 = 4096.0;

/// The length of a row in the tables that are indexed by two sizes.
const STRIDE: usize = 65;

/// How an untouched line meets the next line out.
#[derive(Clone, Copy, Default)]
struct Boundary {
    mismatch: u64,
    outside_class: u64,
}

/// A table of the estimated moves from each rectangle to the end of the game.
pub struct CostToGo {
    /// For each side and inset, how the untouched line there meets the next one out.
    boundaries: [[Boundary; 64]; 4],
    /// By `y` and `x`: the cells of class 1 above row `y` and left of column `x`.
    class_sums: Vec<u16>,
    /// By length and depth: [`Model::untouched_edge`].
    edge_costs: Vec<[f32; 2]>,
    /// The number of insets that one side can have.
    steps: usize,
    /// By the four insets, with room at the end to read a vector from any rectangle on.
    costs: Vec<f32>,
}

impl CostToGo {
    #[inline(always)]
    pub fn new<V: Lanes>(model: &Model, start: &State<V::Word>) -> Self {
        let Frame {
            border_inset,
            insets,
        } = start.frame;
        let size = V::BITS - 2 * usize::from(border_inset);
        let steps = usize::from(insets.into_iter().fold(border_inset, u8::max) - border_inset) + 1;
        let [top, bottom] = boundaries(start, ROWS);
        let [left, right] = boundaries(start, COLUMNS);
        let mut cost_to_go = Self {
            boundaries: [top, left, bottom, right],
            class_sums: class_sums(start),
            edge_costs: vec![[0.0; 2]; STRIDE * (size + 1)],
            steps,
            costs: vec![0.0; steps.pow(4) + LANES],
        };
        for length in 1..=size {
            for depth in 1..=size {
                cost_to_go.edge_costs[length * STRIDE + depth] =
                    model.untouched_edge(length, depth);
            }
        }
        for top in border_inset..insets[TOP] + 1 {
            for left in border_inset..insets[LEFT] + 1 {
                for bottom in border_inset..insets[BOTTOM] + 1 {
                    let widest = Frame {
                        insets: [top, left, bottom, border_inset],
                        border_inset,
                    };
                    cost_to_go
                        .compute_costs::<V>(widest, usize::from(insets[RIGHT] - border_inset) + 1);
                }
            }
        }
        cost_to_go
    }

    /// Computes the costs of `count` rectangles: `widest`, and those with ever fewer columns on the
    /// right. The costs of all larger rectangles must be known.
    #[inline(always)]
    fn compute_costs<V: Lanes>(&mut self, widest: Frame, count: usize) {
        let strides = [self.steps.pow(3), self.steps.pow(2), self.steps];
        for first in (0..count).step_by(LANES) {
            let mut frame = widest;
            frame.insets[RIGHT] += first as u8;
            let index = self.index(frame);
            let count = LANES.min(count - first);
            let edges = self.untouched_edges::<V>(frame, count);
            let mut costs = [DEAD_END; LANES];
            for (side, stride) in strides.into_iter().enumerate() {
                if frame.is_open(side) {
                    let grown = &self.costs[index - stride..][..LANES];
                    for ((cost, edge), grown) in costs.iter_mut().zip(edges[side]).zip(grown) {
                        *cost = smooth_min(*cost, edge + grown, tuning::SMOOTH_MIN_WIDTH);
                    }
                }
            }
            // Growing to the right leads to the rectangle before, so these go one by one.
            for lane in 0..count {
                if first + lane > 0 {
                    let cost = edges[RIGHT][lane] + self.costs[index + lane - 1];
                    costs[lane] = smooth_min(costs[lane], cost, tuning::SMOOTH_MIN_WIDTH);
                } else if frame.is_full() {
                    costs[lane] = 0.0;
                }
                self.costs[index + lane] = costs[lane];
            }
        }
    }

    /// For each side, the moves that its untouched edge takes in `count` rectangles: `frame`, and
    /// those with ever fewer columns on the right. An edge that cannot be matched takes infinitely many.
    #[inline(always)]
    fn untouched_edges<V: Lanes>(&self, frame: Frame, count: usize) -> [[f32; LANES]; 4] {
        let narrower = |columns: usize| {
            let mut narrower = frame;
            narrower.insets[RIGHT] += columns as u8;
            narrower
        };
        let (width, height) = frame.shape::<V::Word>(TOP);
        let row = V::splat(frame.cells::<V::Word>(TOP));
        let rows = row & row >> V::counting_from(0);
        let column = V::splat(frame.cells::<V::Word>(LEFT));
        let mismatch = |side| V::splat(self.untouched_mismatch(frame, side));
        let mut rights = [V::Word::default(); LANES];
        for (right, boundary) in rights
            .iter_mut()
            .zip(&self.boundaries[RIGHT][frame.inset(RIGHT)..])
        {
            *right = V::Word::narrow(boundary.mismatch);
        }
        let mismatches = [
            mismatch(TOP) & rows,
            mismatch(LEFT) & column,
            mismatch(BOTTOM) & rows,
            V::load(&rights) & column,
        ];
        // By axis, the bases and the slopes.
        let mut formulas = [[[0.0; LANES]; 2]; 2];
        for lane in 0..LANES {
            let width = width.saturating_sub(lane);
            for (formula, shape) in formulas
                .iter_mut()
                .zip([width * STRIDE + height, height * STRIDE + width])
            {
                [formula[0][lane], formula[1][lane]] = self.edge_costs[shape];
            }
        }
        let mut edges = [[0.0; LANES]; 4];
        for (side, edges) in edges.iter_mut().enumerate() {
            let [bases, slopes] = formulas[side % 2];
            for (lane, clutter) in mismatches[side].clutter().words().into_iter().enumerate() {
                let moves = bases[lane] + slopes[lane] * scaled_clutter(clutter.widen() as u32);
                edges[lane] = if clutter.widen() == 0 { 0.0 } else { moves };
            }
        }
        // If the narrowest holds enough acids for any edge, so do the others.
        if self
            .class_counts::<V::Word>(narrower(count - 1))
            .iter()
            .any(|&acids| acids < V::BITS as u32)
        {
            for (lane, frame) in (0..count).map(narrower).enumerate() {
                for side in Ones(self.matchable_sides::<V::Word>(frame) ^ 0xf) {
                    edges[side][lane] = f32::INFINITY;
                }
            }
        }
        edges
    }

    #[inline(always)]
    fn index(&self, frame: Frame) -> usize {
        frame.insets.iter().fold(0, |index, inset| {
            index * self.steps + usize::from(inset - frame.border_inset)
        })
    }

    /// The moves from this rectangle to the end, if all its edges are untouched.
    #[inline(always)]
    pub fn cost(&self, frame: Frame) -> f32 {
        self.costs[self.index(frame)]
    }

    /// A side's [line mismatch](State::line_mismatch) if no move has touched its line.
    #[inline(always)]
    pub fn untouched_mismatch(&self, frame: Frame, side: usize) -> u64 {
        self.boundaries[side][frame.inset(side) % 64].mismatch
    }

    /// The moves that a side's edge takes: a base, and a cost for each unit of its [`scaled_clutter`].
    #[inline(always)]
    pub fn edge_costs<W: Word>(&self, frame: Frame, side: usize) -> [f32; 2] {
        let (length, depth) = frame.shape::<W>(side);
        self.edge_costs[length * STRIDE + depth]
    }

    /// The number of acids of each class in a rectangle.
    #[inline(always)]
    fn class_counts<W: Word>(&self, frame: Frame) -> [u32; 2] {
        let (left, right) = frame.extent::<W>(COLUMNS);
        let (top, bottom) = frame.extent::<W>(ROWS);
        let sum = |x: usize, y: usize| u32::from(self.class_sums[y * STRIDE + x]);
        let ones = sum(right + 1, bottom + 1) + sum(left, top)
            - sum(left, bottom + 1)
            - sum(right + 1, top);
        let zeros = ((right + 1 - left) * (bottom + 1 - top)) as u32 - ones;
        [zeros, ones]
    }

    /// A bit for each open side for which the protein holds enough acids of both classes.
    #[inline(always)]
    pub fn matchable_sides<W: Word>(&self, frame: Frame) -> u64 {
        let [zeros, ones] = self.class_counts::<W>(frame);
        let mut sides = (0..4).fold(0, |sides, side| {
            sides | u64::from(frame.is_open(side)) << side
        });
        if ones.min(zeros) < W::BITS as u32 {
            for side in 0..4 {
                let wanted = self.boundaries[side][frame.inset(side)].outside_class;
                let cells = frame.cells::<W>(side);
                if (cells & wanted).count_ones() > ones || (cells & !wanted).count_ones() > zeros {
                    sides &= !(1 << side);
                }
            }
        }
        sides
    }
}

/// The boundaries of an axis's two sides, by inset. Lines wrap, so line 63 is the last of any plane.
fn boundaries<W: Word>(state: &State<W>, axis: usize) -> [[Boundary; 64]; 2] {
    let boundary = |edge, outside| Boundary {
        mismatch: state.line(axis, edge).mismatch(state.line(axis, outside)),
        outside_class: state.line(axis, outside).class,
    };
    [
        std::array::from_fn(|inset| boundary(inset, inset.wrapping_sub(1))),
        std::array::from_fn(|inset| boundary(63 - inset, 64 - inset)),
    ]
}

fn class_sums<W: Word>(state: &State<W>) -> Vec<u16> {
    let mut sums = vec![0; STRIDE * (W::BITS + 1)];
    for y in 0..W::BITS {
        let mut in_row = 0;
        for x in 0..W::BITS {
            in_row += (state.line(ROWS, y).class >> x & 1) as u16;
            sums[(y + 1) * STRIDE + x + 1] = sums[y * STRIDE + x + 1] + in_row;
        }
    }
    sums
}

/// The lesser of two costs, reduced a little if they differ by less than `close`, since having two
/// good options is worth something.
#[inline(always)]
pub fn smooth_min(a: f32, b: f32, close: f32) -> f32 {
    let least = if a < b { a } else { b };
    let overlap = close - (a - b).abs();
    let overlap = if overlap > 0.0 { overlap } else { 0.0 };
    least - overlap * overlap * (0.25 / close)
}
