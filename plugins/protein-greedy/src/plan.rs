//! A narrow beam search for the moves that match one edge, from left to right.
//!
//! Each move keeps the cells before the first wrong one, the gap, and brings that cell closer to
//! being right. So the search ends on every edge that can be matched.

use boardbench_plugin_api::protein::{Move, Operation, Rect};

use crate::strip::{Row, Strip};

/// The most cells of the edge that one move covers.
const REACH: i32 = 10;

struct Plan {
    strip: Strip,
    moves: Vec<Move>,
}

/// A move that may extend a plan, rated by the top row that it would leave.
struct Candidate {
    cost: u32,
    top: Row,
    plan: usize,
    step: Move,
}

/// The shortest plan that a beam of this width finds, or none if the edge cannot be matched.
pub fn search(strip: Strip, width: usize) -> Vec<Move> {
    let wanted = strip.wanted;
    let moves = Vec::new();
    let mut beam = vec![Plan { strip, moves }];
    let mut candidates = Vec::new();
    while !beam.is_empty() {
        candidates.clear();
        for (plan, Plan { strip, .. }) in beam.iter().enumerate() {
            propose(strip, |step, top| {
                candidates.push(Candidate {
                    cost: cost(top, wanted),
                    top,
                    plan,
                    step,
                });
            });
        }
        keep_best(&mut candidates, width);
        let extend = |candidate: &Candidate| {
            let Plan { strip, moves } = &beam[candidate.plan];
            let mut strip = strip.clone();
            strip.play(candidate.step);
            let moves = [moves, &[candidate.step][..]].concat();
            Plan { strip, moves }
        };
        match candidates.first() {
            Some(best) if best.top == wanted => return extend(best).moves,
            _ => beam = candidates.iter().map(extend).collect(),
        }
    }
    Vec::new()
}

/// Keeps only the `width` cheapest candidates, best first, and at most one for each top row.
fn keep_best(candidates: &mut Vec<Candidate>, width: usize) {
    // A total order, so that the moves do not depend on how the standard library sorts.
    let order = |candidate: &Candidate| {
        let Move { operation, rect } = candidate.step;
        let step = (operation as u8, rect.width, rect.height);
        (candidate.cost, candidate.top, candidate.plan, step)
    };
    let with_repeats = 3 * width;
    if candidates.len() > with_repeats {
        candidates.select_nth_unstable_by(with_repeats, |a, b| {
            a.cost.cmp(&b.cost).then_with(|| order(a).cmp(&order(b)))
        });
        candidates.truncate(with_repeats);
    }
    candidates.sort_unstable_by_key(order);
    candidates.dedup_by_key(|candidate| candidate.top);
    candidates.truncate(width);
}

/// The cost of a top row: its wrong cells, plus the cells that are at most three after a wrong one.
/// So wrong cells that lie together, which one move may fix, cost less than scattered ones.
fn cost(top: Row, wanted: Row) -> u32 {
    let wrong = top.differences(wanted);
    let pairs = wrong | wrong << 1;
    let fours = pairs | pairs << 2;
    wrong.count_ones() + fours.count_ones()
}

/// Calls `offer` with each move that starts at the gap and improves it, and the top row it leaves.
fn propose(strip: &Strip, mut offer: impl FnMut(Move, Row)) {
    let top = strip.rows[0];
    let wanted = strip.wanted;
    let gap = top.differences(wanted).trailing_zeros() as i32;
    let here = top.skip(gap);
    let goal = wanted.skip(gap);
    let has_class = (here.class ^ goal.class) & 1 == 0;
    let improves = |cells: Row| {
        cells.differences(goal) & 1 == 0 || (!has_class && (cells.class ^ goal.class) & 1 == 0)
    };
    let mut is_stuck = true;
    let mut consider = |operation, count: i32, height, cells: Row| {
        if improves(cells) {
            is_stuck = false;
            let rect = Rect::new(gap, 0, count - 1, height);
            offer(Move::new(operation, rect), top.with(gap, count, cells));
        }
    };

    let reach = REACH.min(strip.length - gap);
    // These two moves treat each column alone, so they may as well end on a cell that they fix.
    let ends = |cells: Row| {
        let fixed = here.differences(goal) & !cells.differences(goal);
        let worthwhile = if improves(cells) { fixed | 1 } else { 0 };
        set_bits(worthwhile & ((1 << reach) - 1)).map(|last| last + 1)
    };
    for count in ends(here.inverted()) {
        consider(Operation::Invert, count, 0, here.inverted());
    }
    for (y, row) in (0..).zip(&strip.rows).skip(1) {
        for count in ends(row.skip(gap)) {
            consider(Operation::FlipV, count, y, row.skip(gap));
        }
    }
    let near = strip.column(gap, reach);
    for count in 2..=reach {
        let side = count - 1;
        consider(Operation::FlipH, count, 0, here.reversed(count));
        if let Some(bottom) = strip.rows.get(side as usize) {
            let bottom = bottom.skip(gap);
            let far = strip.column(gap + side, count);
            consider(Operation::Rotate90, count, side, near.reversed(count));
            consider(Operation::Rotate180, count, side, bottom.reversed(count));
            consider(Operation::Rotate270, count, side, far);
        }
    }

    if is_stuck && let Some(step) = fetch(strip, gap) {
        let mut after = strip.clone();
        after.play(step);
        offer(step, after.rows[0]);
    }
}

/// A flip that brings a spare cell of the class that the gap needs into the gap's column.
fn fetch(strip: &Strip, gap: i32) -> Option<Move> {
    let class = |row: Row, x| row.skip(x).class & 1;
    let cells = Rect::new(0, 0, strip.length - 1, strip.rows.len() as i32 - 1).cells();
    let (x, y) = cells
        .skip(gap as usize)
        .find(|&(x, y)| class(strip.rows[y as usize], x) == class(strip.wanted, gap))?;
    let path = Rect::spanning((x, y), (gap, y));
    Some(Move::new(Operation::FlipH, path))
}

fn set_bits(mut bits: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let lowest = bits.trailing_zeros() as i32;
        bits &= bits.checked_sub(1)?;
        Some(lowest)
    })
}
