//! The beam search over the whole game, one layer for each move.

use crate::collector::Family;
use crate::edge::Edge;
use crate::fallback;
use crate::frame::{COLUMNS, ROWS, TOP};
use crate::layer::{Layer, Link};
use crate::moves::{Move, Op};
use crate::nodes::Evaluator;
use crate::preparation::prepare;
use crate::shortlist::Shortlist;
use crate::simd::{Lanes, vectorised};
use crate::state::State;
use crate::tuning;

/// After this many layers without a better position, the fallback finishes the edge.
const PATIENCE: u32 = 8;
/// The least gain, in moves, that counts as progress.
const MIN_PROGRESS: f32 = 0.25;
/// What is added to the guessed threshold at each attempt to fill a layer.
const THRESHOLD_SLACKS: [f32; 3] = [0.0, 0.5, 2.0];

/// A move that changes nothing. It leads to the first position, and comes first in the history.
const NO_MOVE: Link = Link {
    previous: 0,
    step: Move {
        op: Op::FlipV,
        left: 0,
        top: 0,
        right: 0,
        bottom: 0,
    },
};

/// The state of a search after one more layer.
pub enum Progress {
    Searching,
    /// The search has found these moves, which solve the board.
    Solved(Vec<Move>),
    DeadEnd,
}

/// A beam search in progress.
pub struct Search<'a, V: Lanes> {
    evaluator: Evaluator<'a>,
    beam: Layer<V::Word>,
    next: Layer<V::Word>,
    shortlist: Shortlist<V::Word>,
    /// The moves that led to each position that was expanded. They form a tree.
    history: Vec<Link>,
    /// The least estimate of the moves left so far.
    best_estimate: f32,
    layers_without_progress: u32,
}

impl<'a, V: Lanes> Search<'a, V> {
    /// A search from `start`, which must not be solved.
    pub fn new(evaluator: Evaluator<'a>, start: &State<V::Word>) -> Self {
        let mut search = Self {
            evaluator,
            beam: Layer::new(),
            next: Layer::new(),
            shortlist: Shortlist::new(),
            history: Vec::new(),
            best_estimate: 0.0,
            layers_without_progress: 0,
        };
        search.restart(start, NO_MOVE, evaluator.cost_to_go.cost(start.frame));
        search
    }

    pub fn beam(&self) -> &Layer<V::Word> {
        &self.beam
    }

    /// The estimated moves from the best position to the end.
    pub fn moves_left(&self) -> f32 {
        self.beam.ranked().next().map_or(0.0, |(best, _)| best.cost)
    }

    /// Searches one layer: tries the `shortlist` most promising moves, and keeps the best `width` nodes.
    pub fn advance(&mut self, width: usize, shortlist: usize) -> Progress {
        if self.beam.width() == 0 {
            return Progress::DeadEnd;
        }
        // A threshold that starts near where it will end saves most of the work on hopeless moves.
        let best = self.moves_left();
        let guess = (self.shortlist.threshold - 1.0 + tuning::THRESHOLD_SLACK)
            .clamp(best - 0.9, best + 1.0);
        for slack in THRESHOLD_SLACKS {
            vectorised!(
                V,
                self.shortlist
                    .fill::<V>(&self.beam, shortlist, guess + slack)
            );
            self.next
                .reset(width, self.shortlist.threshold + 0.5 + slack);
            let last = vectorised!(V, self.try_shortlist());
            if let Some(last) = last.or_else(|| self.try_all_moves_if_tiny(width)) {
                return Progress::Solved(self.trace(last));
            }
            self.next.finish::<V>(self.evaluator);
            if self.next.width() > self.beam.width().min(width) / 4 {
                break;
            }
        }
        if self.next.width() == 0 || self.layers_without_progress >= PATIENCE {
            return vectorised!(V, self.fall_back());
        }
        std::mem::swap(&mut self.beam, &mut self.next);
        self.layers_without_progress += 1;
        if self.moves_left() < self.best_estimate - MIN_PROGRESS {
            self.best_estimate = self.moves_left();
            self.layers_without_progress = 0;
        }
        Progress::Searching
    }

