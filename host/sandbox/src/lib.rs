//! Starts, limits, contains, measures and ends a process, on Linux, macOS and Windows.
//!
//! The *host* is the program that uses this crate. Its `main` begins with [`serve`], and it has a
//! thread with a [`Launcher`] on each core. One thread can drive several processes and pipes: it
//! takes what each has, which never blocks, and calls [`wait`] when none has anything.
#![allow(unsafe_code)]

mod activity;
mod child;
mod cores;
#[cfg(target_os = "linux")]
pub mod debugger;
pub mod disk;
mod exit;
pub mod interrupt;
mod invocation;
mod memory;
mod process;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
mod waiting;

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!("boardbench runs on Linux, macOS and Windows");

use std::path::Path;
use std::process::ExitCode;

pub use activity::{Activity, Usage};
pub use child::Function;
pub use cores::Cores;
pub use exit::{Error, Exit, ExitReason, exit_like, fault_name};
pub use invocation::{CommandLine, Containment, Invocation, Stdin};
pub use memory::{Bulk, MOST_SCRATCH_FILES, Memory};
pub use process::{Event, Launcher, Process, wait, wait_for_which};
pub use system::{
    CPU_TIME_ERROR, Reader, Relay, Writer, cores, file_holding, own_executable, pin, processor,
    share,
};
pub use waiting::Waiting;

/// The first argument with which the host's executable is started again.
const SERVE_ARGUMENT: &str = "__sandbox";

/// The name under which the executable acts as a [`Relay`].
const RELAY_NAME: &str = "boardbench-relay";

/// The variable that names a contained process's scratch folder. No other process has it set.
const SCRATCH_VARIABLE: &str = "BOARDBENCH_SCRATCH";

/// Call first in `main`. If this crate started the executable, it does its work here, and `main`
/// is to return the code. `function` is what an [`Invocation::Call`] calls. It also raises the limit on
/// open files.
pub fn serve(function: Function) -> Option<ExitCode> {
    disk::allow_many_open_files();
    let mut arguments = std::env::args_os();
    let called = std::path::absolute(arguments.next()?).ok()?;
    let served = if called.file_stem()? == RELAY_NAME {
        system::stand_in(called.parent()?)
    } else {
        arguments.next().filter(|first| first == SERVE_ARGUMENT)?;
        system::serve(Path::new(&arguments.next().unwrap_or_default()), function)
    };
    Some(ExitCode::from(if served.is_ok() { 0 } else { 2 }))
}

/// Writes out what a library in this process has printed through the C library.
pub fn flush_c_streams() {
    unsafe extern "C" {
        fn fflush(stream: *mut std::ffi::c_void) -> std::ffi::c_int;
    }
    // SAFETY: a null stream means all of them.
    unsafe { fflush(std::ptr::null_mut()) };
}

/// Whether this process is itself contained.
pub fn is_contained() -> bool {
    std::env::var_os(SCRATCH_VARIABLE).is_some()
}

/// Why a contained process failed with these words, if this system's containment is to blame because it
/// is stricter than it is meant to be.
#[cfg(target_os = "linux")]
pub fn containment_shortcoming(words: &str) -> Option<&'static str> {
    let needs_proc_self =
        words.contains("Failed to create CoreCLR") || words.contains("/proc/self");
    if words.contains("ross-device link") && system::refuses_moves() {
        Some(
            "it moves a file between folders, which containment allows only from Linux 5.19; use a \
             newer kernel, or --no-sandbox for code that you trust",
        )
    } else if needs_proc_self && system::hides_proc_self() {
        Some(
            "a process that it starts needs /proc/self, which containment cannot open under another \
             seccomp listener, as in some containers and in WSL2 with mirrored networking; set \
             networkingMode=nat there, or use --no-sandbox for code that you trust",
        )
    } else {
        None
    }
}

/// Nothing is contained on this system.
#[cfg(not(target_os = "linux"))]
pub fn containment_shortcoming(_words: &str) -> Option<&'static str> {
    None
}

/// Warns, once in the host's life, that this system cannot contain solvers.
#[cfg(not(target_os = "linux"))]
fn warn_of_no_containment() {
    static WARNING: std::sync::Once = std::sync::Once::new();
    WARNING.call_once(|| {
        log::warn!(
            "solvers are not contained on this system, and can do all that you can; \
             --no-sandbox accepts this"
        );
    });
}
