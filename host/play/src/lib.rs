//! One play: one solver on one board, in a process of its own. `child`, `load` and `assembly` run in a plugin's
//! process, the worker; the rest runs in the host, which trusts nothing that the process says.
//!
//! [`Supervisor`] is the way in. `grid` and `contest` play the two kinds of game, and `verdict`
//! decides from what they observed.

#[cfg(target_os = "linux")]
mod access;
mod advice;
mod arguments;
mod assembly;
pub mod built_in;
mod caller;
mod capped_log;
pub mod child;
mod containments;
mod contest;
mod debug_mode;
pub mod debugging;
mod dialogue;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;
mod grid;
mod hidden;
#[cfg(windows)]
mod imports;
mod in_process;
mod interference;
mod job;
mod journal;
mod last_words;
mod load;
mod plugin;
mod program;
mod source;
mod stall;
mod start;
mod supervisor;
mod text_plugin;
mod verdict;
mod warm_up;
mod watchdog;
#[cfg(windows)]
mod windows_loader;

pub use assembly::RUNNER_FILES;
pub use containments::build_containment;
pub use contest::Outsider;
pub use hidden::HiddenPaths;
pub use interference::lacks_processes;
pub use job::{Code, Command};
pub use supervisor::{Pairing, Supervisor};
