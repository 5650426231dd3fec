//! What a solver can read outside its copy, and that is not installed. It cannot be copied, so it is
//! hashed into the key of each play, and a change in mid-run ends the run.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::real_path::RealPath;
use serde::{Deserialize, Serialize};

use super::environment;
use super::folder::is_shared;
use super::hashes::{Examined, FileStamp, Hashes};
use super::installed::{
    is_commands_folder, is_in_home_installation, is_installed, is_packages_folder,
};
use super::language;
use super::walk::{Found, walk};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outside {
    /// The real paths that solvers are given: by `--allow-read`, or on a search path.
    pub opened: Vec<PathBuf>,
    /// What lies below those and stays closed: sealed sets, stores, games and the litter of tools.
    pub closed: BTreeSet<PathBuf>,
    /// The variables that `--pass-env` names.
    pub passed: Vec<String>,
    /// Every file that was hashed, by its real path.
    files: BTreeMap<OsString, Examined>,
    /// The folders that were walked, by their real paths, each as it was then.
    folders: BTreeMap<OsString, FolderState>,
    /// One hash for each opened path that holds files, and one for the variables if any are set.
    parts: Vec<Fingerprint>,
    passed_hash: Option<Fingerprint>,
}

#[derive(Clone, Serialize, Deserialize)]
struct FolderState {
    stamp: FileStamp,
    /// The names of all that it held.
    names: BTreeSet<OsString>,
}

impl FolderState {
    fn of(folder: &Path) -> Option<Self> {
        Some(Self {
            stamp: FileStamp::of(folder).ok()?,
            names: fs::read_dir(folder)
                .ok()?
                .flatten()
                .map(|entry| entry.file_name())
                .collect(),
        })
    }
}

impl Outside {
    /// No files yet, and variables that must keep the values that they have now.
    pub fn of_variables(names: &[String]) -> Self {
        Self {
            passed: names.to_vec(),
            passed_hash: Some(environment::hash(&environment::asked_for(names))),
            ..Self::default()
        }
    }

    /// Hashes what `allowed` opens, the user's own folders on search paths, the `passed` variables
    /// and the runtimes' settings. `hidden` has real paths that are closed unless they are named.
    pub fn survey(
        allowed: &[PathBuf],
        passed: &[String],
        hidden: &BTreeSet<PathBuf>,
        hashes: &mut Hashes,
    ) -> Result<Self> {
        let mut outside = Self::of_variables(passed);
        for path in allowed {
            outside
                .open(path, hidden, hashes)
                .with_context(|| format!("--allow-read {}", path.display()))?;
        }
        for (variable, folder) in own_search_paths().filter(|(_, path)| !hidden.contains(path)) {
            outside
                .open(&folder, hidden, hashes)
                .with_context(|| format!("{variable} lists {}", folder.display()))?;
        }
        let mut variables = environment::asked_for(passed);
        variables.extend(environment::runtime_settings());
        if !variables.is_empty() {
            outside.parts.push(environment::hash(&variables));
        }
        Ok(outside)
    }

    fn open(&mut self, root: &Path, hidden: &BTreeSet<PathBuf>, hashes: &mut Hashes) -> Result<()> {
        self.opened.push(root.to_owned());
        let mut parts: Vec<Vec<u8>> = Vec::new();
        if root.is_file() {
            ensure!(
                !hashes.examine(root)?.is_private,
                "a sealed set or a store is never opened to solvers"
            );
            parts.push(self.watch(root, hashes)?.0.to_vec());
        } else if !is_installed(root) {
            let mut closed = Vec::new();
            let found = walk(root, |found| {
                let is_closed = hidden.contains(&found.real) || stays_closed(found);
                closed.extend(is_closed.then(|| found.real.clone()));
                let holds_packages = found.is_folder()
                    && (is_installed(&found.real) || is_packages_folder(&found.path));
                !is_closed && !holds_packages
            })?;
            self.closed.extend(closed);
            // What is hidden may not exist yet, as the results folder before a first run.
            let hidden_inside = hidden
                .iter()
                .filter(|path| path.starts_with(root) && *path != root);
            self.closed.extend(hidden_inside.cloned());
            let inner_folders = found.iter().filter(|found| found.is_folder());
            for folder in inner_folders
                .map(|found| found.real.as_path())
                .chain([root])
            {
                self.folders
                    .extend(FolderState::of(folder).map(|state| (folder.into(), state)));
            }
            for found in found
                .iter()
                .filter(|found| found.is_file() && !is_our_output(found))
            {
                match hashes.examine(&found.real) {
                    Ok(examined) if examined.is_private => {
                        _ = self.closed.insert(found.real.clone())
                    }
                    Ok(examined) => {
                        let name = found.path.strip_prefix(root)?.as_os_str();
                        parts.extend(
                            [name.as_encoded_bytes(), &examined.hash.0].map(<[u8]>::to_vec),
                        );
                        self.files.insert(found.real.clone().into(), examined);
                    }
                    // What the host cannot read, a solver cannot either.
                    Err(_) => {}
                }
            }
        }
        self.parts
            .extend((!parts.is_empty()).then(|| Fingerprint::of(parts)));
        Ok(())
    }

    /// Hashes one file, and from now on notices if it changes.
    pub fn watch(&mut self, file: &Path, hashes: &mut Hashes) -> Result<Fingerprint> {
        let examined = hashes
            .examine_in_place(file)
            .with_context(|| format!("cannot read {}", file.display()))?;
        self.files.insert(file.into(), examined);
        Ok(examined.hash)
    }

