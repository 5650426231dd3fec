//! The first half of a layer: from every position of the beam, the moves that look best by the
//! clutter that they leave.

use crate::bits::{Word, mix};
use crate::candidates::Finder;
use crate::clutter::{self, clutter};
use crate::edge::Edge;
use crate::evaluation::CLUTTER_UNIT;
use crate::judging::Node;
use crate::layer::Layer;
use crate::ranking::{Cells, Crowd, Cutoff};
use crate::sieve::{Candidate, FAMILIES};
use crate::simd::Lanes;
use crate::state::State;
use crate::tuning;

/// One position makes no more proposals than this.
const MOST_SIBLINGS: usize = 1024;

/// A move that may be worth making, with a guess at the cost of the position after it.
#[derive(Clone, Copy, Default)]
pub struct Proposal {
    pub cost: f32,
    /// The rank of its position in the beam.
    pub parent: u32,
    pub candidate: Candidate,
}

pub struct Shortlist<W: Word> {
    pub proposals: Vec<Proposal>,
    /// The cost that the proposals are under.
    pub bar: f32,
    finder: Finder<W>,
    /// The proposals from the position at hand.
    latest: Box<[Proposal; MOST_SIBLINGS + 1]>,
    /// For each outcome of a move: how often it was proposed.
    outcomes: Cells<Crowd>,
}

impl<W: Word> Shortlist<W> {
    pub fn new() -> Self {
        Self {
            proposals: Vec::new(),
            bar: 0.0,
            finder: Finder::new(),
            latest: Box::new([Proposal::default(); MOST_SIBLINGS + 1]),
            outcomes: Cells::default(),
        }
    }

    /// Finds about `capacity` proposals, none of which costs more than `ceiling`.
    #[inline(always)]
    pub fn draw_up<V: Lanes<Word = W>>(&mut self, beam: &Layer<W>, capacity: usize, ceiling: f32) {
        let mut cutoff = Cutoff::new(capacity, ceiling);
        self.proposals.clear();
        self.outcomes.reset(capacity);
        for (rank, (node, state)) in beam.ranked().enumerate() {
            self.propose_from::<V>(rank, node, state, &mut cutoff);
        }
        self.bar = cutoff.bar();
        self.proposals.retain(|proposal| proposal.cost < self.bar);
    }

    #[inline(always)]
    fn propose_from<V: Lanes<Word = W>>(
        &mut self,
        rank: usize,
        node: &Node,
        state: &State<W>,
        cutoff: &mut Cutoff,
    ) {
        let edge = Edge::new(state, node.side.into());
        let (place, bar, mut count) = (edge.state.frame.hash(edge.side), cutoff.bar(), 0);
        // For each family, the guess is a base and a slope for each bit of clutter that is left.
        let (mut bases, slopes) = (node.edge.next, node.edge.next_slope);
        let expected = clutter::<W>(edge.mismatch) as f32 - CLUTTER_UNIT;
        let mut limits = [0; FAMILIES];
        for ((base, slope), limit) in bases.iter_mut().zip(slopes).zip(&mut limits) {
            *base += node.rest - slope * expected;
            *limit = (((bar - *base) / slope) as u32).min(clutter::MOST) + 1;
        }
        let bonded = (node.rest + tuning::BOND_BIAS, tuning::SAME_BOND);
        self.finder.find::<V>(
            &edge,
            limits,
            #[inline(always)]
            |candidate| {
                let family = candidate.kind.family as usize;
                let unbonded = (
                    bases[family] + slopes[family] * clutter::<W>(candidate.mismatch) as f32,
                    tuning::SAME_PROPOSAL,
                );
                let (cost, crowding) = [unbonded, bonded][usize::from(candidate.mismatch == 0)];
                let crowd = self.outcomes.of(mix(place, candidate.mismatch));
                let cost = cost + crowding * crowd.doublings();
                crowd.join_if(cost < bar);
                self.latest[count.min(MOST_SIBLINGS)] = Proposal {
                    cost,
                    parent: rank as u32,
                    candidate,
                };
                count += usize::from(cost < bar);
            },
        );
        for proposal in &self.latest[..count.min(MOST_SIBLINGS)] {
            cutoff.count(proposal.cost);
            self.proposals.push(*proposal);
        }
        cutoff.tighten();
    }
}
