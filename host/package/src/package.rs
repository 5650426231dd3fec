//! A package's files, each with the hash of its content.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use boardbench_model::fingerprint::Fingerprint;

use super::place;

#[derive(Clone)]
pub struct Package {
    /// The real path of the folder that it came from.
    pub folder: PathBuf,
    /// Its files, by their [places](place).
    pub files: BTreeMap<PathBuf, PackageFile>,
    /// The places of the folders that its copy has even if they are empty.
    pub folders: BTreeSet<PathBuf>,
}

#[derive(Clone)]
pub struct PackageFile {
    pub content: Content,
    /// The plain SHA-256 of its content.
    pub hash: Fingerprint,
    pub size: u64,
    pub is_executable: bool,
    /// Whether it is no source, so that `restore` and `diff` leave it out.
    pub is_built: bool,
}

/// Where a file's content is.
#[derive(Clone)]
pub enum Content {
    /// In a file that may be saved again at any moment, so a copy of it is checked by its hash.
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

impl PackageFile {
    pub fn from_bytes(bytes: Vec<u8>, is_executable: bool) -> Self {
        Self {
            hash: Fingerprint::of_bytes(&bytes),
            size: bytes.len() as u64,
            content: Content::Bytes(bytes.into()),
            is_executable,
            is_built: false,
        }
    }

    /// The file that holds its content, if one does.
    pub fn path(&self) -> Option<&Path> {
        match &self.content {
            Content::File(path) => Some(path),
            Content::Bytes(_) => None,
        }
    }

    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match &self.content {
            Content::File(path) => fs::read(path)
                .map(Cow::Owned)
                .with_context(|| format!("cannot read {}", path.display())),
            Content::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }
}

impl Package {
    /// A package of a solver or game in `folder`, with no files yet.
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            files: BTreeMap::new(),
            folders: BTreeSet::new(),
        }
    }

    /// The hash of its files' names and content, which is the same wherever its folder lies. Games'
    /// versions, and so published finals, depend on the way in which it is computed.
    pub fn hash(&self) -> Fingerprint {
        let identities: BTreeSet<[u8; 32]> = self
            .files
            .iter()
            .map(|(place, file)| identity(place, file.hash).0)
            .collect();
        Fingerprint::of(identities)
    }

    /// Its files that are source, with their places.
    pub fn source(&self) -> impl Iterator<Item = (&PathBuf, &PackageFile)> {
        self.files.iter().filter(|(_, file)| !file.is_built)
    }

    /// The paths of the files on disk from which it was listed.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.values().filter_map(PackageFile::path)
    }
}

/// The hash of a file's name and content. A file outside the folder goes by its last name alone.
fn identity(place: &Path, content: Fingerprint) -> Fingerprint {
    let name = if place::levels_up(place) > 0 {
        place.file_name().unwrap_or_default().as_ref()
    } else {
        place
    };
    let parts = name.iter().map(|part| part.as_encoded_bytes());
    Fingerprint::of(parts.chain([&content.0[..]]))
}
