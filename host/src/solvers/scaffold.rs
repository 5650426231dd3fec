//! Writes the folder of a new solver or a new game from a template.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_plugin_api::C_HEADER;

use super::MAX_NAME;
use super::build::{BuildFolder, write_if_changed};
use super::catalog::Catalog;
use crate::files::folder::{MANIFEST, entries, file_name};
use crate::games::programs::examples::{self, Example};
use crate::games::programs::{self};
use crate::games::{Game, Registry};

/// The names in every template, which keep each one valid as it stands.
const SOLVER_PLACEHOLDER: &str = "my-solver";
const GAME_PLACEHOLDER: &str = "my-game";
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    Rust,
    C,
    #[value(alias = "c++")]
    Cpp,
    Python,
}

/// Makes `plugins/NAME`, and returns the file to edit.
pub fn create(
    plugins: &Path,
    name: &str,
    game: &dyn Game,
    language: Language,
    games: &Registry,
) -> Result<PathBuf> {
    check_name(plugins, name, ("solver", MAX_NAME), games)?;
    let files = files(name, game, language);
    drop(BuildFolder::open(plugins)?);
    Ok(write_folder(plugins, name, &files)?.join(files[0].0))
}

/// Makes `plugins/NAME` and a solver's folder beside it, and returns both.
pub fn create_game(
    plugins: &Path,
    name: &str,
    example: &Example,
    games: &Registry,
) -> Result<[PathBuf; 2]> {
    let solver = format!("{name}-example");
    check_name(plugins, name, ("game", programs::MAX_NAME), games)?;
    check_name(plugins, &solver, ("solver", MAX_NAME), games)?;
    let fill = |text: &str| (text.replace("python3", PYTHON)).replace(GAME_PLACEHOLDER, name);
    let files = example.files.map(|(file, text)| (file, fill(text)));
    let solver_files = python_files(example.solver.to_owned(), name);
    Ok([
        write_folder(plugins, name, &files)?,
        write_folder(plugins, &solver, &solver_files)?,
    ])
}

/// Fails if the folder exists.
fn write_folder(plugins: &Path, name: &str, files: &[(&str, String)]) -> Result<PathBuf> {
    let folder = plugins.join(name);
    let made = fs::create_dir_all(plugins).and_then(|()| fs::create_dir(&folder));
    made.with_context(|| format!("cannot make {}", folder.display()))?;
    for (file, text) in files {
        write_if_changed(&folder.join(file), text.as_bytes())?;
    }
    Ok(folder)
}

/// The name must suit a folder, a crate, a string in each language and a solver argument.
fn check_name(
    plugins: &Path,
    name: &str,
    (kind, longest): (&str, usize),
    games: &Registry,
) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    ensure!(
        name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(is_allowed)
            && name.len() <= longest,
        "'{name}' cannot be a new {kind}'s name: use up to {longest} of a-z, A-Z, 0-9, - and _, \
         starting with a letter or a digit"
    );
    let is_namesake = |path: &PathBuf| file_name(path).eq_ignore_ascii_case(name);
    let folder = entries(plugins)?.into_iter().find(is_namesake);
    let catalog = Catalog::discover(plugins, Vec::new(), games)?;
    // A build would overwrite a library of this file name, whatever the library calls itself.
    let has_stem = |path: &Path| is_namesake(&path.with_extension(""));
    let mut solvers = catalog.candidates.iter();
    let rival = solvers.find(|it| it.own_name == name || it.path().is_some_and(has_stem));
    let taken = folder.map(|path| path.display().to_string());
    match taken.or(rival.map(|it| it.selector())) {
        Some(taken) => anyhow::bail!("{taken} already exists; choose another name"),
        None => Ok(()),
    }
}

/// The file to edit comes first.
fn files(name: &str, game: &dyn Game, language: Language) -> [(&'static str, String); 2] {
    let templates = (game.rules()).map_or(examples::SKELETONS, |it| it.templates());
    let game = &*game.info().name;
    let named = |template: &str| {
        let pieces = template.split(SOLVER_PLACEHOLDER);
        Vec::from_iter(pieces.map(|it| it.replace(GAME_PLACEHOLDER, game))).join(name)
    };
    let header = ("boardbench.h", C_HEADER.to_owned());
    match language {
        Language::Rust => [
            ("src/lib.rs", named(templates.rust)),
            ("Cargo.toml", cargo_manifest(name)),
        ],
        Language::C => [("solver.c", named(templates.c)), header],
        Language::Cpp => [("solver.cpp", named(templates.cpp)), header],
        Language::Python => python_files(named(templates.python), game),
    }
}

fn python_files(source: String, game: &str) -> [(&'static str, String); 2] {
    let manifest = format!("game = \"{game}\"\ncommand = \"{PYTHON} solver.py\"\n");
    [("solver.py", source), (MANIFEST, manifest)]
}

/// The prefix keeps the crate's name clear of keywords and of its dependencies' names.
fn cargo_manifest(name: &str) -> String {
    let (name, api) = (name.to_lowercase(), BuildFolder::api_from_solver());
    let name = name.split(['-', '_']).filter(|part| !part.is_empty());
    let name = Vec::from_iter(name).join("-");
    format!(
        r#"[package]
name = "solver-{name}"
version = "0.1.0"
edition = "2024"

[lib]
crate-type = ["cdylib"]

[dependencies]
# `boardbench run --build` writes this crate whenever it is missing.
boardbench-plugin-api = {{ path = "{api}" }}

[profile.release]
# Set it to true for lines and variables in gdb and perf.
debug = false

# The solver is no part of any workspace around it.
[workspace]
"#
    )
}
