//! Estimates the moves that a position still needs, given the edge that is to bond next.
//!
//! The estimate has three parts: the network's for that edge; the [`Outlook`] from the rectangle
//! after it; and the wear, which is what earlier moves have done to the other three edges.

use crate::bits::{Ones, Word};
use crate::frame::Frame;
use crate::model::{BATCH, Outputs};
use crate::outlook::Outlook;
use crate::sieve::FAMILIES;
use crate::simd::{LANES, Lanes};
use crate::tuning;

/// The network sees clutter in this unit, which is about one move.
pub const CLUTTER_UNIT: f32 = 18.0;

/// Keeps less clutter better than more, whatever the network says.
const LEAST_SLOPE: f32 = 0.005;

/// The network's outputs for an edge, in moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// What the edge needs.
    pub moves: f32,
    /// For each family of moves: what it will need after one that takes a [`CLUTTER_UNIT`] off.
    pub next: [f32; FAMILIES],
    /// What each further bit of clutter changes about that.
    pub next_slope: [f32; FAMILIES],
}

impl Estimate {
    /// The estimate for one edge of a batch.
    #[inline(always)]
    pub fn new(outputs: &Outputs, index: usize) -> Self {
        let output = |which: usize| outputs[which][index % BATCH];
        let slope = |family| output(2 + 2 * family) * (1.0 / CLUTTER_UNIT);
        Self {
            moves: output(0),
            next: std::array::from_fn(|family| output(1 + 2 * family)),
            next_slope: std::array::from_fn(|family| slope(family).max(LEAST_SLOPE)),
        }
    }
}

/// Clutter on a scale on which moves grow in proportion.
#[inline(always)]
pub fn burden(clutter: u32) -> f32 {
    let clutter = clutter as i32 as f32;
    clutter + clutter.sqrt() * tuning::CONCAVITY
}

/// The cost of a position for each side, if that is to bond next.
pub struct Prospects {
    /// A rough estimate for that edge, without the network.
    pub edge: [f32; 4],
    /// The estimate for everything else; infinite for a side that cannot bond.
    pub rest: [f32; 4],
}

/// The part of the evaluation that all positions with one rectangle share.
///
/// Lane `4 × other + side` is about the edge `other`, once `side` has bonded and, if they are
/// neighbours, made it a cell longer.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Shared<W> {
    cells: [W; LANES],
    /// The moves for each unit of burden.
    weights: [f32; LANES],
    /// The prospects, were there no burden at all.
    edge: [f32; 4],
    rest: [f32; 4],
    pub frame: Frame,
}

impl<W: Word> Shared<W> {
    #[inline(always)]
    pub fn new<V: Lanes<Word = W>>(outlook: &Outlook, frame: Frame) -> Self {
        let mut shared = Self {
            cells: [W::default(); LANES],
            weights: [0.0; LANES],
            edge: [0.0; 4],
            rest: [0.0; 4],
            frame,
        };
        let shares = [
            1.0,
            tuning::NEIGHBOUR_WEAR,
            tuning::OPPOSITE_WEAR,
            tuning::NEIGHBOUR_WEAR,
        ];
        let matchable = outlook.matchable_sides::<W>(frame);
        for side in Ones(matchable) {
            for other in (0..4).filter(|&other| frame.is_open(other)) {
                let [_, slope] = outlook.edge_costs::<W>(frame, other);
                shared.cells[4 * other + side] = W::narrow(frame.grown(side).cells::<W>(other));
                shared.weights[4 * other + side] = slope * shares[(4 + other - side) % 4];
            }
        }
        // The outlook has charged for untouched edges already; only a change from those is wear.
        let fresh = shared.prospects::<V>([0, 1, 2, 3].map(|side| outlook.fresh_seam(frame, side)));
        shared.rest = [f32::INFINITY; 4];
        for side in Ones(matchable) {
            [shared.edge[side], _] = outlook.edge_costs::<W>(frame, side);
            shared.rest[side] = outlook.cost(frame.grown(side)) - fresh.rest[side];
        }
        shared
    }

    /// The prospects of a position with these [seams](crate::state::State::seam).
    #[inline(always)]
    pub fn prospects<V: Lanes<Word = W>>(&self, seams: [u64; 4]) -> Prospects {
        let mut mismatches = V::splat(0);
        for (other, seam) in seams.into_iter().enumerate() {
            mismatches = mismatches | V::splat(seam).keep(0xf << (4 * other));
        }
        let clutters = (mismatches & V::load(&self.cells)).clutter().words();
        let mut moves = self.weights;
        for (moves, clutter) in moves.iter_mut().zip(clutters) {
            *moves *= burden(clutter.widen() as u32);
        }
        let (mut edge, mut rest) = (self.edge, self.rest);
        for side in 0..4 {
            let wear = |turns: usize| moves[(side + turns) % 4 * 4 + side];
            edge[side] += wear(0);
            rest[side] += wear(1) + wear(2) + wear(3);
        }
        Prospects { edge, rest }
    }
}
