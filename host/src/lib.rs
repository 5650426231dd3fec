//! The boardbench host. Its interface is the command line; solvers depend on
//! `boardbench-plugin-api`.

mod boards;
mod commands;
mod finals;
#[doc(hidden)]
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;
mod games;
mod model;
mod play;
mod report;
mod session;
mod solvers;
mod stats;
mod store;
mod text;

pub use commands::main;
