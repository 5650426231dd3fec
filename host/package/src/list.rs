//! The list of a package's files, before they are read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_model::real_path::RealPath;
use boardbench_model::text::wording;

use super::folder::{MANIFEST, entries, file_name, is_made_by_tools};
use super::hashes::Hashes;
use super::installed::{is_packages_folder, is_system};
use super::language::{self, Language};
use super::package::{Content, Package, PackageFile};
use super::place;
use super::walk::{Found, is_game_or_results, walk};

/// The most files that a package holds.
pub const MAX_FILES: usize = 10_000;
/// The most bytes that a package holds.
pub const MAX_BYTES: u64 = 1 << 30;
/// Source is looked for at most this many folders down.
const MAX_SOURCE_DEPTH: usize = 10;

/// Which of a folder's files belong to a package that takes the whole folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FolderRules {
    /// Hidden files such as `.env` are left out, since a solver's files are stored and may be
    /// published. A folder called `build` is taken, unless a tool has marked it as its own.
    Solver,
    /// Hidden files are taken, and a folder called `build` is not. Games' versions depend on this.
    Game,
}

#[derive(Clone)]
pub struct FileList {
    /// The real path of the package's folder.
    pub folder: PathBuf,
    /// The path of each file, by its [place].
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The places of the folders that were walked, which the copy has even if they are empty.
    folders: BTreeSet<PathBuf>,
    /// The real paths that are never listed, with all below them.
    closed: BTreeSet<PathBuf>,
    rules: FolderRules,
}

impl FileList {
    pub fn new(folder: &Path, rules: FolderRules, closed: BTreeSet<PathBuf>) -> Self {
        Self {
            folder: folder.to_owned(),
            files: BTreeMap::new(),
            folders: BTreeSet::new(),
            closed,
            rules,
        }
    }

    /// Whether a path may not be listed: it is closed, or it is a game's folder or holds results.
    pub fn is_closed(&self, path: &Path) -> bool {
        let real = path.real_path().unwrap_or_default();
        real != self.folder && (is_game_or_results(&real, real.is_dir()) || self.closes(&real))
    }

    /// A closed folder around the package's own does not close the package.
    fn closes(&self, real: &Path) -> bool {
        let mut below = real
            .ancestors()
            .take_while(|above| !self.folder.starts_with(above));
        below.any(|path| self.closed.contains(path))
    }

    /// The place of an absolute path.
    pub fn place_of(&self, path: &Path) -> Result<PathBuf> {
        place::of(path, &self.folder)
            .with_context(|| format!("{} is on another drive", path.display()))
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.place_of(path)
            .is_ok_and(|place| self.files.contains_key(&place))
    }

