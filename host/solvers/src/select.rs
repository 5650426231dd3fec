//! Turns the command line's solver arguments into solvers.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::argument::{PREFIX, bracketed};
use super::build::Freshness;
use super::catalog::{self, Candidate, Catalog, Origin};
use super::recipe::Recipe;
use super::{LibraryCache, Solver, Source, build, entries};
use boardbench_model::params::{self, Params};
use boardbench_model::text::wording;
use boardbench_store::Store;

/// The solvers that `arguments` name, in their order; with none, all of the catalog. An argument
/// is a name, a path or `exec:COMMAND`, then any `@VERSION`, then any `[KEY=VALUE,…]`.
pub fn select(
    arguments: &[String],
    catalog: &Catalog,
    libraries: &LibraryCache,
    store: Option<&Store>,
) -> Result<Vec<Solver>> {
    let lookup = Lookup {
        catalog,
        libraries,
        store,
    };
    let mut choices = Vec::new();
    if arguments.is_empty() {
        catalog.warn_of_omissions()?;
        let all = catalog.candidates.iter().cloned();
        let (unbuilt, all): (Vec<_>, Vec<_>) = all.partition(is_never_built);
        let chosen = catalog.games.chosen().map(|it| it.name());
        for Candidate { name, game, .. } in unbuilt {
            let is_alone = game.as_deref() == chosen && all.iter().all(|it| it.game != game);
            ensure!(!is_alone, "{name} is not built yet; add --build");
            log::warn!("{name} is not built yet; add --build");
        }
        choices.extend(
            all.into_iter()
                .map(|candidate| (Selected::Current(candidate), Params::new())),
        );
    }
    for argument in arguments {
        let (found, params) = lookup.find_with_params(argument)?;
        choices.extend(found.into_iter().map(|choice| (choice, params.clone())));
    }

    let current = choices.iter().filter_map(|(choice, _)| match choice {
        Selected::Current(candidate) => Some(candidate.clone()),
        Selected::Stored(_) => None,
    });
    let mut current: Vec<Candidate> = current.collect();
    catalog::tell_apart(&mut current);
    current.iter().for_each(warn_if_stale);
    let mut current = current.iter();
    let solvers = choices.into_iter().map(|(choice, params)| {
        let solver = match choice {
            Selected::Current(_) => libraries.take(current.next().expect("one for each choice"))?,
            Selected::Stored(solver) => *solver,
        };
        Ok(Solver { params, ..solver })
    });
    solvers.collect()
}

/// Of a program with a TOML file. What keeps it from being told comes out when it is loaded.
fn freshness(candidate: &Candidate) -> Option<Freshness> {
    match (&candidate.problem, &candidate.origin) {
        (None, Origin::Manifest(path)) => build::freshness(&Recipe::read(path).ok()?).ok(),
        _ => None,
    }
}

fn is_never_built(candidate: &Candidate) -> bool {
    freshness(candidate) == Some(Freshness::NeverBuilt)
}

fn warn_if_stale(candidate: &Candidate) {
    if freshness(candidate) == Some(Freshness::Stale) {
        let name = &candidate.name;
        log::warn!("{name} is older than its source; add --build to rebuild it");
    }
    if let Origin::Library(path) = &candidate.origin
        && build::is_stale(path)
    {
        let path = path.display();
        log::warn!("{path} is older than its source; add --build to rebuild it");
    }
}

enum Selected {
    Current(Candidate),
    Stored(Box<Solver>),
}

struct Lookup<'a> {
    catalog: &'a Catalog,
    libraries: &'a LibraryCache,
    store: Option<&'a Store>,
}

