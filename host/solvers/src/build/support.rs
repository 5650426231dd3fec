//! The hidden folder among the plugins that holds what solvers are built against, so that they
//! need no checkout. It can be deleted at any time.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_model::real_path::RealPath;
use boardbench_package::Cache;
use boardbench_package::folder::write_if_changed;
use boardbench_plugin_api::{C_HEADER, source};

use crate::source_folder::SUPPORT_FOLDER;

const API: &str = "plugin-api";

pub struct SupportFolder {
    folder: PathBuf,
    _lock: File,
}

impl SupportFolder {
    /// Brings the folder up to date, and keeps other builds among the plugins waiting until dropped.
    pub fn open(plugins: &Path, cache: &Cache) -> Result<Self> {
        let folder = path::absolute(plugins)?.join(SUPPORT_FOLDER);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let lock = cache
            .folder_for(&folder.real_path()?, "support")?
            .lock_for_build()?;
        write_if_changed(&folder.join(".gitignore"), b"*\n")?;
        let header = ("include/boardbench.h", C_HEADER);
        for (name, text) in source::FILES.iter().chain([&header]) {
            write_if_changed(&folder.join(API).join(name), text.as_bytes())?;
        }
        Ok(Self {
            folder,
            _lock: lock,
        })
    }

    /// The path of the plugin API's crate, as a solver's Cargo.toml names it.
    pub fn api_from_solver() -> String {
        format!("../{SUPPORT_FOLDER}/{API}")
    }

    /// The folder that holds `boardbench.h`.
    pub(super) fn include(&self) -> PathBuf {
        self.folder.join(API).join("include")
    }

    /// The build folder that the Rust solvers share, so that their dependencies are compiled once.
    pub(super) fn target(&self) -> PathBuf {
        self.folder.join("target")
    }
}
