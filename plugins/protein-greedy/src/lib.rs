//! A protein solver with no lookahead: it reads only the protein and the cells next to it, and
//! bonds one edge at a time in as few moves as it can find.
//!
//! Its parameter `width` is the number of plans for an edge that it keeps at each move.

mod plan;
mod strip;

use boardbench_plugin_api::protein::{Board, Edge, Move, Protein, Rect};
use boardbench_plugin_api::{Action, Setup, SetupError, Solver, Turn};

use strip::{Frame, Strip};

const DEFAULT_WIDTH: usize = 8;
const MAX_WIDTH: usize = 4096;

/// The `protein-greedy` solver, which holds what is left of its plan for one edge.
pub struct ProteinGreedy {
    width: usize,
    /// The protein that the plan is for. Any bond, even a lucky one elsewhere, ends the plan.
    planned_for: Option<Rect>,
    plan: std::vec::IntoIter<Move>,
}

impl Solver for ProteinGreedy {
    type Game = Protein;
    const NAME: &'static str = "protein-greedy";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        setup.allow_only(&["width"])?;
        let width = setup.param_in("width", 1..=MAX_WIDTH)?;
        Ok(Self {
            width: width.unwrap_or(DEFAULT_WIDTH),
            planned_for: None,
            plan: Vec::new().into_iter(),
        })
    }

    fn next_move(&mut self, board: &Board, _: &Turn) -> Action<Move> {
        if self.planned_for != Some(board.protein()) {
            self.planned_for = Some(board.protein());
            self.plan = plan_an_edge(board, self.width).into_iter();
        }
        match self.plan.next() {
            Some(chosen) => Action::Play(chosen),
            None => Action::GiveUp("dead end: no edge can be matched".into()),
        }
    }
}

/// The moves that bond one more edge, or none at a dead end.
fn plan_an_edge(board: &Board, width: usize) -> Vec<Move> {
    // Short edges first: that keeps the protein square, with many rows to draw cells from.
    let mut frames = Edge::ALL.map(|edge| Frame::new(board.protein(), edge));
    frames.sort_by_key(|frame| frame.length());
    let Some(frame) = frames.into_iter().find(|frame| board.can_match(frame.edge)) else {
        return Vec::new();
    };
    let moves = plan::search(Strip::read(board, frame), width);
    moves.into_iter().map(|step| frame.on_board(step)).collect()
}
