//! Turns a candidate into a solver: builds it, lists and hashes its files, and makes its copy.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use boardbench_model::archive::Archive;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Failure;
use boardbench_package::command_line::{executable, program_and_arguments};
use boardbench_package::installed::is_packages_folder;
use boardbench_package::mentions::Mentions;
use boardbench_package::{
    Cache, CacheError, CacheFolder, CopyRequest, FileChanged, Outside, Package, PrivateCopy, named,
    place,
};
use boardbench_play::{Code, Command};
use boardbench_sandbox::{self as sandbox, interrupt};

use super::catalog::{Candidate, Catalog, Consent};
use super::draft::{Draft, variables_hash};
use super::entries::{self, CannotBuildHere, EntryBuilds};
use super::listing::ProgramListing;
use super::origin::Origin;
use super::recipe::{Recipe, real_folder};
use super::solver::{Solver, SolverFiles, Source};
use super::{build, library, plugin};

/// How often a solver is listed anew if a file is saved just as it is being copied.
const MAX_ATTEMPTS: usize = 3;

/// Prepares the solvers of one command.
pub struct Preparer {
    pub(crate) consent: Consent,
    pub(crate) plugins: PathBuf,
    /// Whether solvers play contained, and so cannot write in their copies.
    pub is_contained: bool,
    /// The real paths that every solver may read outside its copy.
    pub opened: Vec<PathBuf>,
    /// The variables of `--pass-env`.
    pub passed: Vec<String>,
    pub entry_builds: EntryBuilds,
    host_hash: OnceCell<Fingerprint>,
}

impl Preparer {
    /// A preparer for contained solvers that may read nothing more. Set its fields for others.
    pub fn new(catalog: &Catalog) -> Self {
        Self {
            consent: catalog.consent.clone(),
            plugins: catalog.folder.clone(),
            is_contained: true,
            opened: Vec::new(),
            passed: Vec::new(),
            entry_builds: EntryBuilds::default(),
            host_hash: OnceCell::new(),
        }
    }

    pub(crate) fn cache(&self) -> &Cache {
        &self.consent.cache
    }

    /// The part of the cache for the solvers in a folder.
    pub(crate) fn cache_for(&self, folder: &Path) -> Result<CacheFolder> {
        self.cache().folder_for(folder, "solver")
    }

    /// Builds some candidates and fixes them as they are now. An error is the host's: a bad solver
    /// comes back broken.
    pub fn prepare(&self, candidates: &[Candidate]) -> Result<Vec<Solver>> {
        let mut built = build::source_folders(self, candidates)?;
        let mut solvers: Vec<Solver> = Vec::new();
        for (index, candidate) in candidates.iter().enumerate() {
            // A solver that is named twice, with other parameters, must be one version.
            let earlier = candidates[..index]
                .iter()
                .position(|other| other.origin == candidate.origin);
            solvers.push(match earlier {
                Some(earlier) => solvers[earlier].clone(),
                None => self.prepare_one(candidate, built[index].take())?,
            });
        }
        Ok(solvers)
    }

    /// `built` is the result of a build that has been done together with others.
    fn prepare_one(&self, candidate: &Candidate, built: Option<Result<Draft>>) -> Result<Solver> {
        let name = candidate.stored_name();
        let origin = &candidate.origin;
        let mut result = match built {
            Some(built) => built.and_then(|draft| self.copy(name, origin, draft)),
            None => self.build_and_copy(candidate),
        };
        for _ in 1..MAX_ATTEMPTS {
            if result
                .as_ref()
                .is_err_and(|error| error.is::<FileChanged>())
            {
                result = self.build_and_copy(candidate);
            }
        }
        let mut solver = match result {
            Ok(solver) => solver,
            Err(error)
                if error.is::<CacheError>()
                    || error.is::<FileChanged>()
                    || error.is::<CannotBuildHere>() =>
            {
                return Err(error);
            }
            Err(error) => {
                ensure!(!interrupt::requested(), "the build was interrupted");
                let mut solver = Solver::broken(name, origin.clone(), Failure::to_load(error));
                if let Origin::Entry(path) = origin {
                    solver.hash = entries::hash_of_broken(path, name, solver.hash);
                }
                solver
            }
        };
        solver.shown_name = candidate.name.clone();
        solver.game = solver.game.or(candidate.game.clone());
        // A build may have given a plugin another name.
        if let (Origin::SourceFolder(folder), true) = (origin, solver.is_ready())
            && let Ok(description) =
                library::read(&folder.library).and_then(|bytes| library::describe(&bytes))
            && description.name != candidate.own_name
        {
            solver.shown_name = description.name.clone();
            solver.name = description.name;
        }
        Ok(solver)
    }

