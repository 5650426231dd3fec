//! The plainest protein solver: it picks an edge and matches its cells one at a time.

use boardbench_plugin_api::protein::{Board, Edge, Move, Operation, Protein, Rect};
use boardbench_plugin_api::{Action, Setup, SetupError, Solver, Turn};

/// The `protein-simple` solver. It keeps no plan, so an edge that bonds by luck cannot spoil one.
pub struct ProteinSimple;

impl Solver for ProteinSimple {
    type Game = Protein;
    const NAME: &'static str = "protein-simple";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        setup.allow_only(&[])?;
        Ok(Self)
    }

    fn next_move(&mut self, board: &Board, _: &Turn) -> Action<Move> {
        let edge = Edge::ALL.into_iter().find(|&edge| board.can_match(edge));
        match edge.and_then(|edge| fix_first_mismatch(board, edge)) {
            Some(chosen) => Action::Play(chosen),
            None => Action::GiveUp("dead end: no edge can be matched".into()),
        }
    }
}

/// The next move towards matching the first wrong cell of `edge`. It keeps the cells before that one.
fn fix_first_mismatch(board: &Board, edge: Edge) -> Option<Move> {
    let (dx, dy) = edge.outward();
    let held = |(x, y)| board.acid(x, y);
    let wanted = |(x, y)| board.acid(x + dx, y + dy).complement();
    let line = board.protein().inside(edge);
    let gap = line.cells().find(|&cell| held(cell) != wanted(cell))?;

    // No move changes a cell's class, so fetch the nearest spare cell of the right one.
    let is_kept = |cell| cell < gap && line.contains(Rect::spanning(cell, cell));
    let spare = board
        .protein()
        .cells()
        .filter(|&cell| held(cell).class() == wanted(gap).class() && !is_kept(cell))
        .min_by_key(|&(x, y)| (x - gap.0).abs() + (y - gap.1).abs())?;

    // It travels along the edge first and then out to it, and is inverted if need be.
    let behind_gap = match edge {
        Edge::Left | Edge::Right => (spare.0, gap.1),
        Edge::Top | Edge::Bottom => (gap.0, spare.1),
    };
    let path = Rect::spanning(spare, if spare == behind_gap { gap } else { behind_gap });
    let operation = match (path.width, path.height) {
        (0, 0) => Operation::Invert,
        (0, _) => Operation::FlipV,
        _ => Operation::FlipH,
    };
    Some(Move::new(operation, path))
}
