//! Tabu search for CrystalLighting.
//!
//! In one small window after another it makes the best step there is, even a losing one, and then
//! forbids that cell to change again for a while. The window ends as it was at its best.

use boardbench_crystal_state::{Cell, Method, Piece, Search, SearchSolver};
use boardbench_plugin_api::{Setup, SetupError};
use rand::RngExt;

/// The `crystal-tabu` solver.
pub type CrystalTabu = SearchSolver<Tabu>;

/// The settings of the tabu search. The defaults were tuned on seeds from 1001.
#[derive(Debug)]
pub struct Tabu {
    window: usize,
    iterations: u32,
    tenure: u32,
    half_lit_bonus: f32,
}

impl Method for Tabu {
    const NAME: &'static str = "crystal-tabu";
    const PARAMETERS: &'static [&'static str] = &["window", "iterations", "tenure", "half-lit"];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self {
            window: setup.param_in("window", 1..=32)?.unwrap_or(8),
            iterations: setup.param_in("iterations", 1..=100_000)?.unwrap_or(30),
            tenure: setup.param_in("tenure", 1..=1000)?.unwrap_or(8),
            half_lit_bonus: setup.param_in("half-lit", 0.0..=40.0)?.unwrap_or(20.0),
        })
    }

    fn improve(&self, search: &mut Search<'_>) {
        search.state.set_half_lit_bonus(self.half_lit_bonus);
        while let Some(window) = search.next_window(self.window) {
            let cells = window.free_cells(&search.state);
            self.search_window(search, &cells);
        }
    }
}

impl Tabu {
    /// Runs the tabu search on `cells`, and leaves them as they were at their best. Of equally good
    /// placements it keeps the last.
    fn search_window(&self, search: &mut Search<'_>, cells: &[Cell]) {
        let start = search.state.tally();
        let mut best_gain = 0.0;
        let mut best = search.state.mark();
        let mut tabu_until = vec![0; cells.len()];
        let mut pieces: Vec<_> = cells.iter().map(|&cell| search.state.piece(cell)).collect();
        for iteration in 0..self.iterations {
            let allowed = cells.iter().zip(&tabu_until);
            let allowed =
                allowed.filter_map(|(&cell, &until)| (until <= iteration).then_some(cell));
            let Some((chosen, piece)) = best_step(search, allowed) else {
                break;
            };
            search.state.make_step(chosen, piece);
            // A step also evicts and moves lanterns. Those cells, and one whose step was refused,
            // turn tabu too.
            for ((&cell, piece), until) in cells.iter().zip(&mut pieces).zip(&mut tabu_until) {
                if cell == chosen || *piece != search.state.piece(cell) {
                    *piece = search.state.piece(cell);
                    *until = iteration + 1 + search.random.random_range(1..=self.tenure);
                }
            }
            search.reprice();
            let gain = search.gain_between(start, search.state.tally());
            if gain >= best_gain {
                best_gain = gain;
                best = search.state.mark();
            }
            if search.is_over() {
                break;
            }
        }
        search.state.undo(best);
        search.state.commit();
    }
}

/// The cell and the piece of the step that gains the most, or loses the least.
fn best_step(search: &mut Search<'_>, cells: impl Iterator<Item = Cell>) -> Option<(Cell, Piece)> {
    let mut best_gain = f32::MIN;
    let mut best = None;
    for cell in cells {
        let (piece, gain) = search.state.best_step(cell);
        // Gains are mostly whole numbers, so this only breaks ties.
        let gain = gain + search.random.random::<f32>();
        if gain > best_gain {
            best_gain = gain;
            best = Some((cell, piece));
        }
        search.steps += 2;
    }
    best
}
