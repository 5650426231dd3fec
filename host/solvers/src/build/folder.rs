//! The hidden folder among the plugins that holds what solvers are built against, so that they
//! need no checkout. It can be deleted at any time.

use std::fs::File;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_plugin_api::{C_HEADER, source};

use super::write_if_changed;

pub const FOLDER: &str = ".boardbench";
const API: &str = "plugin-api";

pub struct BuildFolder {
    folder: PathBuf,
    _lock: File,
}

impl BuildFolder {
    /// Brings the folder up to date, and keeps other builds out of it until dropped.
    pub fn open(plugins: &Path) -> Result<Self> {
        let folder = path::absolute(plugins)?.join(FOLDER);
        let lock = lock(&folder)?;
        let header = ("include/boardbench.h", C_HEADER);
        for (name, text) in source::FILES.iter().chain([&header]) {
            write_if_changed(&folder.join(API).join(name), text.as_bytes())?;
        }
        Ok(Self {
            folder,
            _lock: lock,
        })
    }

    /// The plugin API's crate, as a solver's Cargo.toml names it.
    pub fn api_from_solver() -> String {
        format!("../{FOLDER}/{API}")
    }

    pub(super) fn include(&self) -> PathBuf {
        self.folder.join(API).join("include")
    }

    /// Shared by the Rust solvers, so that their dependencies are compiled once.
    pub(super) fn target(&self) -> PathBuf {
        self.folder.join("target")
    }
}

/// Makes a folder for builds, and keeps other builds out of it until the result is dropped.
pub fn lock(folder: &Path) -> Result<File> {
    let lock = std::fs::create_dir_all(folder)
        .and_then(|()| File::create(folder.join("lock")))
        .with_context(|| format!("cannot write in {}", folder.display()))?;
    if let Err(std::fs::TryLockError::WouldBlock) = lock.try_lock() {
        log::info!("Waiting for another build");
        lock.lock()?;
    }
    write_if_changed(&folder.join(".gitignore"), b"*\n")?;
    Ok(lock)
}
