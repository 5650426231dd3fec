//! Chooses the depth of an inversion, or of a flip along an edge. Such a move does the same to that
//! edge at any depth, so its depth is chosen to suit the other three edges.

use crate::bits::{Line, Word, mirror, span};
use crate::clutter::clutter;
use crate::edge::Edge;
use crate::moves::Op;
use crate::simd::{LANES, Lanes};

/// The depth at which `op` on the cells `first..=last` leaves the other edges the least clutter. Of
/// equal depths the deepest wins, since it makes the most new lines for later moves to choose from.
#[inline(always)]
pub fn best_depth<V: Lanes>(edge: &Edge<V::Word>, op: Op, (first, last): (usize, usize)) -> usize {
    let frame = edge.state.frame;
    let across = 1 - edge.side % 2;
    let deepest = frame.shape::<V::Word>(edge.side).1 - 1;
    let opposite = opposite_clutter(edge, op, (first, last));
    let touches = |side, cell| frame.is_open(side) && frame.line::<V::Word>(side, 0) == cell;
    let mut neighbours = [[0; 2]; 2];
    if touches(across, first) {
        neighbours[0] = neighbour_mismatches(edge, op, across, last);
    }
    if touches(across + 2, last) {
        neighbours[1] = neighbour_mismatches(edge, op, across + 2, first);
    }
    if neighbours == [[0; 2]; 2] {
        return deepest.saturating_sub((opposite[1] > opposite[0]).into());
    }
    // A key holds the clutter, and below it the depth, inverted.
    let mut best = u32::MAX;
    for depth in (0..deepest + 1).step_by(LANES) {
        let depths = V::counting_from(depth);
        let moved = (V::splat(2) << depths) - V::splat(1);
        let opposite_change =
            V::splat(opposite[1].wrapping_sub(opposite[0])).keep(1 << (deepest - depth));
        let mut sum = V::splat(opposite[0]) + opposite_change;
        for [before, after] in neighbours {
            sum = sum + V::splat(before).overlay(V::splat(after), moved).clutter();
        }
        let too_deep = V::splat(u64::MAX).keep(!span(0, deepest - depth));
        for key in (sum << 6 | depths ^ V::splat(63) | too_deep).words() {
            best = best.min(key.widen() as u32);
        }
    }
    !best as usize & 63
}

/// The mismatch masks of the neighbouring edge `side`, with a bit for each depth, before and after
/// a move of full depth whose other end is in line `far`.
#[inline(always)]
fn neighbour_mismatches<W: Word>(edge: &Edge<W>, op: Op, side: usize, far: usize) -> [u64; 2] {
    let state = edge.state;
    let (first, last) = edge.state.frame.extent::<W>(edge.side % 2);
    let moved = match op {
        Op::Invert => state.behind(side, 0).complement(),
        _ => state.line(side % 2, far),
    };
    let by_depth = |mask| match edge.side {
        0 | 1 => (mask & span(first, last)) >> first,
        _ => mirror(mask, (first, last)) >> first,
    };
    [
        by_depth(state.line_mismatch(side)),
        by_depth(moved.mismatch(state.behind(side, -1))),
    ]
}

/// The clutter of the opposite edge before and after a move of full depth.
#[inline(always)]
fn opposite_clutter<W: Word>(edge: &Edge<W>, op: Op, cells: (usize, usize)) -> [u64; 2] {
    let state = edge.state;
    let side = edge.side ^ 2;
    if !state.frame.is_open(side) {
        return [0; 2];
    }
    let line = state.behind(side, 0);
    let moved = match op {
        Op::Invert => line.complement(),
        _ => Line {
            class: mirror(line.class, cells),
            polarity: mirror(line.polarity, cells),
        },
    };
    let before = state.line_mismatch(side) & edge.cells;
    let changed = (before ^ moved.mismatch(state.behind(side, -1))) & span(cells.0, cells.1);
    [before, before ^ changed].map(|mask| clutter::<W>(mask).into())
}
