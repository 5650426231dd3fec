//! Plays games with the model so far, and works out a better estimate for some of their positions.

use boardbench_plugin_api::protein::{Board, Rect, generate};

use super::Random;
use super::least_squares::LeastSquares;
use crate::bits::Word;
use crate::candidates::Finder;
use crate::clutter::clutter;
use crate::collector::{Candidate, FAMILIES};
use crate::cost_to_go::{CostToGo, smooth_min};
use crate::edge::Edge;
use crate::evaluation::CLUTTER_UNIT;
use crate::features::{Features, INPUT_ONE};
use crate::model::{INPUTS, Model, OUTPUT_ONE};
use crate::nodes::Evaluator;
use crate::plan::to_state;
use crate::search::{Progress, Search};
use crate::simd::{Job, Lanes, Path, vectorised};
use crate::state::State;

const WIDTH: usize = 16;
/// How many moves are tried from a position to find its value.
const MOVES_TRIED: usize = 16;
/// How many of the tried moves become a sample's [`Child`]ren.
const MAX_CHILDREN: usize = 12;
/// Moves whose estimates differ by less than this are worth more than the best of them alone.
const CLOSE: f32 = 0.25;

/// One edge, and the estimates that the network is to learn for it.
pub struct Sample {
    pub features: [f32; INPUTS],
    /// The target for the edge: one more than the moves that it needs after the best move.
    pub moves: f32,
    pub children: Vec<Child>,
}

/// A good move from a sample, and the estimate after it.
pub struct Child {
    pub family: usize,
    /// The change in clutter, in units of [`CLUTTER_UNIT`], plus 1.
    pub clutter: f32,
    pub moves: f32,
}

/// Buffers that are reused from one sample to the next.
struct Scratch<W: Word> {
    finder: Finder<W>,
    features: Features<W>,
}

/// Collects training samples from games that `model` plays.
pub struct Sampler<'a> {
    pub model: &'a Model,
    pub random: &'a mut Random,
    pub samples: Vec<Sample>,
    pub untouched_edges: &'a mut LeastSquares,
}

impl Sampler<'_> {
    /// Plays one game and samples its positions. Most games are small or start from a random
    /// rectangle, so that every shape of protein is met.
    pub fn play_game(&mut self) {
        let size = match self.random.below(16) {
            0 => 64,
            1..6 => 12,
            _ => 32,
        };
        let mut board = generate(size, self.random.seed()).expect("the size is valid");
        let mut layers = usize::MAX;
        if size > 32 || size == 32 && self.random.below(4) != 0 {
            let mut extent = || {
                let length = 1 + self.random.below(size - 1);
                let centred = (size - 1 - length) / 2;
                (centred as i32, length as i32)
            };
            let (left, width) = extent();
            let (top, height) = extent();
            let protein = Rect::new(left, top, width, height);
            board = Board::with_protein(size, board.cells(), protein).expect("the protein fits");
            layers = 30;
        }
        Path::fastest().run(
            size,
            Game {
                sampler: self,
                board: &board,
                layers,
            },
        );
    }

    /// Samples an edge of the position, and that edge after a good move.
    #[inline(always)]
    fn sample_with_child<V: Lanes>(
        &mut self,
        scratch: &mut Scratch<V::Word>,
        state: &State<V::Word>,
        side: usize,
    ) {
        if let Some(child) = vectorised!(V, self.sample::<V>(scratch, &Edge::new(state, side))) {
            vectorised!(V, self.sample::<V>(scratch, &Edge::new(&child, side)));
        }
    }

    /// Samples an edge, and returns a position that a good move leads to. It also adds one of the
    /// position's other edges to the fit of untouched edges.
    #[inline(always)]
    fn sample<V: Lanes>(
        &mut self,
        scratch: &mut Scratch<V::Word>,
        edge: &Edge<V::Word>,
    ) -> Option<State<V::Word>> {
        let candidates = best_moves::<V>(&mut scratch.finder, edge);
        let bonds = candidates.first()?.mismatch == 0;
        let other = Edge::new(edge.state, (edge.side + 1 + self.random.below(3)) % 4);
        let other = other
            .state
            .frame
            .is_open(other.side)
            .then_some(other)
            .filter(|other| other.mismatch != 0);
        scratch.features.push::<V>(edge);
        scratch.features.push::<V>(other.as_ref().unwrap_or(edge));
        let mut results = Vec::new();
        for candidate in candidates.into_iter().skip(bonds.into()) {
            if let Some(state) = candidate.result::<V>(edge) {
                scratch.features.push::<V>(&Edge::new(&state, edge.side));
                results.push((candidate, state));
            }
        }
        let inputs = scratch.features.take::<V>();
        let [estimates, ..] = vectorised!(V, self.model.run(inputs));
        let estimates = estimates.map(|moves| f32::from(moves) / OUTPUT_ONE);
        let clutter = clutter::<V::Word>;
        if let Some(other) = other {
            let shape = other.state.frame.shape::<V::Word>(other.side);
            self.untouched_edges
                .add(shape, clutter(other.mismatch), estimates[1]);
        }
        let children = results
            .iter()
            .zip(&estimates[2..])
            .map(|((candidate, _), moves)| Child {
                family: candidate.packed.family() as usize,
                clutter: (clutter(candidate.mismatch) as f32 - clutter(edge.mismatch) as f32)
                    / CLUTTER_UNIT
                    + 1.0,
                moves: moves.max(1.0),
            });
        let best = children
            .clone()
            .map(|child| child.moves)
            .reduce(|a, b| smooth_min(a, b, CLOSE));
        self.samples.push(Sample {
            features: inputs
                .each_ref()
                .map(|input| f32::from(input[0]) / f32::from(INPUT_ONE)),
            moves: if bonds { 1.0 } else { 1.0 + best?.max(1.0) },
            children: children.take(MAX_CHILDREN).collect(),
        });
        let choice = self.random.below(MAX_CHILDREN / 2);
        results
            .iter()
            .take(choice + 1)
            .next_back()
            .map(|&(_, state)| state)
    }
}

