//! For every rectangle, the moves that the rest of the board will take.
//!
//! A line joins the protein untouched, so the mismatches that it will have with the next line out
//! are known from the start. Dynamic programming over all rectangles then finds the order of growth
//! that meets the easiest edges in the best shapes, and that avoids dead ends.

use crate::bits::Word;
use crate::clutter::{self, clutter};
use crate::evaluation::burden;
use crate::frame::{BOTTOM, COLUMNS, Frame, LEFT, RIGHT, ROWS, TOP};
use crate::model::Model;
use crate::state::State;
use crate::tuning;

/// The cost of a rectangle from which no single bonds lead to the whole board.
pub const DEAD_END: f32 = 4096.0;

/// The length of a row in the tables that are indexed by two sizes.
const STRIDE: usize = 65;

/// An untouched line and the next one out.
#[derive(Clone, Copy, Default)]
struct Seam {
    mismatch: u64,
    outside_class: u64,
}

pub struct Outlook {
    /// For each side, the seam at each inset.
    seams: [[Seam; 64]; 4],
    /// By `y` and `x`: the cells of class 1 above row `y` and left of column `x`.
    class_sums: Vec<u16>,
    /// By length and depth: [`Model::fresh_edge`].
    edge_costs: Vec<[f32; 2]>,
    /// The number of insets that one side can have.
    steps: usize,
    costs: Vec<f32>,
}

impl Outlook {
    #[inline(always)]
    pub fn new<W: Word>(model: &Model, start: &State<W>) -> Self {
        let Frame { wall, insets } = start.frame;
        let size = W::BITS - 2 * usize::from(wall);
        let steps = usize::from(insets.into_iter().fold(wall, u8::max) - wall) + 1;
        let ([top, bottom], [left, right]) = (seams(start, ROWS), seams(start, COLUMNS));
        let mut outlook = Self {
            seams: [top, left, bottom, right],
            class_sums: class_sums(start),
            edge_costs: vec![[0.0; 2]; STRIDE * (size + 1)],
            steps,
            costs: vec![0.0; steps.pow(4)],
        };
        for length in 1..=size {
            for depth in 1..=size {
                outlook.edge_costs[length * STRIDE + depth] = model.fresh_edge(length, depth);
            }
        }
        let burdens: Vec<f32> = (0..=clutter::MOST).map(burden).collect();
        for top in wall..insets[TOP] + 1 {
            for left in wall..insets[LEFT] + 1 {
                for bottom in wall..insets[BOTTOM] + 1 {
                    for right in wall..insets[RIGHT] + 1 {
                        outlook.settle::<W>(
                            Frame {
                                insets: [top, left, bottom, right],
                                wall,
                            },
                            &burdens,
                        );
                    }
                }
            }
        }
        outlook
    }

    /// Finds the cost of a rectangle from those of the larger ones.
    #[inline(always)]
    fn settle<W: Word>(&mut self, frame: Frame, burdens: &[f32]) {
        let mut cost = if frame.is_full() { 0.0 } else { DEAD_END };
        let (index, matchable) = (self.index(frame), self.matchable_sides::<W>(frame));
        let strides = [self.steps.pow(3), self.steps.pow(2), self.steps, 1];
        for (side, stride) in strides.into_iter().enumerate() {
            if matchable >> side & 1 == 1 {
                let [base, slope] = self.edge_costs::<W>(frame, side);
                let edge = match clutter::<W>(self.fresh_seam(frame, side) & frame.cells::<W>(side))
                {
                    0 => 0.0,
                    clutter => base + slope * burdens[clutter as usize],
                };
                cost = smooth_min(cost, edge + self.costs[index - stride], tuning::CHOICE);
            }
        }
        self.costs[index] = cost;
    }

    #[inline(always)]
    fn index(&self, frame: Frame) -> usize {
        frame.insets.iter().fold(0, |index, inset| {
            index * self.steps + usize::from(inset - frame.wall)
        })
    }

    /// The moves from this rectangle to the end, if all its edges are untouched.
    #[inline(always)]
    pub fn cost(&self, frame: Frame) -> f32 {
        self.costs[self.index(frame)]
    }

    /// A side's [seam](State::seam) if no move has touched it.
    #[inline(always)]
    pub fn fresh_seam(&self, frame: Frame, side: usize) -> u64 {
        self.seams[side][frame.inset(side) % 64].mismatch
    }

    /// The moves that a side's edge takes: a base, and a cost for each unit of its [`burden`].
    #[inline(always)]
    pub fn edge_costs<W: Word>(&self, frame: Frame, side: usize) -> [f32; 2] {
        let (length, depth) = frame.shape::<W>(side);
        self.edge_costs[length * STRIDE + depth]
    }

    /// A bit for each open side for which the protein holds enough acids of both classes.
    #[inline(always)]
    pub fn matchable_sides<W: Word>(&self, frame: Frame) -> u64 {
        let ((left, right), (top, bottom)) = (frame.extent::<W>(COLUMNS), frame.extent::<W>(ROWS));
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
                let (wanted, cells) = (
                    self.seams[side][frame.inset(side)].outside_class,
                    frame.cells::<W>(side),
                );
                if (cells & wanted).count_ones() > ones || (cells & !wanted).count_ones() > zeros {
                    sides &= !(1 << side);
                }
            }
        }
        sides
    }
}

/// The seams of the two sides of an axis. Lines wrap, so line 63 is the last of any plane.
fn seams<W: Word>(state: &State<W>, axis: usize) -> [[Seam; 64]; 2] {
    let seam = |edge, outside| Seam {
        mismatch: state.line(axis, edge).mismatch(state.line(axis, outside)),
        outside_class: state.line(axis, outside).class,
    };
    [
        std::array::from_fn(|inset| seam(inset, inset.wrapping_sub(1))),
        std::array::from_fn(|inset| seam(63 - inset, 64 - inset)),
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

/// The lesser cost, and a little less when the other is `close`: a choice is worth something.
#[inline(always)]
pub fn smooth_min(a: f32, b: f32, close: f32) -> f32 {
    let least = if a < b { a } else { b };
    let overlap = close - (a - b).abs();
    let overlap = if overlap > 0.0 { overlap } else { 0.0 };
    least - overlap * overlap * (0.25 / close)
}
