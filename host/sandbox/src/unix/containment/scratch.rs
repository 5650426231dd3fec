//! The one folder in which a contained process may write. It is measured and emptied whatever the
//! process has built in it.

use std::collections::HashMap;
use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::process::Pid;
use walkdir::WalkDir;

const MOST_ENTRIES: usize = 10_000;
/// What even an empty file is charged.
const ENTRY_BYTES: u64 = 4096;
/// The unit of `st_blocks`.
const BLOCK_BYTES: u64 = 512;
const OWNER_ONLY: u32 = 0o700;

pub struct Scratch {
    pub folder: PathBuf,
}

impl Scratch {
    pub fn create(folder: PathBuf) -> io::Result<Self> {
        DirBuilder::new().mode(OWNER_ONLY).create(&folder)?;
        Ok(Self { folder })
    }

    /// The bytes in use; `None` if there are too many files, or some are out of the host's sight.
    pub fn size(&self) -> Option<u64> {
        let mut bytes = 0;
        for (count, entry) in (1..).zip(WalkDir::new(&self.folder).min_depth(1)) {
            match entry.and_then(|it| it.metadata()) {
                _ if count > MOST_ENTRIES => return None,
                Ok(metadata) => bytes += ENTRY_BYTES.max(metadata.blocks() * BLOCK_BYTES),
                Err(error) => match error.io_error()?.kind() {
                    ErrorKind::PermissionDenied | ErrorKind::InvalidFilename => return None,
                    // The process may be changing the folder right now.
                    _ => {}
                },
            }
        }
        Some(bytes)
    }

    /// Call once the process is gone. Folders are moved to the top, so that no depth is too great.
    pub fn empty(&self) -> io::Result<()> {
        let mut names = (0u64..).map(|number| self.folder.join(number.to_string()));
        let mut folders = remove_files(&self.folder)?;
        while let Some(folder) = folders.pop() {
            for inner in remove_files(&folder)? {
                let top = names.find(|name| !name.exists()).expect("endless names");
                fs::rename(inner, &top)?;
                folders.push(top);
            }
            fs::remove_dir(folder)?;
        }
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = self.empty().and_then(|()| fs::remove_dir(&self.folder));
    }
}

/// Returns the folders that are left, made accessible.
fn remove_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            // A host that is itself contained may not do this, and rarely needs to.
            let _ = fs::set_permissions(entry.path(), Permissions::from_mode(OWNER_ONLY));
            folders.push(entry.path());
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(folders)
}

/// The bytes in the deleted files and memory files that some processes hold open.
pub fn nameless_size(processes: &[Pid]) -> u64 {
    let open_files = processes
        .iter()
        .flat_map(|process| fs::read_dir(format!("/proc/{}/fd", process.as_raw_nonzero())))
        .flat_map(|listed| listed.flatten().take(MOST_ENTRIES))
        .flat_map(|link| fs::metadata(link.path()));
    let sizes: HashMap<_, _> = open_files
        .filter(|file| file.is_file() && file.nlink() == 0)
        .map(|file| ((file.dev(), file.ino()), file.blocks() * BLOCK_BYTES))
        .collect();
    sizes.values().sum()
}
