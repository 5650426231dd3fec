//! Plays one game in a process of its own. `child` and `load` run in that process; the rest runs
//! in the host, which trusts nothing that the process says.

pub mod built_in;
pub mod child;
pub mod foreground;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;
mod imports;
mod job;
mod journal;
mod load;
mod log;
pub mod os;
mod plugin;
mod private;
mod program;
mod supervisor;

pub use imports::imported_dlls;
pub use job::{Code, Command};
pub use private::Private;
pub use supervisor::{LAST_WORDS, Seat};
