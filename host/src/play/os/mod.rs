//! Everything that differs between operating systems: starting, watching and ending workers.
#![allow(unsafe_code)]

use std::fmt;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Code, HiddenPaths};

#[cfg(unix)]
mod unix;
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
use windows as system;

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!("boardbench runs on Linux, macOS and Windows");

pub use system::{
    CPU_TIME_ERROR, Launcher, become_program, cores, file_holding, open_library, own_executable,
    processor, program, serve, share,
};
#[cfg(target_os = "linux")]
pub use unix::containment::proc_self;

/// The first argument with which the host starts its own executable to run workers.
pub const WORKER_ARGUMENT: &str = "__worker";

/// Names a contained solver's scratch folder, and is set for no other process.
pub const SCRATCH_VARIABLE: &str = "BOARDBENCH_SCRATCH";

/// Whether this process is itself part of a contained solver.
pub fn is_contained() -> bool {
    std::env::var_os(SCRATCH_VARIABLE).is_some()
}

/// Says it once for the whole process.
#[cfg(not(target_os = "linux"))]
fn warn_of_no_containment() {
    static WARNING: std::sync::Once = std::sync::Once::new();
    WARNING.call_once(|| {
        log::warn!(
            "{}",
            "solvers are not contained on this system, and can do all that you can; \
             --no-sandbox accepts this",
        );
    });
}

/// What a worker's containment depends on.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub struct Bounds<'a> {
    pub code: &'a Code,
    /// The real paths that the user has opened to solvers.
    pub allowed: &'a [PathBuf],
    pub private: &'a HiddenPaths,
    /// What the solver writes counts against this too.
    pub memory_limit: u64,
}

/// What a worker is handed with its job.
pub enum Attachment {
    /// A plugin's. Its stdin is empty, and both stdout and stderr go to the log.
    Journal(Arc<File>),
    /// A program's stdin, given as a file. Its stdout is the answer, and stderr goes to the log.
    Input(Arc<String>),
}

/// What a worker process runs, given its job and, for a plugin, its journal.
pub type Work = fn(File, Option<File>);

/// The next thing that a worker did.
pub enum Event<'a> {
    Log(&'a [u8]),
    Output(&'a [u8]),
    Quiet,
    /// The worker and all that it started are gone, and all that they wrote has been delivered.
    Exited(Exit),
}

#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub status: Status,
    /// Of the worker and all that it started.
    pub cpu_time: Duration,
    pub peak_memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Code(i32),
    /// A signal, or on Windows an exception.
    Fault(i32),
    /// The process that watched over the worker was killed or stopped.
    #[cfg_attr(windows, expect(dead_code))]
    Unwatched,
}

impl Status {
    /// Whether the cause may lie outside the solver.
    pub fn is_from_outside(self) -> bool {
        match self {
            Self::Code(_) => false,
            Self::Fault(fault) => system::is_sent_to_stop(fault),
            Self::Unwatched => true,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exited with status {code}"),
            Self::Fault(fault) => write!(f, "died of {}", system::fault_name(fault)),
            Self::Unwatched => f.write_str("lost its parent process"),
        }
    }
}