impl Lookup<'_> {
    fn find_with_params(&self, argument: &str) -> Result<(Vec<Selected>, Params)> {
        let is_a_name = || -> Result<bool> {
            Ok(!self.catalog.present(argument).is_empty() || entries::find(argument)?.is_some())
        };
        match bracketed(argument) {
            Some((solver, list)) if !is_a_name()? => {
                let params = params::parse(list).with_context(|| format!("in {argument}"))?;
                Ok((self.find(solver)?, params))
            }
            _ => Ok((self.find(argument)?, Params::new())),
        }
    }

    fn find(&self, argument: &str) -> Result<Vec<Selected>> {
        if let Some((name, path)) = entries::find(argument)? {
            let entry = Candidate::from_entry(name, &path);
            return Ok(vec![Selected::Current(entry)]);
        }
        let present = self.catalog.present(argument);
        if let Some(unbuilt) = present.iter().find(|it| is_never_built(it)) {
            bail!("{} is not built yet; add --build", unbuilt.name);
        }
        if !present.is_empty() {
            return Ok(present.into_iter().map(Selected::Current).collect());
        }
        if let Some((solver, version)) = argument.rsplit_once('@')
            && let Some(stored) = self.stored(solver, version)?
        {
            return Ok(vec![Selected::Stored(stored.into())]);
        }
        if let Some(line) = argument.strip_prefix(PREFIX) {
            return Ok(vec![Selected::Current(Candidate::from_command(line))]);
        }
        if self.catalog.never_built()?.iter().any(|it| it == argument) {
            bail!("{argument} is not built yet; add --build");
        }
        if !argument.contains(['/', '\\'])
            && let Some(stored) = self.stored(argument, "latest")?
        {
            log::warn!("{argument} is not among the plugins; using its stored version");
            return Ok(vec![Selected::Stored(stored.into())]);
        }
        let name = argument.rsplit_once('@').map_or(argument, |(name, _)| name);
        if !self.catalog.present(name).is_empty() {
            bail!("no version of {name} is stored yet, so there is no {argument}");
        }
        if name.contains(['/', '\\']) {
            bail!("{name}: no such file");
        }
        self.catalog.warn_of_omissions()?;
        let names = self.catalog.candidates.iter().map(|it| it.name.clone());
        let stored = self.store.map(|it| it.versions(None)).transpose()?;
        let stored = stored.into_iter().flatten().map(|it| it.version.name);
        let names = BTreeSet::from_iter(names.chain(stored));
        bail!(
            "there is no solver '{name}': {}",
            wording::suggest(name, names)
        )
    }

    /// A stored version of a solver, unless none at all is stored.
    fn stored(&self, argument: &str, wanted: &str) -> Result<Option<Solver>> {
        let Some(store) = self.store else {
            return Ok(None);
        };
        let candidate = match argument.strip_prefix(PREFIX) {
            Some(line) => Some(Candidate::from_command(line)),
            None => self.catalog.present(argument).into_iter().next(),
        };
        let name = &match &candidate {
            Some(candidate) => candidate.stored_name().to_owned(),
            None => store.solver_name(argument)?,
        };
        if store.versions(Some(name))?.is_empty() {
            return Ok(None);
        }
        let current = candidate
            .as_ref()
            .map(|it| self.libraries.take(it))
            .transpose()?;
        let current_hash = current.as_ref().map(|solver| solver.hash);
        let stored = store.find_version(name, wanted, current_hash)?;
        if current_hash == Some(stored.version.hash) {
            return Ok(current);
        }
        let (name, selector) = (stored.version.name.clone(), stored.version.selector.clone());
        let solver = match store.library(&stored.version)? {
            Some(bytes) => self.libraries.take_library(name, selector, &bytes)?,
            None => {
                let gone = |why: String| Solver {
                    game: stored.game.clone(),
                    ..Solver::new(
                        name.clone(),
                        selector.clone(),
                        stored.version.hash,
                        Source::Gone(why),
                    )
                };
                let solver = gone("its code is not stored".to_owned());
                match store.archive(&stored.version)? {
                    Some(archive) => (solver.laid_out(archive, self.libraries.folder()))
                        .unwrap_or_else(|why| gone(format!("{why:#}"))),
                    None => solver,
                }
            }
        };
        Ok(Some(Solver {
            is_earlier: current.is_some() || !stored.stands(),
            ..solver
        }))
    }
}
