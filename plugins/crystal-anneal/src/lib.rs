//! Simulated annealing for CrystalLighting, on two levels.
//!
//! The inner level heats one window of the board and cools it within a few sweeps. What it changed
//! falls apart into groups of cells that do not affect each other. Each group is one step of the
//! outer level, which cools over the whole time limit and keeps or drops it by the Metropolis rule.
//! An elite placement collects every part of the board as it was at its best.

mod elite;
mod schedule;
mod sweep;

use boardbench_crystal_state::{Cell, Method, Search, SearchSolver, Snapshot, Tally};
use boardbench_plugin_api::{Setup, SetupError};
use rand::RngExt;

use elite::Elite;
use schedule::{Heat, POLISH_FROM, Schedule};
use sweep::{Sweeper, exponential};

/// The `crystal-anneal` solver.
pub type CrystalAnneal = SearchSolver<Anneal>;

/// The settings of the annealing.
#[derive(Debug)]
pub struct Anneal {
    window: usize,
    schedule: Schedule,
}

impl Method for Anneal {
    const NAME: &'static str = "crystal-anneal";
    const PARAMETERS: &'static [&'static str] =
        &["window", "sweeps", "heat", "temperature", "half-lit"];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self {
            window: setup.param_in("window", 1..=64)?.unwrap_or(32),
            schedule: Schedule {
                sweeps: setup.param_in("sweeps", 1..=1000)?.unwrap_or(6),
                heat: setup.param_in("heat", 0.0..=10.0)?.unwrap_or(1.0),
                temperature: setup.param_in("temperature", 0.0..=100.0)?.unwrap_or(8.0),
                half_lit_bonus: setup.param_in("half-lit", 0.0..=40.0)?.unwrap_or(24.0),
            },
        })
    }

    fn improve(&self, search: &mut Search<'_>) {
        let mut sweeper = Sweeper::new(&mut search.random);
        let mut kept = Snapshot::new(&mut search.state);
        let mut elite = Some(Elite::new(search));
        while let Some(window) = search.next_window(self.window) {
            let before = search.state.tally();
            let cells = window.free_cells(&search.state);
            self.anneal_window(search, &mut sweeper, cells);
            let temperature = self.schedule.outer_temperature(search.spent());
            accept_or_revert(search, &mut kept, before, temperature);
            if let Some(elite) = elite.take_if(|_| search.spent() >= POLISH_FROM) {
                elite.restore(search);
                kept = Snapshot::new(&mut search.state);
            } else if let Some(elite) = &mut elite {
                elite.collect_once_a_pass(search);
            }
        }
    }
}

impl Anneal {
    /// Runs the inner level on one window: heats its cells, cools them, and ends with cold sweeps
    /// that have no half-lit bonus.
    fn anneal_window(&self, search: &mut Search<'_>, sweeper: &mut Sweeper, mut cells: Vec<Cell>) {
        for heat in self.schedule.inner(search.random.random()) {
            if search.random.random() {
                cells.reverse();
            }
            search.state.set_half_lit_bonus(heat.half_lit_bonus);
            sweeper.sweep_lanterns(search, &cells, &heat);
            sweeper.sweep_shapes(search, &cells, &heat);
            if search.is_over() {
                return;
            }
        }
        search.state.set_half_lit_bonus(Heat::QUENCH.half_lit_bonus);
        sweeper.sweep_lanterns(search, &cells, &Heat::QUENCH);
        sweeper.sweep_shapes(search, &cells, &Heat::QUENCH);
        sweeper.sweep_lanterns(search, &cells, &Heat::QUENCH);
    }
}

/// Runs the outer level: keeps or reverts each change since the snapshot `kept`, by the Metropolis
/// rule. `tally` holds the snapshot's totals.
fn accept_or_revert(
    search: &mut Search<'_>,
    kept: &mut Snapshot,
    mut tally: Tally,
    temperature: f32,
) {
    for change in kept.changes(&mut search.state) {
        if search.is_over() {
            return;
        }
        let slack = temperature * exponential(&mut search.random);
        if search.gain_between(tally, tally + change.tally) + slack >= 0.0 {
            kept.keep(&search.state, &change);
            tally = tally + change.tally;
        } else {
            kept.revert(&mut search.state, &change);
        }
    }
}
