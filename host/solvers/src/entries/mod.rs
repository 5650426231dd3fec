//! Makes a solver of what somebody has handed in. An entry is never changed and never runs where it
//! lies: its files are copied, and the copy is built contained.

mod arrange;
mod build;
mod contents;
mod exports;
mod gradescope;
mod names;
mod sources;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::Text;
use boardbench_package::build::{BuildCommand, BuildNote};
use boardbench_package::command_line::split;
use boardbench_package::folder::MANIFEST;
use boardbench_package::installed::{is_commands_folder, is_system};
use boardbench_package::language::is_code;
use boardbench_package::{BuildInCopy, CopyRequest, Hashes, PrivateCopy, named};

pub(crate) use build::CannotBuildHere;
pub use names::{find, how_names_were_read, list};

use super::assembly;
use super::draft::Draft;
use super::listing::{ProgramListing, Surroundings};
use super::manifest::{self, Manifest};
use super::origin::Origin;
use super::preparer::Preparer;
use super::recipe::{Recipe, real_folder};
use super::solver::Solver;
use arrange::Arranged;
use contents::{Contents, SolverForm};

/// An entry's files, without building anything.
pub(crate) fn inspect(entry: &Path) -> Result<Draft> {
    let arranged = Arranged::of(entry)?;
    if arranged.form == SolverForm::Library {
        return Ok(Draft::of_plugin(arranged.package, arranged.main));
    }
    let manifest = manifest_of(&arranged)?;
    let recipe = Recipe::of_manifest(manifest, MANIFEST.into(), arranged.package.folder.clone());
    Draft::of_program(
        &recipe,
        arranged.package,
        Surroundings::default(),
        &mut Hashes::default(),
    )
}

/// Copies and builds an entry. An error is the reason why it cannot play.
pub(crate) fn prepare(preparer: &Preparer, name: &str, entry: &Path) -> Result<Solver> {
    let origin = Origin::Entry(entry.to_owned());
    let arranged = Arranged::of(entry)?;
    if arranged.form == SolverForm::Library {
        return preparer.copy(
            name,
            &origin,
            Draft::of_plugin(arranged.package, arranged.main),
        );
    }
    let all = real_folder(&Path::new(".").join(entry).with_file_name(""))?;
    let manifest = manifest_of(&arranged)?;
    let game = manifest.game.clone();
    let mut recipe =
        Recipe::of_manifest(manifest, MANIFEST.into(), arranged.package.folder.clone());
    refuse_what_is_not_its_own(&recipe, &arranged, name, &all)?;

    let cache = preparer.cache_for(&arranged.package.folder)?;
    let mut hashes = cache.hashes();
    let builds = &preparer.entry_builds;
    let line = recipe.build.clone();
    let compilers = line
        .as_ref()
        .map(|line| BuildCommand::new(line, entry).hash_with_compilers(&mut hashes));
    // A build that was given more time must not stand in for one that would have failed.
    let limit = builds.limits().time.as_nanos().to_le_bytes();
    let outside = builds
        .conditions
        .outside
        .map(|hash| hash.0)
        .unwrap_or_default();
    let build_key = compilers.map(|hash| Fingerprint::of([&hash.0[..], &limit, &outside]));
    let build = |folder: &Path| {
        log::info!("Building {name}");
        builds.run(name, line.as_deref().unwrap_or_default(), folder, &all)
    };
    let plugin = arranged.built_plugin.as_ref();
    let with_runner = plugin
        .filter(|plugin| plugin.is_assembly)
        .map(|_| assembly::with_runner(&arranged.package));
    let request = CopyRequest {
        package: with_runner.as_ref().unwrap_or(&arranged.package),
        owner: name,
        links: if plugin.is_some() {
            preparer.links_for_plugin()?
        } else {
            Vec::new()
        },
        is_writable: !preparer.is_contained,
        build: build_key.map(|key| (key, &build as BuildInCopy<'_>)),
    };
    let copy = PrivateCopy::obtain(&cache, &request)?;

    // What plays and is archived is the copy as its build has left it.
    recipe.folder = copy.folder().to_owned();
    recipe.has_own_folder = true;
    recipe.files = None;
    recipe.build = None;
    let listing = ProgramListing::of(&recipe, &BuildNote::default(), &all)?;
    let mut package = listing.files.hash(&mut hashes)?;
    package.files.retain(|place, _| !place.starts_with(".."));
    package
        .files
        .values_mut()
        .for_each(|file| file.is_built = true);
    for (place, file) in &arranged.package.files {
        if package
            .files
            .get(place)
            .is_none_or(|played| played.hash == file.hash)
        {
            package.files.insert(place.clone(), file.clone());
        }
    }
    let surroundings = Surroundings {
        tools: listing.surroundings.tools,
        building_command: listing.surroundings.building_command,
        ..Surroundings::default()
    };
    let draft = match plugin {
        Some(plugin) => Draft::of_plugin(package, plugin.place.clone()),
        None => Draft::of_program(&recipe, package, surroundings, &mut hashes)?,
    };
    let mut solver = preparer.solver_in(name, &origin, draft, copy)?;
    // The same files and compilers are the same version, here and on another machine.
    let parts = [arranged.package.hash()].into_iter().chain(compilers);
    solver.hash = Fingerprint::of(parts.map(|part| part.0));
    solver.game = solver.game.or(game);
    Ok(solver)
}

fn manifest_of(arranged: &Arranged) -> Result<Manifest> {
    let bytes = arranged.package.files[Path::new(MANIFEST)].read()?;
    manifest::parse(
        &Text::decode(MANIFEST.to_owned(), &bytes)?,
        "entry",
        &arranged.original_folder,
    )
}

/// Fails if an entry asks for a variable, or for a file outside its folder that is no installed command.
fn refuse_what_is_not_its_own(
    recipe: &Recipe,
    arranged: &Arranged,
    name: &str,
    all: &Path,
) -> Result<()> {
    ensure!(
        recipe.variables.is_empty(),
        "{MANIFEST}: an entry cannot ask for variables with `env`; the organiser passes them with --pass-env"
    );
    let folder = &arranged.original_folder;
    let mut paths = named::files_in_words(&split(&recipe.command).unwrap_or_default(), folder);
    paths.extend(recipe.files.iter().flat_map(|key| key.paths(folder)));
    for path in paths {
        let is_command = path.parent().is_some_and(is_commands_folder) && is_code(&path);
        let is_installed = (is_command || is_system(&path)) && !path.starts_with(all);
        if !path.starts_with(&arranged.package.folder)
            && !is_installed
            && arranged.form == SolverForm::Manifest
        {
            // The path may tell of somebody else, so only the organiser hears it.
            log::warn!("{name} names {}", path.display());
            bail!("it names a file outside its own folder");
        }
    }
    Ok(())
}

/// The version hash of an entry that cannot play: that of its content, or of its name and failure
/// if the content cannot be read.
pub(crate) fn hash_of_broken(entry: &Path, name: &str, failure: Fingerprint) -> Fingerprint {
    match Contents::of(entry)
        .ok()
        .and_then(|contents| contents.hash())
    {
        Some(hash) => Fingerprint::of([&b"broken"[..], &hash.0]),
        None => Fingerprint::of([name.as_bytes(), &failure.0]),
    }
}
