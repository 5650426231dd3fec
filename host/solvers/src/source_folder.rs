//! Recognises the folders that hold a solver's source.

use std::env::consts::DLL_SUFFIX;
use std::path::{self, Path, PathBuf};

use anyhow::Result;

use boardbench_package::folder::{GAME_FILE, MANIFEST, entries, file_name, source_files};

/// A solver's own flags, one a line. Editors that use clangd read the same file.
pub const FLAGS_FILE: &str = "compile_flags.txt";
pub const C: [&str; 1] = ["c"];
pub const CPP: [&str; 3] = ["cpp", "cc", "cxx"];

/// The tool that builds a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildTool {
    Cargo,
    /// C, C++ or both.
    Cc,
    Python,
}

impl BuildTool {
    fn of(folder: &Path) -> Option<Self> {
        if folder.join(MANIFEST).is_file() {
            // A program runs by its own command, so only Python has a known way to be compiled.
            let has_python = !source_files(folder, &["py"]).is_empty();
            has_python.then_some(Self::Python)
        } else if folder.join(GAME_FILE).is_file() {
            // The source there is the game's, which builds its own programs.
            None
        } else if folder.join("Cargo.toml").is_file() {
            // A crate that builds no dynamic library is one that solvers depend on.
            let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).ok()?;
            (manifest.contains("cdylib") || !manifest.contains("workspace = true"))
                .then_some(Self::Cargo)
        } else {
            (!units(folder).is_empty()).then_some(Self::Cc)
        }
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Cargo => &["rs", "toml"],
            Self::Cc => &["c", "cpp", "cc", "cxx", "h", "hpp", "hh", "hxx", "inc"],
            Self::Python => &["py", "toml"],
        }
    }

    /// Whether an environment variable changes what is built.
    pub fn heeds(self, variable: &str) -> bool {
        match self {
            Self::Cargo => {
                variable.ends_with("RUSTFLAGS") || variable.starts_with("CARGO_PROFILE_")
            }
            Self::Cc => ["CC", "CXX", "CFLAGS", "LDFLAGS"]
                .iter()
                .any(|start| variable.starts_with(start)),
            Self::Python => false,
        }
    }
}

pub struct SourceFolder {
    pub name: String,
    pub path: PathBuf,
    pub tool: BuildTool,
}

impl SourceFolder {
    pub fn all(plugins: &Path) -> Result<Vec<Self>> {
        let entries = entries(plugins)?.into_iter();
        Ok(entries.filter_map(Self::at).collect())
    }

    pub fn at(path: PathBuf) -> Option<Self> {
        Some(Self {
            name: file_name(&path),
            tool: BuildTool::of(&path)?,
            path,
        })
    }

    pub fn absolute(&self) -> PathBuf {
        path::absolute(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    pub fn library(&self) -> PathBuf {
        let name = format!("{}{DLL_SUFFIX}", self.name);
        self.path.with_file_name(name)
    }

    /// The file through which the solver is found once it is built.
    pub fn product(&self) -> PathBuf {
        match self.tool {
            BuildTool::Python => self.path.join(MANIFEST),
            BuildTool::Cargo | BuildTool::Cc => self.library(),
        }
    }

    /// Whether a path is that of the product, which need not exist yet.
    pub fn yields(&self, path: &Path) -> bool {
        path::absolute(path).ok() == path::absolute(self.product()).ok()
    }

    /// The source inside the folder, by absolute path.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = source_files(&self.absolute(), self.tool.extensions());
        let flags = self.absolute().join(FLAGS_FILE);
        files.extend(flags.is_file().then_some(flags));
        files
    }
}

/// The C and C++ files that are compiled: those in the folder itself and under its `src`.
pub fn units(folder: &Path) -> Vec<PathBuf> {
    let mut files = source_files(folder, &[&C[..], &CPP].concat());
    files.retain(|file| file.parent() == Some(folder) || file.starts_with(folder.join("src")));
    files
}
