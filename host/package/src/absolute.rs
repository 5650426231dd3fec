//! Finds the user's code that a program reaches where it lies, and that a private copy therefore cannot
//! keep from it: by an absolute path, or as a command on the `PATH`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::folder::{is_binary, start_of};
use super::installed::{is_in_home_installation, is_installed};
use super::language::{Language, SHELL, is_build_source};
use super::mentions::{MAX_SOURCE, literal_words, quoted_pieces};

use boardbench_model::real_path::RealPath;

/// The files and folders that a source file names by absolute paths, and that are not installed.
pub fn paths_in(file: &Path) -> BTreeSet<PathBuf> {
    let language = Language::of_module(file);
    if (language.is_none() && !is_build_source(file)) || is_binary(file) {
        return BTreeSet::new();
    }
    let bytes = start_of(file, MAX_SOURCE);
    let text = String::from_utf8_lossy(&bytes);
    let is_shell = language.is_some_and(|language| language.is(&SHELL));
    let words = literal_words(&text, is_shell)
        .into_iter()
        .chain(quoted_pieces(&text));
    let paths = words.map(Path::new).filter(|path| path.is_absolute());
    let real_paths = paths.flat_map(|path| path.real_path());
    real_paths.filter(|path| is_users(path)).collect()
}

/// The user's own scripts and programs on the `PATH` that some words name.
pub fn commands_in<'a>(words: impl IntoIterator<Item = &'a str>) -> BTreeSet<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).flat_map(|folder| folder.real_path());
    let folders: Vec<PathBuf> = folders.filter(|folder| is_users(folder)).collect();
    let is_tool = |word: &str| {
        Language::of_interpreter(word)
            .or(Language::of_compiler(word))
            .is_some()
    };
    let names = words.into_iter().filter(|word| {
        !word.contains(['/', '\\'])
            && folders.iter().any(|folder| folder.join(word).is_file())
            && !is_tool(word)
    });
    let found = names.filter_map(|name| which::which(name).ok());
    found
        .filter(|path| path.real_path().is_ok_and(|real| is_users(&real)))
        .collect()
}

/// Like [`commands_in`], for the words of a shell script.
pub fn commands_in_script(text: &str) -> BTreeSet<PathBuf> {
    commands_in(literal_words(text, true))
}

fn is_users(real: &Path) -> bool {
    real.parent().is_some() && !is_installed(real) && !is_in_home_installation(real)
}
