//! Notices what is wrong with a store's disk or folder, and says what to do.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use boardbench_sandbox::disk;
use rusqlite::{ErrorCode, ffi};

use super::{Store, file_in};

pub const DAMAGED: &str =
    "the store is damaged, and has been left as it is. Move it away, or choose another --out";

const NO_LOCKS: &str = "its file system has no locks, which the store needs. Choose an --out on a \
                        local disk, and copy the folder afterwards";

/// A file's device and number.
pub type Identity = Option<(u64, u64)>;

pub fn identity(file: &Path) -> Identity {
    #[cfg(unix)]
    let numbers = |metadata: std::fs::Metadata| {
        use std::os::unix::fs::MetadataExt;
        (metadata.dev(), metadata.ino())
    };
    // There an open file can be neither deleted nor replaced.
    #[cfg(windows)]
    let numbers = |_| (0, 0);
    file.metadata().ok().map(numbers)
}

impl Store {
    /// Fails if the store's file has been deleted or replaced. Writes to it would succeed, and be
    /// lost when it is closed.
    pub fn require_in_place(&self) -> Result<()> {
        let file = file_in(&self.folder);
        ensure!(
            self.identity.is_none() || identity(&file) == self.identity,
            "{} was deleted, moved or replaced while this command was writing to it, so its games \
             are not saved there. Run the command again",
            file.display()
        );
        Ok(())
    }
}

/// Fails if a folder's file system has no locks. SQLite would take that for another program's
/// hold, and wait.
pub fn require_locks(folder: &Path) -> Result<()> {
    // A folder that cannot be written has its own error.
    let Ok(file) = tempfile::tempfile_in(folder) else {
        return Ok(());
    };
    disk::check_locks(&file).with_context(|| format!("{}: {NO_LOCKS}", folder.display()))
}

/// Adds the file's name to an error, and what the user can do about it.
pub fn explain(file: &Path, error: &anyhow::Error) -> anyhow::Error {
    let sqlite = error.downcast_ref().and_then(rusqlite::Error::sqlite_error);
    let locks = [
        ffi::SQLITE_IOERR_LOCK,
        ffi::SQLITE_IOERR_RDLOCK,
        ffi::SQLITE_IOERR_UNLOCK,
        ffi::SQLITE_IOERR_SHMLOCK,
        ffi::SQLITE_IOERR_CHECKRESERVEDLOCK,
    ];
    let advice = match sqlite.map(|error| error.code) {
        _ if sqlite.is_some_and(|error| locks.contains(&error.extended_code.get())) => NO_LOCKS,
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) if disk::has_met_file_limit() => {
            "the disk is full as far as this command may use it. The games saved so far are safe"
        }
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            "the disk is full or failing. The games saved so far are safe: make room, and run \
             the same command again"
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "it cannot be written. If the folder is read-only, choose another --out"
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => DAMAGED,
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "another program keeps it locked"
        }
        _ => return anyhow!("{}: {error:#}", file.display()),
    };
    anyhow!("{}: {advice} ({error})", file.display())
}
