//! What sets a play that is being debugged apart from any other.

use std::fs::File;
use std::time::Duration;

/// A time limit that no play reaches, and that leaves room for arithmetic.
pub const UNLIMITED_TIME: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);
/// A memory limit that no play reaches, and that leaves room for arithmetic.
pub const UNLIMITED_MEMORY: u64 = 1 << 56;

/// How a program that is being debugged is connected to the user.
#[derive(Clone, Copy)]
pub struct Debugging<'a> {
    /// Is given the program's stderr as it comes.
    pub show_log: &'a dyn Fn(&[u8]),
    /// The socket to this process's parent, if a debugger is attached to the parent and it waits
    /// to become the program.
    pub debugged_parent: Option<&'a File>,
}
