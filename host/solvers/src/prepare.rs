//! Turns a candidate into a solver: has it built and listed in the way of its kind, and then copied.

use anyhow::{Context, Result, ensure};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Failure;
use boardbench_package::{CacheError, FileChanged};
use boardbench_play::Code;
use boardbench_sandbox::interrupt;

use super::catalog::Candidate;
use super::draft::Draft;
use super::entries::{self, CannotBuildHere};
use super::origin::Origin;
use super::preparer::Preparer;
use super::recipe::Recipe;
use super::solver::{Solver, Source};
use super::{build, library, plugin};

/// How often a solver is listed anew if a file is saved just as it is being copied.
const MAX_ATTEMPTS: usize = 3;

impl Preparer {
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
            && let Some(name) = description.name.filter(|name| *name != candidate.own_name)
        {
            solver.shown_name = name.clone();
            solver.name = name;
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
}
