//! Builds a program once more, for `check --debug`. That happens in a copy of its source, so its usual
//! products stay as they are.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use boardbench_package::build::{BuildCommand, DEBUG_VARIABLES, Sanitizers, build_for_debugging};
use boardbench_package::{BuildInCopy, CopyRequest, PrivateCopy, named};
use boardbench_play::Code;
use boardbench_sandbox::interrupt;

use crate::origin::Origin;
use crate::preparer::Preparer;
use crate::solver::{Solver, Source};

impl Preparer {
    /// The same program with debug information and checks at run time. It must never be stored, since
    /// it keeps the hash of the usual build.
    pub fn for_debugging(&self, solver: &Solver) -> Result<Solver> {
        let name = &solver.name;
        ensure!(
            !solver.is_entry(),
            "{name} is an entry, and --debug builds and plays with no containment; if you trust it, \
             name its source file in place of the entry"
        );
        let (Code::Program(_), Some(files)) = (solver.code()?, &solver.files) else {
            bail!(
                "{name} is a plugin, and --debug is for programs; for its crash's line, run check \
                 with --in-process in place of --debug, behind `gdb -ex run -ex bt --args`"
            );
        };
        let mut debugged = solver.clone();
        if let Some(line) = &files.draft.launch.build {
            if let Origin::Manifest(path) = &solver.origin {
                let may_build = self.consent.may_build(path, &self.plugins);
                ensure!(
                    may_build,
                    "the build of {name} may not run yet; add --build"
                );
            }
            let copy = self.debug_copy(solver, line)?;
            debugged = self.solver_in(name, &solver.origin, files.draft.clone(), copy)?;
            debugged.game = solver.game.clone();
            debugged.params = solver.params.clone();
        }
        if let Source::Ready(Code::Program(command)) = &mut debugged.source {
            let variables = DEBUG_VARIABLES.map(|(name, value)| (name.into(), value.into()));
            command.fixed_variables.extend(variables);
        }
        Ok(debugged)
    }

    /// A copy of a program's source, in which the build `line` has run with debug flags.
    fn debug_copy(&self, solver: &Solver, line: &str) -> Result<PrivateCopy> {
        let draft = &solver.files.as_ref().context("it has no files")?.draft;
        let mut package = draft.whole_package()?;
        // A build may expect the folders of its products to be there.
        for (place, _) in package.files.extract_if(.., |_, file| file.is_built) {
            package.folders.extend(place.parent().map(Path::to_owned));
        }
        let build = |folder: &Path| {
            log::info!("Building {} for debugging", solver.name);
            let line = named::redirect(line, &package.folder, folder);
            build_for_debugging(&line, folder, Sanitizers::With).or_else(|error| {
                ensure!(!interrupt::requested(), error);
                build_for_debugging(&line, folder, Sanitizers::Without)?;
                log::warn!(
                    "it does not build with the sanitizers, so a bad access may not show its line: \
                     {error:#}"
                );
                Ok(())
            })
        };
        let cache = self.cache_for(&self.home_of(&solver.origin, draft)?)?;
        let settings = BuildCommand::new(line, &package.folder).settings(&mut cache.hashes());
        let request = CopyRequest {
            owner: "debugging",
            package: &package,
            links: self.links(draft)?,
            is_writable: true,
            build: Some((settings, &build as BuildInCopy<'_>)),
        };
        PrivateCopy::obtain(&cache, &request).with_context(|| {
            format!(
                "cannot build {} for debugging, in a copy of its files",
                solver.name
            )
        })
    }
}
