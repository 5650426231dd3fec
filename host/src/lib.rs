//! The boardbench command line. Solvers depend on `boardbench-plugin-api`, not on this crate.

mod commands;
#[doc(hidden)]
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;

pub use commands::main;
