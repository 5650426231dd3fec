//! What boardbench's CrystalLighting solvers share: a [`State`] that judges a step in constant
//! time, and the [`Search`] around it, which keeps the clock, the limits and the best placement.
//!
//! This crate serves the bundled solvers and changes with them. It is no stable API.

#![warn(missing_docs)]

mod budget;
mod cross;
mod grid;
mod light;
mod player;
mod ration;
mod search;
mod snapshot;
mod state;
mod step;
mod tally;
mod window;

pub use budget::Budget;
pub use cross::Cross;
pub use grid::{Cell, PerCell, Piece};
pub use player::{Method, Player};
pub use search::Search;
pub use snapshot::{Change, Snapshot};
pub use state::{State, best_of};
pub use step::Mark;
pub use tally::{Prices, Tally};
pub use window::Window;
