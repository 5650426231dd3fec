//! Reads a store without writing a byte to its folder, or taking a lock there.

use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::{Store, open};
use crate::model::fingerprint::stamp;

/// How often a copy is tried while a run writes to the store.
const ATTEMPTS: usize = 3;

pub struct Snapshot {
    pub store: Store,
    /// Dropped after the store, which may be open in it.
    _copy: Option<TempDir>,
}

impl Snapshot {
    pub fn of(folder: &Path) -> Result<Self> {
        Store::require(folder)?;
        let file = path::absolute(open::file_in(folder))?;
        let log = file.with_extension("sqlite-wal");
        if !log.exists() {
            let store = Store::open_immutable(folder, &file)?;
            return Ok(Self { store, _copy: None });
        }
        // A killed run leaves its last plays in the log, which SQLite reads only by writing.
        let cannot_copy = || format!("cannot make a temporary copy of {}", file.display());
        let copy = TempDir::with_prefix("boardbench-").with_context(cannot_copy)?;
        let copied = open::file_in(copy.path());
        let copy_both = || {
            copy_content(&file, &copied)?;
            copy_content(&log, &copied.with_extension("sqlite-wal"))
        };
        for _ in 0..ATTEMPTS {
            let before = [stamp(&file), stamp(&log)];
            let result = copy_both();
            if before == [stamp(&file), stamp(&log)] {
                result.with_context(cannot_copy)?;
                let store = Store::open_file(folder, &copied)?;
                let _copy = Some(copy);
                return Ok(Self { store, _copy });
            }
            if !log.exists() {
                return Self::of(folder);
            }
        }
        bail!(
            "a run is still writing to {}; try again when it has ended",
            folder.display()
        )
    }
}

/// Unlike `fs::copy`, it does not make the copy of a read-only file read-only.
fn copy_content(from: &Path, to: &Path) -> Result<()> {
    std::io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?)?;
    Ok(())
}
