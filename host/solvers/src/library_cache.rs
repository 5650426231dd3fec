//! A run's private copies of its libraries, so that a rebuild in mid-run mixes no versions.

use std::cell::OnceCell;
use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use boardbench_sandbox as sandbox;
use tempfile::TempDir;

use super::catalog::{Candidate, Origin};
use super::entries::{self, Prepared};
use super::recipe::Recipe;
use super::{Solver, Source, build, dlls, library, program};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Failure;
use boardbench_play::{Builder, Code};

pub struct LibraryCache {
    folder: TempDir,
    own_hash: OnceCell<Fingerprint>,
    /// Builds the entries.
    pub builder: Builder,
}

impl LibraryCache {
    pub fn new() -> Result<Self> {
        let parent = path::absolute(std::env::temp_dir())?;
        let folder = TempDir::with_prefix_in("boardbench-", parent);
        let folder = folder.context("cannot make a temporary folder")?;
        sandbox::interrupt::remove_if_cut_off(folder.path());
        Ok(Self {
            folder,
            own_hash: OnceCell::new(),
            builder: Builder::default(),
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Fixes a candidate as it is now. An error is the host's; a bad solver comes back broken.
    pub fn take(&self, candidate: &Candidate) -> Result<Solver> {
        let (name, selector) = (candidate.name.clone(), candidate.selector());
        let broken = |failure| broken(candidate.name.clone(), candidate.selector(), failure);
        let solver = match (&candidate.problem, &candidate.origin) {
            (Some(failure), _) => Ok(broken(failure.clone())),
            (None, Origin::BuiltIn) => {
                let source = Source::Ready(Code::BuiltIn(name.clone()));
                Ok(Solver::new(name, selector, self.own_hash()?, source))
            }
            (None, Origin::Library(path) | Origin::Unbuilt(path)) => match library::read(path) {
                Ok(bytes) => {
                    let solver = self.take_library(name, selector, &bytes)?;
                    if let Source::Ready(Code::Library(copy)) = &solver.source {
                        dlls::copy_beside(path, copy)?;
                    }
                    Ok(solver)
                }
                Err(error) => Err(error),
            },
            (None, Origin::Manifest(path)) => {
                Recipe::read(path).and_then(|it| program::solver(name, selector, it))
            }
            (None, Origin::SourceFile(path)) => Recipe::read(path).and_then(|recipe| {
                build::build_if_changed(&recipe, &name)?;
                program::solver(name, selector, recipe)
            }),
            (None, Origin::Entry(path)) => self.take_entry(path, name, selector),
            (None, Origin::Command(line)) => {
                Recipe::typed(line).and_then(|it| program::solver(name, selector, it))
            }
        };
        ensure!(
            solver.is_ok() || !sandbox::interrupt::requested(),
            "the build was interrupted"
        );
        let mut solver = solver.unwrap_or_else(|error| broken(Failure::to_load(error)));
        if let (Origin::Entry(path), Source::Broken(_)) = (&candidate.origin, &solver.source) {
            solver.hash = entries::hash_of_broken(path, &solver.name, solver.hash);
        }
        Ok(Solver {
            name: candidate.stored_name().to_owned(),
            game: candidate.game.clone().or(solver.game.clone()),
            ..solver
        })
    }

    fn take_entry(&self, path: &Path, name: String, selector: String) -> Result<Solver> {
        match entries::prepare(path, (&name, &selector), &self.builder, self.folder())? {
            Prepared::Library(file) => self.take_library(name, selector, &library::read(&file)?),
            Prepared::Program(solver) => Ok(*solver),
        }
    }

    pub fn take_library(&self, name: String, selector: String, bytes: &[u8]) -> Result<Solver> {
        let game = match library::describe(bytes) {
            Ok(description) => description.game,
            Err(error) => return Ok(broken(name, selector, Failure::to_load(error))),
        };
        let hash = Fingerprint::of([bytes]);
        // Two plugins may need different DLLs of one name.
        let folder = match cfg!(windows) {
            true => self.folder().join(hash.to_string()),
            false => self.folder().to_owned(),
        };
        let copy = folder.join(format!("{hash}{DLL_SUFFIX}"));
        (fs::create_dir_all(folder).and_then(|()| fs::write(&copy, bytes)))
            .with_context(|| format!("cannot copy {selector} to {}", copy.display()))?;
        let solver = Solver::new(name, selector, hash, Source::Ready(Code::Library(copy)));
        Ok(Solver {
            game: Some(game),
            ..solver
        })
    }

    /// A built-in solver's content is the host's executable.
    fn own_hash(&self) -> Result<Fingerprint> {
        if let Some(&hash) = self.own_hash.get() {
            return Ok(hash);
        }
        let hash = sandbox::own_executable().and_then(|path| Fingerprint::of_file(&path));
        let hash = hash.context("cannot read the host's own executable")?;
        Ok(*self.own_hash.get_or_init(|| hash))
    }
}

fn broken(name: String, selector: String, failure: Failure) -> Solver {
    Solver::new(
        name,
        selector,
        Fingerprint::of([&failure.to_string()]),
        Source::Broken(failure),
    )
}
