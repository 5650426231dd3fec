//! Works out a `game.toml` and a `solver.toml` from what a contest's folder holds.

mod game;
mod kattis;
mod path_dependencies;
mod problem;
mod solver;
mod testlib;
mod toolkit;

use std::path::{Path, PathBuf};

pub use game::{GameDraft, default_name};
pub use solver::SolverDraft;
pub use toolkit::Toolkit;

use boardbench_package::folder::{GAME_FILE, is_made_by_tools};
use boardbench_package::place;
use boardbench_package::walk::{Found, walk};

/// The files at most `depth` levels down, by their paths from here. Builds, hidden folders and
/// other games are left out.
fn files_here(depth: usize) -> impl Iterator<Item = PathBuf> {
    let found = walk(Path::new("."), |found| {
        let path = &found.path;
        let is_others = || is_made_by_tools(path) || path.join(GAME_FILE).exists();
        let is_passed_over = found.is_folder() && (found.depth == depth || is_others());
        !(found.is_hidden() || path.ends_with("__MACOSX") || is_passed_over)
    });
    let files = found.unwrap_or_default().into_iter().filter(Found::is_file);
    files.filter_map(|found| Some(found.path.strip_prefix(".").ok()?.to_owned()))
}

/// A path as it is written into a TOML file, the same on every system.
fn spelt(path: &Path) -> String {
    if path.as_os_str().is_empty() {
        return ".".to_owned();
    }
    place::spell(path)
}

/// A line of a TOML file.
fn line(key: &str, value: &str) -> String {
    format!("{key} = {}\n", toml::Value::from(value))
}
