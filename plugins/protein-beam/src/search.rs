//! The beam search over the whole game, one layer for each move.

use crate::edge::Edge;
use crate::fallback;
use crate::frame::{COLUMNS, ROWS, TOP};
use crate::judging::Judge;
use crate::layer::{Layer, Link};
use crate::moves::{Move, Op};
use crate::preparation::prepare;
use crate::shortlist::Shortlist;
use crate::sieve::Family;
use crate::simd::{Lanes, vectorised};
use crate::state::State;
use crate::tuning;

/// After this many layers without a better position, the fallback finishes the edge.
const PATIENCE: u32 = 8;
/// The least gain, in moves, that counts as progress.
const PROGRESS: f32 = 0.25;
/// What is added to the guessed bar at each attempt to fill a layer.
const LENIENCE: [f32; 3] = [0.0, 0.5, 2.0];

/// Changes nothing. It leads to the first position, and comes first in the trail.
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

pub enum Progress {
    Searching,
    /// The moves of a whole game.
    Solved(Vec<Move>),
    DeadEnd,
}

pub struct Search<'a, V: Lanes> {
    judge: Judge<'a>,
    beam: Layer<V::Word>,
    next: Layer<V::Word>,
    shortlist: Shortlist<V::Word>,
    /// The moves that led to the positions that were played from.
    trail: Vec<Link>,
    record: f32,
    layers_since_record: u32,
}

impl<'a, V: Lanes> Search<'a, V> {
    /// A search from `start`, which must not be solved.
    pub fn new(judge: Judge<'a>, start: &State<V::Word>) -> Self {
        let mut search = Self {
            judge,
            beam: Layer::new(),
            next: Layer::new(),
            shortlist: Shortlist::new(),
            trail: Vec::new(),
            record: 0.0,
            layers_since_record: 0,
        };
        search.restart(start, NO_MOVE, judge.outlook.cost(start.frame));
        search
    }

    pub fn beam(&self) -> &Layer<V::Word> {
        &self.beam
    }

    /// The estimated moves from the best position to the end.
    pub fn moves_left(&self) -> f32 {
        self.beam.ranked().next().map_or(0.0, |(best, _)| best.cost)
    }

    /// Tries the `shortlist` most promising moves, and keeps the best `width` results.
    pub fn advance(&mut self, width: usize, shortlist: usize) -> Progress {
        if self.beam.width() == 0 {
            return Progress::DeadEnd;
        }
        // A bar that starts near where it will end saves most of the work on hopeless moves.
        let best = self.moves_left();
        let guess = (self.shortlist.bar - 1.0 + tuning::BAR_SLACK).clamp(best - 0.9, best + 1.0);
        for lenience in LENIENCE {
            vectorised!(
                V,
                self.shortlist
                    .draw_up::<V>(&self.beam, shortlist, guess + lenience)
            );
            self.next.open(width, self.shortlist.bar + 0.5 + lenience);
            let last = vectorised!(V, self.try_shortlist());
            if let Some(last) = last.or_else(|| self.try_everything(width)) {
                return Progress::Solved(self.trace(last));
            }
            self.next.close::<V>(self.judge);
            if self.next.width() > self.beam.width().min(width) / 4 {
                break;
            }
        }
        if self.next.width() == 0 || self.layers_since_record >= PATIENCE {
            return vectorised!(V, self.fall_back());
        }
        std::mem::swap(&mut self.beam, &mut self.next);
        self.layers_since_record += 1;
        if self.moves_left() < self.record - PROGRESS {
            (self.record, self.layers_since_record) = (self.moves_left(), 0);
        }
        Progress::Searching
    }

    /// Makes the proposed moves and offers their results. Returns one that ends the game, if any.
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
            let (side, previous) = (usize::from(node.side), self.trail.len() as u32);
            self.trail.push(self.beam.link(node));
            let edge = Edge::new(state, side);
            for proposal in siblings {
                let step = proposal.candidate.step::<V>(&edge);
                let (mut before, mut link) = (state, Link { previous, step });
                if proposal.candidate.kind.family == Family::Preparation {
                    let Some(pull) = prepare::<V>(&edge, step, &mut prepared) else {
                        continue;
                    };
                    before = &prepared;
                    link = Link {
                        previous: self.trail.len() as u32,
                        step: pull,
                    };
                    self.trail.push(Link {
                        step,
                        ..self.beam.link(node)
                    });
                }
                if self.next.offer::<V>(self.judge, before, link) {
                    return Some(link);
                }
            }
        }
        None
    }

    /// In a tiny protein any move touches several edges, so one edge's clutter says little about it.
    /// This offers every move from the best such positions. Returns one that ends the game, if any.
    fn try_everything(&mut self, width: usize) -> Option<Link> {
        let mut tried = Vec::new();
        for (node, state) in self
            .beam
            .ranked()
            .take(width.div_ceil(tuning::TINY_ONE_IN).min(tuning::TINY_MOST))
        {
            let (length, depth) = state.frame.shape::<V::Word>(TOP);
            if length * depth > tuning::TINY_AREA || tried.contains(&node.position) {
                continue;
            }
            tried.push(node.position);
            let previous = self.trail.len() as u32;
            self.trail.push(self.beam.link(node));
            for step in Move::all_within(
                state.frame.extent::<V::Word>(COLUMNS),
                state.frame.extent::<V::Word>(ROWS),
            ) {
                if self
                    .next
                    .offer::<V>(self.judge, state, Link { previous, step })
                {
                    return Some(Link { previous, step });
                }
            }
        }
        None
    }

    /// Drops the beam and goes on from the position after one move, which costs about `guess`.
    fn restart(&mut self, before: &State<V::Word>, link: Link, guess: f32) {
        for attempt in 1..64 {
            self.beam.open(4, guess + 2.0 * attempt as f32);
            self.beam.offer::<V>(self.judge, before, link);
            self.beam.close::<V>(self.judge);
            if self.beam.width() > 0 {
                break;
            }
        }
        self.record = self.moves_left();
        (self.shortlist.bar, self.layers_since_record) = (self.record + 1.5, 0);
    }

    /// Makes the best position bond without searching, so that every search ends.
    #[inline(always)]
    fn fall_back(&mut self) -> Progress {
        let (node, &(mut state)) = self.beam.at(0);
        let (side, mut link) = (usize::from(node.side), self.beam.link(node));
        loop {
            let before = state;
            let Some(step) = fallback::next_move(&Edge::new(&before, side)) else {
                return Progress::DeadEnd;
            };
            self.trail.push(link);
            link = Link {
                previous: self.trail.len() as u32 - 1,
                step,
            };
            state.play::<V>(&before, link.step);
            state.bond();
            if state.frame.is_full() {
                return Progress::Solved(self.trace(link));
            }
            if state.frame != before.frame {
                self.restart(&before, link, self.judge.outlook.cost(state.frame));
                return Progress::Searching;
            }
        }
    }

    fn trace(&self, last: Link) -> Vec<Move> {
        let links =
            std::iter::successors(Some(last), |link| Some(self.trail[link.previous as usize]));
        let mut moves: Vec<_> = links
            .map(|link| link.step)
            .take_while(|&step| step != NO_MOVE.step)
            .collect();
        moves.reverse();
        moves
    }
}
