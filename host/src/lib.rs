//! The boardbench host. Its interface is the command line; solvers depend on
//! `boardbench-plugin-api`.

mod answer;
mod boards;
mod commands;
mod finals;
mod fingerprint;
#[doc(hidden)]
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;
mod games;
mod interrupt;
mod merge;
mod parallel;
mod params;
mod record;
mod referee;
mod rejudge;
mod report;
mod runner;
mod session;
mod setup;
mod slurm;
mod solvers;
mod stats;
mod store;
mod text;
mod wording;
mod worker;

pub use commands::main;
