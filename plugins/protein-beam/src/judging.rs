//! Turns new positions into nodes: one for each edge that is worth working on next, with its cost.
//!
//! Each step is a long chain of dependent instructions. Taking a batch of positions through one
//! step at a time lets the processor overlap the chains.

use std::hint::black_box;

use crate::bits::{Word, mix};
use crate::edge::Edge;
use crate::evaluation::{Estimate, Shared, estimate};
use crate::features::{Features, describe};
use crate::model::{INPUTS, Model};
use crate::outlook::Outlook;
use crate::simd::{Lanes, vectorised};
use crate::state::State;
use crate::tuning;

const BATCH: usize = 16;
const RECTANGLES: usize = 128;

/// What positions are judged by.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub model: &'a Model,
    pub outlook: &'a Outlook,
}

/// A position, and the edge that its next move is to work on.
#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The index of the position in its layer.
    pub position: u32,
    pub side: u8,
    /// The estimated moves to the end of the game, but for those of the edge.
    pub rest: f32,
    pub edge: Estimate,
    /// What it is ranked by: its estimated moves, and a charge for being like earlier nodes.
    pub cost: f32,
}

/// A node, with hashes of its edge's place and of that with its mismatches.
pub type Applicant = (Node, [u64; 2]);

#[repr(C, align(64))]
pub struct Batch<W: Word> {
    features: [Features; 4 * BATCH],
    transposed: Vec<State<W>>,
    /// The seams of each position in the batch.
    seams: Vec<[u64; 4]>,
    /// A cache, by the hash of the rectangle. A beam holds few rectangles.
    shared: [Option<Shared<W>>; RECTANGLES],
    applicants: [Applicant; 4 * BATCH],
}

impl<W: Word> Batch<W> {
    pub fn new() -> Self {
        Self {
            features: [[0.0; INPUTS]; 4 * BATCH],
            transposed: Vec::new(),
            seams: Vec::new(),
            shared: [None; RECTANGLES],
            applicants: [Applicant::default(); 4 * BATCH],
        }
    }

    pub fn is_full(&self) -> bool {
        self.seams.len() == BATCH
    }

    pub fn push(&mut self, seams: [u64; 4]) {
        self.seams.push(seams);
    }

    /// Empties the batch, whose positions are the last of `states`.
    /// Edges that cannot be expected to get under `bar` are left out.
    #[inline(always)]
    pub fn judge<V: Lanes<Word = W>>(
        &mut self,
        judge: Judge,
        states: &[State<W>],
        bar: f32,
    ) -> &mut [Applicant] {
        let first = states.len() - self.seams.len();
        let count = self.choose_edges::<V>(judge.outlook, states, bar);
        let applicants = &mut self.applicants[..count];
        for ((node, likenesses), features) in applicants.iter_mut().zip(&mut self.features) {
            let (position, side) = (node.position as usize, usize::from(node.side));
            let views = [&states[position], &self.transposed[position - first]];
            let edge = Edge::new(views[side % 2], side & 2);
            describe::<V>(&edge, features);
            let place = views[0].frame.hash(side);
            *likenesses = [place, mix(place, edge.mismatch)];
        }
        // For now a node's cost is its luck: what the network adds to the rough estimate.
        let mut luck = [0.0; BATCH];
        for ((node, _), features) in applicants.iter_mut().zip(&self.features) {
            // Otherwise the compiler copies all the weights to the stack, and misaligns them.
            node.edge = estimate::<V::Reals>(black_box(judge.model), features);
            node.cost = node.edge.moves - node.cost;
            luck[(node.position as usize - first) % BATCH] += node.cost;
        }
        for (node, _) in &mut *applicants {
            node.rest +=
                tuning::SHARED_LUCK * (luck[(node.position as usize - first) % BATCH] - node.cost);
            node.cost = node.rest + node.edge.moves;
        }
        applicants
    }

    /// Lists the promising edges with their rough costs, and returns their number.
    #[inline(always)]
    fn choose_edges<V: Lanes<Word = W>>(
        &mut self,
        outlook: &Outlook,
        states: &[State<W>],
        bar: f32,
    ) -> usize {
        let mut count = 0;
        self.transposed.clear();
        let first = states.len() - self.seams.len();
        for (position, seams) in (first..).zip(self.seams.drain(..)) {
            let state = &states[position];
            self.transposed.push(state.transposed::<V>());
            let shared = match &mut self.shared[state.frame.hash(0) as usize % RECTANGLES] {
                Some(shared) if shared.frame == state.frame => shared,
                slot => slot.insert(vectorised!(V, Shared::new::<V>(outlook, state.frame))),
            };
            let prospects = shared.prospects::<V>(seams);
            for (side, (rest, cost)) in (0..).zip(prospects.rest.into_iter().zip(prospects.edge)) {
                let node = &mut self.applicants[count % (4 * BATCH)].0;
                (node.position, node.side, node.rest, node.cost) =
                    (position as u32, side, rest, cost);
                count += usize::from(rest + cost < bar + tuning::LUCK);
            }
        }
        count
    }
}
