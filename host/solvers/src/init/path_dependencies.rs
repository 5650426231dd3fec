//! Finds the crates that a toolkit depends on by path. A game is built in a copy of its files, so
//! `game.toml` has to list them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use boardbench_model::text::{self, Text};
use boardbench_package::folder::entries;
use boardbench_package::place;
use toml::{Table, Value};

/// The files and folders that a package and its path dependencies are built from. `None` if it has no
/// such dependency, so that the kit's own list is enough.
pub fn files_to_build(package: &Path) -> Option<Vec<PathBuf>> {
    let mut dependencies = BTreeSet::new();
    let mut unread = vec![package.to_owned()];
    while let Some(folder) = unread.pop() {
        for path in paths_in_manifest(&folder).unwrap_or_default() {
            let dependency = place::normalise(&folder.join(path));
            if dependency != package && dependencies.insert(dependency.clone()) {
                unread.push(dependency);
            }
        }
    }
    if dependencies.is_empty() {
        return None;
    }
    let own = ["Cargo.toml", "Cargo.lock", "build.rs", "src"];
    let mut files = own.map(|name| package.join(name)).to_vec();
    files.extend(dependencies.iter().flat_map(|folder| library_files(folder)));
    files.retain(|file| file.exists());
    Some(files)
}

/// The files of a package without its programs. One of those may be the solver, whose every edit would
/// otherwise be a new version of the game.
fn library_files(package: &Path) -> Vec<PathBuf> {
    let source = package.join("src");
    let (programs, mut files): (Vec<_>, Vec<_>) = entries(&source)
        .unwrap_or_default()
        .into_iter()
        .partition(|path| path.ends_with("bin") || path.ends_with("main.rs"));
    if programs.is_empty() {
        files = vec![source];
    }
    files.extend(["Cargo.toml", "build.rs", "lib.rs"].map(|name| package.join(name)));
    files
}

fn paths_in_manifest(folder: &Path) -> Option<Vec<String>> {
    let file = Text::read(&folder.join("Cargo.toml"), text::MAX_TOML).ok()?;
    let mut paths = Vec::new();
    add_paths(&file.toml().ok()?, false, &mut paths);
    Some(paths)
}

/// Adds each `path` below a table of dependencies or patches. Elsewhere that key names a target's source.
fn add_paths(table: &Table, is_of_dependencies: bool, paths: &mut Vec<String>) {
    for (key, value) in table {
        match value {
            Value::String(path) if is_of_dependencies && key == "path" => paths.push(path.clone()),
            Value::Table(inner) => {
                let lists_dependencies = key.ends_with("dependencies") || key == "patch";
                add_paths(inner, is_of_dependencies || lists_dependencies, paths);
            }
            _ => {}
        }
    }
}
