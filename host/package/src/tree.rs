//! Expands folders, and the `files` key of a TOML file, into files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml::Spanned;
use walkdir::WalkDir;

use super::folder::{GAME_FILE, file_name, is_made_by_tools, store_in};
use super::toolchain::BUILT;
use boardbench_model::text::{self, Text, wording};

/// What a program's folders may hold in all. It is hashed at every run.
const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 1 << 30;

/// How the names end of what editors and version control leave. It changes while nothing else does.
#[rustfmt::skip]
const LITTER: [&str; 11] = [
    ".git", ".hg", ".svn", ".idea", ".vscode", ".DS_Store", ".swp", "~", ".boardbench", NOTE,
    BUILT,
];
/// The list of the files that a solver wrote, in its folder.
pub const NOTE: &str = ".boardbench-written";

/// The files found so far.
#[derive(Default)]
pub struct Tree {
    pub files: BTreeSet<PathBuf>,
    /// Build folders and installed packages, which were not looked into.
    pub made_by_tools: BTreeSet<PathBuf>,
    /// The real paths that are left out, with all below them.
    pub foreign: BTreeSet<PathBuf>,
    bytes: u64,
}

impl Tree {
    pub fn without(foreign: BTreeSet<PathBuf>) -> Self {
        Self {
            foreign,
            ..Self::default()
        }
    }

    pub fn leaves_out(&self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_default();
        is_marked(&real) || real.ancestors().any(|it| self.foreign.contains(it))
    }

    /// Adds what is below a folder, but for the links that lead out of it.
    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        self.add_below(folder, folder).map(drop)
    }

    /// Returns the links that lead out of `bounds`.
    fn add_below(&mut self, folder: &Path, bounds: &Path) -> Result<Vec<PathBuf>> {
        let mut strays = Vec::new();
        let mut walk = WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .into_iter();
        while let Some(entry) = walk.next() {
            // A loop of links, or something that the solver could not read either.
            let Ok(entry) = entry else { continue };
            let (path, kind) = (entry.path(), entry.file_type());
            let name = file_name(path);
            if LITTER.iter().any(|it| name.ends_with(it)) || self.leaves_out(path) {
                // It is left out.
            } else if entry.path_is_symlink() && !path.canonicalize()?.starts_with(bounds) {
                strays.push(path.to_owned());
            } else if kind.is_dir() && is_made_by_tools(path) {
                self.made_by_tools.insert(path.to_owned());
            } else if kind.is_dir() {
                continue;
            } else if kind.is_file() && self.files.insert(path.to_owned()) {
                self.bytes += entry.metadata()?.len();
                ensure!(
                    self.files.len() <= MAX_FILES && self.bytes <= MAX_BYTES,
                    "a program's folders hold at most {MAX_FILES} files and {}, and {} goes past \
                     that; open large data with --allow-read",
                    wording::exact_memory(MAX_BYTES),
                    folder.display()
                );
            }
            if kind.is_dir() {
                walk.skip_current_dir();
            }
        }
        Ok(strays)
    }
}

/// The entries of a `files` key, each with its place for errors.
#[derive(Clone)]
pub struct FilesKey(Vec<(String, String)>);

impl FromIterator<(String, String)> for FilesKey {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(placed: I) -> Self {
        Self(placed.into_iter().collect())
    }
}

impl FilesKey {
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(entry, _)| entry.as_str())
    }

    pub fn new(file: &Text, entries: Vec<Spanned<String>>) -> Self {
        let placed = |entry: Spanned<String>| {
            let words = format!("'{}' in files", entry.get_ref());
            let place = file.error_at_offset(entry.span().start, words);
            (entry.into_inner(), place.to_string())
        };
        Self(entries.into_iter().map(placed).collect())
    }

    /// Adds the files to `tree`, and returns the entries' paths. `folder` is the real path of the
    /// TOML file's.
    pub fn expand(&self, folder: &Path, tree: &mut Tree) -> Result<Vec<PathBuf>> {
        let mut expand = |entry: &String| {
            let path = folder.join(text::from_windows(folder, entry).as_ref().unwrap_or(entry));
            let real = path.canonicalize().context("cannot find it")?;
            ensure!(
                real.starts_with(folder),
                "it leads out of {}",
                folder.display()
            );
            ensure!(
                real == folder || !tree.leaves_out(&real),
                "results, boards and games cannot be a solver's files"
            );
            if real.is_dir() {
                if let Some(link) = tree.add_below(&path, folder)?.first() {
                    anyhow::bail!(
                        "the link {} leads out of {}",
                        link.display(),
                        folder.display()
                    );
                }
            } else {
                ensure!(real.is_file(), "it is neither a file nor a folder");
                tree.files.insert(path.clone());
            }
            Ok(path)
        };
        let entries = self.0.iter();
        (entries.map(|(entry, place)| expand(entry).with_context(|| place.clone()))).collect()
    }
}

/// Whether a path shows by itself that it is a game's folder, or holds results.
pub fn is_marked(path: &Path) -> bool {
    let (name, beside) = (file_name(path), store_in(&path.with_file_name("")));
    name.starts_with(&file_name(&beside))
        || (name == "report.html" && beside.exists())
        || (path.is_dir() && (store_in(path).exists() || path.join(GAME_FILE).exists()))
}
