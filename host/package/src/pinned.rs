//! Notices when a file of a program changes under a run.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use boardbench_model::fingerprint::{Fingerprint, Stamp, stamp};

/// One of a program's files, with the content that its version has.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pinned {
    pub file: PathBuf,
    /// Its path from the program's folder. `None` if it lies outside, as an interpreter does.
    pub name: Option<PathBuf>,
    pub hash: Fingerprint,
    /// Whether it is data that nothing names, and so may be a log.
    pub may_be_output: bool,
    /// Whether only its build reads it, so that an edit does not disturb a run.
    pub is_compiled: bool,
    /// The stamp with which the file was seen to have that content.
    #[serde(skip)]
    stamp: Stamp,
}

impl Pinned {
    pub fn as_it_is(file: PathBuf) -> Result<Self> {
        let stamp = stamp(&file);
        let hash =
            content_hash(&file).with_context(|| format!("cannot read {}", file.display()))?;
        Ok(Self {
            file,
            name: None,
            hash,
            may_be_output: false,
            is_compiled: false,
            stamp,
        })
    }

    /// Call on another machine, where the same content may have another time.
    pub fn stamp_again(&mut self) {
        self.stamp = stamp(&self.file).filter(|_| !self.has_changed());
    }

    pub fn named(self, name: Option<PathBuf>, may_be_output: bool) -> Self {
        Self {
            name,
            may_be_output,
            ..self
        }
    }

    /// The hash of its name and content, which is the same wherever the program's folder is.
    pub fn identity(&self) -> Fingerprint {
        let name = self.name.as_deref();
        let parts = name.unwrap_or(self.file.file_name().unwrap_or_default().as_ref());
        let parts = parts.iter().map(|part| part.as_encoded_bytes());
        Fingerprint::of(parts.chain([&self.hash.0[..]]))
    }

    /// Reads the file again only if its stamp differs.
    pub fn has_changed(&self) -> bool {
        let is_untouched = self.stamp.is_some() && stamp(&self.file) == self.stamp;
        !is_untouched && content_hash(&self.file).ok() != Some(self.hash)
    }
}

/// A program that can be run but not read goes by its size and time of change.
fn content_hash(file: &Path) -> io::Result<Fingerprint> {
    Fingerprint::of_file(file).or_else(|error| {
        let (size, changed) = stamp(file)
            .filter(|_| can_only_run(file, &error))
            .ok_or(error)?;
        let changed = changed
            .duration_since(std::time::UNIX_EPOCH)
            .unwrap_or_default();
        Ok(Fingerprint::of([format!("{size} {}", changed.as_nanos())]))
    })
}

/// On Windows these are the aliases of the Store's apps, as `python.exe` often is.
fn can_only_run(file: &Path, error: &io::Error) -> bool {
    const ERROR_CANT_ACCESS_FILE: i32 = 1920;
    match cfg!(windows) {
        true => error.raw_os_error() == Some(ERROR_CANT_ACCESS_FILE),
        false => error.kind() == io::ErrorKind::PermissionDenied && which::which(file).is_ok(),
    }
}