/// The moves at an edge that leave the least [clutter](crate::clutter), which measures how
/// scattered the edge's wrong cells are. Of moves that leave the same cells wrong, one is kept.
#[inline(always)]
fn best_moves<V: Lanes>(finder: &mut Finder<V::Word>, edge: &Edge<V::Word>) -> Vec<Candidate> {
    let mut found = Vec::new();
    for gain in [14, 9, 5, 0] {
        found.clear();
        let limit = clutter::<V::Word>(edge.mismatch).saturating_sub(gain) + 1;
        finder.find::<V>(edge, [limit; FAMILIES], |candidate| found.push(candidate));
        if found.len() >= MOVES_TRIED || found.iter().any(|candidate| candidate.mismatch == 0) {
            break;
        }
    }
    found.sort_by_cached_key(|candidate| {
        (clutter::<V::Word>(candidate.mismatch), candidate.mismatch)
    });
    found.dedup_by_key(|candidate| candidate.mismatch);
    found.truncate(MOVES_TRIED);
    found
}

struct Game<'a, 'b> {
    sampler: &'a mut Sampler<'b>,
    board: &'a Board,
    layers: usize,
}

impl Job for Game<'_, '_> {
    type Output = ();

    fn run<V: Lanes>(self) {
        let model = self.sampler.model;
        let start = to_state(self.board);
        let cost_to_go = vectorised!(V, CostToGo::new::<V>(model, &start));
        let mut search = Search::<V>::new(
            Evaluator {
                model,
                cost_to_go: &cost_to_go,
            },
            &start,
        );
        let mut scratch = Scratch {
            finder: Finder::new(),
            features: Features::new(),
        };
        for _ in 0..self.layers {
            for (node, state) in search
                .beam()
                .ranked()
                .skip(self.sampler.random.below(2))
                .step_by(2)
            {
                vectorised!(
                    V,
                    self.sampler
                        .sample_with_child::<V>(&mut scratch, state, node.side.into())
                );
            }
            if !matches!(search.advance(WIDTH, 3 * WIDTH), Progress::Searching) {
                break;
            }
        }
    }
}
