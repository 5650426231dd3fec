//! Writes a folder that appears whole or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::folder::file_name;

/// How the name of a draft ends. It is fixed, so that the next attempt finds what a killed one has left.
const DRAFT: &str = ".boardbench-draft";

/// A folder that is being written. It is deleted unless it is [finished](Self::finish).
pub struct DraftFolder {
    path: PathBuf,
    target: PathBuf,
}

impl DraftFolder {
    /// Begins the draft of `target`: beside it if it is new, and inside it otherwise.
    pub fn begin(target: &Path) -> Result<Self> {
        let path = if target.exists() {
            target.join(DRAFT)
        } else {
            target.with_file_name(format!(".{}{DRAFT}", file_name(target)))
        };
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path)
            .with_context(|| format!("cannot write to {}", target.display()))?;
        Ok(Self {
            path,
            target: target.to_owned(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the target holds nothing but this draft.
    pub fn is_target_empty(&self) -> bool {
        let mut entries = fs::read_dir(&self.target).into_iter().flatten().flatten();
        entries.all(|entry| entry.file_name() == DRAFT)
    }

    /// Moves what was written into the target.
    pub fn finish(self) -> Result<()> {
        let finish = || {
            if !self.target.exists() {
                return fs::rename(&self.path, &self.target);
            }
            for entry in fs::read_dir(&self.path)? {
                let entry = entry?;
                fs::rename(entry.path(), self.target.join(entry.file_name()))?;
            }
            Ok(())
        };
        finish().with_context(|| format!("cannot write to {}", self.target.display()))
    }
}

impl Drop for DraftFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}
