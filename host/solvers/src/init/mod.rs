//! Works out a `game.toml` and a `solver.toml` from what a contest's folder holds.

mod game;
mod solver;
mod toolkit;

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

pub use game::{GameDraft, default_name};
pub use solver::SolverDraft;
pub use toolkit::Toolkit;

use boardbench_package::folder::{GAME_FILE, file_name, is_made_by_tools};

/// The files at most `depth` levels down, by their paths from here. Builds, hidden folders and
/// other games are left out.
fn files_here(depth: usize) -> impl Iterator<Item = PathBuf> {
    let is_seen = |entry: &DirEntry| {
        let (path, name) = (entry.path(), file_name(entry.path()));
        let is_others = || is_made_by_tools(path) || path.join(GAME_FILE).exists();
        !(name.starts_with('.') || name == "__MACOSX" || (path.is_dir() && is_others()))
    };
    let walk = WalkDir::new(".").min_depth(1).max_depth(depth);
    let walk = walk.follow_links(true).sort_by_file_name().into_iter();
    let files = walk.filter_entry(is_seen).flatten();
    let files = files.filter(|it| it.file_type().is_file());
    files.filter_map(|it| Some(it.path().strip_prefix(".").ok()?.to_owned()))
}

/// A path as it is written into a TOML file, the same on every system.
fn spelt(path: &Path) -> String {
    let parts = Vec::from_iter(path.iter().map(|part| part.to_string_lossy()));
    match parts.is_empty() {
        true => ".".to_owned(),
        false => parts.join("/"),
    }
}

/// A line of a TOML file.
fn line(key: &str, value: &str) -> String {
    format!("{key} = {}\n", toml::Value::from(value))
}
