//! The one walk through a folder and the folders below it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::folder::{ANSWER_FOLDERS, ANSWER_LIST, BUILT, GAME_FILE, file_name, store_in};

use boardbench_model::real_path::RealPath;

/// A walk gives up after looking at this many files and folders.
const MAX_VISITED: usize = 200_000;

/// How the names end of what editors, version control and boardbench itself leave in a folder.
#[rustfmt::skip]
const LITTER: [&str; 12] = [
    ".git", ".hg", ".svn", ".idea", ".vscode", ".DS_Store", ".swp", "~", "__pycache__",
    ".boardbench", ".boardbench-written", BUILT,
];

/// A file or folder that a walk has come to.
pub struct Found {
    /// The path by which the walk reached it.
    pub path: PathBuf,
    /// Its path with every link resolved.
    pub real: PathBuf,
    pub kind: FoundKind,
    /// 1 for what lies directly in the walked folder.
    pub depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FoundKind {
    File,
    Folder,
    /// A broken link, a loop of links, or a folder that cannot be listed.
    Unreadable,
}

impl Found {
    pub fn is_file(&self) -> bool {
        self.kind == FoundKind::File
    }

    pub fn is_folder(&self) -> bool {
        self.kind == FoundKind::Folder
    }

    pub fn is_hidden(&self) -> bool {
        file_name(&self.path).starts_with('.')
    }

    /// Whether it was left by a tool, and changes while nothing that matters does.
    pub fn is_litter(&self) -> bool {
        let name = file_name(&self.path);
        LITTER.iter().any(|ending| name.ends_with(ending))
    }

    /// Whether it is a game's folder, or holds results.
    pub fn is_game_or_results(&self) -> bool {
        is_game_or_results(&self.real, self.is_folder())
    }
}

/// Whether a path shows by itself that it is a game's folder, a results folder or a part of one.
pub fn is_game_or_results(path: &Path, is_folder: bool) -> bool {
    let name = file_name(path);
    if is_folder {
        let holds_answers =
            ANSWER_FOLDERS.contains(&&*name) && path.with_file_name(ANSWER_LIST).exists();
        return holds_answers || store_in(path).exists() || path.join(GAME_FILE).exists();
    }
    let store = store_in(&path.with_file_name(""));
    name.starts_with(&file_name(&store))
        || name == ANSWER_LIST
        || (name == "report.html" && store.exists())
}

/// What lies below `root` and is wanted, in order of names. Links are followed, and a folder that
/// is not wanted is not entered. Pipes, sockets and devices are passed over.
pub fn walk(root: &Path, mut is_wanted: impl FnMut(&Found) -> bool) -> Result<Vec<Found>> {
    let mut wanted = Vec::new();
    // The real paths of the folders that the walk is in, outermost first.
    let mut real_folders = vec![root.real_path().unwrap_or_else(|_| root.to_owned())];
    let walk = WalkDir::new(root).min_depth(1).follow_links(true);
    let mut walk = walk.sort_by_file_name().into_iter();
    let mut visited = 0;
    while let Some(entry) = walk.next() {
        visited += 1;
        ensure!(
            visited <= MAX_VISITED,
            "{} holds over {MAX_VISITED} files and folders",
            root.display()
        );
        let found = match entry {
            Ok(entry) if entry.file_type().is_dir() || entry.file_type().is_file() => {
                real_folders.truncate(entry.depth());
                let mut real = real_folders[entry.depth() - 1].join(entry.file_name());
                if entry.path_is_symlink() {
                    real = real.real_path().unwrap_or(real);
                }
                let mut kind = FoundKind::File;
                if entry.file_type().is_dir() {
                    kind = FoundKind::Folder;
                    real_folders.push(real.clone());
                }
                Found {
                    depth: entry.depth(),
                    path: entry.into_path(),
                    real,
                    kind,
                }
            }
            Ok(_) => continue,
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                Found {
                    real: path.clone(),
                    path,
                    kind: FoundKind::Unreadable,
                    depth: error.depth(),
                }
            }
        };
        if is_wanted(&found) {
            wanted.push(found);
        } else if found.is_folder() {
            walk.skip_current_dir();
        }
    }
    Ok(wanted)
}
