//! Registers a plan's solvers in the store: their versions, files, tags and notes.

use std::sync::Arc;

use anyhow::Result;

use super::{Plan, Session};
use boardbench_model::entrant::{self, Entrant, Version};
use boardbench_solvers::{Solver, Source};
use boardbench_store::NewVersion;

/// The tag and the note that the user gives to the versions that play.
#[derive(Clone, Copy, Default)]
pub struct Marks<'a> {
    pub tag: Option<&'a str>,
    pub note: Option<&'a str>,
}

impl Session {
    /// Registers the plan's solvers, and fills in its entrants. Call it once, before any play.
    pub fn enter(&self, plan: &mut Plan, marks: Marks<'_>) -> Result<()> {
        let solvers = &plan.solvers;
        let enter = |solver: &Solver| {
            Ok(Entrant {
                label: String::new(),
                version: self.register(solver)?,
                is_earlier: solver.is_earlier,
                params: solver.params.clone(),
            })
        };
        let mut entrants = solvers.iter().map(enter).collect::<Result<Vec<_>>>()?;
        for (index, solver) in solvers.iter().enumerate() {
            let version = entrants[index].version.clone();
            if let Some(note) = marks.note
                && (!solver.is_earlier || solvers.len() == 1)
            {
                self.store.set_note(&version, note)?;
            }
            // Neither a failed build nor a baseline may take the tag from the version that is meant.
            let is_newer = |other: &Solver| other.name == solver.name && !other.is_earlier;
            let is_baseline = solver.is_earlier && solvers.iter().any(is_newer);
            if let Some(tag) = marks.tag
                && !(is_baseline || matches!(solver.source, Source::Broken(_)))
            {
                self.store.tag(&version, tag)?;
                let versions = entrants.iter_mut().map(|entrant| &mut entrant.version);
                for namesake in versions.filter(|other| other.name == version.name) {
                    namesake.tags.retain(|held| held != tag);
                    namesake
                        .tags
                        .extend((namesake.hash == version.hash).then(|| tag.to_owned()));
                }
            }
        }
        entrant::label(&mut entrants);
        for (entrant, solver) in entrants.iter_mut().zip(solvers) {
            entrant
                .label
                .replace_range(..solver.name.len(), &solver.shown_name);
        }
        plan.entrants = entrants.into_iter().map(Arc::new).collect();
        Ok(())
    }

    /// Adds a solver's version and files to the store, unless they are there.
    fn register(&self, solver: &Solver) -> Result<Version> {
        let library = solver.lone_library();
        let version = self.store.register(&NewVersion {
            name: &solver.name,
            hash: solver.hash,
            game: solver.game.as_deref(),
            kind: solver.origin.kind(),
            selector: &solver.origin.selector(),
            library: library.as_deref(),
            // `NAME@previous` should be a version that played, not a failed build. But what was
            // handed in last is the entry, whether or not it works.
            is_current: !solver.is_earlier
                && (solver.is_entry() || !matches!(solver.source, Source::Broken(_))),
        })?;
        if !self.store.has_archive(&version)? {
            match solver.archive() {
                Ok(None) => {}
                Ok(Some(archive)) => self.store.keep_archive(&version, &archive)?,
                Err(error) => log::warn!("this version of {} is not kept: {error:#}", solver.name),
            }
        }
        Ok(version)
    }
}
