//! `protein-beam`: a beam search over the whole protein game, on bit planes.
//!
//! It plans every move in its first call. `docs/bundled/protein-beam.md` explains the method.

mod bits;
mod candidates;
mod clutter;
mod collector;
mod cost_to_go;
mod cover;
mod depth;
mod edge;
mod evaluation;
mod fallback;
mod features;
#[cfg(feature = "fit")]
#[doc(hidden)]
pub mod fit;
mod frame;
mod layer;
mod model;
mod moves;
mod nodes;
mod pace;
mod parameters;
mod plan;
mod preparation;
mod ranking;
mod screen;
mod search;
mod shortlist;
mod simd;
mod squares;
mod state;
#[cfg(test)]
mod tests;
mod tuning;
mod turns;

use boardbench_plugin_api::protein::{Board, Move, Protein};
use boardbench_plugin_api::{Action, Setup, SetupError, Solver, Turn};

use parameters::Parameters;

/// The solver. Its parameters are `effort`, `width`, `shortlist` and `path`.
#[derive(Debug)]
pub struct ProteinBeam {
    parameters: Parameters,
    /// The moves that are planned and not yet made.
    planned: std::vec::IntoIter<Move>,
}

impl Solver for ProteinBeam {
    type Game = Protein;
    const NAME: &'static str = "protein-beam";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self {
            parameters: Parameters::new(setup)?,
            planned: Vec::new().into_iter(),
        })
    }

    fn next_move(&mut self, board: &Board, turn: &Turn) -> Action<Move> {
        if self.planned.len() == 0 {
            match plan::plan(board, self.parameters, &model::FITTED, turn.time_left()) {
                Some(moves) => self.planned = moves.into_iter(),
                None => {
                    return Action::GiveUp(
                        "every way to grow that it tried meets a dead end".into(),
                    );
                }
            }
        }
        self.planned.next().map_or(Action::Finish, Action::Play)
    }
}
