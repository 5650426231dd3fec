//! The solvers that are in the plugins folder, beside `./game.toml` or built in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::source_folder::SourceFolder;
use super::{argument, dlls, library, manifest, scan};
use boardbench_games::{Game, Registry};
use boardbench_model::entrant::ENTRY_PREFIX;
use boardbench_model::outcome::Failure;
use boardbench_model::text;
use boardbench_package::folder::{GAME_FILE, MANIFEST, file_name, file_stem, spell};
use boardbench_package::toolchain::Language;
use boardbench_play::built_in;

/// A solver that could be chosen.
#[derive(Clone)]
pub struct Candidate {
    /// Unique in its catalog.
    pub name: String,
    /// The name that it gives itself, which another may share.
    pub own_name: String,
    pub game: Option<String>,
    pub origin: Origin,
    /// Why it cannot be loaded, as far as its file shows.
    pub problem: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    BuiltIn,
    Library(PathBuf),
    /// A program's TOML file.
    Manifest(PathBuf),
    /// One file of source, which is built whenever it has changed.
    SourceFile(PathBuf),
    /// A file or folder that somebody has handed in.
    Entry(PathBuf),
    /// The line after `exec:`.
    Command(String),
    /// The library or TOML file of a source folder that failed to build.
    Unbuilt(PathBuf),
}

impl Candidate {
    fn new(name: String, game: Option<String>, origin: Origin) -> Self {
        Self {
            own_name: name.clone(),
            name,
            game,
            origin,
            problem: None,
        }
    }

    fn broken(name: String, origin: Origin, error: anyhow::Error) -> Self {
        Self {
            problem: Some(Failure::to_load(error)),
            ..Self::new(name, None, origin)
        }
    }

    pub fn from_entry(name: String, path: &Path) -> Self {
        Self::new(name, None, Origin::Entry(path.into()))
    }

    pub fn from_command(line: &str) -> Self {
        Self::new(
            format!("{}{line}", argument::PREFIX),
            None,
            Origin::Command(line.to_owned()),
        )
    }

    /// A TOML file or a source file is a program's; any other file is taken for a library.
    pub fn from_file(path: &Path, games: &Registry) -> Self {
        if Language::of(path).is_some() {
            let here = std::env::current_dir().unwrap_or_default();
            let name = path.strip_prefix(".").or(path.strip_prefix(here));
            let name = name.unwrap_or(path).display().to_string();
            return Self::new(name, None, Origin::SourceFile(path.into()));
        }
        let default_name = default_name(path);
        let known = |game: &str| anyhow::Ok(games.find(game)?.name().to_owned());
        let (origin, described) = if text::is_toml(path) {
            let manifest = manifest::read(path, &default_name);
            (
                Origin::Manifest(path.into()),
                manifest.and_then(|it| {
                    let game = it
                        .game
                        .map_or_else(|| game_here(games), |game| known(&game));
                    Ok((it.name, game.context(it.game_place)?))
                }),
            )
        } else {
            let description = library::read(path).and_then(|bytes| library::describe(&bytes));
            (
                Origin::Library(path.into()),
                description.and_then(|it| Ok((it.name, known(&it.game)?))),
            )
        };
        match described {
            Ok((name, game)) => Self::new(name, Some(game), origin),
            Err(error) => Self::broken(default_name, origin, error),
        }
    }

    /// Its name in the store. A file that is called after its solver keeps the plain name, and
    /// so its history, when a copy appears beside it.
    pub fn stored_name(&self) -> &str {
        let is_original = |path: &Path| {
            file_stem(path) == self.own_name
                && self.name == marked(&self.own_name, &file_name(path))
        };
        if self.path().is_some_and(is_original) {
            &self.own_name
        } else {
            &self.name
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Library(path)
            | Origin::Manifest(path)
            | Origin::SourceFile(path)
            | Origin::Entry(path)
            | Origin::Unbuilt(path) => Some(path),
            Origin::BuiltIn | Origin::Command(_) => None,
        }
    }

    /// The argument that selects just this solver, whatever the plugins folder.
    pub fn selector(&self) -> String {
        match (&self.origin, self.path()) {
            (Origin::Entry(path), _) => {
                let path = path.with_file_name(spell(path.file_name()));
                format!("{ENTRY_PREFIX}{}", path.display())
            }
            (Origin::Unbuilt(_), _) | (_, None) => self.name.clone(),
            (_, Some(path)) if path.to_string_lossy().starts_with('-') => {
                Path::new(".").join(path).display().to_string()
            }
            (_, Some(path)) => path.display().to_string(),
        }
    }
}

pub struct Catalog {
    pub folder: PathBuf,
    pub candidates: Vec<Candidate>,
    pub games: Registry,
}

