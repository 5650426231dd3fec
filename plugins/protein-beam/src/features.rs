//! What the network is told about an edge: how its mismatches lie, and which of them the rows
//! behind it could fix.

use crate::bits::ends;
use crate::edge::Edge;
use crate::frame::TOP;
use crate::model::INPUTS;
use crate::simd::{LANES, Lanes, Reals};

pub type Features = [f32; INPUTS];

/// Brings counts near 1, where the network learns best.
pub const SCALE: f32 = 0.125;

/// The lanes that count windows with a mismatch, and those that count windows with a wrong class.
const WINDOWS: [u8; LANES] = [1, 2, 3, 4, 6, 8, 12, 1, 2, 4, 1, 1, 1, 1, 1, 1];
const CLASS_LANES: u64 = 0b111 << 7;
/// The lanes whose sum is the clutter.
#[cfg(feature = "fit")]
pub const CLUTTER_INPUTS: [usize; 3] = [1, 3, 4];
/// The first of the lanes that hold a constant and the protein's shape instead.
pub const SHAPE: usize = 10;

/// The lanes that ask how many windows would be clean, were every run of matches of this length in
/// the rows behind pulled up.
const RUNS: [u8; LANES] = [3, 4, 5, 6, 3, 4, 5, 6, 3, 4, 5, 6, 3, 4, 5, 6];
const CLEANED_WINDOWS: [u8; LANES] = [1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4, 6, 6, 6, 6];

/// Describes an edge that has a mismatch.
#[inline(always)]
pub fn describe<V: Lanes>(edge: &Edge<V::Word>, features: &mut Features) {
    let (first, last) = ends(edge.mismatch);
    let mismatch = V::splat(edge.mismatch >> first);
    let wrong_class = (edge.state.row(edge.row).class ^ edge.wanted.class) & edge.cells;
    let masks = mismatch.without(V::splat(!wrong_class >> first).keep(CLASS_LANES));
    let fixable = spread(run_starts::<V>(edge), const { steps(RUNS) }) >> V::number(first);
    let dirty = spread(mismatch, const { steps(CLEANED_WINDOWS) });
    let still_dirty = spread(mismatch.without(fixable), const { steps(CLEANED_WINDOWS) });
    let windows = [
        spread(masks, const { steps(WINDOWS) }),
        dirty.without(still_dirty),
    ];
    for (features, windows) in features.as_chunks_mut().0.iter_mut().zip(windows) {
        *features = windows
            .count_ones()
            .to_reals()
            .times(Reals::splat(SCALE))
            .to_array();
    }

    let (length, depth) = edge.state.frame.shape::<V::Word>(TOP);
    let corners = (edge.mismatch & !(edge.cells << 1 & edge.cells >> 1)).count_ones();
    let real = |count: usize| count as i32 as f32;
    features[SHAPE..LANES].copy_from_slice(&[
        1.0,
        real(length) * SCALE,
        real(depth) * SCALE,
        8.0 / real(depth),
        real(last - first) * SCALE,
        real(corners as usize),
    ]);
}

/// For each of [`RUNS`], the cells at which some row starts a run of that many matches.
#[inline(always)]
fn run_starts<V: Lanes>(edge: &Edge<V::Word>) -> V {
    let (top, bottom) = edge.state.frame.rows::<V::Word>();
    let mut starts = [V::splat(0); 4];
    for y in (top..bottom + 1).step_by(LANES) {
        let sources = edge.sources::<V>(y);
        let matches = V::splat(u64::MAX)
            .keep(sources.lanes)
            .without(sources.mismatch);
        let mut run = matches & matches >> V::splat(1);
        for starts in &mut starts {
            run = run & run >> V::splat(1);
            *starts = *starts | run;
        }
    }
    let mut unions = merge(
        merge(starts[0], starts[1], 1),
        merge(starts[2], starts[3], 1),
        2,
    );
    for distance in [4, 8] {
        unions = unions | unions.partners(distance);
    }
    unions
}

/// Unites lanes that lie `distance` apart: those of `a` in the lower one, those of `b` in the upper.
#[inline(always)]
fn merge<V: Lanes>(a: V, b: V, distance: usize) -> V {
    let upper = V::splat(u64::MAX).keep(if distance == 1 { 0xaaaa } else { 0xcccc });
    a.overlay(b, upper) | b.overlay(a, upper).partners(distance)
}

/// The shifts that spread each bit to these widths, at most doubling at each step.
const fn steps(widths: [u8; LANES]) -> [[u8; LANES]; 4] {
    let mut steps = [[0; LANES]; 4];
    let mut index = 0;
    while index < 4 * LANES {
        let (step, lane) = (index / LANES, index % LANES);
        let missing = widths[lane].saturating_sub(1 << step);
        steps[step][lane] = if missing < 1 << step {
            missing
        } else {
            1 << step
        };
        index += 1;
    }
    steps
}

#[inline(always)]
fn spread<V: Lanes>(mut bits: V, steps: [[u8; LANES]; 4]) -> V {
    for shifts in steps {
        bits = bits | bits << V::of(shifts);
    }
    bits
}
