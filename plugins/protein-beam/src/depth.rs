//! An inversion or a horizontal flip does the same to the top edge at any depth. This spends that
//! freedom on the other three edges.

use crate::bits::{Line, Word, span};
use crate::clutter::clutter;
use crate::frame::{BOTTOM, LEFT, RIGHT};
use crate::moves::{Move, Op};
use crate::simd::{LANES, Lanes};
use crate::state::State;

/// The move at the depth that leaves the other edges the least clutter. Of equal depths the
/// deepest wins, since it stirs up the most new rows for later moves to choose from.
#[inline(always)]
pub fn deepen<V: Lanes>(state: &State<V::Word>, step: Move) -> Move {
    if step.op > Op::FlipH {
        return step;
    }
    let ((left, right), (top, bottom)) = (
        state.frame.columns::<V::Word>(),
        state.frame.rows::<V::Word>(),
    );
    let (first, last) = step.columns();
    let floor = floor_clutter(state, step);
    let touches_left = first == left && state.frame.is_open(LEFT);
    let touches_right = last == right && state.frame.is_open(RIGHT);
    if !touches_left && !touches_right {
        return Move {
            bottom: (bottom - usize::from(floor[1] > floor[0])).max(top) as u8,
            ..step
        };
    }
    let flanks = [
        if touches_left {
            flank::<V>(state, step.op, first, last, first - 1)
        } else {
            [0; 2]
        },
        if touches_right {
            flank::<V>(state, step.op, last, first, last + 1)
        } else {
            [0; 2]
        },
    ];
    // A key holds the clutter, and below it the rows that stay put.
    let mut best = V::splat(u64::MAX);
    for y in (top..bottom + 1).step_by(LANES) {
        let rows = V::counting_from(y).min(V::number(bottom));
        let moved = (V::splat(2) << rows) - V::splat(1);
        let floor_change = V::splat(floor[1].wrapping_sub(floor[0])).keep(u64::MAX << (bottom - y));
        let mut sum = V::splat(floor[0]) + floor_change;
        for [before, after] in flanks {
            sum = sum + V::splat(before).overlay(V::splat(after), moved).clutter();
        }
        best = best.min(sum << V::splat(6) | (rows ^ V::splat(63)));
    }
    Move {
        bottom: (!best.least() & 63) as u8,
        ..step
    }
}

/// The mismatch mask of the edge in column `near`, before and after a move of full depth whose
/// other end is in column `far`.
#[inline(always)]
fn flank<V: Lanes>(
    state: &State<V::Word>,
    op: Op,
    near: usize,
    far: usize,
    outside: usize,
) -> [u64; 2] {
    let (edge, outside) = (state.column::<V>(near), state.column::<V>(outside));
    let moved = if op == Op::Invert {
        edge.complement()
    } else {
        state.column::<V>(far)
    };
    let cells = state.frame.cells::<V::Word>(LEFT);
    [
        edge.mismatch(outside) & cells,
        moved.mismatch(outside) & cells,
    ]
}

/// The clutter of the bottom edge before and after a move of full depth.
#[inline(always)]
fn floor_clutter<W: Word>(state: &State<W>, step: Move) -> [u64; 2] {
    if !state.frame.is_open(BOTTOM) {
        return [0; 2];
    }
    let ((first, last), (_, bottom)) = (step.columns(), state.frame.rows::<W>());
    let (edge, outside) = (state.row(bottom), state.row(bottom + 1));
    let mirror = |bits: u64| bits.reverse_bits() >> (63 - last) << first;
    let mirrored = Line {
        class: mirror(edge.class),
        polarity: mirror(edge.polarity),
    };
    let moved = if step.op == Op::Invert {
        edge.complement()
    } else {
        mirrored
    };
    let before = edge.mismatch(outside) & state.frame.cells::<W>(BOTTOM);
    let after = before ^ ((before ^ moved.mismatch(outside)) & span(first, last));
    [clutter::<W>(before).into(), clutter::<W>(after).into()]
}
