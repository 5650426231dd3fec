//! The sets of boards that `--boards` names.

mod folder;
mod generator;
mod lookup;
mod secret;
pub mod seeds;
mod set;
pub mod set_file;

pub use lookup::{FOLDER, find, find_one, names, practice};
pub use set::BoardSet;
pub use set_file::parse_time_limit;

/// The most boards in one set.
pub const MAX_BOARDS: u64 = 1_000_000;
