//! Writes the folder of a new solver or a new game from a template.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use boardbench_plugin_api::C_HEADER;

use super::MAX_NAME;
use super::build::SupportFolder;
use super::catalog::{Catalog, Consent};
use boardbench_games::programs::examples::{self, Example};
use boardbench_games::{Game, Registry, programs};
use boardbench_package::Cache;
use boardbench_package::folder::{BUILT, MANIFEST, entries, file_name, write_if_changed};
use boardbench_package::language::{self, BuildStyle, Commands, Language};

/// The names in every template, which keep each one valid as it stands.
const SOLVER_PLACEHOLDER: &str = "my-solver";
const GAME_PLACEHOLDER: &str = "my-game";

/// The languages in which a new solver can be written from a template.
#[derive(Clone, Copy)]
pub enum TemplateLanguage {
    Rust,
    C,
    Cpp,
    Python,
    Java,
    Csharp,
}

/// What a new solver is to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TemplateKind {
    /// A plugin in Rust, C and C++, and a contest program in the other languages.
    Usual,
    Library,
    Program,
}

/// Makes `plugins/NAME`, and returns the file to edit.
pub fn create(
    plugins: &Path,
    name: &str,
    game: &Game,
    language: TemplateLanguage,
    kind: TemplateKind,
    games: &Registry,
) -> Result<PathBuf> {
    check_name(plugins, name, ("solver", MAX_NAME), games)?;
    let files = files(plugins, name, game, language, kind)?;
    drop(SupportFolder::open(plugins, &Cache::of_user()?)?);
    Ok(write_solver_folder(plugins, name, &files)?.join(files[0].0))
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
    let python = language::python();
    let fill = |text: &str| {
        text.replace("python3", &python)
            .replace(GAME_PLACEHOLDER, name)
    };
    let files = example.files.map(|(file, text)| (file, fill(text)));
    let solver_files = program(
        &plugins.join(&solver),
        "solver.py",
        example.solver.into(),
        name,
    );
    Ok([
        write_folder(plugins, name, &files)?,
        write_solver_folder(plugins, &solver, &solver_files)?,
    ])
}

/// Writes a new solver's folder. Its source is ours, so it may be built without asking.
fn write_solver_folder(plugins: &Path, name: &str, files: &[(&str, String)]) -> Result<PathBuf> {
    let folder = write_folder(plugins, name, files)?;
    let manifest = Some(folder.join(MANIFEST)).filter(|manifest| manifest.exists());
    Cache::of_user()?.give_consent(manifest.as_ref().unwrap_or(&folder))?;
    Ok(folder)
}

/// Writes a new folder among the plugins, and fails if it exists.
fn write_folder(plugins: &Path, name: &str, files: &[(&str, String)]) -> Result<PathBuf> {
    let folder = plugins.join(name);
    let made = fs::create_dir_all(plugins).and_then(|()| fs::create_dir(&folder));
    made.with_context(|| format!("cannot make {}", folder.display()))?;
    for (file, text) in files {
        write_if_changed(&folder.join(file), text.as_bytes())?;
    }
    Ok(folder)
}

/// Refuses a name for a new solver or game that is taken, or that would not suit a folder, a crate,
/// a string in each language and a solver argument.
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
    let catalog = Catalog::discover(plugins, games, Consent::new(false)?)?;
    // A build would overwrite a library of this file name, whatever the library calls itself.
    let has_stem = |path: &Path| is_namesake(&path.with_extension(""));
    let mut solvers = catalog.candidates.iter();
    let rival = solvers
        .find(|solver| solver.own_name == name || solver.origin.path().is_some_and(has_stem));
    let taken = folder.map(|path| path.display().to_string());
    match taken.or(rival.map(|solver| solver.origin.selector())) {
        Some(taken) => bail!("{taken} already exists; choose another name"),
        None => Ok(()),
    }
}

/// A solver's files, by name. The one to edit comes first.
type Skeleton = Vec<(&'static str, String)>;

fn files(
    plugins: &Path,
    name: &str,
    game: &Game,
    language: TemplateLanguage,
    kind: TemplateKind,
) -> Result<Skeleton> {
    use TemplateKind::{Library, Program, Usual};
    use TemplateLanguage::{C, Cpp, Csharp, Java, Python, Rust};

    let templates = game
        .rules()
        .map_or(examples::SKELETONS, |rules| rules.templates());
    let game = &*game.info().name;
    let named = |template: &str| {
        let pieces = template.split(SOLVER_PLACEHOLDER);
        let pieces: Vec<String> = pieces
            .map(|piece| piece.replace(GAME_PLACEHOLDER, game))
            .collect();
        pieces.join(name)
    };
    let header = ("boardbench.h", C_HEADER.to_owned());
    let program = |file, template| program(&plugins.join(name), file, named(template), game);
    Ok(match (language, kind) {
        (Rust, Usual | Library) => vec![
            ("src/lib.rs", named(templates.rust)),
            ("Cargo.toml", cargo_manifest(name)),
        ],
        (C, Usual | Library) => vec![("solver.c", named(templates.c)), header],
        (Cpp, Usual | Library) => vec![("solver.cpp", named(templates.cpp)), header],
        (Csharp, Library) => vec![("Solver.cs", named(templates.csharp_library))],
        (Cpp, Program) => program("main.cpp", templates.cpp_program),
        (Python, Usual | Program) => program("solver.py", templates.python),
        (Java, Usual | Program) => program("Main.java", templates.java),
        (Csharp, Usual | Program) => program("Main.cs", templates.csharp),
        (Rust | C, Program) => bail!("--program needs --lang cpp, python, java or csharp"),
        (Python | Java, Library) => bail!("--library needs --lang rust, c, cpp or csharp"),
    })
}

/// A contest program, with the commands that suit the tools that are installed.
fn program(folder: &Path, file: &'static str, source: String, game: &str) -> Skeleton {
    let language = Language::of(file.as_ref()).expect("a template's language is known");
    let Commands { build, run } = language.commands(folder, file, BUILT, BuildStyle::Usual);
    let line = |key: &str, value: &str| format!("{key} = {}\n", toml::Value::from(value));
    let build = build.map(|build| line("build", &build)).unwrap_or_default();
    let manifest = [line("game", game), build, line("command", &run)].concat();
    vec![(file, source), (MANIFEST, manifest)]
}

/// The prefix keeps the crate's name clear of keywords and of its dependencies' names.
fn cargo_manifest(name: &str) -> String {
    let api = SupportFolder::api_from_solver();
    let name = name.to_lowercase();
    let name = name.split(['-', '_']).filter(|part| !part.is_empty());
    let name = name.collect::<Vec<_>>().join("-");
    format!(
        r#"[package]
name = "solver-{name}"
version = "0.1.0"
edition = "2024"

[lib]
crate-type = ["cdylib"]

[dependencies]
# `boardbench run` writes this crate whenever it is missing.
boardbench-plugin-api = {{ path = "{api}" }}

[profile.release]
# Set it to true for lines and variables in gdb and perf.
debug = false

# The solver is no part of any workspace around it.
[workspace]
"#
    )
}
