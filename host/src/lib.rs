//! The boardbench host. Its interface is the command line; solvers depend on
//! `boardbench-plugin-api`.

mod boards;
mod commands;
mod files;
mod finals;
#[doc(hidden)]
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;
mod games;
mod init;
mod model;
mod play;
mod report;
mod session;
mod solvers;
mod stats;
mod store;
mod text;

pub use commands::main;
