//! One layer of the beam: positions that took the same number of moves, each with an edge to work on.

use crate::bits::Word;
use crate::moves::Move;
use crate::nodes::{Batch, Evaluator, HashedNode, Node};
use crate::ranking::{Cutoff, HashSlots, SimilarCount, Tag};
use crate::simd::{Lanes, vectorised};
use crate::state::State;
use crate::tuning;

/// The initial capacity for positions, which is more than a layer of the default width holds. Unused
/// capacity is free, while growing would take a quarter of the time on a small board.
const INITIAL_CAPACITY: usize = 4096;

/// A move, and the index in the search's history of the move before it.
#[derive(Clone, Copy)]
pub struct Link {
    pub previous: u32,
    pub step: Move,
}

/// The positions after one number of moves, and the best nodes among them.
pub struct Layer<W: Word> {
    /// A position for each link, followed by old ones that are kept to be overwritten.
    states: Vec<State<W>>,
    links: Vec<Link>,
    /// The edges of the latest positions, which are not evaluated yet.
    batch: Box<Batch<W>>,
    nodes: Vec<Node>,
    /// The indices of the nodes that make up the beam, best first.
    order: Vec<u32>,
    cutoff: Cutoff,
    seen: HashSlots<Tag>,
    similar: HashSlots<SimilarCount>,
}

impl<W: Word> Layer<W> {
    pub fn new() -> Self {
        Self {
            states: Vec::with_capacity(INITIAL_CAPACITY),
            links: Vec::new(),
            batch: Box::new(Batch::new()),
            nodes: Vec::new(),
            order: Vec::new(),
            cutoff: Cutoff::new(1, 0.0),
            seen: HashSlots::default(),
            similar: HashSlots::default(),
        }
    }

    /// Empties the layer, to collect the best `width` nodes that cost less than `ceiling`.
    pub fn reset(&mut self, width: usize, ceiling: f32) {
        self.links.clear();
        self.nodes.clear();
        self.cutoff = Cutoff::new(width, ceiling);
        self.seen.reset(3 * width);
        self.similar.reset(3 * width);
    }

    /// Plays `link`'s move from `before`, and queues the new position unless it is a duplicate or
    /// clearly too costly. Returns true if the move ends the game.
    pub fn offer<V: Lanes<Word = W>>(
        &mut self,
        evaluator: Evaluator,
        before: &State<W>,
        link: Link,
    ) -> bool {
        if self.batch.is_full() {
            self.evaluate_batch::<V>(evaluator);
        }
        let position = self.links.len();
        if position == self.states.len() {
            self.states.push(State::blank());
        }
        let state = &mut self.states[position];
        vectorised!(V, {
            state.play::<V>(before, link.step);
            let line_mismatches = state.bond();
            let hash = state.hash();
            let frame = state.frame;
            let threshold = self.cutoff.threshold();
            // Moves on different cells commute, so a position often comes twice.
            if self.seen.slot(hash).is_new(hash)
                && self.batch.push::<V>(
                    evaluator.cost_to_go,
                    position,
                    frame,
                    line_mismatches,
                    threshold,
                )
            {
                self.links.push(link);
            }
        });
        state.frame.is_full()
    }

    /// Evaluates the positions that are still queued, and ranks the layer's nodes.
    pub fn finish<V: Lanes<Word = W>>(&mut self, evaluator: Evaluator) {
        self.evaluate_batch::<V>(evaluator);
        self.cutoff
            .rank(self.nodes.iter().map(|node| node.cost), &mut self.order);
    }

    /// Evaluates the queued positions, and keeps the nodes that cost less than the threshold.
    fn evaluate_batch<V: Lanes<Word = W>>(&mut self, evaluator: Evaluator) {
        let threshold = self.cutoff.threshold();
        let mut admitted = 0;
        let evaluated = vectorised!(V, self.batch.evaluate::<V>(evaluator.model, &self.states));
        for index in 0..evaluated.len() {
            let HashedNode {
                mut node,
                edge_hash,
                mismatch_hash,
            } = evaluated[index];
            node.cost += tuning::SAME_EDGE_PENALTY * self.similar.slot(edge_hash).log2()
                + tuning::SAME_MISMATCH_PENALTY * self.similar.slot(mismatch_hash).log2();
            self.similar
                .slot(edge_hash)
                .increment_if(node.cost < threshold);
            self.similar
                .slot(mismatch_hash)
                .increment_if(node.cost < threshold);
            evaluated[admitted].node = node;
            admitted += usize::from(node.cost < threshold);
        }
        for &HashedNode { node, .. } in &evaluated[..admitted] {
            self.cutoff.count(node.cost);
            self.nodes.push(node);
        }
        self.cutoff.tighten();
    }

    /// The number of nodes in the beam.
    pub fn width(&self) -> usize {
        self.order.len()
    }

    /// The node of this rank in the beam, and its position.
    #[inline(always)]
    pub fn at(&self, rank: usize) -> (&Node, &State<W>) {
        let node = &self.nodes[self.order[rank] as usize];
        (node, &self.states[node.position as usize])
    }

    /// The beam's nodes with their positions, best first.
    #[inline(always)]
    pub fn ranked(&self) -> impl Iterator<Item = (&Node, &State<W>)> {
        (0..self.width()).map(|rank| self.at(rank))
    }

    /// The move that led to a node.
    pub fn link(&self, node: &Node) -> Link {
        self.links[node.position as usize]
    }
}
