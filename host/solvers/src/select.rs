//! Turns the command line's solver arguments into solvers.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::params::{self, Params};
use boardbench_model::text::wording;
use boardbench_package::CacheError;
use boardbench_store::{Store, StoredVersion};

use super::argument::{PREFIX, bracketed, versioned};
use super::catalog::{self, Candidate, Catalog};
use super::origin::Origin;
use super::preparer::Preparer;
use super::recipe::real_folder;
use super::solver::{Solver, Source};
use super::{entries, plugin};

/// What one argument means.
enum Selection {
    /// A solver as it is on disk.
    Present(Candidate),
    /// A version that is in the store.
    Stored(StoredChoice),
}

struct StoredChoice {
    name: String,
    /// What follows the `@`.
    version: String,
    /// The solver of that name on disk.
    present: Option<Candidate>,
}

/// The solvers that `arguments` name, in their order, built and ready to play. With no arguments,
/// all of the catalog.
pub fn select(
    arguments: &[String],
    catalog: &Catalog,
    preparer: &Preparer,
    store: Option<&Store>,
) -> Result<Vec<Solver>> {
    let resolve = |catalog| Resolver { catalog, store }.resolve_all(arguments);
    let choices = match resolve(catalog) {
        Ok(choices) => choices,
        // A plugin's name stands in its source, and shows only once that has been built.
        Err(error) => match with_new_folders_built(catalog, preparer)? {
            Some(catalog) => Resolver {
                catalog: &catalog,
                store,
            }
            .resolve_all(arguments)?,
            None => return Err(error),
        },
    };
    let mut present: Vec<Candidate> = choices
        .iter()
        .filter_map(|(choice, _)| match choice {
            Selection::Present(candidate) => Some(candidate.clone()),
            Selection::Stored(_) => None,
        })
        .collect();
    catalog::tell_apart(&mut present);
    // They are built first, since `@previous` counts back from what is on disk.
    let mut present = preparer.prepare(&present)?.into_iter();
    let mut solvers = Vec::new();
    for (choice, params) in choices {
        let solver = match choice {
            Selection::Present(_) => present.next().expect("one for each such choice"),
            Selection::Stored(stored) => {
                stored.prepare(preparer, store.expect("it was found there"))?
            }
        };
        solvers.push(Solver { params, ..solver });
    }
    Ok(solvers)
}

/// Builds the source folders that may be built and never were, and returns the catalog after that.
fn with_new_folders_built(catalog: &Catalog, preparer: &Preparer) -> Result<Option<Catalog>> {
    let mut new = catalog.candidates.clone();
    new.retain(|candidate| matches!(&candidate.origin, Origin::SourceFolder(folder) if folder.present_library().is_none()));
    if new.is_empty() {
        return Ok(None);
    }
    preparer.prepare(&new)?;
    Catalog::discover(&catalog.folder, &catalog.games, catalog.consent.clone()).map(Some)
}

/// Finds what arguments mean, and changes nothing.
struct Resolver<'a> {
    catalog: &'a Catalog,
    store: Option<&'a Store>,
}

