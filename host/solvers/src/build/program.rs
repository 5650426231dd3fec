//! Runs a contest program's `build` command.

use std::path::PathBuf;

use anyhow::Result;
use boardbench_package::build::{BuildCommand, BuildNote, InPlaceBuild, Need};
use boardbench_package::command_line::split;
use boardbench_package::{language, named};

use super::{cargo, failed, python};
use crate::draft::Draft;
use crate::listing::ProgramListing;
use crate::preparer::Preparer;
use crate::recipe::Recipe;

/// Builds a program if it has a build, and returns its content. The caller holds its folder's lock.
pub fn program(preparer: &Preparer, recipe: &Recipe, name: &str) -> Result<Draft> {
    let Some(line) = &recipe.build else {
        let draft = inspect_program(preparer, recipe)?;
        if recipe.among_plugins.is_some() && recipe.has_own_folder {
            python::check_syntax(&draft).map_err(|error| failed(name, error))?;
        }
        return Ok(draft);
    };
    let cache = preparer.cache_for(&recipe.folder)?;
    let mut hashes = cache.hashes();
    let mut build = InPlaceBuild::open(&cache, &recipe.key);
    let command = BuildCommand::new(line, &recipe.folder);
    let list = |note: &BuildNote| Ok(ProgramListing::of(recipe, note, &preparer.plugins)?.files);
    let products =
        || named::files_in_words(&split(&recipe.command).unwrap_or_default(), &recipe.folder);
    let mut is_announced = false;
    let package = loop {
        // A build may make a file that `files` names, so that nothing can be listed before it.
        let before = list(build.note()).or_else(|_: anyhow::Error| {
            ProgramListing::without_key(recipe, build.note(), &preparer.plugins)
        })?;
        let is_rebuild = match build.start(command.settings(&mut hashes), &before, &mut hashes)? {
            Need::UpToDate(package) => break package,
            Need::Check => false,
            Need::Rebuild => true,
        };
        if is_rebuild && !std::mem::replace(&mut is_announced, true) {
            log::info!("Building {name}");
        }
        let (mut report, result) = command.run_in_place(is_rebuild, products);
        if let Err(error) = result {
            build.fail(report)?;
            return Err(failed(name, error));
        }
        if is_rebuild && command.runs_cargo() {
            cargo::add_project_files(&mut report, line, &recipe.folder);
        }
        if let Some(package) = build.finish(report, list, &mut hashes)? {
            break package;
        }
    };
    let surroundings = ProgramListing::of(recipe, build.note(), &preparer.plugins)?.surroundings;
    Ok(
        Draft::of_program(recipe, package, surroundings, &mut hashes)?
            .with_companions(build.note()),
    )
}

/// A program's files as they are now, whether or not they fit its last build.
pub fn inspect_program(preparer: &Preparer, recipe: &Recipe) -> Result<Draft> {
    let cache = preparer.cache_for(&recipe.folder)?;
    let mut hashes = cache.hashes();
    let build = InPlaceBuild::open(&cache, &recipe.key);
    let listing = ProgramListing::of(recipe, build.note(), &preparer.plugins)?;
    let mut package = listing.files.hash(&mut hashes)?;
    build.note().mark_products(&mut package);
    let draft = Draft::of_program(recipe, package, listing.surroundings, &mut hashes)?;
    Ok(draft.with_companions(build.note()))
}

/// The paths of a program's files, and of those that it reads outside its copy.
pub fn program_files(preparer: &Preparer, recipe: &Recipe) -> Result<Vec<PathBuf>> {
    let build = InPlaceBuild::open(&preparer.cache_for(&recipe.folder)?, &recipe.key);
    let mut listing = ProgramListing::of(recipe, build.note(), &preparer.plugins)?;
    if recipe.build.is_some() && !build.note().is_settled() {
        // A compiler that has failed may not have said what it read.
        listing.files.add_source_below(language::is_build_source)?;
    }
    Ok(listing
        .files
        .files
        .into_values()
        .chain(listing.surroundings.outside)
        .collect())
}