    fn build_and_copy(&self, candidate: &Candidate) -> Result<Solver> {
        let name = candidate.stored_name();
        let origin = &candidate.origin;
        if let Some(failure) = &candidate.problem {
            return Err(failure.clone().into());
        }
        match origin {
            Origin::BuiltIn(own_name) => {
                let source = Source::Ready(Code::BuiltIn(own_name.clone()));
                Ok(Solver::new(name, origin.clone(), self.host_hash()?, source))
            }
            Origin::Entry(path) => entries::prepare(self, name, path),
            Origin::SourceFolder(folder) if self.consent.covers(&folder.path) => {
                let built = build::source_folders(self, std::slice::from_ref(candidate))?.remove(0);
                self.copy(name, origin, built.expect("it may be built")?)
            }
            Origin::Manifest(path) | Origin::SourceFile(path)
                if self.consent.may_build(path, &self.plugins) =>
            {
                let recipe = Recipe::read(path, &self.plugins)?;
                // No other command may build here until the copy is made.
                let _lock = self.cache_for(&recipe.folder)?.lock_for_build()?;
                if recipe.among_plugins.is_some() {
                    self.consent.remember(path)?;
                }
                self.copy(name, origin, build::program(self, &recipe, name)?)
            }
            _ => {
                let draft = self.inspect(candidate)?.context("it has no files")?;
                if matches!(origin, Origin::SourceFolder(_)) || draft.launch.build.is_some() {
                    log::warn!(
                        "{name} plays as it was last built, with no source attached; --build lets \
                         its build run, from now on"
                    );
                }
                self.copy(name, origin, draft)
            }
        }
    }

    /// A solver's content as it is on disk, without building or copying anything. `None` for one that
    /// has no files of its own.
    pub fn inspect(&self, candidate: &Candidate) -> Result<Option<Draft>> {
        if let Some(failure) = &candidate.problem {
            return Err(failure.clone().into());
        }
        Ok(Some(match &candidate.origin {
            Origin::BuiltIn(_) | Origin::Stored { .. } => return Ok(None),
            Origin::Entry(path) => entries::inspect(path)?,
            Origin::Library(path) => plugin::of_library(
                path,
                &mut self.cache_for(&plugin::folder_of(path)?)?.hashes(),
            )?,
            Origin::SourceFolder(folder) if self.consent.covers(&folder.path) => {
                build::inspect_source_folder(self, folder)?
            }
            Origin::SourceFolder(folder) => {
                build::inspect_source_folder(self, folder)?.without_source()
            }
            Origin::Command(line) => build::inspect_program(self, &Recipe::typed(line)?)?,
            Origin::Manifest(path) | Origin::SourceFile(path) => {
                let recipe = Recipe::read(path, &self.plugins)?;
                let draft = build::inspect_program(self, &recipe)?;
                if recipe.build.is_none() || self.consent.may_build(path, &self.plugins) {
                    draft
                } else {
                    draft.without_source()
                }
            }
        }))
    }

    /// The hash that a solver has on disk, if it can be told without building anything.
    pub fn hash_on_disk(&self, candidate: &Candidate) -> Option<Fingerprint> {
        match &candidate.origin {
            Origin::BuiltIn(_) => self.host_hash().ok(),
            _ => Some(self.inspect(candidate).ok()??.version()),
        }
    }

    /// Makes the private copy of a solver's files, and from it the solver.
    pub(crate) fn copy(&self, name: &str, origin: &Origin, draft: Draft) -> Result<Solver> {
        let home = self.home_of(origin, &draft)?;
        let request = CopyRequest {
            package: &draft.package,
            owner: &draft.launch.command,
            links: self.links(&draft)?,
            is_writable: !self.is_contained,
            build: None,
        };
        let copy = PrivateCopy::obtain(&self.cache_for(&home)?, &request)?;
        self.solver_in(name, origin, draft, copy)
    }

    /// The folder in whose part of the cache a solver's copies lie.
    pub(crate) fn home_of(&self, origin: &Origin, draft: &Draft) -> Result<PathBuf> {
        match origin {
            // An earlier version's folder may be gone, or on another machine.
            Origin::Stored { .. } if !draft.package.folder.exists() => real_folder(Path::new(".")),
            _ => Ok(draft.package.folder.clone()),
        }
    }

    /// What a copy has links to: its installed packages, and all that every solver may read.
    pub(crate) fn links(&self, draft: &Draft) -> Result<Vec<(PathBuf, PathBuf)>> {
        if draft.launch.library.is_some() {
            return self.links_for_plugin();
        }
        let opened = place::links(&self.opened, &draft.package.folder);
        Ok([draft.surroundings.links.clone(), opened].concat())
    }

