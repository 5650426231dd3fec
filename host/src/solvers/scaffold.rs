//! Writes a new solver's folder from its game's template.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_plugin_api::C_HEADER;

use super::MAX_NAME;
use super::build::{BuildFolder, write_if_changed};
use super::catalog::Catalog;
use super::folder::{MANIFEST, entries, file_name};
use crate::games::Registry;
use crate::games::grid::Rules;

/// The solver's name in every template, which keeps each one valid as it stands.
const PLACEHOLDER: &str = "my-solver";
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
    game: &str,
    language: Language,
    games: &Registry,
) -> Result<PathBuf> {
    let rules = games
        .find(game)?
        .rules()
        .context("that game has no templates")?;
    check_name(plugins, name, games)?;
    let files = files(name, rules, language);
    drop(BuildFolder::open(plugins)?);
    let folder = plugins.join(name);
    fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (file, text) in &files {
        write_if_changed(&folder.join(file), text.as_bytes())?;
    }
    Ok(folder.join(files[0].0))
}

/// The name must suit a folder, a crate, a string in each language and a solver argument.
fn check_name(plugins: &Path, name: &str, games: &Registry) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    ensure!(
        name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(is_allowed)
            && name.len() <= MAX_NAME,
        "'{name}' cannot be a new solver's name: use up to {MAX_NAME} of a-z, A-Z, 0-9, - and _, \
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
fn files(name: &str, game: &dyn Rules, language: Language) -> [(&'static str, String); 2] {
    let templates = game.templates();
    let named = |template: &str| template.replace(PLACEHOLDER, name);
    let header = ("boardbench.h", C_HEADER.to_owned());
    match language {
        Language::Rust => [
            ("src/lib.rs", named(templates.rust)),
            ("Cargo.toml", cargo_manifest(name)),
        ],
        Language::C => [("solver.c", named(templates.c)), header],
        Language::Cpp => [("solver.cpp", named(templates.cpp)), header],
        Language::Python => {
            let game = game.name();
            let manifest = format!("game = \"{game}\"\ncommand = \"{PYTHON} solver.py\"\n");
            [("solver.py", named(templates.python)), (MANIFEST, manifest)]
        }
    }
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
