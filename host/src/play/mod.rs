//! Plays one game in a process of its own. `child` and `load` run in that process; the rest runs
//! in the host, which trusts nothing that the process says.

#[cfg(target_os = "linux")]
mod access;
pub mod built_in;
mod capped_log;
pub mod child;
pub mod foreground;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;
mod hidden;
mod imports;
pub mod interrupt;
mod job;
mod journal;
mod load;
pub mod os;
mod plugin;
mod program;
mod supervisor;

pub use hidden::{HiddenPaths, is_installed, is_shared, own_folder};
pub use imports::imported_dlls;
pub use job::{Code, Command};
pub use supervisor::Supervisor;
