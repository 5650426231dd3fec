//! One layer of the beam: positions that took the same number of moves, each with an edge to work on.

use crate::bits::Word;
use crate::judging::{Batch, Judge, Node};
use crate::moves::Move;
use crate::ranking::{Cells, Crowd, Cutoff, Tag};
use crate::simd::{Lanes, vectorised};
use crate::state::State;
use crate::tuning;

/// More than a layer of the default width holds. Room costs nothing until it is used, but to grow
/// would copy the positions to new pages, which on a small board takes a quarter of the time.
const USUAL_STATES: usize = 4096;

/// A move, and the place in the search's trail of the move before it.
#[derive(Clone, Copy)]
pub struct Link {
    pub previous: u32,
    pub step: Move,
}

pub struct Layer<W: Word> {
    /// A position for each link, and then old ones, kept to be overwritten.
    states: Vec<State<W>>,
    links: Vec<Link>,
    /// The edges of the latest positions, which are not judged yet.
    batch: Box<Batch<W>>,
    nodes: Vec<Node>,
    /// The nodes that make up the beam, best first.
    order: Vec<u32>,
    cutoff: Cutoff,
    seen: Cells<Tag>,
    crowds: Cells<Crowd>,
}

impl<W: Word> Layer<W> {
    pub fn new() -> Self {
        Self {
            states: Vec::with_capacity(USUAL_STATES),
            links: Vec::new(),
            batch: Box::new(Batch::new()),
            nodes: Vec::new(),
            order: Vec::new(),
            cutoff: Cutoff::new(1, 0.0),
            seen: Cells::default(),
            crowds: Cells::default(),
        }
    }

    /// Starts again, to collect the best `width` nodes that cost less than `ceiling`.
    pub fn open(&mut self, width: usize, ceiling: f32) {
        self.links.clear();
        self.nodes.clear();
        self.cutoff = Cutoff::new(width, ceiling);
        self.seen.reset(3 * width);
        self.crowds.reset(3 * width);
    }

    /// Offers the position after a move. Returns true if the move ends the game.
    pub fn offer<V: Lanes<Word = W>>(
        &mut self,
        judge: Judge,
        before: &State<W>,
        link: Link,
    ) -> bool {
        if self.batch.is_full() {
            self.judge_batch::<V>(judge);
        }
        let position = self.links.len();
        if position == self.states.len() {
            self.states.push(State::blank());
        }
        let state = &mut self.states[position];
        vectorised!(V, {
            state.play::<V>(before, link.step);
            let (seams, hash) = (state.bond(), state.hash());
            let (frame, bar) = (state.frame, self.cutoff.bar());
            // Moves on different cells commute, so a position often comes twice.
            if self.seen.of(hash).is_new(hash)
                && self
                    .batch
                    .push::<V>(judge.outlook, position, frame, seams, bar)
            {
                self.links.push(link);
            }
        });
        state.frame.is_full()
    }

    /// Ranks what was offered.
    pub fn close<V: Lanes<Word = W>>(&mut self, judge: Judge) {
        self.judge_batch::<V>(judge);
        self.cutoff
            .rank(self.nodes.iter().map(|node| node.cost), &mut self.order);
    }

    /// Makes nodes of the latest positions, and keeps those that are good enough.
    fn judge_batch<V: Lanes<Word = W>>(&mut self, judge: Judge) {
        let (bar, mut admitted) = (self.cutoff.bar(), 0);
        let applicants = vectorised!(V, self.batch.judge::<V>(judge.model, &self.states));
        for index in 0..applicants.len() {
            let (mut node, [edge, mismatch]) = applicants[index];
            node.cost += tuning::SAME_EDGE * self.crowds.of(edge).doublings()
                + tuning::SAME_MISMATCH * self.crowds.of(mismatch).doublings();
            self.crowds.of(edge).join_if(node.cost < bar);
            self.crowds.of(mismatch).join_if(node.cost < bar);
            applicants[admitted].0 = node;
            admitted += usize::from(node.cost < bar);
        }
        for &(node, _) in &applicants[..admitted] {
            self.cutoff.count(node.cost);
            self.nodes.push(node);
        }
        self.cutoff.tighten();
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
}