    /// The hash of all that was surveyed, or `None` if there is nothing.
    pub fn hash(&self) -> Option<Fingerprint> {
        let parts = self.parts.iter().map(|part| part.0);
        (!self.parts.is_empty()).then(|| Fingerprint::of(parts))
    }

    /// The files that were hashed.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(Path::new)
    }

    /// Fails if a file or a passed variable is no longer as it was hashed, or if a file is new. A file is read again only
    /// if it has been touched.
    pub fn require_unchanged(&mut self) -> Result<()> {
        let passed = environment::hash(&environment::asked_for(&self.passed));
        ensure!(
            self.passed_hash.is_none_or(|hash| hash == passed),
            "the variables {} have other values here",
            self.passed.join(", ")
        );
        for (path, before) in &mut self.files {
            let path = Path::new(path);
            if FileStamp::of(path).ok() == Some(before.stamp) {
                continue;
            }
            match Hashes::default().examine(path) {
                Ok(now) if now.hash == before.hash => *before = now,
                _ => return Err(changed(path)),
            }
        }
        for (folder, before) in &mut self.folders {
            let folder = Path::new(folder);
            let Some(stamp) = FileStamp::of(folder)
                .ok()
                .filter(|stamp| *stamp != before.stamp)
            else {
                continue;
            };
            let new = walk(folder, |found| {
                let is_known = found
                    .path
                    .file_name()
                    .is_some_and(|name| before.names.contains(name));
                let is_closed = self.closed.contains(&found.real) || stays_closed(found);
                // Editors and boardbench itself save a file under a hidden name first.
                found.depth == 1 && !is_known && !is_closed && !found.is_hidden()
            })?;
            if let Some(found) = new.first() {
                return Err(changed(&found.path));
            }
            before.stamp = stamp;
        }
        Ok(())
    }
}

fn changed(path: &Path) -> anyhow::Error {
    anyhow!(
        "{} changed while solvers could read it, so the last games are not saved. Run the command again",
        path.display()
    )
}

/// Whether something inside an opened folder is neither hashed nor readable.
fn stays_closed(found: &Found) -> bool {
    found.is_litter()
        || is_temporary(found)
        || found.is_game_or_results()
        || (found.is_folder()
            && found.path.join("CACHEDIR.TAG").exists()
            && !is_packages_folder(&found.path))
}

/// Whether something is the system's temporary folder, or one of the host's own in it. Plays come and
/// go there.
fn is_temporary(found: &Found) -> bool {
    static TEMPORARY: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| env::temp_dir().real_path().ok());
    let name = found.real.file_name().unwrap_or_default();
    let is_ours = name.as_encoded_bytes().starts_with(b"boardbench-");
    TEMPORARY.as_deref().is_some_and(|temporary| {
        found.real == temporary || (is_ours && found.real.parent() == Some(temporary))
    })
}

/// Whether a file is where this command's own stdout or stderr goes, and so grows as it runs.
fn is_our_output(found: &Found) -> bool {
    static STREAMS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        ["/dev/stdout", "/dev/stderr"]
            .iter()
            .flat_map(|path| path.real_path())
            .collect()
    });
    STREAMS.contains(&found.real)
}

/// The real paths on `PATH` and the languages' search paths, each with its variable. The working,
/// home and temporary folders are left out, since they are never opened on a guess.
pub fn search_paths() -> impl Iterator<Item = (&'static str, PathBuf)> {
    let variables = language::of_all(|language| language.search_paths).chain(["PATH"]);
    variables.flat_map(|variable| {
        let list = env::var_os(variable).unwrap_or_default();
        let paths: Vec<PathBuf> = env::split_paths(&list)
            .flat_map(|path| path.real_path())
            .collect();
        let paths = paths.into_iter().filter(|path| !is_shared(path));
        paths.map(move |path| (variable, path))
    })
}

/// The search paths that hold the user's own files, and no installation.
fn own_search_paths() -> impl Iterator<Item = (&'static str, PathBuf)> {
    let here = env::current_dir()
        .and_then(|path| path.real_path())
        .unwrap_or_default();
    let host = env::current_exe()
        .and_then(|path| path.real_path())
        .unwrap_or_default();
    search_paths().filter(move |(variable, path)| {
        let is_here = path.starts_with(&here) && !is_shared_above(&here);
        // Cargo puts its build folders on the search paths of what it runs, boardbench included.
        let build_folder = path
            .ancestors()
            .find(|above| above.join("CACHEDIR.TAG").exists());
        let is_cargos = build_folder.is_some_and(|folder| !is_here || host.starts_with(folder));
        // Windows keeps its tools in folders of any name, which WSL shows below /mnt.
        let holds_tools = *variable == "PATH"
            && (cfg!(windows) || is_commands_folder(path) || path.starts_with("/mnt"));
        let is_installation =
            holds_tools || is_in_home_installation(path) || is_beside_commands(path);
        !is_installed(path) && !is_cargos && (is_here || !is_installation)
    })
}

/// Whether the working folder is the home folder or above it, where it says nothing of whose a
/// folder below it is.
fn is_shared_above(here: &Path) -> bool {
    let home = env::home_dir().and_then(|home| home.real_path().ok());
    home.is_some_and(|home| home.starts_with(here))
}

/// Whether a folder belongs to an installation whose `bin` is on the `PATH`, as CUDA's `lib64` does.
fn is_beside_commands(folder: &Path) -> bool {
    let list = env::var_os("PATH").unwrap_or_default();
    let is_library_folder = folder.ends_with("lib") || folder.ends_with("lib64");
    is_library_folder && env::split_paths(&list).any(|path| path == folder.with_file_name("bin"))
}