impl Resolver<'_> {
    fn resolve_all(&self, arguments: &[String]) -> Result<Vec<(Selection, Params)>> {
        if arguments.is_empty() {
            return self.everything();
        }
        let mut choices = Vec::new();
        for argument in arguments {
            // A name or a path may itself end as parameters do.
            let is_whole_name =
                !self.catalog.present(argument).is_empty() || entries::find(argument)?.is_some();
            let (solver, params) = match bracketed(argument).filter(|_| !is_whole_name) {
                Some((solver, list)) => (
                    solver,
                    params::parse(list).with_context(|| format!("in {argument}"))?,
                ),
                None => (argument.as_str(), Params::new()),
            };
            choices.extend(
                self.resolve(solver)?
                    .into_iter()
                    .map(|choice| (choice, params.clone())),
            );
        }
        Ok(choices)
    }

    fn everything(&self) -> Result<Vec<(Selection, Params)>> {
        let Catalog {
            candidates,
            unbuilt,
            games,
            ..
        } = self.catalog;
        let chosen = games.chosen().map(|game| game.name());
        let plays_chosen =
            |candidate: &&Candidate| chosen.is_some() && candidate.game.as_deref() == chosen;
        if let Some(only) = unbuilt.iter().find(plays_chosen) {
            let has_other = candidates.iter().any(|candidate| plays_chosen(&candidate));
            ensure!(has_other, "{} is not built yet; add --build", only.name);
        }
        self.catalog.warn_of_omissions()?;
        let all = candidates.iter().cloned().map(Selection::Present);
        Ok(all.map(|choice| (choice, Params::new())).collect())
    }

    /// What an argument without parameters means.
    fn resolve(&self, argument: &str) -> Result<Vec<Selection>> {
        if let Some((name, path)) = entries::find(argument)? {
            let name = self.name_for_entry(name, &path)?;
            return Ok(vec![Selection::Present(Candidate::from_entry(name, &path))]);
        }
        let present = self.catalog.present(argument);
        if !present.is_empty() {
            return Ok(present.into_iter().map(Selection::Present).collect());
        }
        if let Some((solver, version)) = versioned(argument)
            && let Some(stored) = self.stored(solver, version)?
        {
            return Ok(vec![stored]);
        }
        if let Some(line) = argument.strip_prefix(PREFIX) {
            return Ok(vec![Selection::Present(Candidate::from_command(line))]);
        }
        if let Some(unbuilt) = self.catalog.unbuilt_named(argument) {
            bail!("{} is not built yet; add --build", unbuilt.name);
        }
        if !argument.contains(['/', '\\'])
            && let Some(stored) = self.stored(argument, "latest")?
        {
            log::warn!("{argument} is not among the plugins; using its stored version");
            return Ok(vec![stored]);
        }
        Err(self.no_such_solver(argument)?)
    }

    /// An entry that is named alone keeps its name only if it lies where the stored entry of that name
    /// came from. Any other is the organiser's own copy, which must not take the entrant's row.
    fn name_for_entry(&self, name: String, path: &Path) -> Result<String> {
        let versions = self
            .store
            .map(|store| store.versions(Some(&name)))
            .transpose()?;
        let latest = versions.into_iter().flatten().next();
        let folder = |path: &Path| real_folder(&Path::new(".").join(path).with_file_name("")).ok();
        let stored_folder = latest
            .as_ref()
            .and_then(|stored| stored.version.entry_path())
            .map(folder);
        if stored_folder.is_some_and(|stored| stored != folder(path)) {
            return Ok(path.strip_prefix(".").unwrap_or(path).display().to_string());
        }
        Ok(name)
    }

    /// A stored version of a solver, unless none at all is stored.
    fn stored(&self, argument: &str, version: &str) -> Result<Option<Selection>> {
        let Some(store) = self.store else {
            return Ok(None);
        };
        let present = match argument.strip_prefix(PREFIX) {
            Some(line) => Some(Candidate::from_command(line)),
            None => self.catalog.present(argument).into_iter().next(),
        };
        let name = match &present {
            Some(candidate) => candidate.stored_name().to_owned(),
            None => store.solver_name(argument)?,
        };
        let is_stored = !store.versions(Some(&name))?.is_empty();
        Ok(is_stored.then(|| {
            Selection::Stored(StoredChoice {
                name,
                version: version.to_owned(),
                present,
            })
        }))
    }

    /// The error for an argument that means nothing.
    fn no_such_solver(&self, argument: &str) -> Result<anyhow::Error> {
        let name = versioned(argument).map_or(argument, |(name, _)| name);
        if !self.catalog.present(name).is_empty() {
            bail!("no version of {name} is stored yet, so there is no {argument}");
        }
        if name.contains(['/', '\\']) {
            bail!("{name}: no such file");
        }
        self.catalog.warn_of_omissions()?;
        let candidates = self.catalog.offered();
        let mut names: BTreeSet<String> =
            candidates.map(|candidate| candidate.name.clone()).collect();
        if let Some(store) = self.store {
            names.extend(
                store
                    .versions(None)?
                    .into_iter()
                    .map(|stored| stored.version.name),
            );
        }
        Ok(anyhow::anyhow!(
            "there is no solver '{name}': {}",
            wording::suggest(name, names)
        ))
    }
}

impl StoredChoice {
    fn prepare(&self, preparer: &Preparer, store: &Store) -> Result<Solver> {
        let on_disk = self
            .present
            .as_ref()
            .and_then(|candidate| preparer.hash_on_disk(candidate));
        let stored = store.find_version(&self.name, &self.version, on_disk)?;
        let hash = stored.version.hash;
        if let Some(candidate) = self.present.as_ref().filter(|_| on_disk == Some(hash)) {
            let present = preparer.prepare(std::slice::from_ref(candidate))?.remove(0);
            // Its build may have made something else of it, as with a new compiler.
            if present.hash == hash {
                return Ok(present);
            }
        }
        let origin = Origin::Stored {
            kind: stored.version.kind,
            selector: stored.version.selector.clone(),
        };
        let solver = match lay_out(&stored, &origin, preparer, store)? {
            Ok(solver) => solver,
            Err(error) if error.is::<CacheError>() => return Err(error),
            Err(why) => Solver::new(&self.name, origin, hash, Source::Gone(format!("{why:#}"))),
        };
        Ok(Solver {
            hash,
            game: stored.game.clone().or(solver.game.clone()),
            is_earlier: self.present.is_some() || !stored.stands(),
            ..solver
        })
    }
}

/// The outer error is the store's. The inner one says why this version cannot play.
fn lay_out(
    stored: &StoredVersion,
    origin: &Origin,
    preparer: &Preparer,
    store: &Store,
) -> Result<Result<Solver>> {
    let version = &stored.version;
    let is_whole = |bytes: &Vec<u8>| Fingerprint::of([bytes]) == version.hash;
    if let Some(bytes) = store.library(version)?.filter(is_whole) {
        let draft = plugin::alone(&real_folder(Path::new("."))?, bytes);
        return Ok(preparer.copy(&version.name, origin, draft));
    }
    let archive = store.archive(version)?.unwrap_or_default();
    Ok(preparer.restore(&version.name, origin, archive))
}
