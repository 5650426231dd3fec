//! The solvers that are in the plugins folder, beside `./game.toml` or built in. Nothing here builds,
//! runs or writes anything.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_games::Registry;
use boardbench_model::outcome::Failure;
use boardbench_model::real_path::RealPath;
use boardbench_model::text;
use boardbench_package::Cache;
use boardbench_package::command_line::split;
use boardbench_package::folder::{GAME_FILE, MANIFEST, file_name, file_stem};
use boardbench_package::language::{Language, is_build_source};
use boardbench_package::named;
use boardbench_play::built_in;

use super::origin::Origin;
use super::recipe::{Recipe, plugins_around};
use super::source_folder::SourceFolder;
use super::{argument, library, manifest, plugin, scan};

/// Which builds among the plugins may run. A build runs with the user's rights, and a folder there may
/// be anyone's work.
#[derive(Clone)]
pub struct Consent {
    pub(crate) cache: Cache,
    /// Whether this command has `--build`.
    is_given_now: bool,
}

impl Consent {
    pub fn new(is_given_now: bool) -> Result<Self> {
        Ok(Self {
            cache: Cache::of_user()?,
            is_given_now,
        })
    }

    /// Whether a source folder or a TOML file among the plugins may be built.
    pub(crate) fn covers(&self, solver: &Path) -> bool {
        self.is_given_now || self.cache.has_consent(solver)
    }

    /// Whether a program's TOML file or source file may be built. Any but a TOML file among the plugins
    /// is the user's own.
    pub(crate) fn may_build(&self, file: &Path, plugins: &Path) -> bool {
        !text::is_toml(file) || plugins_around(file, plugins).is_none() || self.covers(file)
    }

    /// Makes the consent of this command last.
    pub(crate) fn remember(&self, solver: &Path) -> Result<()> {
        if self.is_given_now {
            self.cache.give_consent(solver)?;
        }
        Ok(())
    }
}

/// A solver that could be chosen.
#[derive(Clone)]
pub struct Candidate {
    /// Its name, which is unique in its catalog.
    pub name: String,
    /// The name that it gives itself, which another may share.
    pub own_name: String,
    /// `None` if it plays any game, or has to be built before that shows.
    pub game: Option<String>,
    pub origin: Origin,
    /// Why it cannot be loaded, as far as its file shows.
    pub problem: Option<Failure>,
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

    pub fn from_entry(name: String, path: &Path) -> Self {
        Self::new(name, None, Origin::Entry(path.into()))
    }

    pub fn from_command(line: &str) -> Self {
        let name = format!("{}{line}", argument::PREFIX);
        Self::new(name, None, Origin::Command(line.to_owned()))
    }

    /// A TOML file or a source file is a program's. Any other file is taken for a library.
    fn from_file(path: &Path, games: &Registry) -> Self {
        if Language::of(path).is_some() {
            let here = std::env::current_dir().unwrap_or_default();
            let name = path.strip_prefix(".").or(path.strip_prefix(here));
            let name = name.unwrap_or(path).display().to_string();
            return Self::new(name, None, Origin::SourceFile(path.into()));
        }
        let (origin, described) = if text::is_toml(path) {
            (
                Origin::Manifest(path.into()),
                describe_manifest(path, games),
            )
        } else {
            (Origin::Library(path.into()), describe_library(path, games))
        };
        match described {
            Ok(description) => {
                let name = description.name.unwrap_or_else(|| default_name(path));
                Self::new(name, description.game, origin)
            }
            Err(error) => Self {
                problem: Some(Failure::to_load(error)),
                ..Self::new(default_name(path), None, origin)
            },
        }
    }

    /// A source folder goes by the name and game of its last library, until it is built again.
    fn from_source_folder(folder: SourceFolder, games: &Registry) -> Self {
        let library = folder.present_library();
        let description = library.and_then(|path| describe_library(&path, games).ok());
        let (name, game) = description.map_or((None, None), |known| (known.name, known.game));
        let name = name.unwrap_or_else(|| folder.name.clone());
        Self::new(name, game, Origin::SourceFolder(folder))
    }

    /// Its name in the store. A file that is called after its solver keeps the plain name, and
    /// so its history, when a copy appears beside it.
    pub fn stored_name(&self) -> &str {
        let is_original = |path: &Path| {
            file_stem(path) == self.own_name
                && self.name == marked(&self.own_name, &file_name(path))
        };
        if self.origin.path().is_some_and(is_original) {
            &self.own_name
        } else {
            &self.name
        }
    }
}

fn describe_manifest(path: &Path, games: &Registry) -> Result<library::Description> {
    let manifest = manifest::read(path, &default_name(path))?;
    let game = match &manifest.game {
        Some(name) => games.find(name).map(|game| game.name().to_owned()),
        None => game_here(games),
    };
    Ok(library::Description {
        name: Some(manifest.name),
        game: Some(game.context(manifest.game_place)?),
    })
}

