//! Processes on Windows. Each is the host's executable started again, inside a Job Object that
//! ends with it or with the host.

mod awaited;
mod backend;
mod janitor;
mod job_object;
#[path = "../unknown_load.rs"]
pub mod load;
mod pipes;
mod relay;
mod startup;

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

pub use awaited::Awaited;
pub use backend::Backend;
pub use pipes::{Reader, SLOWEST_PIPE, Writer, pipe};
pub use relay::{Relay, stand_in};

use crate::child::Function;

/// CPU time is counted in clock ticks of 15.6 ms, so it can be a tick out at each end.
pub const CPU_TIME_ERROR: Duration = Duration::from_millis(32);

/// A janitor is told its folder; any other process is told nothing until its files come.
pub fn serve(temporary: &Path, function: Function) -> io::Result<()> {
    match temporary.as_os_str().is_empty() {
        true => startup::serve(function),
        false => janitor::serve(temporary),
    }
}

/// The cores that this process may use, in its processor group. The one that it is on comes first.
pub fn cores() -> Vec<usize> {
    let (mut allowed, mut all) = (0, 0);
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

/// The lowest of the cores that are threads of the same physical one.
pub fn physical_core(core: usize) -> Option<usize> {
    // A group's 64 cores have a few entries each. Those that are not filled name no core.
    let mut entries = [SYSTEM_LOGICAL_PROCESSOR_INFORMATION::default(); 512];
    let mut size = size_of_val(&entries) as u32;
    // SAFETY: `size` is that of the buffer.
    check(unsafe { GetLogicalProcessorInformation(entries.as_mut_ptr(), &raw mut size) }).ok()?;
    let mut physical = (entries.iter()).filter(|it| it.Relationship == RelationProcessorCore);
    let own = physical.find(|it| it.ProcessorMask >> core & 1 == 1)?;
    Some(own.ProcessorMask.trailing_zeros() as usize)
}

/// As in `winbase.h`.
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

/// What a host locks to claim a core. It goes with the host, however that ends.
pub fn core_file(core: usize) -> Option<File> {
    let path = std::env::temp_dir().join(format!("boardbench-core-{core}"));
    let mut options = File::options();
    options.create(true).write(true).truncate(false);
    options.custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    options.open(path).ok()
}

thread_local! {
    /// A new process does not inherit its thread's core, so its Job Object is told.
    static CORE: std::cell::Cell<Option<usize>> = const { std::cell::Cell::new(None) };
}

/// Pins the calling thread, and so the processes that it starts. Where that is forbidden, someone else has already chosen the core.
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

/// The running executable.
pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// A file that goes with its last handle, positioned at the start of `bytes`.
pub fn file_holding(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// Maps a whole file for the rest of the process's life, and closes it.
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

/// # Safety
///
/// `handle` is null after a failed call, or else open and owned by nothing.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null()).into())?;
    // SAFETY: as the caller promises.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
