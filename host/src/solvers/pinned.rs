//! Notices when a file of a program changes under a run.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::model::fingerprint::Fingerprint;

/// A file's size and time of change.
pub type Stamp = Option<(u64, SystemTime)>;

/// One of a program's files, with the content that its version has.
#[derive(Clone)]
pub struct Pinned {
    pub file: PathBuf,
    /// Its path from the program's folder. `None` if it lies outside, as an interpreter does.
    pub name: Option<PathBuf>,
    pub hash: Fingerprint,
    /// Whether it is data that nothing names, and so may be a log.
    pub may_be_output: bool,
    /// The stamp with which the file was seen to have that content.
    stamp: Stamp,
}

impl Pinned {
    pub fn as_it_is(file: PathBuf) -> Result<Self> {
        let stamp = stamp(&file);
        let hash = Fingerprint::of_file(&file)
            .with_context(|| format!("cannot read {}", file.display()))?;
        Ok(Self {
            stamp,
            ..Self::unseen(file, hash)
        })
    }

    pub fn expecting(file: PathBuf, hash: Fingerprint) -> Self {
        let found = Self::as_it_is(file.clone())
            .ok()
            .filter(|it| it.hash == hash);
        found.unwrap_or(Self::unseen(file, hash))
    }

    fn unseen(file: PathBuf, hash: Fingerprint) -> Self {
        Self {
            file,
            name: None,
            hash,
            may_be_output: false,
            stamp: None,
        }
    }

    /// The hash of its name and content, which is the same wherever the program's folder is.
    pub fn identity(&self) -> Fingerprint {
        let name = self.name.as_deref();
        let parts = name.unwrap_or(self.file.file_name().unwrap_or_default().as_ref());
        let parts = parts.iter().map(|part| part.as_encoded_bytes());
        Fingerprint::of(parts.chain([&self.hash.0[..]]))
    }

    /// Its present stamp, if that is not the one with which it was hashed.
    pub fn new_stamp(&self) -> Option<Stamp> {
        Some(stamp(&self.file)).filter(|now| now.is_none() || *now != self.stamp)
    }

    /// Reads the file again only if its stamp differs.
    pub fn has_changed(&self) -> bool {
        self.new_stamp().is_some() && Fingerprint::of_file(&self.file).ok() != Some(self.hash)
    }
}

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
