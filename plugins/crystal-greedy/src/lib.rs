//! Greedy lighting for CrystalLighting, with a search over the order of the crystals.
//!
//! Each crystal in turn takes the lantern, mirror or obstacle on its rays that gains the most. The
//! search clears one small window, changes the order of its crystals and lights them again. It
//! keeps the new order unless the score fell.

use boardbench_crystal_state::{Cell, Method, PerCell, Piece, Search, SearchSolver, Window};
use boardbench_plugin_api::{Setup, SetupError};
use rand::RngExt;

/// The `crystal-greedy` solver.
pub type CrystalGreedy = SearchSolver<Greedy>;

/// The most steps made for one crystal: two lanterns, and one step to block a wrong colour.
const STEPS_PER_CRYSTAL: usize = 3;

/// The settings of the greedy search. The defaults were tuned on seeds from 1001.
#[derive(Debug)]
pub struct Greedy {
    window: usize,
    shuffle: f64,
    noise: f32,
    half_lit_bonus: f32,
}

impl Method for Greedy {
    const NAME: &'static str = "crystal-greedy";
    const PARAMETERS: &'static [&'static str] = &["window", "shuffle", "noise", "half-lit"];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self {
            window: setup.param_in("window", 1..=32)?.unwrap_or(6),
            shuffle: setup.param_in("shuffle", 0.0..=1.0)?.unwrap_or(0.5),
            noise: setup.param_in("noise", 0.0..=100.0)?.unwrap_or(10.0),
            half_lit_bonus: setup.param_in("half-lit", 0.0..=40.0)?.unwrap_or(20.0),
        })
    }

    fn improve(&self, search: &mut Search<'_>) {
        let mut ranks = PerCell::new(0);
        search.state.set_half_lit_bonus(self.half_lit_bonus);
        while let Some(window) = search.next_window(self.window) {
            let mark = search.state.mark();
            let before = search.state.tally();
            let crystals = clear(search, &window);
            let order = self.reorder(search, &crystals, &ranks);
            for &(_, crystal) in &order {
                self.light(search, crystal);
                if search.is_over() {
                    break;
                }
            }
            if search.gain_between(before, search.state.tally()) >= 0.0 {
                for &(rank, crystal) in &order {
                    ranks[crystal] = rank;
                }
            } else {
                search.state.undo(mark);
            }
            search.state.commit();
        }
    }
}

impl Greedy {
    /// Sorts the crystals by rank, after giving the share `shuffle` of them a new random rank.
    /// Returns each crystal with its rank.
    fn reorder(
        &self,
        search: &mut Search<'_>,
        crystals: &[Cell],
        ranks: &PerCell<u32>,
    ) -> Vec<(u32, Cell)> {
        let random = &mut search.random;
        let ranked = |&crystal: &Cell| {
            if random.random_bool(self.shuffle) {
                (random.random(), crystal)
            } else {
                (ranks[crystal], crystal)
            }
        };
        let mut order: Vec<_> = crystals.iter().map(ranked).collect();
        order.sort_unstable();
        order
    }

    /// Makes the best steps on a crystal's rays until it has its colour. They are undone if
    /// together they lose more than `noise`.
    fn light(&self, search: &mut Search<'_>, crystal: Cell) {
        let mark = search.state.mark();
        let before = search.state.tally();
        for _ in 0..STEPS_PER_CRYSTAL {
            if search.state.is_satisfied(crystal) {
                break;
            }
            let Some((cell, piece)) = self.best_step(search, crystal) else {
                break;
            };
            search.state.make_step(cell, piece);
        }
        if search.gain_between(before, search.state.tally()) < -self.noise {
            search.state.undo(mark);
        }
        search.reprice();
    }

    /// The step that gains the most among the cells on the crystal's four rays, if any gains.
    fn best_step(&self, search: &mut Search<'_>, crystal: Cell) -> Option<(Cell, Piece)> {
        let mut best_gain = 0.0;
        let mut best = None;
        let state = &search.state;
        for arm in 0..4 {
            state.visit_arm(crystal, arm, |cell, _| {
                let (piece, gain) = state.best_step(cell);
                let gain = gain + self.noise * search.random.random::<f32>();
                if gain > best_gain {
                    best_gain = gain;
                    best = Some((cell, piece));
                }
                search.steps += 2;
            });
        }
        best
    }
}

/// Removes the window's items. Returns the crystals that now lack their colour: those in the
/// window, and those outside it that a removed item reached.
fn clear(search: &mut Search<'_>, window: &Window) -> Vec<Cell> {
    let state = &mut search.state;
    let mut crystals: Vec<Cell> = window.cells(state).collect();
    let mark = state.mark();
    for cell in window.free_cells(state) {
        state.place(cell, Piece::Empty);
    }
    crystals.extend(state.reached_since(mark));
    crystals.retain(|&cell| !state.is_satisfied(cell));
    crystals.sort_unstable();
    crystals.dedup();
    search.reprice();
    crystals
}
