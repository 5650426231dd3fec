//! Builds packages. The user's own solver is built where it lies, by [`InPlaceBuild`]. An entry or a
//! game is built in its copy. Every build command is started by a [`Runner`].

mod command;
mod debug;
pub mod dependency_file;
mod in_place;
pub mod linker;
mod runner;
pub mod toolchain;

pub use command::BuildCommand;
pub use debug::{DEBUG_VARIABLES, Sanitizers, build_for_debugging};
pub use in_place::{BuildNote, BuildReport, InPlaceBuild, Need};
pub use runner::{BuildLimits, BuildOutput, Runner};
