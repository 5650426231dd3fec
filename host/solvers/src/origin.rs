//! Where a solver comes from.

use std::path::{Path, PathBuf};

use boardbench_model::entrant::{ENTRY_PREFIX, SolverKind};
use boardbench_package::folder::{MANIFEST, spell};
use serde::{Deserialize, Serialize};

use super::argument;
use super::source_folder::SourceFolder;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// A solver in the host's own executable, by name.
    BuiltIn(String),
    /// A plugin's library, with no source.
    Library(PathBuf),
    /// A folder among the plugins, from which a plugin's library is built.
    SourceFolder(SourceFolder),
    /// A program's TOML file.
    Manifest(PathBuf),
    /// One file of source.
    SourceFile(PathBuf),
    /// A file or folder that somebody has handed in.
    Entry(#[serde(with = "any_path")] PathBuf),
    /// The line after `exec:`.
    Command(String),
    /// An earlier version, with what the store knows of where it came from.
    Stored { kind: SolverKind, selector: String },
}

impl Origin {
    /// The file or folder by which the user names it.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Library(path)
            | Self::Manifest(path)
            | Self::SourceFile(path)
            | Self::Entry(path) => Some(path),
            Self::SourceFolder(folder) => Some(&folder.library),
            Self::BuiltIn(_) | Self::Command(_) | Self::Stored { .. } => None,
        }
    }

    /// Whether it is `./solver.toml`, or an earlier version of that.
    pub fn is_here(&self) -> bool {
        let selector = self.selector();
        let path = Path::new(&selector);
        path.strip_prefix(".").unwrap_or(path) == Path::new(MANIFEST)
    }

    /// The kind that the store notes for its versions.
    pub fn kind(&self) -> SolverKind {
        match self {
            Self::Entry(_) => SolverKind::Entry,
            Self::Command(_) => SolverKind::Command,
            Self::Stored { kind, .. } => *kind,
            _ => SolverKind::File,
        }
    }

    /// The argument that selects just this solver. It is shown to users, and never read back.
    pub fn selector(&self) -> String {
        match self {
            Self::BuiltIn(name) => name.clone(),
            Self::Command(line) => format!("{}{line}", argument::PREFIX),
            Self::Stored { selector, .. } => selector.clone(),
            Self::Entry(path) => {
                let path = path.with_file_name(spell(path.file_name()));
                format!("{ENTRY_PREFIX}{}", path.display())
            }
            Self::SourceFolder(folder) if !folder.library.exists() => folder.name.clone(),
            Self::SourceFolder(SourceFolder { library: path, .. })
            | Self::Library(path)
            | Self::Manifest(path)
            | Self::SourceFile(path) => {
                let looks_like_a_flag = path.to_string_lossy().starts_with('-');
                let start = Path::new(if looks_like_a_flag { "." } else { "" });
                start.join(path).display().to_string()
            }
        }
    }
}

/// Serialises a path that need not be Unicode, as an entry's from a Windows archive may not be.
mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(deserializer).map(PathBuf::from)
    }
}
