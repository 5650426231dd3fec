//! The sets of boards that `--boards` names.

mod folder;
mod generator;
mod lookup;
mod secret;
mod set;
pub mod set_file;

pub use generator::Generator;
pub use lookup::{FOLDER, find, find_one, generator, names, practice};
pub use set::BoardSet;

pub use crate::model::seeds::MAX_BOARDS;
