//! What boardbench's CrystalLighting solvers share: a [`State`] that evaluates a step in constant
//! time, and a [`Search`], which tracks the budget, the item limits and the best placement.
//!
//! This crate serves the bundled solvers and changes with them. It is no stable API.

#![warn(missing_docs)]

mod budget;
mod cross;
mod grid;
mod light;
mod limit;
mod search;
mod snapshot;
mod solver;
mod state;
mod step;
mod tally;
mod window;

pub use budget::Budget;
pub use cross::Cross;
pub use grid::{Cell, PerCell, Piece};
pub use search::Search;
pub use snapshot::{Change, Snapshot};
pub use solver::{Method, SearchSolver};
pub use state::{State, best_of};
pub use step::Mark;
pub use tally::{Prices, Tally};
pub use window::Window;
