//! The machine's limits on what the host may write: free space, file size, open files and locks.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

#[cfg(unix)]
use rustix::{fs, io::Errno, process};

static HAS_MET_LIMIT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes a write past `ulimit -f` fail with an error from now on, instead of killing the host.
pub fn survive_file_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(libc::SIGXFSZ, HAS_MET_LIMIT.clone());
}

/// Raises the soft limit on open files, as far as the hard one allows. Each job holds about a dozen,
/// and macOS starts a process with 256.
pub(crate) fn allow_many_open_files() {
    #[cfg(unix)]
    {
        /// The most that macOS grants, whatever its hard limit says.
        const WANTED: u64 = 10_240;
        let mut limit = process::getrlimit(process::Resource::Nofile);
        if limit.current.is_some_and(|current| current < WANTED) {
            limit.current = Some(limit.maximum.unwrap_or(WANTED).min(WANTED));
            // A run that then lacks files says so.
            let _ = process::setrlimit(process::Resource::Nofile, limit);
        }
    }
}

/// Whether a write has failed because of `ulimit -f`, since [`survive_file_limit`].
pub fn has_met_file_limit() -> bool {
    HAS_MET_LIMIT.load(Ordering::Relaxed)
}

/// The bytes that a new file in a folder could hold. `None` where the system does not say.
#[cfg(unix)]
pub fn room_in(folder: &Path) -> Option<u64> {
    let disk = fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    let is_out_of_inodes = disk.f_files > 0 && disk.f_favail == 0;
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    let limit = process::getrlimit(process::Resource::Fsize).current;
    if is_out_of_inodes {
        return Some(0);
    }
    Some(free.min(limit.unwrap_or(u64::MAX)))
}

/// The bytes that a new file in a folder could hold. `None` where the system does not say.
#[cfg(windows)]
pub fn room_in(_folder: &Path) -> Option<u64> {
    None
}

/// Fails if a file's file system has no locks of the kind that databases take.
#[cfg(unix)]
pub fn check_locks(file: &File) -> io::Result<()> {
    match fs::fcntl_lock(file, fs::FlockOperation::NonBlockingLockShared) {
        Ok(()) | Err(Errno::AGAIN | Errno::ACCESS) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// Always succeeds, since every file system on Windows has locks.
#[cfg(windows)]
pub fn check_locks(_file: &File) -> io::Result<()> {
    Ok(())
}

/// Whether a file or folder belongs to the user who runs the host.
#[cfg(unix)]
pub fn is_owned(path: &Path) -> bool {
    fs::stat(path).is_ok_and(|status| status.st_uid == process::geteuid().as_raw())
}

/// Whether a file or folder belongs to the user who runs the host. Here that means that it lies in
/// the user's profile.
#[cfg(windows)]
pub fn is_owned(path: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| path.starts_with(home))
}
