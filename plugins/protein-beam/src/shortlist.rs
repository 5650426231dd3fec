//! The first half of a layer: from every position of the beam, the moves that look best by the
//! clutter that they leave.

use crate::bits::{Word, mix};
use crate::candidates::Finder;
use crate::clutter::{self, clutter};
use crate::collector::{Candidate, FAMILIES};
use crate::edge::Edge;
use crate::evaluation::CLUTTER_UNIT;
use crate::layer::Layer;
use crate::nodes::Node;
use crate::ranking::{Cutoff, HashSlots, SimilarCount};
use crate::simd::Lanes;
use crate::state::State;
use crate::tuning;

/// The most proposals that one position may make.
const MAX_SIBLINGS: usize = 1024;

/// A move that may be worth making, with a guess at the cost of the position after it.
#[derive(Clone, Copy, Default)]
pub struct Proposal {
    pub cost: f32,
    /// The rank in the beam of the position that the move is made from.
    pub parent: u32,
    pub candidate: Candidate,
}

/// The most promising moves from one layer, which are then made and evaluated in full.
pub struct Shortlist<W: Word> {
    pub proposals: Vec<Proposal>,
    /// The cost that every proposal is under.
    pub threshold: f32,
    finder: Finder<W>,
    /// The proposals from the position that is being expanded.
    latest: Box<[Proposal; MAX_SIBLINGS + 1]>,
    /// How often each resulting edge was proposed.
    outcomes: HashSlots<SimilarCount>,
}

impl<W: Word> Shortlist<W> {
    pub fn new() -> Self {
        Self {
            proposals: Vec::new(),
            threshold: 0.0,
            finder: Finder::new(),
            latest: Box::new([Proposal::default(); MAX_SIBLINGS + 1]),
            outcomes: HashSlots::default(),
        }
    }

    /// Replaces the proposals by the best `capacity` or so from `beam` that cost less than `ceiling`.
    #[inline(always)]
    pub fn fill<V: Lanes<Word = W>>(&mut self, beam: &Layer<W>, capacity: usize, ceiling: f32) {
        let mut cutoff = Cutoff::new(capacity, ceiling);
        self.proposals.clear();
        self.outcomes.reset(capacity);
        for (rank, (node, state)) in beam.ranked().enumerate() {
            self.propose_from::<V>(rank, node, state, &mut cutoff);
        }
        self.threshold = cutoff.threshold();
        self.proposals
            .retain(|proposal| proposal.cost < self.threshold);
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
        let edge_hash = edge.state.frame.hash(edge.side);
        let threshold = cutoff.threshold();
        let mut count = 0;
        // For each family, the guess is a base and a slope for each bit of clutter that is left.
        let mut bases = node.edge.next;
        let slopes = node.edge.next_slope;
        let expected = clutter::<W>(edge.mismatch) as f32 - CLUTTER_UNIT;
        let mut limits = [0; FAMILIES];
        for ((base, slope), limit) in bases.iter_mut().zip(slopes).zip(&mut limits) {
            *base += node.rest - slope * expected;
            *limit = (((threshold - *base) / slope) as u32).min(clutter::MAX_CLUTTER) + 1;
        }
        let bonded = (node.rest + tuning::BOND_BIAS, tuning::SAME_BOND_PENALTY);
        self.finder.find::<V>(
            &edge,
            limits,
            #[inline(always)]
            |candidate| {
                let family = candidate.packed.family() as usize;
                let unbonded = (
                    bases[family] + slopes[family] * clutter::<W>(candidate.mismatch) as f32,
                    tuning::SAME_PROPOSAL_PENALTY,
                );
                let (cost, penalty) = [unbonded, bonded][usize::from(candidate.mismatch == 0)];
                let similar = self.outcomes.slot(mix(edge_hash, candidate.mismatch));
                let cost = cost + penalty * similar.log2();
                similar.increment_if(cost < threshold);
                self.latest[count.min(MAX_SIBLINGS)] = Proposal {
                    cost,
                    parent: rank as u32,
                    candidate,
                };
                count += usize::from(cost < threshold);
            },
        );
        for proposal in &self.latest[..count.min(MAX_SIBLINGS)] {
            cutoff.count(proposal.cost);
            self.proposals.push(*proposal);
        }
        cutoff.tighten();
    }
}
