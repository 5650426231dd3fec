//! The hot loops: one try of a lantern step, or of a shape step, in each cell of a window.
//!
//! A cell's four choices are evaluated at once. Each gets its own random slack, and the best is
//! made if its gain plus its slack is positive.

use std::array;

use boardbench_crystal_state::{Cell, PerCell, Piece, Search, State, best_of};
use rand::{Rng, RngExt};
use wide::f32x4;

use crate::schedule::{Heat, Slack};

/// The size of the table of random numbers. It is filled once, and each sweep reads it in order
/// from a random start.
const NOISE_ROWS: usize = 1024;
/// A step is undone if its exact loss exceeds its slack by this many points.
const TOLERANCE: f32 = 2.0;
/// How many shape sweeps skip a cell, for each point that its best shape would have lost.
const SKIPS_PER_POINT: f32 = 0.28;
/// How many shape steps are made between two readings of the clock.
const SHAPES_PER_CLOCK_CHECK: u32 = 16;

/// Runs sweeps, and holds the tables that they share.
pub(crate) struct Sweeper {
    noise: [f32x4; NOISE_ROWS],
    /// For each cell, how many more shape sweeps skip it. Evaluating shapes is expensive, and in
    /// most cells no shape comes near a gain.
    skips_left: PerCell<u8>,
    /// The cells that the current shape sweep does not skip.
    due: Vec<Cell>,
}

impl Sweeper {
    pub(crate) fn new(random: &mut impl Rng) -> Self {
        let row = |_| f32x4::from(array::from_fn(|_| exponential(random)));
        Self {
            noise: array::from_fn(row),
            skips_left: PerCell::new(0),
            due: Vec::new(),
        }
    }

    /// Tries to place, recolour or remove a lantern in each cell. Forcing one in beside another of
    /// its colour slides that one along its ray.
    pub(crate) fn sweep_lanterns(&self, search: &mut Search<'_>, cells: &[Cell], heat: &Heat) {
        search.steps += cells.len() as u64;
        let slacks = slacks(&self.noise, &mut search.random, heat.lanterns);
        let state = &mut search.state;
        for (&cell, slack) in cells.iter().zip(slacks) {
            let gains = state.lantern_gains(cell) + slack;
            if gains.simd_gt(f32x4::ZERO).any() {
                let (lantern, _) = best_of(gains, Piece::LANTERNS);
                attempt(state, slack.as_array()[lantern as usize % 4], |state| {
                    state.place(cell, lantern);
                });
            }
        }
    }

    /// Tries to place, turn or remove a mirror or an obstacle in each cell that is not skipped.
    pub(crate) fn sweep_shapes(&mut self, search: &mut Search<'_>, cells: &[Cell], heat: &Heat) {
        self.find_due(cells);
        search.steps += self.due.len() as u64;
        search.reprice();
        let slacks = slacks(&self.noise, &mut search.random, heat.shapes);
        let mut made = 0;
        for (&cell, slack) in self.due.iter().zip(slacks) {
            let cross = search.state.cross(cell);
            let gains = cross.gains() + slack + cross.useless_shape_penalty();
            if gains.simd_gt(f32x4::ZERO).any() {
                let (shape, _) = best_of(gains, Piece::SHAPES);
                let slack = slack.as_array()[shape.shape()];
                attempt(&mut search.state, slack, |state| {
                    state.reshape(&cross, shape)
                });
                search.reprice();
                // A new shape is traced to its rays' ends, which can be far on an open board.
                made += 1;
                if made % SHAPES_PER_CLOCK_CHECK == 0 && search.is_over() {
                    return;
                }
            } else if search.state.piece(cell).is_open() {
                let (_, gain) = best_of(cross.gains() + heat.shapes.allowances, Piece::SHAPES);
                self.skips_left[cell] = (-gain * SKIPS_PER_POINT) as u8;
            }
        }
    }

    /// Fills `due` with the cells that this sweep does not skip, and counts the others down. The
    /// loop has no branch, since one would often be mispredicted.
    fn find_due(&mut self, cells: &[Cell]) {
        cells.clone_into(&mut self.due);
        let mut count = 0;
        for &cell in cells {
            self.due[count] = cell;
            count += usize::from(self.skips_left[cell] == 0);
            self.skips_left[cell] = self.skips_left[cell].saturating_sub(1);
        }
        self.due.truncate(count);
    }
}

/// An endless iterator of random slacks, each for the four choices of one cell.
fn slacks<'a, R: Rng>(
    noise: &'a [f32x4; NOISE_ROWS],
    random: &mut R,
    slack: Slack,
) -> impl Iterator<Item = f32x4> + use<'a, R> {
    let rows = random.random_range(0..NOISE_ROWS)..;
    rows.map(move |row| noise[row % NOISE_ROWS] * slack.temperature + slack.allowances)
}

/// Makes a step that was chosen by an estimate, and undoes it if its exact gain is clearly worse.
#[inline]
fn attempt(state: &mut State, slack: f32, step: impl FnOnce(&mut State)) {
    let mark = state.mark();
    let before = state.tally();
    step(state);
    if state.gain_since(before) + slack + TOLERANCE < 0.0 {
        state.undo(mark);
    }
}

/// A random number with the exponential distribution of mean 1.
pub(crate) fn exponential(random: &mut impl Rng) -> f32 {
    -(1.0 - random.random::<f32>()).ln()
}
