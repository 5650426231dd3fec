//! Processes on Windows. Each is the host's executable started again, inside a Job Object that
//! ends with it or with the host.

mod backend;
mod janitor;
mod job_object;
#[path = "../unknown_load.rs"]
pub mod load;
mod pipes;
mod relay;
mod startup;
mod wait_set;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::ptr::null;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Memory::{
    CreateFileMappingW, FILE_MAP_WRITE, MapViewOfFile, PAGE_READWRITE,
};
use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};
use windows_sys::Win32::System::SystemInformation::{
    GetLogicalProcessorInformation, RelationProcessorCore, SYSTEM_LOGICAL_PROCESSOR_INFORMATION,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentProcessorNumber, GetCurrentThread, GetProcessAffinityMask,
    SetThreadAffinityMask,
};
use windows_sys::core::{BOOL, w};

pub use backend::Backend;
pub use pipes::{PIPE_CLOSE_TIMEOUT, Reader, Writer, pipe};
pub use relay::{Relay, stand_in};
pub use wait_set::WaitSet;

use crate::child::Function;

/// How far the system's account of CPU time may be out: a clock tick of 15.6 ms at each end.
pub const CPU_TIME_ERROR: Duration = Duration::from_millis(32);

/// The `main` of a process that this crate started. With a `temporary` folder it is the janitor,
/// and with an empty path it waits to be told what to run.
pub fn serve(temporary: &Path, function: Function) -> io::Result<()> {
    if temporary.as_os_str().is_empty() {
        startup::serve(function)
    } else {
        janitor::serve(temporary)
    }
}

/// The cores that this process may use, in its processor group. The one that it is on comes first.
pub fn cores() -> Vec<usize> {
    let mut allowed = 0;
    let mut all = 0;
    // SAFETY: both pointers are to live locals.
    let here = unsafe {
        GetProcessAffinityMask(GetCurrentProcess(), &raw mut allowed, &raw mut all);
        GetCurrentProcessorNumber() as usize
    };
    let mut cores: Vec<usize> = (0..usize::BITS as usize)
        .filter(|&core| core == here || allowed >> core & 1 == 1)
        .collect();
    cores.sort_by_key(|&core| core < here);
    cores
}

/// The lowest-numbered logical core on the same physical core as `core`.
pub fn physical_core(core: usize) -> Option<usize> {
    // A group's 64 cores have a few entries each. Those that are not filled name no core.
    let mut entries = [SYSTEM_LOGICAL_PROCESSOR_INFORMATION::default(); 512];
    let mut size = size_of_val(&entries) as u32;
    // SAFETY: `size` is that of the buffer.
    check(unsafe { GetLogicalProcessorInformation(entries.as_mut_ptr(), &raw mut size) }).ok()?;
    let mut physical = entries
        .iter()
        .filter(|entry| entry.Relationship == RelationProcessorCore);
    let own = physical.find(|entry| entry.ProcessorMask >> core & 1 == 1)?;
    Some(own.ProcessorMask.trailing_zeros() as usize)
}

/// The flag of this name in `winbase.h`.
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

/// The file that a host locks to claim a core. It is deleted when the host ends, however it ends.
pub fn core_file(core: usize) -> Option<File> {
    let path = std::env::temp_dir().join(format!("boardbench-core-{core}"));
    let mut options = File::options();
    options.create(true).write(true).truncate(false);
    options.custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    options.open(path).ok()
}

thread_local! {
    /// The core that this thread is pinned to. A new process does not inherit that, so it is set
    /// on the process's Job Object.
    static CORE: std::cell::Cell<Option<usize>> = const { std::cell::Cell::new(None) };
}

/// Pins the calling thread, and so the processes that it starts, to a core. A refusal is ignored,
/// since it means that someone else has already chosen the core.
pub fn pin(core: usize) {
    CORE.set(Some(core));
    // SAFETY: the call takes no pointer.
    unsafe { SetThreadAffinityMask(GetCurrentThread(), 1 << core) };
}

/// The processor's name.
pub fn processor() -> Option<String> {
    let mut name = [0u16; 256];
    let mut size = size_of_val(&name) as u32;
    // SAFETY: the names end in NUL, and `size` is that of the buffer.
    let error = unsafe {
        RegGetValueW(
            HKEY_LOCAL_MACHINE,
            w!(r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"),
            w!("ProcessorNameString"),
            RRF_RT_REG_SZ,
            std::ptr::null_mut(),
            name.as_mut_ptr().cast(),
            &raw mut size,
        )
    };
    let name = String::from_utf16_lossy(name.split(|&unit| unit == 0).next()?);
    (error == 0).then(|| name.trim().to_owned())
}

/// The path of the running executable.
pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// A temporary file that holds `bytes`, positioned at its start. It is deleted when closed.
pub fn file_holding(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// Maps a whole file as shared memory for the rest of the process's life, and closes the file.
pub fn share(file: File) -> io::Result<&'static [AtomicU64]> {
    let length = file.metadata()?.len() as usize;
    // SAFETY: the view is page-aligned and as long as the file, and is never undone. Atomics may
    // be changed by another process at any time.
    unsafe {
        let mapping =
            CreateFileMappingW(file.as_raw_handle(), null(), PAGE_READWRITE, 0, 0, null());
        let mapping = owned(mapping)?;
        let start = MapViewOfFile(mapping.as_raw_handle(), FILE_MAP_WRITE, 0, 0, 0).Value;
        check((!start.is_null()).into())?;
        Ok(std::slice::from_raw_parts(start.cast(), length / 8))
    }
}

fn check(succeeded: BOOL) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Takes ownership of a handle that a call returned, or returns that call's error.
///
/// # Safety
///
/// `handle` is null after a failed call, or else open and owned by nothing.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null()).into())?;
    // SAFETY: as the caller promises.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
