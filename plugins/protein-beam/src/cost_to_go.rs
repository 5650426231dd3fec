//! For every rectangle, an estimate of the moves that the rest of the board will take.
//!
//! A line joins the protein untouched, so the mismatches that it will have with the next line out
//! are known from the start. Dynamic programming over all rectangles then finds the order of growth
//! that meets the easiest edges in the best shapes, and that avoids dead ends.

use crate::bits::Word;
use crate::clutter::{self, clutter};
use crate::evaluation::scaled_clutter;
use crate::frame::{BOTTOM, COLUMNS, Frame, LEFT, RIGHT, ROWS, TOP};
use crate::model::Model;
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
    costs: Vec<f32>,
}

impl CostToGo {
    #[inline(always)]
    pub fn new<W: Word>(model: &Model, start: &State<W>) -> Self {
        let Frame {
            border_inset,
            insets,
        } = start.frame;
        let size = W::BITS - 2 * usize::from(border_inset);
        let steps = usize::from(insets.into_iter().fold(border_inset, u8::max) - border_inset) + 1;
        let [top, bottom] = boundaries(start, ROWS);
        let [left, right] = boundaries(start, COLUMNS);
        let mut cost_to_go = Self {
            boundaries: [top, left, bottom, right],
            class_sums: class_sums(start),
            edge_costs: vec![[0.0; 2]; STRIDE * (size + 1)],
            steps,
            costs: vec![0.0; steps.pow(4)],
        };
        for length in 1..=size {
            for depth in 1..=size {
                cost_to_go.edge_costs[length * STRIDE + depth] =
                    model.untouched_edge(length, depth);
            }
        }
        let scaled_clutters: Vec<f32> = (0..=clutter::MAX_CLUTTER).map(scaled_clutter).collect();
        for top in border_inset..insets[TOP] + 1 {
            for left in border_inset..insets[LEFT] + 1 {
                for bottom in border_inset..insets[BOTTOM] + 1 {
                    for right in border_inset..insets[RIGHT] + 1 {
                        cost_to_go.compute_cost::<W>(
                            Frame {
                                insets: [top, left, bottom, right],
                                border_inset,
                            },
                            &scaled_clutters,
                        );
                    }
                }
            }
        }
        cost_to_go
    }

    /// Computes the cost of a rectangle from those of the larger ones, which must be known.
    #[inline(always)]
    fn compute_cost<W: Word>(&mut self, frame: Frame, scaled_clutters: &[f32]) {
        let mut cost = if frame.is_full() { 0.0 } else { DEAD_END };
        let index = self.index(frame);
        let matchable = self.matchable_sides::<W>(frame);
        let strides = [self.steps.pow(3), self.steps.pow(2), self.steps, 1];
        for (side, stride) in strides.into_iter().enumerate() {
            if matchable >> side & 1 == 1 {
                let [base, slope] = self.edge_costs::<W>(frame, side);
                let edge = match clutter::<W>(
                    self.untouched_mismatch(frame, side) & frame.cells::<W>(side),
                ) {
                    0 => 0.0,
                    clutter => base + slope * scaled_clutters[clutter as usize],
                };
                cost = smooth_min(
                    cost,
                    edge + self.costs[index - stride],
                    tuning::SMOOTH_MIN_WIDTH,
                );
            }
        }
        self.costs[index] = cost;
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

    /// A bit for each open side for which the protein holds enough acids of both classes.
    #[inline(always)]
    pub fn matchable_sides<W: Word>(&self, frame: Frame) -> u64 {
        let (left, right) = frame.extent::<W>(COLUMNS);
        let (top, bottom) = frame.extent::<W>(ROWS);
        let sum = |x: usize, y: usize| u32::from(self.class_sums[y * STRIDE + x]);
        let ones = sum(right + 1, bottom + 1) + sum(left, top)
            - sum(left, bottom + 1)
            - sum(right + 1, top);
        let zeros = ((right + 1 - left) * (bottom + 1 - top)) as u32 - ones;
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
