//! Turns new positions into nodes: one for each edge that is worth working on next, with its cost.

use crate::bits::{Word, mix};
use crate::edge::Edge;
use crate::evaluation::{Estimate, Shared};
use crate::features::Features;
use crate::frame::Frame;
use crate::model::{BATCH, Model};
use crate::outlook::Outlook;
use crate::simd::{Lanes, vectorised};
use crate::state::State;
use crate::tuning;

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

/// The edges that wait for the network.
pub struct Batch<W: Word> {
    features: Features<W>,
    /// A cache, by the hash of the rectangle. A beam holds few rectangles.
    shared: [Option<Shared<W>>; RECTANGLES],
    applicants: [Applicant; BATCH],
    count: usize,
}

impl<W: Word> Batch<W> {
    pub fn new() -> Self {
        Self {
            features: Features::new(),
            shared: [None; RECTANGLES],
            applicants: [Applicant::default(); BATCH],
            count: 0,
        }
    }

    /// Whether a position's four edges might not fit.
    pub fn is_full(&self) -> bool {
        self.count + 4 > BATCH
    }

    /// Adds those edges of a position that can be expected to get under `bar`, and tells if any can.
    #[inline(always)]
    pub fn push<V: Lanes<Word = W>>(
        &mut self,
        outlook: &Outlook,
        position: usize,
        frame: Frame,
        seams: [u64; 4],
        bar: f32,
    ) -> bool {
        let shared = match &mut self.shared[frame.hash(0) as usize % RECTANGLES] {
            Some(shared) if shared.frame == frame => shared,
            slot => slot.insert(vectorised!(V, Shared::new::<V>(outlook, frame))),
        };
        let (prospects, count) = (shared.prospects::<V>(seams), self.count);
        for (side, (rest, cost)) in (0..).zip(prospects.rest.into_iter().zip(prospects.edge)) {
            let node = &mut self.applicants[self.count % BATCH].0;
            (node.position, node.side, node.rest) = (position as u32, side, rest);
            self.count += usize::from(rest + cost < bar + tuning::LUCK);
        }
        self.count > count
    }

    /// Empties the batch, and returns its nodes with their costs.
    #[inline(always)]
    pub fn judge<V: Lanes<Word = W>>(
        &mut self,
        model: &Model,
        states: &[State<W>],
    ) -> &mut [Applicant] {
        let applicants = &mut self.applicants[..std::mem::take(&mut self.count)];
        for (node, likenesses) in &mut *applicants {
            let edge = Edge::new(&states[node.position as usize], node.side.into());
            self.features.push::<V>(&edge);
            let place = edge.state.frame.hash(edge.side);
            *likenesses = [place, mix(place, edge.mismatch)];
        }
        let inputs = self.features.take::<V>();
        let outputs = vectorised!(V, model.run(inputs));
        for (index, (node, _)) in applicants.iter_mut().enumerate() {
            node.edge = Estimate::new(&outputs, index);
            node.cost = node.rest + node.edge.moves;
        }
        applicants
    }
}
