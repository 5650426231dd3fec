//! Plays games with the model so far, and works out a better estimate for some of their positions.

use boardbench_plugin_api::protein::{Board, Rect, generate};

use super::Random;
use super::least_squares::LeastSquares;
use crate::candidates::Finder;
use crate::clutter::clutter;
use crate::depth::deepen;
use crate::edge::Edge;
use crate::evaluation::{CLUTTER_UNIT, estimate};
use crate::features::{Features, describe};
use crate::frame::TOP;
use crate::judging::Judge;
use crate::model::{INPUTS, Model};
use crate::outlook::Outlook;
use crate::plan::to_state;
use crate::search::{Progress, Search};
use crate::sieve::Candidate;
use crate::simd::{Job, Lanes, Path, vectorised};
use crate::state::State;

const WIDTH: usize = 16;
/// The moves that are tried from a position to find its value.
const TRIED: usize = 16;
/// Of those, the ones that teach what a good move leads to.
const GOOD: usize = 6;

pub struct Sample {
    pub features: Features,
    /// One more than the edge needs after the best move.
    pub moves: f32,
    /// For some good moves: the clutter after, in units from one less than now, and the estimate.
    pub children: Vec<(f32, f32)>,
}

pub struct Sampler<'a> {
    pub model: &'a Model,
    pub random: &'a mut Random,
    pub samples: Vec<Sample>,
    pub fresh_edges: &'a mut LeastSquares,
}

impl Sampler<'_> {
    /// Some games start from a random rectangle, so that every shape is met.
    pub fn play_game(&mut self) {
        let size = if self.random.below(12) == 0 { 64 } else { 32 };
        let mut board = generate(size, self.random.seed()).expect("the size is valid");
        let mut layers = usize::MAX;
        if size > 32 || self.random.below(5) != 0 {
            let mut extent = || {
                let length = 1 + self.random.below(size - 1);
                let centred = (size - 1 - length) / 2;
                (centred as i32, length as i32)
            };
            let ((left, width), (top, height)) = (extent(), extent());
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

    /// Samples an edge of the position, that edge after a good move, and one of the other edges.
    #[inline(always)]
    fn study<V: Lanes>(
        &mut self,
        finder: &mut Finder<V::Word>,
        state: &State<V::Word>,
        side: usize,
    ) {
        let mut turned = *state;
        turned.face::<V>(state, side);
        if let Some(child) = vectorised!(V, self.sample::<V>(finder, &turned)) {
            vectorised!(V, self.sample::<V>(finder, &child));
        }
        let other = (side + 1 + self.random.below(3)) % 4;
        if state.frame.is_open(other) {
            turned.face::<V>(state, other);
            let moves = estimate::<V::Reals>(self.model, &features::<V>(&turned)).moves;
            self.fresh_edges.add(
                turned.frame.shape::<V::Word>(TOP),
                clutter::<V::Word>(turned.mismatch()),
                moves,
            );
        }
    }

    /// Samples the top edge, and returns a position that a good move leads to.
    #[inline(always)]
    fn sample<V: Lanes>(
        &mut self,
        finder: &mut Finder<V::Word>,
        state: &State<V::Word>,
    ) -> Option<State<V::Word>> {
        let now = clutter::<V::Word>(state.mismatch()) as f32;
        let (mut best, mut children) = (f32::MAX, Vec::new());
        let (choice, mut child, mut chosen) = (self.random.below(GOOD), *state, None);
        let edge = Edge::new(state, TOP);
        for (rank, candidate) in best_moves::<V>(finder, state).into_iter().enumerate() {
            let (step, mismatch) = (candidate.step(&edge), candidate.mismatch);
            if mismatch == 0 {
                best = 0.0;
                continue;
            }
            child.play::<V>(state, deepen::<V>(state, step));
            let moves = estimate::<V::Reals>(self.model, &features::<V>(&child))
                .moves
                .max(1.0);
            best = best.min(moves);
            if rank < GOOD {
                children.push((
                    (clutter::<V::Word>(mismatch) as f32 - now) / CLUTTER_UNIT + 1.0,
                    moves,
                ));
            }
            if rank <= choice {
                chosen = Some(child);
            }
        }
        if best < f32::MAX {
            self.samples.push(Sample {
                features: features::<V>(state),
                moves: best + 1.0,
                children,
            });
        }
        chosen
    }
}

/// The moves that leave the least clutter, one for each mismatch mask.
#[inline(always)]
fn best_moves<V: Lanes>(finder: &mut Finder<V::Word>, state: &State<V::Word>) -> Vec<Candidate> {
    let (edge, mut found) = (Edge::new(state, TOP), Vec::new());
    for gain in [20, 15, 10, 5, 0] {
        found.clear();
        let limit = clutter::<V::Word>(edge.mismatch).saturating_sub(gain) + 1;
        finder.find::<V>(&edge, limit, |candidate| found.push(candidate));
        if found.len() >= TRIED || found.iter().any(|candidate| candidate.mismatch == 0) {
            break;
        }
    }
    found.sort_by_cached_key(|candidate| {
        (clutter::<V::Word>(candidate.mismatch), candidate.mismatch)
    });
    found.dedup_by_key(|candidate| candidate.mismatch);
    found.truncate(TRIED);
    found
}

#[inline(always)]
fn features<V: Lanes>(state: &State<V::Word>) -> Features {
    let mut features = [0.0; INPUTS];
    describe::<V>(&Edge::new(state, TOP), &mut features);
    features
}

struct Game<'a, 'b> {
    sampler: &'a mut Sampler<'b>,
    board: &'a Board,
    layers: usize,
}

impl Job for Game<'_, '_> {
    type Output = ();

    fn run<V: Lanes>(self) {
        let (model, start) = (self.sampler.model, to_state(self.board));
        let outlook = vectorised!(V, Outlook::new::<V>(model, &start));
        let mut search = Search::<V>::new(
            Judge {
                model,
                outlook: &outlook,
            },
            &start,
        );
        let mut finder = Finder::new();
        for _ in 0..self.layers {
            for (node, state) in search
                .beam()
                .ranked()
                .skip(self.sampler.random.below(4))
                .step_by(4)
            {
                vectorised!(
                    V,
                    self.sampler
                        .study::<V>(&mut finder, state, node.side.into())
                );
            }
            if !matches!(search.advance(WIDTH, 2 * WIDTH), Progress::Searching) {
                break;
            }
        }
    }
}
