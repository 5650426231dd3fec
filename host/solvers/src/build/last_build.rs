//! What a folder was last built from. Content decides whether it has changed, so a checkout, a
//! copy or an unpacked archive cannot mislead by its files' times.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{folder, write_if_changed};
use crate::source_folder::SourceFolder;
use boardbench_model::fingerprint::Fingerprint;

/// `None` for a file that is not there.
type Hash = Option<String>;

#[derive(Serialize, Deserialize)]
pub struct LastBuild {
    folder: PathBuf,
    variables: BTreeMap<String, String>,
    inputs: BTreeMap<PathBuf, Hash>,
    product: Hash,
}

impl LastBuild {
    /// The last build, unless it was of another place or another library.
    pub fn read(folder: &SourceFolder) -> Option<Self> {
        let last_build = Self::last(folder)?;
        (last_build.product == hash(&folder.product())).then_some(last_build)
    }

    fn last(folder: &SourceFolder) -> Option<Self> {
        let last_build: Self = serde_json::from_slice(&fs::read(path(folder)).ok()?).ok()?;
        (last_build.folder == folder.absolute()).then_some(last_build)
    }

    pub fn spares_build(&self, folder: &SourceFolder) -> bool {
        self.variables == variables(folder) && self.has_same_source(folder)
    }

    fn has_same_source(&self, folder: &SourceFolder) -> bool {
        let is_listed = |file: &PathBuf| self.inputs.contains_key(file);
        folder.files().iter().all(is_listed)
            && self.inputs.iter().all(|(file, was)| hash(file) == *was)
    }

    /// Made before compiling, so that a save in mid-build counts as a change.
    pub fn draft(folder: &SourceFolder) -> Self {
        let mut known = inputs(folder);
        // The build itself may write this one.
        known.retain(|file| !file.ends_with("Cargo.lock"));
        Self {
            folder: folder.absolute(),
            variables: variables(folder),
            inputs: known.iter().map(|it| (it.clone(), hash(it))).collect(),
            product: None,
        }
    }

    /// Adds the files that the compiler read, and saves the list.
    pub fn complete(mut self, folder: &SourceFolder, read: &[PathBuf]) -> Result<()> {
        let own = folder.absolute();
        (self.inputs).retain(|file, _| file.starts_with(&own) || read.contains(file));
        for file in read {
            self.inputs
                .entry(file.clone())
                .or_insert_with(|| hash(file));
        }
        self.product = hash(&folder.product());
        // JSON cannot hold a path that is not Unicode. Such a folder is built every time.
        let json = serde_json::to_vec(&self).unwrap_or_default();
        write_if_changed(&path(folder), &json)
    }
}

/// Every file that a folder's build is known to depend on.
pub fn inputs(folder: &SourceFolder) -> Vec<PathBuf> {
    let mut files = folder.files();
    let last_build = LastBuild::last(folder);
    files.extend(last_build.into_iter().flat_map(|it| it.inputs.into_keys()));
    files
}

/// Whether the source folder of a library's name has changed since. A library that was built by
/// other means can only be judged by its time.
pub fn is_stale(library: &Path) -> bool {
    let folder = SourceFolder::at(library.with_extension(""));
    let Some(folder) = folder.filter(|it| it.yields(library)) else {
        return false;
    };
    let changed = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
    match LastBuild::read(&folder) {
        Some(last_build) => !last_build.has_same_source(&folder),
        None => (folder.files().iter()).any(|file| changed(file) > changed(library)),
    }
}

fn path(folder: &SourceFolder) -> PathBuf {
    let builds = folder.path.with_file_name(folder::FOLDER).join("builds");
    builds.join(format!("{}.json", folder.name))
}

fn hash(file: &Path) -> Hash {
    Fingerprint::of_file(file).ok().map(|it| it.to_string())
}

fn variables(folder: &SourceFolder) -> BTreeMap<String, String> {
    let text = |it: std::ffi::OsString| it.to_string_lossy().into_owned();
    let all = std::env::vars_os().map(|(name, value)| (text(name), text(value)));
    all.filter(|(name, _)| folder.tool.heeds(name)).collect()
}
