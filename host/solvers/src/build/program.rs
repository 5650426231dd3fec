//! Runs a program's `build` command, and tells whether what it made is still that of the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{folder, tool, write_if_changed};
use crate::recipe::Recipe;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_package::command_line::{executable, program_and_arguments};
use boardbench_package::toolchain::{BUILT, CSHARP_PROJECT};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    Fresh,
    Stale,
    NeverBuilt,
}

/// By path from the program's folder, so that the folder may move.
type Hashes = BTreeMap<PathBuf, String>;

/// The last build that succeeded.
#[derive(PartialEq, Serialize, Deserialize)]
struct Note {
    build: String,
    source: Hashes,
    products: Hashes,
}

impl Note {
    fn of_now(recipe: &Recipe, build: &str) -> Result<Self> {
        let folder = recipe.folder.canonicalize()?;
        let hashes = |files: BTreeSet<PathBuf>| {
            let hashed = files.iter().filter_map(|file| {
                let name = file.strip_prefix(&folder).unwrap_or(file);
                Some((
                    name.to_owned(),
                    Fingerprint::of_file(file).ok()?.to_string(),
                ))
            });
            hashed.collect()
        };
        Ok(Self {
            build: build.to_owned(),
            source: hashes(recipe.source()?),
            products: hashes(recipe.products()),
        })
    }

    fn path(recipe: &Recipe) -> PathBuf {
        let name = format!("{}.json", recipe.file_name);
        recipe.folder.join(BUILT).join(name)
    }

    fn read(recipe: &Recipe) -> Option<Self> {
        serde_json::from_slice(&fs::read(Self::path(recipe)).ok()?).ok()
    }
}

/// A program that was built by other means can only be judged by its time.
pub fn freshness(recipe: &Recipe) -> Result<Freshness> {
    let Some(build) = &recipe.build else {
        return Ok(Freshness::Fresh);
    };
    let now = Note::of_now(recipe, build)?;
    let times = |files: &Hashes| {
        let time = |name: &PathBuf| fs::metadata(recipe.folder.join(name))?.modified();
        files.keys().flat_map(time).max()
    };
    let is_fresh = match Note::read(recipe) {
        Some(last) if last.products == now.products => last == now,
        _ if now.products.is_empty() => return Ok(Freshness::NeverBuilt),
        _ => times(&now.source) <= times(&now.products),
    };
    Ok(match is_fresh {
        true => Freshness::Fresh,
        false => Freshness::Stale,
    })
}

/// Builds, unless the last build was of this source. An error is the solver's `load-error`.
pub fn build_if_changed(recipe: &Recipe, name: &str) -> Result<()> {
    let Some(build) = &recipe.build else {
        return Ok(());
    };
    let is_spared = |now: &Note| Note::read(recipe).as_ref() == Some(now);
    if is_spared(&Note::of_now(recipe, build)?) {
        return Ok(());
    }
    let built = recipe.folder.join(BUILT);
    let _lock = folder::lock(&built)?;
    let before = Note::of_now(recipe, build)?;
    if is_spared(&before) {
        return Ok(());
    }
    log::info!("Building {name}");
    prepare(recipe, build, &built)?;
    let (program, arguments) = program_and_arguments(build)?;
    let mut command = Command::new(executable(&program, &recipe.folder)?);
    tool::run(command.args(arguments).current_dir(&recipe.folder))?;

    let mut note = Note::of_now(recipe, build)?;
    // So a save in mid-build counts as a change. The build itself may write Cargo.lock.
    for (file, hash) in before.source {
        if !file.ends_with("Cargo.lock") {
            note.source.entry(file).and_modify(|it| *it = hash);
        }
    }
    // JSON cannot hold a path that is not Unicode. Such a program is built every time.
    let json = serde_json::to_vec(&note).unwrap_or_default();
    write_if_changed(&Note::path(recipe), &json)
}

/// Puts in place what the commands of the known languages expect.
fn prepare(recipe: &Recipe, build: &str, built: &Path) -> Result<()> {
    let (project, text) = CSHARP_PROJECT;
    if build.contains(project) {
        write_if_changed(&built.join(project), text.as_bytes())?;
    }
    if recipe.manifest.is_none() {
        let out = built.join(&recipe.file_name);
        fs::create_dir_all(&out).with_context(|| format!("cannot write {}", out.display()))?;
    }
    Ok(())
}
