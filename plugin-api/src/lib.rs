//! Everything a boardbench solver depends on: the [`Solver`] trait, [`export_solver!`] and the
//! rules of each built-in game. For a game made of programs, see [`text`].
//!
//! This is a complete plugin. Build it as a `cdylib` and copy the library into `plugins/`.
//!
//! ```
//! use boardbench_plugin_api::protein::{Board, Move, Operation, Protein};
//! use boardbench_plugin_api::{Action, Setup, SetupError, Solver, Turn, export_solver};
//!
//! struct Inverter;
//!
//! impl Solver for Inverter {
//!     type Game = Protein;
//!     const NAME: &'static str = "inverter";
//!
//!     fn new(_: &Setup) -> Result<Self, SetupError> {
//!         Ok(Self)
//!     }
//!
//!     fn next_move(&mut self, board: &Board, turn: &Turn) -> Action<Move> {
//!         match turn.moves_made() {
//!             0..10 => Action::Play(Move::new(Operation::Invert, board.protein())),
//!             _ => Action::GiveUp("inverting was not enough".into()),
//!         }
//!     }
//! }
//!
//! export_solver!(Inverter);
//! # fn main() {}
//! ```

#![warn(missing_docs)]

pub mod abi;
pub mod crystal;
#[doc(hidden)]
pub mod export;
mod game;
pub mod protein;
mod solver;
#[cfg(feature = "source")]
#[doc(hidden)]
pub mod source;
pub mod text;

pub use game::{BoardError, Game, Step, View};
pub use solver::{Action, Setup, SetupError, Solver, Turn};

/// The text of `boardbench.h`, all that a plugin in C or C++ needs.
pub const C_HEADER: &str = include_str!("../include/boardbench.h");