    /// Adds one file, given by its absolute path, even if it is closed.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        self.add_at(self.place_of(path)?, path)
    }

    /// Adds a file at another place than its own.
    pub fn add_at(&mut self, place: PathBuf, path: &Path) -> Result<()> {
        self.files.insert(place, path.to_owned());
        ensure!(self.files.len() <= MAX_FILES, self.too_large());
        Ok(())
    }

    /// Adds what lies below a folder. If `bounds` is given, a link that leads out of it is left out.
    pub fn add_folder(&mut self, folder: &Path, bounds: Option<&Path>) -> Result<()> {
        let top = self.place_of(folder)?;
        let found = walk(folder, |found| {
            self.takes(found) && bounds.is_none_or(|bounds| found.real.starts_with(bounds))
        })?;
        for found in found {
            let place = top.join(found.path.strip_prefix(folder)?);
            if found.is_file() {
                self.add_at(place, &found.path)?;
            } else if found.is_folder() {
                self.folders.insert(place);
            }
        }
        Ok(())
    }

    fn takes(&self, found: &Found) -> bool {
        if found.is_litter() || found.is_game_or_results() || self.closes(&found.real) {
            return false;
        }
        let is_tools = || found.is_folder() && is_made_by_tools(&found.path);
        match self.rules {
            FolderRules::Game => !is_tools(),
            FolderRules::Solver => {
                let is_plain_build = found.path.ends_with("build")
                    && !["CMakeCache.txt", "CACHEDIR.TAG"]
                        .iter()
                        .any(|mark| found.path.join(mark).exists());
                let is_built = is_tools() && !is_plain_build;
                let is_installed = found.is_folder() && is_packages_folder(&found.path);
                !found.is_hidden() && !is_built && !is_installed
            }
        }
    }

    /// Adds the modules and packages of one language that lie in `folder`, as if they lay in
    /// `placed_in`. The two differ for a script that is a link.
    pub fn add_modules(
        &mut self,
        folder: &Path,
        placed_in: &Path,
        language: &Language,
    ) -> Result<()> {
        if is_system(folder) {
            return Ok(());
        }
        for path in entries(folder).unwrap_or_default() {
            let is_package = language
                .package_mark
                .is_some_and(|mark| path.join(mark).is_file());
            let may_hold_modules = language.package_mark.is_some() && path.is_dir();
            if !(may_hold_modules || language.is_module(&path)) || self.is_closed(&path) {
                continue;
            }
            if is_package {
                self.add_folder(&path, None)?;
            } else if may_hold_modules {
                self.add_unmarked_package(&path, language)?;
            } else if path.is_file() {
                let placed = placed_in.join(path.file_name().unwrap_or_default());
                self.add_at(self.place_of(&placed)?, &path)?;
            }
        }
        Ok(())
    }

    /// Adds the modules in a folder that can be imported though it is not marked as a package, and in
    /// those of its folders that are like it. Its other files may be anything, and are left out.
    fn add_unmarked_package(&mut self, folder: &Path, language: &Language) -> Result<()> {
        let can_be_imported = |folder: &Path| {
            let is_name = file_name(folder)
                .chars()
                .all(|character| character.is_alphanumeric() || character == '_');
            let is_others = is_made_by_tools(folder)
                || is_packages_folder(folder)
                || folder.join(MANIFEST).exists();
            let mut inside = fs::read_dir(folder).into_iter().flatten().flatten();
            is_name && !is_others && inside.any(|entry| language.is_module(&entry.path()))
        };
        if !can_be_imported(folder) {
            return Ok(());
        }
        let found = walk(folder, |found| {
            let is_wanted = if found.is_folder() {
                can_be_imported(&found.path)
            } else {
                language.is_module(&found.path)
            };
            is_wanted && self.takes(found)
        })?;
        let mut files = found.iter().filter(|found| found.is_file());
        files.try_for_each(|found| self.add_file(&found.path))
    }

    /// Adds the files below the package's folder that `is_source` accepts, but not those of other
    /// solvers and games, nor what tools have made.
    pub fn add_source_below(&mut self, is_source: impl Fn(&Path) -> bool) -> Result<()> {
        let is_others = |folder: &Path| {
            // .NET writes source of its own into `obj`.
            folder.ends_with("obj") || is_made_by_tools(folder) || folder.join(MANIFEST).exists()
        };
        let found = walk(&self.folder, |found| {
            if found.is_folder() {
                found.depth < MAX_SOURCE_DEPTH && self.takes(found) && !is_others(&found.path)
            } else {
                found.is_file() && is_source(&found.path) && self.takes(found)
            }
        })?;
        let mut files = found.iter().filter(|found| found.is_file());
        files.try_for_each(|found| self.add_file(&found.path))
    }

    /// Adds the files by which version managers choose a tool for the package's folder. The copy has
    /// no folders around it, so one from a folder above is placed in the package's own.
    pub fn add_version_files(&mut self) -> Result<()> {
        for name in language::of_all(|language| language.version_files) {
            let mut candidates = self.folder.ancestors().map(|folder| folder.join(name));
            if let Some(file) = candidates.find(|file| file.is_file() && !file.is_symlink()) {
                self.add_at(name.into(), &file)?;
            }
        }
        Ok(())
    }

    /// Reads the files, which fixes the package's content. A sealed set or a store is left out, and
    /// so is a file that cannot be read, since its program could not read that either.
    pub fn hash(&self, hashes: &mut Hashes) -> Result<Package> {
        let sizes = self.files.values().flat_map(|path| path.metadata());
        ensure!(
            sizes.map(|metadata| metadata.len()).sum::<u64>() <= MAX_BYTES,
            self.too_large()
        );
        let mut package = Package::new(&self.folder);
        package.folders = self.folders.clone();
        for (place, path) in &self.files {
            let Ok(examined) = hashes.examine(path) else {
                continue;
            };
            if !examined.is_private {
                let file = PackageFile {
                    content: Content::File(path.clone()),
                    hash: examined.hash,
                    size: examined.stamp.size,
                    is_executable: is_executable(path),
                    is_built: false,
                };
                package.files.insert(place.clone(), file);
            }
        }
        Ok(package)
    }

    fn too_large(&self) -> String {
        format!(
            "a program has at most {MAX_FILES} files and {}, and that of {} goes past this; leave \
             large data out with `files`, and open it with --allow-read",
            wording::exact_memory(MAX_BYTES),
            self.folder.display()
        )
    }
}

#[cfg(unix)]
pub(crate) fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata()
        .is_ok_and(|metadata| metadata.mode() & 0o111 != 0)
}

#[cfg(windows)]
pub(crate) fn is_executable(_path: &Path) -> bool {
    false
}