fn describe_library(path: &Path, games: &Registry) -> Result<library::Description> {
    let mut description = library::describe(&library::read(path)?)?;
    if let Some(game) = &mut description.game {
        games.find(game)?.name().clone_into(game);
    }
    Ok(description)
}

#[derive(Clone)]
pub struct Catalog {
    /// The plugins folder.
    pub folder: PathBuf,
    pub candidates: Vec<Candidate>,
    /// The solvers among the plugins that have never been built, and that may not be.
    pub unbuilt: Vec<Candidate>,
    pub games: Registry,
    pub(crate) consent: Consent,
}

impl Catalog {
    /// Looks through the plugins folder, which need not exist.
    pub fn discover(folder: &Path, games: &Registry, consent: Consent) -> Result<Self> {
        let sources = SourceFolder::all(folder)?;
        let mut files = scan::with_solver_here(folder)?;
        files.retain(|file| sources.iter().all(|source| source.library != *file));
        let mut found: Vec<Candidate> = files
            .iter()
            .map(|file| Candidate::from_file(file, games))
            .collect();
        found.extend(
            sources
                .into_iter()
                .map(|source| Candidate::from_source_folder(source, games)),
        );
        drop_helper_libraries(&mut found);
        let mut catalog = Self {
            folder: folder.into(),
            candidates: Vec::new(),
            unbuilt: Vec::new(),
            games: games.clone(),
            consent,
        };
        (catalog.unbuilt, catalog.candidates) = found
            .into_iter()
            .partition(|candidate| catalog.awaits_consent(candidate));
        catalog.add_built_in();
        tell_apart(&mut catalog.candidates);
        catalog.candidates.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(catalog)
    }

    /// The user's cache, which holds the solvers' copies.
    pub fn cache(&self) -> &Cache {
        &self.consent.cache
    }

    /// Whether a solver has nothing to play until its build may run.
    fn awaits_consent(&self, candidate: &Candidate) -> bool {
        match &candidate.origin {
            Origin::SourceFolder(folder) => {
                folder.present_library().is_none() && !self.consent.covers(&folder.path)
            }
            Origin::Manifest(path) if !self.consent.may_build(path, &self.folder) => {
                Recipe::read(path, &self.folder).is_ok_and(|recipe| {
                    let words = split(&recipe.command).unwrap_or_default();
                    let mut named = named::in_words(&words, &recipe.folder).into_iter();
                    let is_product =
                        |path: &Path| path.starts_with(&recipe.folder) && !is_build_source(path);
                    recipe.build.is_some() && !named.any(|named| is_product(&named.path))
                })
            }
            _ => false,
        }
    }

    /// Adds each built-in solver whose name no other has taken.
    fn add_built_in(&mut self) {
        for solver in built_in::ALL {
            let namesakes = self
                .candidates
                .iter()
                .filter(|found| found.name == solver.name);
            let paths: Vec<&Path> = namesakes.filter_map(|found| found.origin.path()).collect();
            for path in &paths {
                if !path
                    .to_string_lossy()
                    .replace('_', "-")
                    .contains(solver.name)
                {
                    log::warn!(
                        "{} calls itself {}, and replaces that built-in",
                        path.display(),
                        solver.name
                    );
                }
            }
            if paths.is_empty() {
                let origin = Origin::BuiltIn(solver.name.into());
                self.candidates.push(Candidate::new(
                    solver.name.into(),
                    Some(solver.game.into()),
                    origin,
                ));
                self.unbuilt.retain(|source| source.name != solver.name);
            }
        }
    }

    /// The solvers that lists and hints name. A contest's folder has no use for the built-in ones.
    pub fn offered(&self) -> impl Iterator<Item = &Candidate> {
        let is_contest = self.games.here().is_some();
        let candidates = self.candidates.iter();
        candidates
            .filter(move |candidate| !is_contest || !matches!(candidate.origin, Origin::BuiltIn(_)))
    }

    /// The solver that a command means if it names none: that of `./solver.toml`, or else the only
    /// one that is not built in.
    pub fn implied(&self) -> Option<&Candidate> {
        let is_built_in = |candidate: &&Candidate| matches!(candidate.origin, Origin::BuiltIn(_));
        let own: Vec<_> = self
            .candidates
            .iter()
            .filter(|candidate| !is_built_in(candidate))
            .collect();
        match own[..] {
            [only] => Some(only),
            _ => own.into_iter().find(|candidate| candidate.origin.is_here()),
        }
    }

    /// The solver that is stored under a name, or else those that go by it, or whose file does.
    pub fn named(&self, name: &str) -> Vec<Candidate> {
        named_among(&self.candidates, name)
    }

    /// The solvers that an argument names in the catalog or on disk.
    pub fn present(&self, argument: &str) -> Vec<Candidate> {
        let named = self.named(argument);
        if !named.is_empty() {
            return named;
        }
        let path = Path::new(argument);
        match at_among(&self.candidates, path) {
            Some(known) => vec![known.clone()],
            None if path.is_file() && at_among(&self.unbuilt, path).is_none() => {
                vec![Candidate::from_file(path, &self.games)]
            }
            None => Vec::new(),
        }
    }

