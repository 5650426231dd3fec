//! Workers on Unix. Each seat has a keeper: the host's executable, started again, which forks one
//! fresh worker for each game and cleans up after it.

#[cfg(target_os = "linux")]
pub mod containment;
#[cfg(target_os = "linux")]
mod direct;
mod input;
mod keeper;
mod launcher;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod process;
#[cfg(not(target_os = "linux"))]
mod uncontained;
mod wire;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use rustix::mm::{MapFlags, ProtFlags, mmap};
use rustix::process::Pid;

pub use keeper::serve;
pub use launcher::Launcher;
#[cfg(target_os = "linux")]
use linux as kernel;
#[cfg(target_os = "macos")]
use {macos as kernel, uncontained as containment};

pub use kernel::{cores, own_executable, processor};

/// How far the kernel's account of CPU time may be out.
pub const CPU_TIME_ERROR: Duration = Duration::ZERO;

/// A file with no name, positioned at the start of `bytes`.
pub fn file_holding(bytes: &[u8]) -> io::Result<File> {
    let mut file = kernel::nameless_file()?;
    if !bytes.is_empty() {
        file.write_all(bytes)?;
        file.rewind()?;
    }
    Ok(file)
}

/// Maps a whole file for the rest of the process's life, and closes it.
pub fn share(file: File) -> io::Result<&'static [AtomicU64]> {
    let length = file.metadata()?.len() as usize;
    let access = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: the kernel picks a free, page-aligned address, and the mapping is never undone.
    // Atomics may be changed by another process at any time.
    unsafe {
        let start = mmap(
            std::ptr::null_mut(),
            length,
            access,
            MapFlags::SHARED,
            file,
            0,
        )?;
        Ok(std::slice::from_raw_parts(start.cast(), length / 8))
    }
}

/// Binds every symbol now, so that a missing one is a load error and not a crash in mid-game.
///
/// # Safety
///
/// This runs the library's constructors.
pub unsafe fn open_library(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the caller accepts the constructors.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}

pub fn program(command: &crate::play::Command) -> Command {
    let mut program = Command::new(&command.executable);
    program.args(&command.arguments);
    program
}

/// Returns only if the program cannot be started.
pub fn become_program(mut program: Command) -> io::Error {
    program.exec()
}

pub fn is_sent_to_stop(signal: i32) -> bool {
    [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGKILL].contains(&signal)
}

pub fn fault_name(signal: i32) -> String {
    let meaning = match signal {
        libc::SIGSEGV => " (bad memory access)",
        libc::SIGABRT => " (abort)",
        libc::SIGFPE => " (division by zero)",
        libc::SIGILL => " (illegal instruction)",
        _ => "",
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("{name}{meaning}"),
        None => format!("signal {signal}"),
    }
}

/// Every process below `ancestor`, parents first.
fn descendants(ancestor: Pid) -> Vec<Pid> {
    let mut found = kernel::children(ancestor);
    let mut visited = 0;
    while let Some(&parent) = found.get(visited) {
        found.extend(kernel::children(parent));
        visited += 1;
    }
    found
}
