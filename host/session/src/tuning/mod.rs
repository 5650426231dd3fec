//! Tunes a solver's parameters. `boardbench_tune` decides what to play; this module finds the boards,
//! plays the games, keeps them in the store, and tests the winner against the defaults.

mod cluster;
mod holdout;
mod queue;
mod state;
mod supply;

pub use state::{Budget, Tuning, TuningProgress, TuningRequest};
pub use supply::{FeatureRange, MAX_GROUPS, MAX_HOLDOUT};
