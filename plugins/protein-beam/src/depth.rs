//! An inversion, or a flip along an edge, does the same to that edge at any depth. This spends that
//! freedom on the other three edges.

use crate::bits::{Line, Word, mirror, span};
use crate::clutter::clutter;
use crate::edge::Edge;
use crate::moves::Op;
use crate::simd::{LANES, Lanes};

/// The depth that leaves the other edges the least clutter. Of equal depths the deepest wins, since
/// it stirs up the most new lines for later moves to choose from.
#[inline(always)]
pub fn best_depth<V: Lanes>(edge: &Edge<V::Word>, op: Op, (first, last): (usize, usize)) -> usize {
    let (frame, across) = (edge.state.frame, 1 - edge.side % 2);
    let deepest = frame.shape::<V::Word>(edge.side).1 - 1;
    let floor = floor_clutter(edge, op, (first, last));
    let touches = |side, cell| frame.is_open(side) && frame.line::<V::Word>(side, 0) == cell;
    let mut flanks = [[0; 2]; 2];
    if touches(across, first) {
        flanks[0] = flank(edge, op, across, last);
    }
    if touches(across + 2, last) {
        flanks[1] = flank(edge, op, across + 2, first);
    }
    if flanks == [[0; 2]; 2] {
        return deepest.saturating_sub((floor[1] > floor[0]).into());
    }
    // A key holds the clutter, and below it the depth, inverted.
    let mut best = u32::MAX;
    for depth in (0..deepest + 1).step_by(LANES) {
        let depths = V::counting_from(depth);
        let moved = (V::splat(2) << depths) - V::splat(1);
        let floor_change = V::splat(floor[1].wrapping_sub(floor[0])).keep(1 << (deepest - depth));
        let mut sum = V::splat(floor[0]) + floor_change;
        for [before, after] in flanks {
            sum = sum + V::splat(before).overlay(V::splat(after), moved).clutter();
        }
        let too_deep = V::splat(u64::MAX).keep(!span(0, deepest - depth));
        for key in (sum << 6 | depths ^ V::splat(63) | too_deep).words() {
            best = best.min(key.widen() as u32);
        }
    }
    !best as usize & 63
}

/// The mismatch mask of a neighbouring side, by depth, before and after a move of full depth whose
/// other end is in line `far`.
#[inline(always)]
fn flank<W: Word>(edge: &Edge<W>, op: Op, side: usize, far: usize) -> [u64; 2] {
    let (state, (first, last)) = (edge.state, edge.state.frame.extent::<W>(edge.side % 2));
    let moved = match op {
        Op::Invert => state.behind(side, 0).complement(),
        _ => state.line(side % 2, far),
    };
    let by_depth = |mask| match edge.side {
        0 | 1 => (mask & span(first, last)) >> first,
        _ => mirror(mask, (first, last)) >> first,
    };
    [
        by_depth(state.seam(side)),
        by_depth(moved.mismatch(state.behind(side, -1))),
    ]
}

/// The clutter of the opposite edge before and after a move of full depth.
#[inline(always)]
fn floor_clutter<W: Word>(edge: &Edge<W>, op: Op, cells: (usize, usize)) -> [u64; 2] {
    let (state, side) = (edge.state, edge.side ^ 2);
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
    let before = state.seam(side) & edge.cells;
    let changed = (before ^ moved.mismatch(state.behind(side, -1))) & span(cells.0, cells.1);
    [before, before ^ changed].map(|mask| clutter::<W>(mask).into())
}
