//! The hot loops: one try of a lantern step, or of a shape step, in each cell of a window.
//!
//! A cell's four choices are judged at once. Each gets its own random slack, and the best is made
//! if its gain and its slack together are positive.

use std::array;

use boardbench_crystal_state::{Cell, PerCell, Piece, Search, State, best_of};
use rand::{Rng, RngExt};
use wide::f32x4;

use crate::schedule::{Heat, Slack};

/// The rows of random numbers that are drawn once and read in turn, from a random start.
const NOISE_ROWS: usize = 1024;
/// A step is undone if it turns out to lose this much more than its slack.
const TOLERANCE: f32 = 2.0;
/// The sweeps that a cell is left out of, for each point that its best shape was short by.
const REST_PER_POINT: f32 = 0.28;
const SHAPES_PER_CLOCK: u32 = 16;

pub(crate) struct Sweeper {
    noise: [f32x4; NOISE_ROWS],
    /// For each cell, the shape sweeps that it still sits out. Judging shapes is dear, and in most
    /// cells hopeless.
    rests: PerCell<u8>,
    due: Vec<Cell>,
}

impl Sweeper {
    pub(crate) fn new(random: &mut impl Rng) -> Self {
        let row = |_| f32x4::from(array::from_fn(|_| exponential(random)));
        Self {
            noise: array::from_fn(row),
            rests: PerCell::new(0),
            due: Vec::new(),
        }
    }

    /// Tries to place, recolour or remove a lantern in each cell. Forcing one in beside another of
    /// its colour slides that one along its ray.
    pub(crate) fn lanterns(&self, search: &mut Search<'_>, cells: &[Cell], heat: &Heat) {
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

    /// Tries to place, turn or remove a mirror or an obstacle in each cell that is not resting.
    pub(crate) fn shapes(&mut self, search: &mut Search<'_>, cells: &[Cell], heat: &Heat) {
        self.find_due(cells);
        search.steps += self.due.len() as u64;
        search.reprice();
        let slacks = slacks(&self.noise, &mut search.random, heat.shapes);
        let mut made = 0;
        for (&cell, slack) in self.due.iter().zip(slacks) {
            let cross = search.state.cross(cell);
            let gains = cross.gains() + slack + cross.pointless();
            if gains.simd_gt(f32x4::ZERO).any() {
                let (shape, _) = best_of(gains, Piece::SHAPES);
                let slack = slack.as_array()[shape.shape()];
                attempt(&mut search.state, slack, |state| {
                    state.reshape(&cross, shape)
                });
                search.reprice();
                // A new shape is traced to its rays' ends, which can be far on an open board.
                made += 1;
                if made % SHAPES_PER_CLOCK == 0 && search.is_over() {
                    return;
                }
            } else if search.state.piece(cell).is_open() {
                let (_, gain) = best_of(cross.gains() + heat.shapes.allowances, Piece::SHAPES);
                self.rests[cell] = (-gain * REST_PER_POINT) as u8;
            }
        }
    }

    /// Lists the cells whose rest is over. A branch here would be mispredicted all the time.
    fn find_due(&mut self, cells: &[Cell]) {
        cells.clone_into(&mut self.due);
        let mut count = 0;
        for &cell in cells {
            self.due[count] = cell;
            count += usize::from(self.rests[cell] == 0);
            self.rests[cell] = self.rests[cell].saturating_sub(1);
        }
        self.due.truncate(count);
    }
}

/// An endless supply of slack, for four choices at a time.
fn slacks<'a, R: Rng>(
    noise: &'a [f32x4; NOISE_ROWS],
    random: &mut R,
    slack: Slack,
) -> impl Iterator<Item = f32x4> + use<'a, R> {
    let rows = random.random_range(0..NOISE_ROWS)..;
    rows.map(move |row| noise[row % NOISE_ROWS] * slack.temperature + slack.allowances)
}

/// Makes a step that was judged by an estimate, and undoes it if the truth is clearly worse.
#[inline]
fn attempt(state: &mut State, slack: f32, step: impl FnOnce(&mut State)) {
    let (mark, before) = (state.mark(), state.tally());
    step(state);
    if state.gain_since(before) + slack + TOLERANCE < 0.0 {
        state.undo(mark);
    }
}

/// A random number with the exponential distribution of mean 1.
pub(crate) fn exponential(random: &mut impl Rng) -> f32 {
    -(1.0 - random.random::<f32>()).ln()
}
