//! What is never a solver's file, wherever it lies: results, boards and games.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use boardbench_games::boards;
use boardbench_games::programs;
use boardbench_package::tree::is_marked;
use boardbench_store as store;

/// The real paths to leave out for a program that runs in `folder`.
pub fn around(folder: &Path) -> BTreeSet<PathBuf> {
    let games = [folder, Path::new(".")]
        .into_iter()
        .flat_map(programs::private_paths);
    data_folders().chain(games).collect()
}

fn data_folders() -> impl Iterator<Item = PathBuf> {
    ([boards::FOLDER, store::DEFAULT_OUT].into_iter()).flat_map(fs::canonicalize)
}

/// Whether a file that is no store lies in the folder for boards or for results.
pub fn lies_among_data(file: &Path) -> bool {
    let real = file.canonicalize().unwrap_or_default();
    !is_marked(&real) && data_folders().any(|folder| real.starts_with(folder))
}
