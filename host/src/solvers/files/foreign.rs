//! What is never a solver's file, wherever it lies: results, boards and games.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::solvers::command_line;
use crate::solvers::folder::file_name;
use crate::text::{self, Text};
use crate::{boards, store};

pub const GAME: &str = "game.toml";
/// Where contests' toolkits are unpacked.
const TOOLKITS: [&str; 2] = ["tools", "tester.jar"];
const GAME_COMMANDS: [&str; 6] = ["generate", "judge", "interactor", "tester", "draw", "build"];

/// The real paths to leave out for a program that runs in `folder`.
pub fn around(folder: &Path) -> BTreeSet<PathBuf> {
    let games = [folder, Path::new(".")].into_iter().flat_map(of_game);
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

/// Whether a path shows by itself that it is a game's folder, or holds results.
pub fn is_marked(path: &Path) -> bool {
    let (name, beside) = (file_name(path), store::file_in(&path.with_file_name("")));
    name.starts_with(&file_name(&beside))
        || (name == "report.html" && beside.exists())
        || (path.is_dir() && (store::file_in(path).exists() || path.join(GAME).exists()))
}

/// The real paths of a folder's `game.toml`, its toolkit, and what its keys name.
pub fn of_game(folder: &Path) -> Vec<PathBuf> {
    let Ok(file) = Text::read(&folder.join(GAME), text::MAX_TOML) else {
        return Vec::new();
    };
    let mut paths = Vec::from_iter(TOOLKITS.iter().chain([&GAME]).map(|it| folder.join(it)));
    for (key, value) in file.toml::<toml::Table>().unwrap_or_default() {
        let values = value.as_array().cloned().unwrap_or_else(|| vec![value]);
        for value in values.iter().filter_map(toml::Value::as_str) {
            if key == "files" || key == "boards" {
                paths.push(folder.join(value));
            } else if GAME_COMMANDS.contains(&key.as_str()) {
                let words = command_line::split(value).unwrap_or_default();
                paths.extend(command_line::named_files(&words, folder));
            }
        }
    }
    // A game cannot take an interpreter, or the whole folder, away from its solvers.
    let folder = folder.canonicalize().unwrap_or_default();
    let real = paths.iter().flat_map(fs::canonicalize);
    real.filter(|it| it.starts_with(&folder) && *it != folder)
        .collect()
}
