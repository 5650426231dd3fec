//! What one command's solvers are prepared with, and how a solver is made of its listed files.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use boardbench_model::archive::Archive;
use boardbench_model::conditions::Conditions;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_package::command_line::{executable, program_and_arguments};
use boardbench_package::installed::is_packages_folder;
use boardbench_package::mentions::{Mentions, UnlistedFiles};
use boardbench_package::{
    Cache, CacheFolder, CopyRequest, Outside, Package, PrivateCopy, named, place,
};
use boardbench_play::{Code, Command, HiddenPaths};
use boardbench_sandbox as sandbox;

use super::catalog::{Catalog, Consent};
use super::draft::{Draft, variables_hash};
use super::listing::ProgramListing;
use super::origin::Origin;
use super::recipe::{Recipe, real_folder};
use super::solver::{Solver, SolverFiles, Source};
use super::{assembly, library};

/// What entries are built under.
#[derive(Clone, Default)]
pub struct EntryBuilds {
    /// What a build must not read.
    pub hidden: HiddenPaths,
    /// A build may read what solvers may under these conditions.
    pub conditions: Conditions,
    pub time_limit: Option<Duration>,
}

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

    /// Makes the private copy of a solver's files, and from it the solver.
    pub(crate) fn copy(&self, name: &str, origin: &Origin, draft: Draft) -> Result<Solver> {
        let home = self.home_of(origin, &draft)?;
        let with_runner = draft
            .is_assembly()
            .then(|| assembly::with_runner(&draft.package));
        let request = CopyRequest {
            package: with_runner.as_ref().unwrap_or(&draft.package),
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
                let bytes = library::read(&path)?;
                game = library::describe(&bytes)?.game;
                match library::as_assembly(&bytes) {
                    Some(assembly) => Code::Assembly(assembly?.command(&copy, library)?),
                    None => Code::Library(path),
                }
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
            unlisted: UnlistedFiles::new(&draft.package.folder, copy.folder()),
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
    pub(crate) fn host_hash(&self) -> Result<Fingerprint> {
        if let Some(&hash) = self.host_hash.get() {
            return Ok(hash);
        }
        // Built-in solvers play even where there is no cache to remember the hash in.
        let cache = real_folder(Path::new(".")).and_then(|here| self.cache_for(&here));
        let mut hashes = cache.map(|cache| cache.hashes()).unwrap_or_default();
        let examined = sandbox::own_executable().and_then(|path| hashes.examine(&path));
        let hash = examined
            .context("cannot read the host's own executable")?
            .hash;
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
