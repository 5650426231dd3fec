//! A slow but sure way to match an edge, for when the search makes no progress.

use crate::bits::{Ones, Word};
use crate::frame::TOP;
use crate::moves::{Move, Op};
use crate::state::State;

/// The next move towards a matched top edge, which must not be matched yet. There is one if the
/// edge is matchable and the protein has more than one row.
///
/// First each cell gets the right class: an acid is brought below it and pulled up. Then inversions
/// put the polarities right. A cell of the right class is never moved.
pub fn next_move<W: Word>(state: &State<W>) -> Option<Move> {
    let (top, bottom) = state.frame.rows::<W>();
    let edge = state.frame.cells::<W>(TOP);
    let wanted = state.outside().class;
    let wrong = (state.row(top).class ^ wanted) & edge;
    if wrong == 0 {
        let x = state.mismatch().trailing_zeros() as usize;
        return Some(Move::new(Op::Invert, (x, x), (top, top)));
    }
    // The rows below may all be of one class. Then some wrong cell wants that class, as the edge
    // is matchable.
    let supply = |x: usize, y: usize| {
        let class = state.row(y).class;
        edge & if wanted >> x & 1 == 1 { class } else { !class }
    };
    let (x, y) = Ones(wrong).find_map(|x| {
        (top + 1..=bottom)
            .find(|&y| supply(x, y) != 0)
            .map(|y| (x, y))
    })?;
    if supply(x, y) >> x & 1 == 1 {
        return Some(Move::new(Op::FlipV, (x, x), (top, y)));
    }
    let source = supply(x, y).trailing_zeros() as usize;
    Some(Move::new(Op::FlipH, (x.min(source), x.max(source)), (y, y)))
}