impl Catalog {
    /// Looks through a folder, which need not exist. `unbuilt` replace what was built before.
    pub fn discover(folder: &Path, unbuilt: Vec<Candidate>, games: &Registry) -> Result<Self> {
        let is_outdated = |path: &Path| unbuilt.iter().any(|it| it.path() == Some(path));
        let mut files = scan::with_solver_here(folder)?;
        files.retain(|file| !is_outdated(file));
        let mut candidates: Vec<_> = files
            .iter()
            .map(|it| Candidate::from_file(it, games))
            .collect();
        drop_needed_dlls(&mut candidates);
        candidates.extend(unbuilt);
        for entry in built_in::ALL {
            let shadows = candidates.iter().filter(|found| found.name == entry.name);
            let is_unexpected = |path: &&Path| {
                !path
                    .to_string_lossy()
                    .replace('_', "-")
                    .contains(entry.name)
            };
            for path in shadows.filter_map(Candidate::path).filter(is_unexpected) {
                let (path, name) = (path.display(), entry.name);
                log::warn!("{path} calls itself {name}, and replaces that built-in");
            }
            if candidates.iter().all(|found| found.name != entry.name) {
                candidates.push(Candidate::new(
                    entry.name.into(),
                    Some(entry.game.into()),
                    Origin::BuiltIn,
                ));
            }
        }
        tell_apart(&mut candidates);
        candidates.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self {
            folder: folder.into(),
            candidates,
            games: games.clone(),
        })
    }

    /// The solver that is stored under a name, or else those that go by it, or whose file does.
    pub fn named(&self, name: &str) -> Vec<Candidate> {
        let matching = |test: &dyn Fn(&Candidate) -> bool| -> Vec<Candidate> {
            self.candidates
                .iter()
                .filter(|it| test(it))
                .cloned()
                .collect()
        };
        let is_called = |path: &Path| {
            let path = own_folder(path).unwrap_or(path);
            file_name(path) == name || file_stem(path) == name
        };
        let mut by_name = matching(&|it| it.stored_name() == name);
        if by_name.is_empty() {
            by_name = matching(&|it| it.name == name || it.own_name == name);
        }
        if by_name.is_empty() && !Path::new(name).is_file() {
            return matching(&|it| it.path().is_some_and(is_called));
        }
        by_name
    }

    /// The solvers that an argument names in the catalog or on disk.
    pub fn present(&self, argument: &str) -> Vec<Candidate> {
        let (named, path) = (self.named(argument), Path::new(argument));
        if named.is_empty() && path.is_file() {
            return vec![self.at(path)];
        }
        named
    }

    /// The names of the source folders that no solver has come from yet.
    pub fn never_built(&self) -> Result<Vec<String>> {
        let mut folders = SourceFolder::all(&self.folder)?;
        folders.retain(|it| self.named(&it.name).is_empty());
        Ok(folders.into_iter().map(|it| it.name).collect())
    }

    /// Names what is in the folder but not among the candidates, though it may be meant to be.
    pub fn warn_of_omissions(&self) -> Result<()> {
        let unbuilt = self.never_built()?.into_iter();
        let unbuilt = unbuilt.map(|name| format!("{name} is not built yet; use run --build"));
        (unbuilt.chain(scan::passed_over(&self.folder)?)).for_each(|it| log::warn!("{it}"));
        Ok(())
    }

    /// The solver in a file, under the name that it has here if the file is in the folder.
    pub fn at(&self, path: &Path) -> Candidate {
        let real = path.canonicalize().ok();
        let is_same = |it: &&Candidate| it.path().is_some_and(|it| it.canonicalize().ok() == real);
        let known = self.candidates.iter().find(is_same);
        known
            .cloned()
            .unwrap_or_else(|| Candidate::from_file(path, &self.games))
    }
}

/// What a solver is called that gives itself no name.
fn default_name(path: &Path) -> String {
    match own_folder(path) {
        Some(folder) if folder.file_name().is_some() => file_stem(folder),
        _ if path.ends_with(MANIFEST) => {
            let folder = Path::new(".").join(path).with_file_name("").canonicalize();
            let name = folder.ok().map(|it| file_name(&it));
            name.filter(|it| !it.is_empty()).unwrap_or(file_stem(path))
        }
        _ => file_stem(path),
    }
}

/// The name of the game of `./game.toml`.
fn game_here(games: &Registry) -> Result<String> {
    let is_here = |game: &&Arc<dyn Game>| {
        game.programs()
            .is_some_and(|it| it.file == Path::new(GAME_FILE))
    };
    let found = games.all().iter().find(is_here);
    let found = found.context("missing field `game`, which only a ./game.toml can stand in for")?;
    Ok(found.name().to_owned())
}

/// The folder of a program that has one to itself.
fn own_folder(path: &Path) -> Option<&Path> {
    let is_inside = path.ends_with(MANIFEST) && path != MANIFEST;
    path.parent().filter(|_| is_inside)
}

fn drop_needed_dlls(candidates: &mut Vec<Candidate>) {
    let plugins = candidates.iter().filter(|it| it.problem.is_none());
    let needed: Vec<PathBuf> = plugins
        .filter_map(Candidate::path)
        .flat_map(dlls::beside)
        .collect();
    let is_needed = |path: &Path| needed.iter().any(|dll| dlls::is_same(dll, path));
    candidates.retain(|it| it.problem.is_none() || !it.path().is_some_and(is_needed));
}

/// Adds the file's name, or failing that its path, to each name that several solvers share.
pub fn tell_apart(candidates: &mut [Candidate]) {
    let by_path = |path: &Path| path.display().to_string();
    for mark in [file_name, by_path] {
        let before = candidates.to_vec();
        for candidate in candidates.iter_mut() {
            let is_rival =
                |it: &Candidate| it.name == candidate.name && it.origin != candidate.origin;
            if before.iter().any(is_rival)
                && let Some(path) = candidate.path()
            {
                candidate.name = marked(&candidate.own_name, &mark(path));
            }
        }
    }
}

fn marked(name: &str, mark: &str) -> String {
    format!("{name} ({mark})")
}
