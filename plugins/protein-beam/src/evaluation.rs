//! Estimates the moves that a position still needs, given the edge that is to bond next.
//!
//! The estimate has three parts: the network's, for that edge; the [`CostToGo`] from the rectangle
//! after it; and the side effects of earlier moves on the other three edges.

use crate::bits::{Ones, Word};
use crate::collector::FAMILIES;
use crate::cost_to_go::CostToGo;
use crate::frame::Frame;
use crate::model::{BATCH, OUTPUT_ONE, Outputs};
use crate::simd::{LANES, Lanes};
use crate::tuning;

/// The network sees clutter in this unit, which is about one move.
pub const CLUTTER_UNIT: f32 = 18.0;

/// The number of ordered pairs of sides.
const SIDE_PAIRS: usize = 16;

/// The least slope of an estimate, so that less clutter is always better than more.
const MIN_SLOPE: f32 = 0.005;

/// The network's outputs for an edge, in moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// The moves that the edge needs in order to bond.
    pub moves: f32,
    /// For each family, the moves needed after a move that removes one [`CLUTTER_UNIT`] of clutter.
    pub next: [f32; FAMILIES],
    /// For each family, the moves to add to `next` for each further point of clutter that is left.
    pub next_slope: [f32; FAMILIES],
}

impl Estimate {
    /// Reads the estimate for the edge at `index` from a batch's outputs.
    #[inline(always)]
    pub fn new(outputs: &Outputs, index: usize) -> Self {
        let output = |which: usize| f32::from(outputs[which][index % BATCH]) / OUTPUT_ONE;
        let slope = |family| output(2 + 2 * family) * (1.0 / CLUTTER_UNIT);
        Self {
            moves: output(0),
            next: std::array::from_fn(|family| output(1 + 2 * family)),
            next_slope: std::array::from_fn(|family| slope(family).max(MIN_SLOPE)),
        }
    }
}

/// Maps clutter to a scale on which the moves that an edge needs grow linearly.
#[inline(always)]
pub fn scaled_clutter(clutter: u32) -> f32 {
    let clutter = clutter as i32 as f32;
    clutter + clutter.sqrt() * tuning::CONCAVITY
}

/// For each side, the estimated moves of a position if that side is to bond next.
pub struct SideCosts {
    /// A rough estimate for that side's edge, made without the network.
    pub edge: [f32; 4],
    /// The estimate for everything else; infinite for a side that cannot bond.
    pub rest: [f32; 4],
}

/// The part of the evaluation that all positions with one rectangle share.
///
/// Entry `4 × turns + side` is about the edge that lies `turns` quarter turns from `side`, once `side`
/// has bonded and, if they are neighbours, made it a cell longer.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct FrameCosts<W> {
    cells: [W; SIDE_PAIRS],
    /// The moves for each unit of [`scaled_clutter`].
    weights: [f32; SIDE_PAIRS],
    /// The [`SideCosts`] of a position with no clutter at all.
    edge: [f32; 4],
    rest: [f32; 4],
    pub frame: Frame,
}

impl<W: Word> FrameCosts<W> {
    #[inline(always)]
    pub fn new<V: Lanes<Word = W>>(cost_to_go: &CostToGo, frame: Frame) -> Self {
        let mut frame_costs = Self {
            cells: [W::default(); SIDE_PAIRS],
            weights: [0.0; SIDE_PAIRS],
            edge: [0.0; 4],
            rest: [0.0; 4],
            frame,
        };
        let shares = [
            1.0,
            tuning::NEIGHBOUR_SHARE,
            tuning::OPPOSITE_SHARE,
            tuning::NEIGHBOUR_SHARE,
        ];
        let matchable = cost_to_go.matchable_sides::<W>(frame);
        for side in Ones(matchable) {
            for other in (0..4).filter(|&other| frame.is_open(other)) {
                let [_, slope] = cost_to_go.edge_costs::<W>(frame, other);
                let turns = (4 + other - side) % 4;
                frame_costs.cells[4 * turns + side] =
                    W::narrow(frame.grown(side).cells::<W>(other));
                frame_costs.weights[4 * turns + side] = slope * shares[turns];
            }
        }
        // The cost to go includes the untouched edges, so only a change from those counts.
        let fresh = frame_costs
            .side_costs::<V>([0, 1, 2, 3].map(|side| cost_to_go.untouched_mismatch(frame, side)));
        frame_costs.rest = [f32::INFINITY; 4];
        for side in Ones(matchable) {
            [frame_costs.edge[side], _] = cost_to_go.edge_costs::<W>(frame, side);
            frame_costs.rest[side] = cost_to_go.cost(frame.grown(side)) - fresh.rest[side];
        }
        frame_costs
    }

    /// The costs of a position with this rectangle and these
    /// [line mismatches](crate::state::State::line_mismatch).
    #[inline(always)]
    pub fn side_costs<V: Lanes<Word = W>>(&self, line_mismatches: [u64; 4]) -> SideCosts {
        let mut mismatches = [W::default(); SIDE_PAIRS];
        for (pair, mismatch) in mismatches.iter_mut().enumerate() {
            *mismatch = W::narrow(line_mismatches[(pair / 4 + pair) % 4]);
        }
        let mut moves = self.weights;
        for first in [0, LANES] {
            let mismatches = V::load(&mismatches[first..]) & V::load(&self.cells[first..]);
            for (moves, clutter) in moves[first..].iter_mut().zip(mismatches.clutter().words()) {
                *moves *= scaled_clutter(clutter.widen() as u32);
            }
        }
        let mut edge = self.edge;
        let mut rest = self.rest;
        for side in 0..4 {
            edge[side] += moves[side];
            rest[side] += moves[4 + side] + moves[8 + side] + moves[12 + side];
        }
        SideCosts { edge, rest }
    }
}
