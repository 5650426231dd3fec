//! What macOS does differently. It cannot pin a process, adopt an orphan or tie a child's life to
//! its parent's, so a descendant that leaves its process group is never ended.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::ptr::null_mut;

use rustix::process::Pid;

use crate::activity::{Activity, Usage};

/// The unit of `ru_maxrss`.
pub const RESIDENT_UNIT: u64 = 1;

/// The cores that this process may use. Only their count means anything.
pub fn cores() -> Vec<usize> {
    (0..std::thread::available_parallelism().map_or(1, usize::from)).collect()
}

pub fn physical_core(_core: usize) -> Option<usize> {
    None
}

pub fn core_file(_core: usize) -> Option<File> {
    None
}

/// Does nothing, since macOS cannot pin a thread to a core.
pub fn pin(_core: usize) {}

pub fn activity(_processes: &[Pid], _pipe: Option<u64>) -> Option<Activity> {
    None
}

pub fn usage(_processes: &[Pid]) -> Usage {
    Usage::default()
}

/// The processor's name.
pub fn processor() -> Option<String> {
    let mut name = [0u8; 256];
    let key = c"machdep.cpu.brand_string".as_ptr();
    let mut size = name.len();
    // SAFETY: the key ends in NUL, and `size` is that of the buffer.
    let failure =
        unsafe { libc::sysctlbyname(key, name.as_mut_ptr().cast(), &raw mut size, null_mut(), 0) };
    let name = CStr::from_bytes_until_nul(&name).ok()?.to_string_lossy();
    (failure == 0).then(|| name.trim().to_owned())
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// The path of the running executable.
pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// The largest stack limit that can be set. macOS allows a little under 64 MiB.
pub fn largest_stack() -> u64 {
    63 << 20
}

pub fn become_keeper() {}

pub fn die_with_parent() {}

/// Always false, since macOS is not asked which signals a process catches.
pub fn handles_sigterm(_process: Pid) -> bool {
    false
}

pub fn children(parent: Pid) -> Vec<Pid> {
    let mut ids = [0; 1024];
    let parent = parent.as_raw_nonzero().get();
    let size = size_of_val(&ids) as i32;
    // SAFETY: `size` is that of the buffer. What is not filled stays 0, which is no id.
    unsafe { libc::proc_listchildpids(parent, ids.as_mut_ptr().cast(), size) };
    ids.into_iter().map_while(Pid::from_raw).collect()
}

/// A process's resident memory in bytes, or 0 once it is gone.
pub fn resident_memory(process: Pid) -> u64 {
    let id = process.as_raw_nonzero().get();
    let size = size_of::<libc::proc_taskinfo>();
    // SAFETY: the structure is plain integers, and `size` is its size.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        libc::proc_pidinfo(
            id,
            libc::PROC_PIDTASKINFO,
            0,
            (&raw mut task).cast(),
            size as i32,
        );
        task.pti_resident_size
    }
}

unsafe extern "C" {
    /// The C library's `stdout`.
    #[link_name = "__stdoutp"]
    pub static C_STDOUT: *mut libc::FILE;
}