    /// A plugin names what `--allow-read` opens by a path from the folder in which the user works.
    pub(crate) fn links_for_plugin(&self) -> Result<Vec<(PathBuf, PathBuf)>> {
        Ok(place::links(&self.opened, &real_folder(Path::new("."))?))
    }

    /// The solver that plays from a finished copy.
    pub(crate) fn solver_in(
        &self,
        name: &str,
        origin: &Origin,
        draft: Draft,
        copy: PrivateCopy,
    ) -> Result<Solver> {
        let launch = &draft.launch;
        let mut game = None;
        let code = match &launch.library {
            Some(library) => {
                let path = copy.folder().join(library);
                game = Some(library::describe(&library::read(&path)?)?.game);
                Code::Library(path)
            }
            None => Code::Program(command_in(&copy, &draft)?),
        };
        let asked = [&self.passed[..], &launch.variables].concat();
        let mut mentions = Mentions::default();
        if !matches!(origin, Origin::Entry(_) | Origin::Stored { .. }) {
            mentions = Mentions::of(&draft.package, copy.folder(), &asked);
            mentions.add_command(&launch.command, &asked);
        }
        let mut solver = Solver::new(name, origin.clone(), draft.version(), Source::Ready(code));
        solver.game = game;
        solver.outside = draft.outside.clone();
        if let Some(command) = draft.surroundings.building_command {
            log::warn!("{name}: {}", command.advice());
        }
        for variable in &mentions.withheld_variables {
            log::warn!(
                "{name} names the variable {variable}, which solvers do not get; pass it with \
                 --pass-env {variable}, or with env = [\"{variable}\"] in its TOML file"
            );
        }
        if let Some(file) = mentions.unlisted_files.first().filter(|_| copy.is_new()) {
            log::warn!("{name}: {}", solver.advice_for_unlisted(file));
        }
        solver.files = Some(Arc::new(SolverFiles {
            draft,
            copy,
            mentions,
        }));
        Ok(solver)
    }

    /// An earlier version, laid out from the store. An error says why it cannot play.
    pub(crate) fn restore(&self, name: &str, origin: &Origin, archive: Archive) -> Result<Solver> {
        let launch = archive.launch.context("its code is not stored")?;
        ensure!(
            variables_hash(&launch.variables) == launch.variables_hash,
            "it played with other values of {}",
            launch.variables.join(", ")
        );
        let mut hashes = self.cache_for(&real_folder(Path::new("."))?)?.hashes();
        let mut outside = Outside::default();
        for file in &launch.outside {
            let hash = outside.watch(file.path.as_ref(), &mut hashes).ok();
            ensure!(
                hash == Some(file.hash),
                "it reads {}, which has changed since",
                file.path
            );
        }
        let package = Package::from_archive(archive.files, &launch, &mut hashes)?;
        let mut draft = Draft::of_plugin(package, String::new());
        if launch.library.is_none() {
            // Installed tools and packages are no part of a version, so it gets today's.
            let recipe = Recipe {
                folder: launch.folder.clone(),
                ..Recipe::typed(&launch.command)?
            };
            draft.surroundings = ProgramListing::installed_only(&recipe)?;
        }
        for file in &launch.outside {
            let place = place::of(file.path.as_ref(), &launch.folder);
            draft
                .surroundings
                .links
                .extend(place.map(|place| (place, file.path.clone().into())));
        }
        draft.outside = outside;
        draft.launch = launch;
        self.copy(name, origin, draft)
    }

    /// A built-in solver's content is the host's executable.
    fn host_hash(&self) -> Result<Fingerprint> {
        if let Some(&hash) = self.host_hash.get() {
            return Ok(hash);
        }
        let hash = sandbox::own_executable().and_then(|path| Fingerprint::of_file(&path));
        let hash = hash.context("cannot read the host's own executable")?;
        Ok(*self.host_hash.get_or_init(|| hash))
    }
}

/// How a program is started in its copy.
fn command_in(copy: &PrivateCopy, draft: &Draft) -> Result<Command> {
    let Draft {
        package,
        launch,
        surroundings,
        ..
    } = draft;
    let line = named::redirect(&launch.command, &package.folder, copy.folder());
    let (program, arguments) = program_and_arguments(&line)?;
    let packages = surroundings.links.iter().map(|(_, real)| real.clone());
    let outside = launch.outside.iter().map(|file| PathBuf::from(&file.path));
    Ok(Command {
        executable: executable(&program, copy.folder())?,
        arguments,
        folder: copy.folder().to_owned(),
        copy: copy.root().to_owned(),
        tools: surroundings.tools.iter().cloned().collect(),
        readable: packages
            .filter(|real| is_packages_folder(real))
            .chain(outside)
            .collect(),
        variables: launch.variables.clone(),
        fixed_variables: Vec::new(),
    })
}
