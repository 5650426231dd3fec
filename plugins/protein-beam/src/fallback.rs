//! A slow but sure way to match an edge, for when the search makes no progress.

use crate::bits::{Ones, Word};
use crate::edge::Edge;
use crate::moves::{Move, Op};

/// The next move towards matching an edge, which must not be matched yet. There is always one if
/// the edge is matchable and the protein has more than one line.
///
/// First each cell gets the right class: an acid is brought behind it and pulled up. Then inversions
/// put the polarities right. A cell of the right class is never moved.
pub fn next_move<W: Word>(edge: &Edge<W>) -> Option<Move> {
    let class = |y: usize| edge.state.behind(edge.side, y as isize).class;
    let wrong = (class(0) ^ edge.wanted.class) & edge.cells;
    if wrong == 0 {
        let x = edge.mismatch.trailing_zeros() as usize;
        return Some(edge.step(Op::Invert, (x, x), (edge.line, edge.line)));
    }
    // The lines behind may all be of one class. Then some wrong cell wants that class, as the edge
    // is matchable.
    let usable_cells = |x: usize, y: usize| {
        let is_one = edge.wanted.class >> x & 1 == 1;
        edge.cells & if is_one { class(y) } else { !class(y) }
    };
    let (_, depth) = edge.state.frame.shape::<W>(edge.side);
    let (x, y) =
        Ones(wrong).find_map(|x| Some((x, (1..depth).find(|&y| usable_cells(x, y) != 0)?)))?;
    let line = edge.line_at(y);
    if usable_cells(x, y) >> x & 1 == 1 {
        return Some(edge.step(Op::FlipV, (x, x), (edge.line, line)));
    }
    let source = usable_cells(x, y).trailing_zeros() as usize;
    Some(edge.step(Op::FlipH, (x.min(source), x.max(source)), (line, line)))
}
