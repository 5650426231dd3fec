//! Turns new positions into nodes: one for each edge that is worth working on next, with its cost.

use crate::bits::{Word, mix};
use crate::cost_to_go::CostToGo;
use crate::edge::Edge;
use crate::evaluation::{Estimate, FrameCosts};
use crate::features::Features;
use crate::frame::Frame;
use crate::model::{BATCH, Model};
use crate::simd::{Lanes, vectorised};
use crate::state::State;
use crate::tuning;

/// The number of slots in the cache of [`FrameCosts`].
const CACHE_SLOTS: usize = 128;

/// The model and the table by which positions are evaluated.
#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub model: &'a Model,
    pub cost_to_go: &'a CostToGo,
}

/// A position, and the edge that its next move is to work on.
#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The index of the position in its layer.
    pub position: u32,
    pub side: u8,
    /// The estimated moves to the end of the game, not counting those for the edge.
    pub rest: f32,
    pub edge: Estimate,
    /// The key that nodes are ranked by: the estimated moves, plus a penalty for being like nodes
    /// that came before.
    pub cost: f32,
}

/// A node, with the hashes by which similar nodes are counted.
#[derive(Clone, Copy, Default)]
pub struct HashedNode {
    pub node: Node,
    /// A hash of the rectangle and the side.
    pub edge_hash: u64,
    /// A hash of the rectangle, the side and the edge's mismatches.
    pub mismatch_hash: u64,
}

/// Edges that are queued to go through the network together.
pub struct Batch<W: Word> {
    features: Features<W>,
    /// A cache, indexed by the hash of the rectangle. A beam holds few different rectangles.
    frame_costs: [Option<FrameCosts<W>>; CACHE_SLOTS],
    nodes: [HashedNode; BATCH],
    count: usize,
}

impl<W: Word> Batch<W> {
    pub fn new() -> Self {
        Self {
            features: Features::new(),
            frame_costs: [None; CACHE_SLOTS],
            nodes: [HashedNode::default(); BATCH],
            count: 0,
        }
    }

    /// Whether the batch lacks room for all four edges of one more position.
    pub fn is_full(&self) -> bool {
        self.count + 4 > BATCH
    }

    /// Queues each edge of a position whose cost may turn out below `threshold`. Returns whether any was.
    #[inline(always)]
    pub fn push<V: Lanes<Word = W>>(
        &mut self,
        cost_to_go: &CostToGo,
        position: usize,
        frame: Frame,
        line_mismatches: [u64; 4],
        threshold: f32,
    ) -> bool {
        let frame_costs = match &mut self.frame_costs[frame.hash(0) as usize % CACHE_SLOTS] {
            Some(frame_costs) if frame_costs.frame == frame => frame_costs,
            slot => slot.insert(vectorised!(V, FrameCosts::new::<V>(cost_to_go, frame))),
        };
        let side_costs = frame_costs.side_costs::<V>(line_mismatches);
        let count = self.count;
        for (side, (rest, cost)) in (0..).zip(side_costs.rest.into_iter().zip(side_costs.edge)) {
            let node = &mut self.nodes[self.count % BATCH].node;
            node.position = position as u32;
            node.side = side;
            node.rest = rest;
            self.count += usize::from(rest + cost < threshold + tuning::ROUGH_ESTIMATE_MARGIN);
        }
        self.count > count
    }

    /// Runs the network on the queued edges, empties the batch, and returns the nodes with their costs.
    #[inline(always)]
    pub fn evaluate<V: Lanes<Word = W>>(
        &mut self,
        model: &Model,
        states: &[State<W>],
    ) -> &mut [HashedNode] {
        let nodes = &mut self.nodes[..std::mem::take(&mut self.count)];
        for hashed in &mut *nodes {
            let node = &hashed.node;
            let edge = Edge::new(&states[node.position as usize], node.side.into());
            self.features.push::<V>(&edge);
            hashed.edge_hash = edge.state.frame.hash(edge.side);
            hashed.mismatch_hash = mix(hashed.edge_hash, edge.mismatch);
        }
        let inputs = self.features.take::<V>();
        let outputs = vectorised!(V, model.run(inputs));
        for (index, HashedNode { node, .. }) in nodes.iter_mut().enumerate() {
            node.edge = Estimate::new(&outputs, index);
            node.cost = node.rest + node.edge.moves;
        }
        nodes
    }
}
