//! Preparations: moves that are inserted before the last one, to improve the line that it pulled to
//! the edge.
//!
//! A square that turns at the edge must have the edge for its top row. Deep in the protein it may
//! lie at any height around the line, and stick out beyond the pull. So there are several times as
//! many such moves to choose from, and each still costs one move.

use std::hint::select_unpredictable;

use crate::bits::{Word, span};
use crate::edge::Edge;
use crate::moves::{Move, Op};
use crate::simd::Lanes;
use crate::state::State;

/// A pull: a flip that brought part of a deeper line to the edge.
#[derive(Clone, Copy)]
pub struct Pull {
    /// The index of the line that the cells came from.
    pub source: usize,
    /// The first and the last cell that it moved.
    pub cells: (usize, usize),
    /// The first and the last cell that it may be widened to.
    pub widest: (usize, usize),
}

impl Pull {
    /// The position's last move, if that was a pull to this edge.
    #[inline(always)]
    pub fn last_to<W: Word>(edge: &Edge<W>) -> Option<Self> {
        let step = edge.state.last?;
        let is_row = edge.side.is_multiple_of(2);
        let flip = select_unpredictable(is_row, Op::FlipV, Op::FlipH);
        let (first, last) = select_unpredictable(is_row, step.columns(), step.rows());
        let (top, bottom) = select_unpredictable(is_row, step.rows(), step.columns());
        if (step.op != flip) | (top != edge.line) & (bottom != edge.line) | (top == bottom) {
            return None;
        }
        // A pull may widen up to a run of three matches, or to the end of the edge.
        let matches = !(edge.mismatch | span(first, last));
        let runs = matches & matches >> 1 & matches >> 2;
        let kept = runs | runs << 1 | runs << 2 | !edge.cells;
        Some(Self {
            source: top + bottom - edge.line,
            cells: (first, last),
            widest: (
                64 - (kept & span(0, first)).leading_zeros() as usize,
                ((kept & span(last, 63)).trailing_zeros() - 1) as usize,
            ),
        })
    }

    /// Sets `before` to the position before the pull, by playing the pull again.
    #[inline(always)]
    pub fn undo<V: Lanes>(self, edge: &Edge<V::Word>, before: &mut State<V::Word>) {
        before.play::<V>(edge.state, self.step(edge, self.cells));
    }

    #[inline(always)]
    fn step<W: Word>(self, edge: &Edge<W>, cells: (usize, usize)) -> Move {
        edge.step(Op::FlipV, cells, (edge.line, self.source))
    }
}

/// Sets `prepared` to the position in which `step` was made instead of the last pull, and returns
/// the pull that is to follow. Returns `None` if `step` bonds an edge, which changes the game.
#[inline(always)]
pub fn prepare<V: Lanes>(
    edge: &Edge<V::Word>,
    step: Move,
    prepared: &mut State<V::Word>,
) -> Option<Move> {
    let pull = Pull::last_to(edge)?;
    let mut before = State::blank();
    pull.undo::<V>(edge, &mut before);
    prepared.play::<V>(&before, step);
    prepared.bond();
    let (first, last) = step.seen_from(edge.side).columns();
    let cells = (
        first.clamp(pull.widest.0, pull.cells.0),
        last.clamp(pull.cells.1, pull.widest.1),
    );
    (prepared.frame == before.frame).then(|| pull.step(edge, cells))
}
