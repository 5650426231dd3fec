//! The first half of a layer: from every position of the beam, the moves that look best by the
//! clutter that they leave.

use crate::bits::{Word, mix};
use crate::candidates::{Candidate, Finder};
use crate::clutter::{self, clutter};
use crate::edge::Edge;
use crate::evaluation::CLUTTER_UNIT;
use crate::frame::TOP;
use crate::layer::{Layer, Node};
use crate::moves::Move;
use crate::ranking::{Crowd, Cutoff, Seen};
use crate::simd::Lanes;
use crate::state::State;
use crate::tuning;

/// A move that may be worth making, with a guess at the cost of the position after it.
#[derive(Clone, Copy)]
pub struct Proposal {
    pub cost: f32,
    /// The rank of its position in the beam.
    pub parent: u32,
    /// The move, on that position turned so that its edge is on top.
    pub step: Move,
}

pub struct Shortlist<W: Word> {
    pub proposals: Vec<Proposal>,
    /// Each position of the beam, turned so that its edge is on top.
    pub turned: Vec<State<W>>,
    /// The cost that the proposals are under.
    pub bar: f32,
    finder: Finder<W>,
    seen: Seen,
    crowd: Crowd,
}

impl<W: Word> Shortlist<W> {
    pub fn new() -> Self {
        Self {
            proposals: Vec::new(),
            turned: Vec::new(),
            bar: 0.0,
            finder: Finder::new(),
            seen: Seen::default(),
            crowd: Crowd::default(),
        }
    }

    /// Finds about `capacity` proposals, none of which costs more than `ceiling`.
    #[inline(always)]
    pub fn draw_up<V: Lanes<Word = W>>(&mut self, beam: &Layer<W>, capacity: usize, ceiling: f32) {
        let mut cutoff = Cutoff::new(capacity, ceiling);
        self.proposals.clear();
        self.seen.reset(3 * capacity);
        self.crowd.reset(capacity);
        for (rank, (node, state)) in beam.ranked().enumerate() {
            if rank == self.turned.len() {
                self.turned.push(*state);
            }
            self.turned[rank].face::<V>(state, node.side.into());
        }
        for (rank, (node, _)) in beam.ranked().enumerate() {
            self.propose_from::<V>(rank, node, &mut cutoff);
        }
        self.proposals
            .retain(|proposal| cutoff.passes(proposal.cost));
        self.bar = cutoff.bar();
    }

    #[inline(always)]
    fn propose_from<V: Lanes<Word = W>>(&mut self, rank: usize, node: &Node, cutoff: &mut Cutoff) {
        let edge = Edge::new(&self.turned[rank], TOP);
        let slope = node.edge.next_slope;
        let base = node.rest + node.edge.next
            - slope * (clutter::<W>(edge.mismatch) as f32 - CLUTTER_UNIT);
        let limit = (((cutoff.bar() - base) / slope) as u32).min(clutter::MOST) + 1;
        let place = edge.state.frame.hash(node.side.into());
        self.finder.find::<V>(
            &edge,
            limit,
            #[inline(always)]
            |Candidate { step, mismatch }| {
                let outcome = mix(place, mismatch);
                let (cost, crowding) = match clutter::<W>(mismatch) {
                    0 => (node.rest + tuning::BOND_BIAS, tuning::SAME_BOND),
                    clutter => (base + slope * clutter as f32, tuning::SAME_PROPOSAL),
                };
                let cost = cost + crowding * self.crowd.doublings(outcome);
                if cutoff.passes(cost) & self.seen.is_new(mix(outcome, rank as u64)) {
                    self.crowd.join(outcome);
                    cutoff.count(cost);
                    self.proposals.push(Proposal {
                        cost,
                        parent: rank as u32,
                        step,
                    });
                }
            },
        );
    }
}
