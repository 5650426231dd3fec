//! Which files in the plugins folder are solvers.

use std::env::consts::DLL_EXTENSION;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;
use boardbench_model::real_path::RealPath;
use boardbench_sandbox as sandbox;

use super::source_folder::SourceFolder;
use super::{library, manifest};
use boardbench_model::text;
use boardbench_package::folder::{
    GAME_FILE, MANIFEST, entries, file_name, file_stem, is_made_by_tools, with_lowercase_extension,
};
use boardbench_package::language::{Language, is_code};
use boardbench_package::walk::{Found, walk};

/// The files that are meant as solvers, whether or not they work.
pub fn solver_files(plugins: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in entries(plugins)? {
        if path.is_dir() {
            files.extend(in_own_folder(&path));
        } else if is_solver(&path) {
            files.push(path);
        }
    }
    files.retain(|file| !sandbox::is_contained() || File::open(file).is_ok());
    Ok(files)
}

/// The paths of the solvers in the plugins folder, and of the `solver.toml` beside `./game.toml`.
pub fn with_solver_here(plugins: &Path) -> Result<Vec<PathBuf>> {
    let mut files = solver_files(plugins)?;
    let here = Path::new(MANIFEST);
    let is_listed = files
        .iter()
        .any(|file| file.real_path().ok() == here.real_path().ok());
    if Path::new(GAME_FILE).is_file() && here.is_file() && !is_listed {
        files.push(here.to_owned());
    }
    Ok(files)
}

/// A sentence for each thing that may be meant as a solver, but is not taken for one.
pub fn passed_over(plugins: &Path) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    for path in entries(plugins)? {
        if is_dangling(&path) && !is_solver(&path) {
            remarks.push(format!("{} is a link that leads nowhere", path.display()));
        } else if path.is_dir() && in_own_folder(&path).is_empty() {
            remarks.extend(loose_libraries(&path).iter().map(|file| {
                let file = file.display();
                let plugins = plugins.display();
                format!("{file} is left out; move it to {plugins}, or name it after its folder")
            }));
        }
    }
    remarks.extend(loose_source(plugins)?);
    Ok(remarks)
}

/// Source files and folders of them that nothing builds, and that no file beside them mentions.
fn loose_source(plugins: &Path) -> Result<Vec<String>> {
    let all = entries(plugins)?;
    let is_source = |path: &Path| path.is_file() && Language::of(path).is_some();
    let texts = all
        .iter()
        .filter(|file| is_source(file) || text::is_toml(file));
    let texts: Vec<_> = texts
        .filter_map(|file| Some((file, fs::read_to_string(file).ok()?)))
        .collect();
    let is_mentioned = |path: &Path| {
        let name = file_name(path);
        let stem = file_stem(path);
        let has_stem = |text: &str| {
            let mut words =
                text.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
            words.any(|word| word == stem)
        };
        let mut others = texts.iter().filter(|(file, _)| *file != path);
        others.any(|(file, text)| {
            if text::is_toml(file) {
                text.contains(&name) || has_stem(text)
            } else {
                text.lines()
                    .any(|line| line.contains("import") && has_stem(line))
            }
        })
    };
    let is_loose_folder = |path: &Path| {
        path.is_dir()
            && !path.join(GAME_FILE).exists()
            && in_own_folder(path).is_empty()
            && SourceFolder::at(path.into()).is_none()
            && !is_made_by_tools(path)
            && loose_libraries(path).is_empty()
            && holds_code(path)
            && !path.join("Cargo.toml").exists()
    };
    let is_program = |path: &Path| is_any_code(path) && !is_solver(path);
    let is_built = |path: &Path| path.with_extension(DLL_EXTENSION).exists();
    let is_loose = |path: &&PathBuf| {
        (is_loose_folder(path) || is_program(path)) && !is_built(path) && !is_mentioned(path)
    };
    let remark = |path: &PathBuf| {
        let advice = if path.is_dir() {
            "give it a solver.toml"
        } else if is_source(path) {
            "name its path"
        } else if Language::of(&with_lowercase_extension(path)).is_some() {
            "give it a lower-case ending"
        } else {
            "name it as exec:PATH"
        };
        format!(
            "{} is left out; to play it, {advice}, or use run --entries",
            path.display()
        )
    };
    Ok(all.iter().filter(is_loose).map(remark).collect())
}

/// Whether there is any code or solver in a folder or just below it.
fn holds_code(folder: &Path) -> bool {
    let found = walk(folder, |found| {
        if found.is_folder() {
            found.depth < 3 && !found.is_hidden() && !is_made_by_tools(&found.path)
        } else {
            is_any_code(&found.path) || is_solver(&found.path)
        }
    });
    found.is_ok_and(|found| found.iter().any(Found::is_file))
}

/// Whether a file is code, also as it comes out of an upload: not marked as executable, or with its ending in capitals.
fn is_any_code(path: &Path) -> bool {
    let is_source = Language::of(&with_lowercase_extension(path)).is_some();
    path.is_file() && (is_source || is_code(path))
}

fn is_solver(path: &Path) -> bool {
    if is_dangling(path) {
        return library::is_library(path) || text::is_toml(path);
    }
    path.is_file()
        && (library::is_library(path) || path.ends_with(MANIFEST) || manifest::is_manifest(path))
}

/// `NAME/solver.toml`, or else `NAME/NAME.so`. A library of another name may be one that a solver
/// needs, or one that was put aside.
fn in_own_folder(folder: &Path) -> Vec<PathBuf> {
    let manifest = folder.join(MANIFEST);
    if is_solver(&manifest) {
        return vec![manifest];
    }
    let mut libraries = loose_libraries(folder);
    libraries.retain(|file| file.file_stem() == folder.file_name());
    libraries
}

/// The libraries in a folder that has no source. One with source plays as what is built from it.
fn loose_libraries(folder: &Path) -> Vec<PathBuf> {
    let mut files = entries(folder).unwrap_or_default();
    files.retain(|file| library::is_library(file) && is_solver(file));
    if !files.is_empty() && SourceFolder::at(folder.into()).is_some() {
        files.clear();
    }
    files
}

fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}
