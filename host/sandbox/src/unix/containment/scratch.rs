//! The scratch folder, in which a contained process may write. It can be emptied whatever the
//! process has put in it.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

const OWNER_ONLY: u32 = 0o700;

pub struct Scratch {
    pub folder: PathBuf,
}

impl Scratch {
    pub fn create(folder: PathBuf) -> io::Result<Self> {
        DirBuilder::new().mode(OWNER_ONLY).create(&folder)?;
        Ok(Self { folder })
    }

    /// Empties the folder, once the process is gone. Inner folders are first moved to the top, so
    /// that no nesting is too deep to remove.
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

/// Removes the files directly in `folder`, and returns its subfolders after making them accessible.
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
