//! Builds the source folders in the plugins folder into libraries beside them, and the programs
//! that say how they are built.

mod cargo;
mod cc;
mod folder;
mod last_build;
mod program;
mod python;
mod tool;
mod watch;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_sandbox::interrupt;

pub use cargo::cargo_program;
pub use folder::{BuildFolder, lock};
pub use last_build::{inputs, is_stale};
pub use program::{Freshness, build_if_changed, freshness};
pub use watch::SourceWatcher;

use super::argument;
use super::catalog::{Candidate, Catalog, Origin};
use super::recipe::Recipe;
use super::source_folder::{BuildTool, SourceFolder};
use boardbench_games::Registry;
use boardbench_model::outcome::Failure;
use boardbench_model::text;
use last_build::LastBuild;

/// What a compiler made of one folder.
struct Built {
    /// `None` for a program, which is only checked.
    library: Option<Vec<u8>>,
    /// The files that the compiler says it read.
    inputs: Vec<PathBuf>,
}

/// Builds what has changed of the folders and programs that the solver arguments mean, or of all if there are
/// no arguments. Returns those that failed; an error is the host's.
pub fn build(plugins: &Path, arguments: &[String], games: &Registry) -> Result<Vec<Candidate>> {
    let mut unbuilt = build_folders(plugins, arguments, games)?;
    let catalog = Catalog::discover(plugins, unbuilt.clone(), games)?;
    let mut wanted = Vec::from_iter(
        catalog
            .candidates
            .iter()
            .filter(|_| arguments.is_empty())
            .cloned(),
    );
    for name in arguments
        .iter()
        .flat_map(|it| [it, argument::bare_name(it)])
    {
        let new = Vec::from_iter(
            catalog
                .present(name)
                .into_iter()
                .filter(|new| wanted.iter().all(|it| it.origin != new.origin)),
        );
        wanted.extend(new);
    }
    for candidate in wanted {
        let (None, Origin::Manifest(path)) = (&candidate.problem, &candidate.origin) else {
            continue;
        };
        let built = Recipe::read(path).and_then(|it| build_if_changed(&it, &candidate.name));
        ensure!(!interrupt::requested(), "the build was interrupted");
        if let Err(error) = built {
            log::warn!("{} could not be built", candidate.name);
            unbuilt.push(Candidate {
                name: candidate.own_name.clone(),
                problem: Some(Failure::to_build(error)),
                ..candidate
            });
        }
    }
    Ok(unbuilt)
}

fn build_folders(plugins: &Path, arguments: &[String], games: &Registry) -> Result<Vec<Candidate>> {
    let wanted = wanted(plugins, arguments, games)?;
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let build_folder = BuildFolder::open(plugins)?;
    let mut changed = wanted;
    changed.retain(|folder| !LastBuild::read(folder).is_some_and(|it| it.spares_build(folder)));
    let drafts: Vec<LastBuild> = changed.iter().map(LastBuild::draft).collect();

    let mut results: Vec<Option<Result<Built>>> = changed.iter().map(|_| None).collect();
    let mut unbuilt = Vec::new();
    for (index, draft) in drafts.into_iter().enumerate() {
        if results[index].is_none() {
            compile_first(&build_folder, &changed[index..], &mut results[index..]);
        }
        ensure!(!interrupt::requested(), "the build was interrupted");
        let folder = &changed[index];
        match results[index].take().expect("just compiled") {
            Ok(built) => {
                if let Some(bytes) = &built.library {
                    write_if_changed(&folder.library(), bytes)?;
                }
                draft.complete(folder, &built.inputs)?;
            }
            Err(error) => unbuilt.push(failed(folder, error, games)),
        }
    }
    Ok(unbuilt)
}

/// Compiles the first folder, and with it any that the same call can build.
fn compile_first(
    build_folder: &BuildFolder,
    folders: &[SourceFolder],
    results: &mut [Option<Result<Built>>],
) {
    let folder = &folders[0];
    results[0] = Some(match folder.tool {
        BuildTool::Cargo => match cargo::build_first(build_folder, folders) {
            Ok(all) => {
                return all.into_iter().for_each(|(at, it)| results[at] = Some(it));
            }
            Err(error) => Err(error),
        },
        BuildTool::Cc => cc::build(build_folder, folder),
        BuildTool::Python => python::check(folder),
    });
}

fn announce<'a>(folders: impl IntoIterator<Item = &'a SourceFolder>) {
    let names: Vec<&str> = folders.into_iter().map(|it| it.name.as_str()).collect();
    log::info!("Building {}", names.join(", "));
}

/// An argument that means nothing yet may be a name inside source that was never built, so it
/// selects every such folder.
fn wanted(plugins: &Path, arguments: &[String], games: &Registry) -> Result<Vec<SourceFolder>> {
    let all = SourceFolder::all(plugins)?;
    if arguments.is_empty() {
        return Ok(all);
    }
    let catalog = Catalog::discover(plugins, Vec::new(), games)?;
    let names = arguments.iter().map(|it| argument::bare_name(it));
    let mut wanted = vec![false; all.len()];
    for name in names.filter(|it| !it.starts_with(argument::PREFIX)) {
        let found = catalog.named(name);
        let mut paths: Vec<&Path> = found.iter().filter_map(Candidate::path).collect();
        paths.push(Path::new(name));
        let is_meant = |it: &SourceFolder| it.name == name || paths.iter().any(|p| it.yields(p));
        let is_known = !found.is_empty() || Path::new(name).exists() || all.iter().any(is_meant);
        for (folder, wanted) in all.iter().zip(&mut wanted) {
            *wanted |= is_meant(folder) || !(is_known || folder.product().exists());
        }
    }
    let marked = all.into_iter().zip(wanted);
    Ok(marked.filter_map(|(it, is)| is.then_some(it)).collect())
}

/// The solver keeps the name and game that it had when it last compiled. The compiler's
/// words come with its verdict.
fn failed(folder: &SourceFolder, error: anyhow::Error, games: &Registry) -> Candidate {
    log::warn!("{} could not be built", folder.name);
    let before = Candidate::from_file(&folder.product(), games);
    Candidate {
        origin: Origin::Unbuilt(folder.product()),
        problem: Some(Failure::to_build(error)),
        ..before
    }
}

/// An unchanged file keeps its time, which cargo and editors go by.
pub(super) fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let folder = path.with_file_name("");
    fs::create_dir_all(folder).with_context(|| format!("cannot write {}", path.display()))?;
    text::replace_file(path, bytes)
}
