//! What a contained solver must not read, even inside a folder that is otherwise open to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::job::Command;
use boardbench_package::scripts::is_installed;

/// All its paths are real: absolute, and without links.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct HiddenPaths {
    /// Results, boards and secrets, and their folders. Only `--allow-read` opens one.
    pub(super) data: BTreeSet<PathBuf>,
    /// Where solvers lie side by side, so that a file beside a program need not be its own.
    pub(super) plugins: Option<PathBuf>,
    /// Libraries, and folders that each belong to one solver.
    pub(super) solvers: BTreeSet<PathBuf>,
    /// The files that programs' commands name. Several programs may name the same one.
    pub(super) program_files: BTreeSet<PathBuf>,
}

impl HiddenPaths {
    /// Hides a file or folder, which need not exist yet.
    pub fn hide(&mut self, path: &Path) {
        let to_be = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        self.data.extend(path.canonicalize().ok().or_else(to_be));
    }

    /// Hides in a copy of a folder the data that is hidden inside the folder itself.
    pub fn hide_in_copy(&mut self, folder: &Path, copy: &Path) {
        let inside = self.data.iter().flat_map(|it| it.strip_prefix(folder));
        let copies = inside.map(|it| copy.join(it)).filter(|it| it != copy);
        self.data.extend(Vec::from_iter(copies));
    }

    pub fn hide_plugins(&mut self, folder: &Path) {
        self.hide(folder);
        self.plugins = folder.canonicalize().ok().filter(|it| !is_shared(it));
    }

    /// Hides a library, or a solver's TOML file with any folder of its own.
    pub fn hide_solver(&mut self, file: &Path) {
        self.solvers
            .extend(own_folder(file).or_else(|| file.canonicalize().ok()));
    }

    /// Hides a program's files, but not its interpreter. A TOML file is its author's work, so it
    /// cannot take a file outside its folder away from the others.
    pub fn hide_program(&mut self, command: &Command) {
        let folder = command.folder.canonicalize().unwrap_or_default();
        let files = command.named.iter().filter(|file| !is_installed(file));
        let files = files.filter_map(|file| file.canonicalize().ok());
        self.program_files
            .extend(files.filter(|file| command.manifest.is_none() || file.starts_with(&folder)));
        if let Some(manifest) = &command.manifest {
            self.hide_solver(manifest);
        }
    }
}

/// The folder of a `solver.toml`, unless the user works in it.
pub fn own_folder(manifest: &Path) -> Option<PathBuf> {
    let folder = manifest.parent()?.canonicalize().ok()?;
    (manifest.ends_with("solver.toml") && !is_shared(&folder)).then_some(folder)
}

/// Whether a folder holds too much to be opened on a guess: the working, home or temporary
/// folder, or one above them.
pub fn is_shared(folder: &Path) -> bool {
    use std::env::{current_dir, home_dir, temp_dir};
    let shared = [current_dir().ok(), home_dir(), Some(temp_dir())];
    (shared.into_iter().flatten())
        .filter_map(|path| path.canonicalize().ok())
        .any(|path| path.starts_with(folder))
}
