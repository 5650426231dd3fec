//! Estimates the moves that a position still needs, given the edge that is to bond next.
//!
//! The estimate has three parts: the network's for that edge; the [`Outlook`] from the rectangle
//! after it; and the wear, which is what earlier moves have done to the other three edges.

use crate::features::Features;
use crate::frame::Frame;
use crate::model::Model;
use crate::outlook::Outlook;
use crate::simd::{Lanes, Reals};
use crate::tuning;

/// The network sees clutter in this unit, which is about one move.
pub const CLUTTER_UNIT: f32 = 24.0;

/// Keeps less clutter better than more, whatever the network says.
const LEAST_SLOPE: f32 = 0.005;

/// The network's outputs for an edge, in moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// What the edge needs.
    pub moves: f32,
    /// What it will need after a move that takes one [`CLUTTER_UNIT`] off.
    pub next: f32,
    /// What each further bit of clutter changes about that.
    pub next_slope: f32,
}

#[inline(always)]
pub fn estimate<R: Reals>(model: &Model, features: &Features) -> Estimate {
    let (_, [moves, next, next_slope]) = model.run::<R>(features);
    Estimate {
        moves,
        next,
        next_slope: (next_slope * (1.0 / CLUTTER_UNIT)).max(LEAST_SLOPE),
    }
}

/// Clutter on a scale on which moves grow in proportion.
#[inline(always)]
pub fn burden(clutter: u32) -> f32 {
    clutter as f32 + (clutter as f32).sqrt() * tuning::CONCAVITY
}

#[inline(always)]
fn burdens<V: Lanes>(mismatches: V) -> [f32; 16] {
    let clutter = mismatches.clutter().to_reals();
    clutter
        .plus(clutter.sqrt().times(Reals::splat(tuning::CONCAVITY)))
        .to_array()
}

/// The cost of a position if one side is to bond next. It means nothing for a closed side.
#[derive(Clone, Copy, Default)]
pub struct Prospect {
    /// A rough estimate for that edge, without the network.
    pub edge: f32,
    /// The estimate for everything else.
    pub rest: f32,
}

/// The prospect of each side, from the position's [`seams`](crate::state::State::seams).
#[inline(always)]
pub fn prospects<V: Lanes>(outlook: &Outlook, frame: Frame, seams: [u64; 4]) -> [Prospect; 4] {
    // Lane 4 × side + other looks at `other` once `side` has bonded and made it a cell longer.
    let (mut now, mut fresh, mut cells) = (V::splat(0), V::splat(0), V::splat(0));
    let mut slopes = [0.0; 4];
    for (other, seam) in seams.into_iter().enumerate() {
        let lanes = 0x1111 << other;
        now = now | V::splat(seam).keep(lanes);
        fresh = fresh | V::splat(outlook.fresh_seam(frame, other)).keep(lanes);
        cells = cells | V::splat(frame.cells::<V::Word>(other)).keep(lanes);
        let [_, slope] = outlook.edge_costs::<V::Word>(frame, other);
        slopes[other] = if frame.is_open(other) { slope } else { 0.0 };
    }
    let towards_low = cells >> V::of([0, 1, 0, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let towards_high = cells << V::of([0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0]);
    let cells = towards_low | towards_high;
    let (now, fresh) = (burdens(now & cells), burdens(fresh & cells));

    let mut prospects = [Prospect::default(); 4];
    for (side, prospect) in prospects.iter_mut().enumerate() {
        let wear = |turns: usize| {
            let other = (side + turns) % 4;
            (now[4 * side + other] - fresh[4 * side + other]) * slopes[other]
        };
        let wear = (wear(1) + wear(3)) * tuning::NEIGHBOUR_WEAR + wear(2) * tuning::OPPOSITE_WEAR;
        let [base, slope] = outlook.edge_costs::<V::Word>(frame, side);
        let grown = if frame.is_open(side) {
            frame.grown(side)
        } else {
            frame
        };
        *prospect = Prospect {
            edge: base + slope * now[5 * side],
            rest: outlook.cost(grown) + wear,
        };
    }
    prospects
}
