//! Reads a store without writing a byte to its folder, or taking a lock there.

use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::{Store, file_in};
use boardbench_model::fingerprint::stamp;

/// How often a copy is tried while a run writes to the store.
const ATTEMPTS: usize = 3;

impl Store {
    pub fn snapshot(folder: &Path) -> Result<Self> {
        Self::require(folder)?;
        let file = path::absolute(file_in(folder))?;
        let log = file.with_extension("sqlite-wal");
        if !log.exists() {
            return Self::open_immutable(folder, &file);
        }
        // A killed run leaves its last plays in the log, which SQLite reads only by writing.
        let cannot_copy = || {
            let file = file.display();
            let folder = std::env::temp_dir();
            format!(
                "cannot make a temporary copy of {file} in {}",
                folder.display()
            )
        };
        let copy = TempDir::with_prefix("boardbench-").with_context(cannot_copy)?;
        let copied = file_in(copy.path());
        let copy_both = || {
            copy_content(&file, &copied)?;
            copy_content(&log, &copied.with_extension("sqlite-wal"))
        };
        for _ in 0..ATTEMPTS {
            let before = [stamp(&file), stamp(&log)];
            let result = copy_both();
            if before == [stamp(&file), stamp(&log)] {
                result.with_context(cannot_copy)?;
                let mut store = Self::open_file(folder, &copied)?;
                store.copy.get_or_insert(copy);
                return Ok(store);
            }
            if !log.exists() {
                return Self::snapshot(folder);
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
