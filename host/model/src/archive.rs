//! The files of one version of a solver, as the store keeps them.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// The most folders that a file may lie above its solver's.
const HIGHEST: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub struct Archive {
    /// `None` for a library, which plays without these files.
    pub launch: Option<Launch>,
    pub files: Vec<KeptFile>,
}

/// How a program was started.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub command: String,
    /// The name of its TOML file, which is among the files.
    pub manifest: Option<String>,
    /// The real path of the folder that it ran in.
    pub folder: PathBuf,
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

impl KeptFile {
    /// How many folders up its path goes, and the rest of it. A store may be somebody else's, so
    /// that rest is checked to lead only down.
    pub fn place(&self) -> Result<(usize, PathBuf)> {
        let parts = Path::new(&self.path).components();
        let ups = parts
            .clone()
            .take_while(|it| *it == Component::ParentDir)
            .count();
        let rest = parts.skip(ups);
        let leads_down = rest.clone().all(|it| matches!(it, Component::Normal(_)));
        ensure!(
            leads_down && ups <= HIGHEST,
            "a stored file has the path {}",
            self.path
        );
        Ok((ups, rest.collect()))
    }
}

impl Archive {
    /// What its author wrote.
    pub fn source(&self) -> impl Iterator<Item = &KeptFile> {
        self.files.iter().filter(|file| !file.is_built)
    }
}
