//! Recognises the folders among the plugins that hold a plugin's source.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use boardbench_model::real_path::RealPath;
use boardbench_package::folder::{
    GAME_FILE, MANIFEST, entries, file_name, has_extension, is_made_by_tools,
};
use boardbench_package::language::{C, CPP, CSHARP};
use boardbench_package::walk::walk;
use serde::{Deserialize, Serialize};

use crate::assembly;

/// The folder among the plugins in which the host keeps the C header and the Rust API for builds.
pub const SUPPORT_FOLDER: &str = ".boardbench";

/// The tool that builds a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BuildTool {
    Cargo,
    /// The compilers of C and C++.
    Cc,
    /// The .NET SDK, or Mono's compiler.
    Csharp,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFolder {
    pub name: String,
    pub path: PathBuf,
    /// Where its library is written, which is beside it.
    pub library: PathBuf,
    pub tool: BuildTool,
}

impl SourceFolder {
    pub fn all(plugins: &Path) -> Result<Vec<Self>> {
        Ok(entries(plugins)?.into_iter().filter_map(Self::at).collect())
    }

    pub fn at(path: PathBuf) -> Option<Self> {
        // A program has a build command of its own, and source in a game's folder is the game's.
        if !path.is_dir() || path.join(MANIFEST).is_file() || path.join(GAME_FILE).is_file() {
            return None;
        }
        let tool = match fs::read_to_string(path.join("Cargo.toml")) {
            Ok(manifest) if is_shared_crate(&manifest) => return None,
            Ok(_) => BuildTool::Cargo,
            Err(_) if !units(&path).is_empty() => BuildTool::Cc,
            Err(_) if !csharp_files(&path).is_empty() => BuildTool::Csharp,
            Err(_) => return None,
        };
        let suffix = match tool {
            BuildTool::Csharp => assembly::SUFFIX,
            BuildTool::Cargo | BuildTool::Cc => DLL_SUFFIX,
        };
        let name = file_name(&path);
        Some(Self {
            library: path.with_file_name(format!("{name}{suffix}")),
            name,
            path,
            tool,
        })
    }

    /// The folder's absolute path, with every link resolved.
    pub fn real(&self) -> PathBuf {
        // On Windows a real path has a prefix that compilers refuse.
        let real = if cfg!(windows) {
            path::absolute(&self.path)
        } else {
            self.path.real_path()
        };
        real.unwrap_or_else(|_| self.path.clone())
    }

    /// The library that was last built from it, by boardbench or by its author's own makefile.
    pub fn present_library(&self) -> Option<PathBuf> {
        let inside = self.path.join(file_name(&self.library));
        [self.library.clone(), inside]
            .into_iter()
            .find(|file| file.exists())
    }
}

/// Whether a Cargo.toml is that of a workspace's member that makes no plugin, and that solvers only
/// depend on.
fn is_shared_crate(manifest: &str) -> bool {
    !manifest.contains("cdylib") && manifest.contains("workspace = true")
}

/// The C and C++ files that are compiled.
pub fn units(folder: &Path) -> Vec<PathBuf> {
    compiled_files(folder, &[C.extensions, CPP.extensions].concat())
}

/// The C# files that are compiled.
pub fn csharp_files(folder: &Path) -> Vec<PathBuf> {
    compiled_files(folder, CSHARP.extensions)
}

/// The files with these extensions that lie in the folder itself, or below its `src`.
fn compiled_files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let found = walk(folder, |found| {
        let is_passed_over = found.is_hidden() || found.path.ends_with("tests");
        if found.is_folder() {
            !is_passed_over
                && found.path.starts_with(folder.join("src"))
                && !is_made_by_tools(&found.path)
        } else {
            !is_passed_over && has_extension(&found.path, extensions)
        }
    });
    let files = found
        .unwrap_or_default()
        .into_iter()
        .filter(|found| found.is_file());
    files.map(|found| found.path).collect()
}
