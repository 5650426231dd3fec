//! Makes a solver of what somebody has handed in. An entry is never changed and never runs where it
//! lies: its files are copied, and the copy is built contained and plays as a program with a folder
//! of its own.

mod contents;
mod copy;
mod names;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub use names::{find, list, sharing_a_student};

use super::recipe::Recipe;
use super::{Solver, Source, manifest, program};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_package::folder::MANIFEST;
use boardbench_package::scripts::is_installed;
use boardbench_play::{Builder, Code};
use contents::{Contents, SolverForm};
use copy::Copied;

pub enum Prepared {
    Library(PathBuf),
    Program(Box<Solver>),
}

/// An error is the reason why the entry cannot play.
pub fn prepare(
    entry: &Path,
    (name, selector): (&str, &str),
    builder: &Builder,
    temporary: &Path,
) -> Result<Prepared> {
    let contents = Contents::of(entry)?;
    let (main, form) = contents.solver()?;
    if form == SolverForm::Library {
        return Ok(Prepared::Library(contents.files[main].clone()));
    }
    let all = &Path::new(".")
        .join(entry)
        .with_file_name("")
        .canonicalize()?;
    let limit = builder.time_limit();
    let copy = Copied::make(&contents, (main, form), name, all, limit, |command| {
        builder.run(&command, all, temporary)
    })?;
    if let Some(library) = copy.library() {
        return Ok(Prepared::Library(library));
    }
    let file = copy.folder.join(MANIFEST);
    let solver = program::solver(name.into(), selector.into(), Recipe::read(&file)?)?;
    if let Some(stray) = stray_file(&solver, &copy.folder, all) {
        // The path may tell of somebody else, so only the organiser hears it.
        log::warn!("{name} names {}", stray.display());
        bail!("it names a file outside its own folder");
    }
    Ok(Prepared::Program(Box::new(Solver {
        hash: copy.hash,
        game: manifest::read(&file, name)?.game,
        ..solver
    })))
}

/// The version of an entry that cannot play. It shares that only with one of the same content.
pub fn hash_of_broken(entry: &Path, name: &str, failure: Fingerprint) -> Fingerprint {
    match Contents::of(entry).ok().and_then(|it| it.hash()) {
        Some(hash) => Fingerprint::of([&b"broken"[..], &hash.0]),
        None => Fingerprint::of([name.as_bytes(), &failure.0]),
    }
}

/// A file of a solver that is neither its own nor an installed command.
fn stray_file(solver: &Solver, own: &Path, all: &Path) -> Option<PathBuf> {
    let Source::Ready(Code::Program(command)) = &solver.source else {
        return None;
    };
    let is_stray = |file: &&PathBuf| {
        let real = file.canonicalize().unwrap_or_default();
        !real.starts_with(own) && (real.starts_with(all) || !is_installed(file))
    };
    let outside = solver.files.iter().filter(|it| it.name.is_none());
    let mut files = outside.map(|it| &it.file).chain(&command.named);
    let is_system = |file: &Path| !file.starts_with(all) && is_runtime(file);
    files.find(|it| is_stray(it) && !is_system(it)).cloned()
}

/// Interpreters' real files, which need not lie in a folder of commands.
fn is_runtime(file: &Path) -> bool {
    let real = file.canonicalize().ok();
    let on_path = file.file_name().and_then(|name| which::which(name).ok());
    on_path.is_some_and(|it| it.canonicalize().ok() == real)
}
