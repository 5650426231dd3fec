//! The user's code that a game's programs reach where it lies. They are not contained, so their private
//! copy cannot keep it from them, and it must count among the game's files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use boardbench_package::absolute;
use boardbench_package::folder::{entries, is_shared};
use boardbench_package::installed::is_installed;
use boardbench_package::language::{Language, SHELL, is_build_source, is_code};

use super::template::Template;

/// The code that some commands and their `files` name by absolute paths or find on the `PATH`, and what
/// that code reaches in turn. `folder` is the real path of the game's.
pub fn code<'a>(
    commands: impl Iterator<Item = &'a Template>,
    files: impl Iterator<Item = PathBuf>,
    folder: &Path,
) -> Result<BTreeSet<PathBuf>> {
    let mut reached = BTreeSet::new();
    for command in commands {
        reached.extend(absolute::commands_in(
            command.words.iter().map(String::as_str),
        ));
        let included = command
            .words
            .iter()
            .filter_map(|word| word.strip_prefix("-I"));
        let included = included.map(Path::new).filter(|path| path.is_absolute());
        reached.extend(included.flat_map(|path| code_in(path, folder)));
    }
    let mut unread: Vec<PathBuf> = files.chain(reached.clone()).collect();
    while let Some(file) = unread.pop() {
        let mut found = Vec::new();
        for path in absolute::paths_in(&file) {
            ensure!(
                path != folder,
                "{} names the game's folder by its absolute path, so an edit there would go unnoticed; \
                 use a relative path, and list what it needs with `files`",
                file.display()
            );
            found.extend(code_in(&path, folder));
        }
        if Language::of_module(&file).is_some_and(|language| language.is(&SHELL)) {
            found.extend(absolute::commands_in_script(
                &fs::read_to_string(&file).unwrap_or_default(),
            ));
        }
        unread.extend(
            found
                .into_iter()
                .filter(|path| reached.insert(path.clone())),
        );
    }
    Ok(reached)
}

/// A file if it is code, or the code that lies directly in a folder.
fn code_in(path: &Path, games_folder: &Path) -> Vec<PathBuf> {
    let holds_too_much = games_folder.starts_with(path) || is_shared(path);
    let mut paths = vec![path.to_owned()];
    if path.is_dir() && !holds_too_much && !is_installed(path) {
        paths = entries(path).unwrap_or_default();
    }
    paths.retain(|path| is_code(path) || (path.is_file() && is_build_source(path)));
    paths
}
