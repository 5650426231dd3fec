//! One layer of the beam: positions that took the same number of moves, each with an edge to work on.

use crate::bits::{Ones, Word, mix};
use crate::edge::Edge;
use crate::evaluation::{Estimate, estimate, prospects};
use crate::features::{Features, describe};
use crate::model::{INPUTS, Model};
use crate::moves::Move;
use crate::outlook::Outlook;
use crate::ranking::{Crowd, Cutoff, Seen};
use crate::simd::{Lanes, vectorised};
use crate::state::State;
use crate::tuning;

/// Edges wait to go through the network together, which lets the processor overlap them.
const BATCH: usize = 16;

/// A move, and the place in the search's trail of the move before it.
#[derive(Clone, Copy)]
pub struct Link {
    pub previous: u32,
    pub step: Move,
}

/// A position, and the edge that its next move is to work on.
#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The index of the position in its layer.
    position: u32,
    pub side: u8,
    /// The estimated moves to the end of the game, but for those of the edge.
    pub rest: f32,
    pub edge: Estimate,
    /// What it is ranked by: its estimated moves, and a charge for being like earlier nodes.
    pub cost: f32,
}

/// What positions are judged by.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub model: &'a Model,
    pub outlook: &'a Outlook,
}

/// A node whose edge has not been through the network yet.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Applicant {
    features: Features,
    node: Node,
    /// Hashes of its edge's place, and of that with its mismatches.
    likenesses: [u64; 2],
}

pub struct Layer<W: Word> {
    /// A position for each link, and then old ones, kept to be overwritten.
    states: Vec<State<W>>,
    links: Vec<Link>,
    applicants: [Applicant; BATCH + 4],
    waiting: usize,
    nodes: Vec<Node>,
    /// The nodes that make up the beam, best first.
    order: Vec<u32>,
    cutoff: Cutoff,
    seen: Seen,
    crowd: Crowd,
}

impl<W: Word> Layer<W> {
    pub fn new() -> Self {
        let applicant = Applicant {
            features: [0.0; INPUTS],
            node: Node::default(),
            likenesses: [0; 2],
        };
        Self {
            states: Vec::new(),
            links: Vec::new(),
            applicants: [applicant; BATCH + 4],
            waiting: 0,
            nodes: Vec::new(),
            order: Vec::new(),
            cutoff: Cutoff::new(1, 0.0),
            seen: Seen::default(),
            crowd: Crowd::default(),
        }
    }

    /// Starts again, to collect the best `width` nodes that cost less than `ceiling`.
    pub fn open(&mut self, width: usize, ceiling: f32) {
        self.links.clear();
        self.nodes.clear();
        self.cutoff = Cutoff::new(width, ceiling);
        self.seen.reset(2 * width);
        self.crowd.reset(2 * width);
    }

    /// Ranks what was offered.
    pub fn close<V: Lanes<Word = W>>(&mut self, judge: Judge) {
        self.admit::<V>(judge.model);
        self.cutoff
            .rank(self.nodes.iter().map(|node| node.cost), &mut self.order);
    }

    /// The number of nodes in the beam.
    pub fn width(&self) -> usize {
        self.order.len()
    }

    #[inline(always)]
    pub fn at(&self, rank: usize) -> (&Node, &State<W>) {
        let node = &self.nodes[self.order[rank] as usize];
        (node, &self.states[node.position as usize])
    }

    /// The beam, best first.
    #[inline(always)]
    pub fn ranked(&self) -> impl Iterator<Item = (&Node, &State<W>)> {
        (0..self.width()).map(|rank| self.at(rank))
    }

    /// The move that led to a node.
    pub fn link(&self, node: &Node) -> Link {
        self.links[node.position as usize]
    }

    /// Offers the position after a move on `side`, once for each edge that could be next. Returns
    /// true if the move ends the game.
    pub fn offer<V: Lanes<Word = W>>(
        &mut self,
        judge: Judge,
        before: &State<W>,
        link: Link,
        side: usize,
    ) -> bool {
        vectorised!(V, self.add_position::<V>(judge, before, link, side))
    }

    #[inline(always)]
    fn add_position<V: Lanes<Word = W>>(
        &mut self,
        judge: Judge,
        before: &State<W>,
        link: Link,
        side: usize,
    ) -> bool {
        let position = self.links.len();
        if position == self.states.len() {
            self.states.push(*before);
        }
        let state = &mut self.states[position];
        state.play::<V>(before, link.step);
        let seams = state.bond::<V>();
        let frame = state.frame;
        if frame.is_full() || !self.seen.is_new(state.hash::<V>()) {
            return frame.is_full();
        }
        self.links.push(link);

        let mut prospects = prospects::<V>(judge.outlook, frame, seams);
        let mut promising = 0;
        for (other, prospect) in prospects.iter_mut().enumerate() {
            let switches = other != side && frame == before.frame;
            prospect.rest += tuning::EDGE_BIAS + if switches { tuning::SWITCH_BIAS } else { 0.0 };
            promising |=
                u64::from(prospect.rest + prospect.edge - tuning::LUCK < self.cutoff.bar())
                    << other;
        }
        let views = [&*state, &state.transposed::<V>()];
        for side in Ones(promising & judge.outlook.matchable_sides::<W>(frame)) {
            let (edge, applicant) = (
                Edge::new(views[side % 2], side & 2),
                &mut self.applicants[self.waiting],
            );
            describe::<V>(&edge, &mut applicant.features);
            applicant.node = Node {
                position: position as u32,
                side: side as u8,
                rest: prospects[side % 4].rest,
                ..Node::default()
            };
            applicant.likenesses = [frame.hash(side), mix(frame.hash(side), edge.mismatch)];
            self.waiting += 1;
        }
        if self.waiting >= BATCH {
            self.admit::<V>(judge.model);
        }
        false
    }

    /// Judges the waiting applicants, and keeps those that are good enough.
    fn admit<V: Lanes>(&mut self, model: &Model) {
        vectorised!(V, self.rank_applicants::<V>(model));
    }

    #[inline(always)]
    fn rank_applicants<V: Lanes>(&mut self, model: &Model) {
        let applicants = &mut self.applicants[..std::mem::take(&mut self.waiting)];
        for applicant in &mut *applicants {
            applicant.node.edge = estimate::<V::Reals>(model, &applicant.features);
        }
        for &mut Applicant {
            node,
            likenesses: [edge, mismatch],
            ..
        } in applicants
        {
            let crowding = tuning::SAME_EDGE * self.crowd.doublings(edge)
                + tuning::SAME_MISMATCH * self.crowd.doublings(mismatch);
            let cost = node.rest + node.edge.moves + crowding;
            if self.cutoff.passes(cost) {
                self.cutoff.count(cost);
                self.crowd.join(edge);
                self.crowd.join(mismatch);
                self.nodes.push(Node { cost, ..node });
            }
        }
    }
}
