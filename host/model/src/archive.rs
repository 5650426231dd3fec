//! The files of one version of a solver, as the store keeps them.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize, Serializer};

use super::fingerprint::Fingerprint;

/// The most folders that a file may lie above its solver's.
const MAX_LEVELS_UP: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub struct Archive {
    /// `None` if the files are only the source of a library, which plays without them.
    pub launch: Option<Launch>,
    pub files: Vec<KeptFile>,
}

/// How a version was built and started.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    /// A program's command. It is empty for a plugin.
    pub command: String,
    pub build: Option<String>,
    /// The name of a plugin's library, which is among the files.
    pub library: Option<String>,
    /// The name of its TOML file, which is among the files.
    pub manifest: Option<String>,
    /// The real path of the folder that it came from.
    #[serde(serialize_with = "as_lossy_text")]
    pub folder: PathBuf,
    /// The variables that its `env` key names.
    pub variables: Vec<String>,
    /// The hash of those variables' values, if any was set.
    pub variables_hash: Option<Fingerprint>,
    /// The files that it read where they lie, by their absolute paths.
    pub outside: Vec<NotKept>,
    /// Its files that were too large or too private to be kept, by their paths from its folder.
    pub left_out: Vec<NotKept>,
}

#[derive(Serialize, Deserialize)]
pub struct KeptFile {
    /// From the solver's folder, with `/` between its parts. It may begin with `..`.
    pub path: String,
    pub bytes: Vec<u8>,
    /// Whether a build made it.
    pub is_built: bool,
    pub is_executable: bool,
}

/// A file of which only the hash is kept. The version can play again while that file is unchanged.
#[derive(Clone, Serialize, Deserialize)]
pub struct NotKept {
    pub path: String,
    pub hash: Fingerprint,
}

impl KeptFile {
    /// Its path from the solver's folder, checked to go up only at its start.
    pub fn place(&self) -> Result<PathBuf> {
        checked_place(&self.path)
    }
}

impl NotKept {
    /// Its path from the solver's folder, checked to go up only at its start.
    pub fn place(&self) -> Result<PathBuf> {
        checked_place(&self.path)
    }
}

/// The name of an entry's folder need not be Unicode.
fn as_lossy_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

/// A store may be somebody else's, so its paths are not trusted to stay in a copy.
fn checked_place(path: &str) -> Result<PathBuf> {
    let parts: Vec<Component<'_>> = Path::new(path).components().collect();
    let levels_up = parts
        .iter()
        .take_while(|&&part| part == Component::ParentDir)
        .count();
    let rest = &parts[levels_up..];
    let leads_down = rest.iter().all(|part| matches!(part, Component::Normal(_)));
    ensure!(
        leads_down && !rest.is_empty() && levels_up <= MAX_LEVELS_UP,
        "a stored file has the path {path}"
    );
    Ok(parts.iter().collect())
}

impl Archive {
    /// The files that the solver's author wrote.
    pub fn source(&self) -> impl Iterator<Item = &KeptFile> {
        self.files.iter().filter(|file| !file.is_built)
    }
}
