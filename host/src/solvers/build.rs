//! Builds the source folders in the plugins folder into libraries beside them.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::catalog::{self, Candidate, Origin};
use super::library;
use crate::{interrupt, wording};

/// Builds every source folder, and returns those that failed.
pub fn build(plugins: &Path) -> Result<Vec<Candidate>> {
    let mut unbuilt = Vec::new();
    for folder in catalog::entries(plugins)? {
        if interrupt::requested() || !folder.join("Cargo.toml").is_file() {
            continue;
        }
        let name = catalog::file_name(&folder);
        wording::tell(format!("Building {name}"));
        match cargo(&folder) {
            Ok(built) => install(&built, &plugins.join(format!("{name}{DLL_SUFFIX}")))?,
            Err(error) => unbuilt.push(Candidate::broken(name, Origin::Unbuilt(folder), &error)),
        }
    }
    Ok(unbuilt)
}

/// Whether the folder of a library's name holds something newer.
pub fn is_stale(library: &Path) -> bool {
    let source = library.with_extension("");
    source.is_dir() && last_change(&source) > last_change(library)
}

fn last_change(path: &Path) -> Option<SystemTime> {
    if !path.is_dir() {
        return fs::metadata(path).ok()?.modified().ok();
    }
    let inside = catalog::entries(path).ok()?.into_iter();
    inside
        .filter(|it| !it.ends_with("target"))
        .filter_map(|it| last_change(&it))
        .max()
}

fn cargo(folder: &Path) -> Result<PathBuf> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args([
        "build",
        "--release",
        "--message-format=json-render-diagnostics",
    ]);
    if folder.join("examples/plugin.rs").is_file() {
        cargo.args(["--example", &catalog::file_name(folder).replace('-', "_")]);
    }
    let output = cargo
        .current_dir(folder)
        .output()
        .context("cannot run cargo")?;
    if !output.status.success() {
        bail!(
            "it does not compile:\n{}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
    }
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let files = messages
        .map_while(Result::<serde_json::Value, _>::ok)
        .flat_map(|message| {
            serde_json::from_value::<Vec<PathBuf>>(message["filenames"].clone()).unwrap_or_default()
        });
    files
        .filter(|file| library::is_library(file))
        .last()
        .context("the crate has no cdylib")
}

/// Replaces the library in one step, so that another run never reads half of it.
fn install(built: &Path, library: &Path) -> Result<()> {
    let staged = tempfile::NamedTempFile::new_in(library.with_file_name("."));
    let installed = staged.and_then(|staged| {
        fs::copy(built, staged.path())?;
        Ok(staged.persist(library)?)
    });
    installed
        .map(drop)
        .with_context(|| format!("cannot write {}", library.display()))
}
