//! The sets of boards that `--boards` names.

mod generator;
mod lookup;
mod secret;
mod set;
pub mod set_file;

pub use lookup::{FOLDER, find, find_one, in_full, names, practice};
pub use set::BoardSet;

pub use boardbench_model::seeds::MAX_BOARDS;