    /// Plays the shortlisted moves into the next layer. Returns one that ends the game, if any.
    #[inline(always)]
    fn try_shortlist(&mut self) -> Option<Link> {
        let mut prepared = State::blank();
        for siblings in self
            .shortlist
            .proposals
            .chunk_by(|a, b| a.parent == b.parent)
        {
            let rank = siblings[0].parent as usize;
            let (node, state) = self.beam.at(rank);
            let side = usize::from(node.side);
            let previous = self.history.len() as u32;
            self.history.push(self.beam.link(node));
            let edge = Edge::new(state, side);
            for proposal in siblings {
                let step = proposal.candidate.step::<V>(&edge);
                let mut before = state;
                let mut link = Link { previous, step };
                if proposal.candidate.packed.family() == Family::Preparation {
                    let Some(pull) = prepare::<V>(&edge, step, &mut prepared) else {
                        continue;
                    };
                    before = &prepared;
                    link = Link {
                        previous: self.history.len() as u32,
                        step: pull,
                    };
                    self.history.push(Link {
                        step,
                        ..self.beam.link(node)
                    });
                }
                if self.next.offer::<V>(self.evaluator, before, link) {
                    return Some(link);
                }
            }
        }
        None
    }

    /// Plays every possible move of the best positions whose protein is tiny. There any move touches
    /// several edges, so one edge's clutter says little. Returns a move that ends the game, if any.
    fn try_all_moves_if_tiny(&mut self, width: usize) -> Option<Link> {
        let mut tried = Vec::new();
        for (node, state) in self.beam.ranked().take(
            width
                .div_ceil(tuning::TINY_ONE_IN)
                .min(tuning::TINY_MAX_NODES),
        ) {
            let (length, depth) = state.frame.shape::<V::Word>(TOP);
            if length * depth > tuning::TINY_AREA || tried.contains(&node.position) {
                continue;
            }
            tried.push(node.position);
            let previous = self.history.len() as u32;
            self.history.push(self.beam.link(node));
            for step in Move::all_within(
                state.frame.extent::<V::Word>(COLUMNS),
                state.frame.extent::<V::Word>(ROWS),
            ) {
                if self
                    .next
                    .offer::<V>(self.evaluator, state, Link { previous, step })
                {
                    return Some(Link { previous, step });
                }
            }
        }
        None
    }

    /// Replaces the beam by the one position after `link`'s move, which costs about `guess`.
    fn restart(&mut self, before: &State<V::Word>, link: Link, guess: f32) {
        for attempt in 1..64 {
            self.beam.reset(4, guess + 2.0 * attempt as f32);
            self.beam.offer::<V>(self.evaluator, before, link);
            self.beam.finish::<V>(self.evaluator);
            if self.beam.width() > 0 {
                break;
            }
        }
        self.best_estimate = self.moves_left();
        self.shortlist.threshold = self.best_estimate + 1.5;
        self.layers_without_progress = 0;
    }

    /// Bonds the best node's edge without searching, so that every search ends.
    #[inline(always)]
    fn fall_back(&mut self) -> Progress {
        let (node, &(mut state)) = self.beam.at(0);
        let side = usize::from(node.side);
        let mut link = self.beam.link(node);
        loop {
            let before = state;
            let Some(step) = fallback::next_move(&Edge::new(&before, side)) else {
                return Progress::DeadEnd;
            };
            self.history.push(link);
            link = Link {
                previous: self.history.len() as u32 - 1,
                step,
            };
            state.play::<V>(&before, link.step);
            state.bond();
            if state.frame.is_full() {
                return Progress::Solved(self.trace(link));
            }
            if state.frame != before.frame {
                self.restart(&before, link, self.evaluator.cost_to_go.cost(state.frame));
                return Progress::Searching;
            }
        }
    }

    /// The moves from the start of the game up to and including `last`.
    fn trace(&self, last: Link) -> Vec<Move> {
        let links = std::iter::successors(Some(last), |link| {
            Some(self.history[link.previous as usize])
        });
        let mut moves: Vec<_> = links
            .map(|link| link.step)
            .take_while(|&step| step != NO_MOVE.step)
            .collect();
        moves.reverse();
        moves
    }
}