    /// The solver that an argument names, if that is one that awaits `--build`.
    pub fn unbuilt_named(&self, argument: &str) -> Option<Candidate> {
        let by_name = named_among(&self.unbuilt, argument).into_iter().next();
        by_name.or_else(|| at_among(&self.unbuilt, argument.as_ref()).cloned())
    }

    /// Names what is in the folder but not among the candidates, though it may be meant to be.
    pub fn warn_of_omissions(&self) -> Result<()> {
        for Candidate { name, .. } in &self.unbuilt {
            log::warn!("{name} is not built yet; add --build");
        }
        for remark in scan::passed_over(&self.folder)? {
            log::warn!("{remark}");
        }
        Ok(())
    }
}

fn named_among(candidates: &[Candidate], name: &str) -> Vec<Candidate> {
    let matching = |test: &dyn Fn(&Candidate) -> bool| -> Vec<Candidate> {
        candidates
            .iter()
            .filter(|candidate| test(candidate))
            .cloned()
            .collect()
    };
    let is_called = |path: &Path| {
        let path = manifests_folder(path).unwrap_or(path);
        file_name(path) == name || file_stem(path) == name
    };
    let mut by_name = matching(&|candidate| candidate.stored_name() == name);
    if by_name.is_empty() {
        by_name = matching(&|candidate| candidate.name == name || candidate.own_name == name);
    }
    if by_name.is_empty() && !Path::new(name).is_file() {
        return matching(&|candidate| candidate.origin.path().is_some_and(is_called));
    }
    by_name
}

/// The candidate whose file has a path. A source folder's library need not exist yet.
fn at_among<'a>(candidates: &'a [Candidate], path: &Path) -> Option<&'a Candidate> {
    let resolve = |path: &Path| path.real_path().or_else(|_| std::path::absolute(path)).ok();
    let wanted = resolve(path)?;
    let has_path = |candidate: &&Candidate| {
        candidate.origin.path().and_then(resolve).as_ref() == Some(&wanted)
    };
    candidates.iter().find(has_path)
}

/// What a solver is called that gives itself no name.
fn default_name(path: &Path) -> String {
    match manifests_folder(path) {
        Some(folder) if folder.file_name().is_some() => file_stem(folder),
        _ if path.ends_with(MANIFEST) => {
            let folder = Path::new(".").join(path).with_file_name("").real_path();
            let name = folder.ok().map(|folder| file_name(&folder));
            name.filter(|name| !name.is_empty())
                .unwrap_or(file_stem(path))
        }
        _ => file_stem(path),
    }
}

/// The name of the game of `./game.toml`.
fn game_here(games: &Registry) -> Result<String> {
    let mut programs = games.all().iter().filter_map(|game| game.programs());
    let found = programs.find(|game| game.file == Path::new(GAME_FILE));
    let found = found.context("missing field `game`, which only a ./game.toml can stand in for")?;
    Ok(found.settings.name.clone())
}

/// `NAME` in a path that ends in `NAME/solver.toml`.
fn manifests_folder(path: &Path) -> Option<&Path> {
    let is_inside = path.ends_with(MANIFEST) && path != MANIFEST;
    path.parent().filter(|_| is_inside)
}

/// Leaves out the libraries that are no plugins, and that a plugin beside them links to.
fn drop_helper_libraries(candidates: &mut Vec<Candidate>) {
    if candidates
        .iter()
        .all(|candidate| candidate.problem.is_none())
    {
        return;
    }
    let needed: Vec<PathBuf> = candidates
        .iter()
        .filter(|candidate| candidate.problem.is_none())
        .filter_map(|candidate| candidate.origin.path())
        .flat_map(plugin::linked_beside)
        .collect();
    // A plugin links to `libhelper.so.1`, and `libhelper.so` is a link to that.
    let real = |path: &Path| path.real_path().unwrap_or_else(|_| path.to_owned());
    let is_needed = |path: &Path| {
        needed
            .iter()
            .any(|linked| plugin::is_same_library(&real(linked), &real(path)))
    };
    candidates.retain(|candidate| {
        candidate.problem.is_none() || !candidate.origin.path().is_some_and(is_needed)
    });
}

/// Adds the file's name, or failing that its path, to each name that several solvers share.
pub fn tell_apart(candidates: &mut [Candidate]) {
    let by_path = |path: &Path| path.display().to_string();
    for mark in [file_name, by_path] {
        let before = candidates.to_vec();
        for candidate in candidates.iter_mut() {
            let is_rival = |other: &Candidate| {
                other.name == candidate.name && other.origin != candidate.origin
            };
            if before.iter().any(is_rival)
                && let Some(path) = candidate.origin.path()
            {
                candidate.name = marked(&candidate.own_name, &mark(path));
            }
        }
    }
}

fn marked(name: &str, mark: &str) -> String {
    format!("{name} ({mark})")
}
