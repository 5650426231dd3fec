//! The first release of the plugin API, without the games.
#![allow(dead_code)]

pub mod abi;
pub mod export;
mod game;
mod solver;

pub use game::{BoardError, Game, Step, View};
pub use solver::{Action, Setup, SetupError, Solver, Turn};
