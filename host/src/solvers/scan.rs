//! Which files in the plugins folder are solvers.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use boardbench_sandbox as sandbox;

use super::source_folder::SourceFolder;
use super::{library, manifest};
use crate::files::folder::{GAME_FILE, MANIFEST, entries};
use crate::text;

/// The files that are meant as solvers, whether or not they work.
pub fn solver_files(plugins: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in entries(plugins)? {
        if path.is_dir() {
            files.extend(in_own_folder(&path));
        } else if is_solver(&path) {
            files.push(path);
        }
    }
    files.retain(|file| !sandbox::is_contained() || File::open(file).is_ok());
    Ok(files)
}

/// Those of the plugins folder, and the `solver.toml` beside `./game.toml`.
pub fn with_solver_here(plugins: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, here) = (solver_files(plugins)?, Path::new(MANIFEST));
    let is_listed = (files.iter()).any(|it| it.canonicalize().ok() == here.canonicalize().ok());
    if Path::new(GAME_FILE).is_file() && here.is_file() && !is_listed {
        files.push(here.to_owned());
    }
    Ok(files)
}

/// A sentence for each thing that may be meant as a solver, but is not taken for one.
pub fn passed_over(plugins: &Path) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    for path in entries(plugins)? {
        if is_dangling(&path) && !is_solver(&path) {
            remarks.push(format!("{} is a link that leads nowhere", path.display()));
        } else if path.is_dir() && in_own_folder(&path).is_empty() {
            remarks.extend(loose_libraries(&path).iter().map(|file| {
                let (file, plugins) = (file.display(), plugins.display());
                format!("{file} is left out; move it to {plugins}, or name it after its folder")
            }));
        }
    }
    Ok(remarks)
}

fn is_solver(path: &Path) -> bool {
    if is_dangling(path) {
        return library::is_library(path) || text::is_toml(path);
    }
    path.is_file()
        && (library::is_library(path) || path.ends_with(MANIFEST) || manifest::is_manifest(path))
}

/// `NAME/solver.toml`, or else `NAME/NAME.so`. A library of another name may be one that a solver
/// needs, or one that was put aside.
fn in_own_folder(folder: &Path) -> Vec<PathBuf> {
    let manifest = folder.join(MANIFEST);
    if is_solver(&manifest) {
        return vec![manifest];
    }
    let mut libraries = loose_libraries(folder);
    libraries.retain(|file| file.file_stem() == folder.file_name());
    libraries
}

/// The libraries in a folder that has no source. One with source plays as what is built from it.
fn loose_libraries(folder: &Path) -> Vec<PathBuf> {
    let mut files = entries(folder).unwrap_or_default();
    files.retain(|file| library::is_library(file) && is_solver(file));
    if !files.is_empty() && SourceFolder::at(folder.into()).is_some() {
        files.clear();
    }
    files
}

fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}
