//! Processes on Unix. Each launcher has a [`keeper`], which forks them and cleans up after them.

mod backend;
#[cfg_attr(not(target_os = "linux"), path = "uncontained.rs")]
mod containment;
mod keeper;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod kernel;
#[cfg_attr(not(target_os = "linux"), path = "../unknown_load.rs")]
pub mod load;
#[cfg_attr(not(target_os = "linux"), path = "plain_meter.rs")]
mod meter;
mod pipes;
mod relay;
pub mod stack;
#[cfg(target_os = "linux")]
mod threads;
mod wait_set;
pub mod wire;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use rustix::mm::{MapFlags, ProtFlags, mmap};
use rustix::process::Pid;

pub use backend::Backend;
#[cfg(target_os = "linux")]
pub use containment::{hides_proc_self, refuses_moves};
pub use keeper::serve;
pub use kernel::{core_file, cores, own_executable, physical_core, pin, processor};
pub use pipes::{PIPE_CLOSE_TIMEOUT, Reader, Writer, pipe};
pub use relay::{Relay, stand_in};
pub use wait_set::WaitSet;

/// How far the kernel's account of CPU time may be out.
pub const CPU_TIME_ERROR: Duration = Duration::ZERO;

/// An anonymous file that holds `bytes`, positioned at its start.
pub fn file_holding(bytes: &[u8]) -> io::Result<File> {
    let mut file = kernel::anonymous_file()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// Maps a whole file as shared memory for the rest of the process's life, and closes the file.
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
