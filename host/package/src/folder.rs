//! Looks into solvers' and games' folders.

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The name of a program's TOML file inside a folder of its own.
pub const MANIFEST: &str = "solver.toml";

/// The name of the file that makes a game of its folder.
pub const GAME_FILE: &str = "game.toml";

/// This also ends a loop of links.
const DEEPEST: usize = 8;

/// What a folder holds, in order, without hidden files.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match listed {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        // A boardbench that runs as a contained program has only its built-in solvers.
        Err(_) if boardbench_sandbox::is_contained() => Vec::new(),
        listed => listed.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn file_stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Archives from Windows may hold names in an unknown encoding. A byte that is not UTF-8 is spelt
/// `%EB`, so that such names stay apart and can be typed.
pub fn spell(name: Option<&OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.unwrap_or_default().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}

/// `MAIN.C` as `MAIN.c`.
pub fn with_small_ending(path: &Path) -> PathBuf {
    path.with_extension(path.extension().unwrap_or_default().to_ascii_lowercase())
}

/// Whether a folder holds builds, a cache or installed packages.
pub fn is_made_by_tools(folder: &Path) -> bool {
    let names = ["target", "build", "node_modules", "__pycache__"];
    let marks = ["CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg"];
    let has = |file: &str| folder.join(file).exists();
    (names.iter().any(|it| folder.ends_with(it)) && !has("__init__.py"))
        || marks.into_iter().any(has)
}

/// The files under a folder that have one of these extensions, in order.
pub fn source_files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    files_where(folder, &|file| has_extension(file, extensions))
}

/// The files under a folder that pass a test, in order, but none of tests or tools.
pub fn files_where(folder: &Path, test: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut files = Vec::new();
    collect(folder, test, DEEPEST, &mut files);
    files
}

fn collect(folder: &Path, test: &dyn Fn(&Path) -> bool, depth: usize, files: &mut Vec<PathBuf>) {
    for path in entries(folder).unwrap_or_default() {
        if path.is_file() {
            files.extend(test(&path).then_some(path));
        } else if depth > 0 && !path.ends_with("tests") && !is_made_by_tools(&path) {
            collect(&path, test, depth - 1, files);
        }
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension == *known)
}

/// The database of a results folder.
pub fn store_in(folder: &Path) -> PathBuf {
    folder.join("results.sqlite")
}
