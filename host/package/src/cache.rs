//! The user's cache: private copies, remembered hashes, notes of builds, and consent to build.
//!
//! It lies outside every project. So no folder that is handed in can forge a note or a consent, a
//! path that leads out of a copy finds nothing, and no Cargo workspace surrounds a build. All of it
//! can be deleted while nothing plays.

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::real_path::RealPath;
use etcetera::BaseStrategy;

use super::folder::entries;
use super::hashes::Hashes;

/// The variable that names another folder for the cache.
const VARIABLE: &str = "BOARDBENCH_CACHE";
/// The file in a [`CacheFolder`] that holds the path of the user's folder that it serves.
const ORIGIN: &str = "origin";
/// How many copies are kept for one of the user's folders.
const COPIES_KEPT: usize = 8;
/// A private copy of a solver or game that has not played for this long is deleted.
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The cache cannot be written. That is the machine's fault, and never a solver's.
#[derive(Debug)]
pub struct CacheError(pub PathBuf);

impl fmt::Display for CacheError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "cannot write in {}; make room there, or name another folder with {VARIABLE}",
            self.0.display()
        )
    }
}

impl std::error::Error for CacheError {}

#[derive(Clone)]
pub struct Cache {
    /// An absolute path, which may not exist yet.
    root: PathBuf,
}

/// The folder in the cache that holds the private copies, hashes and build notes of one solver's or
/// game's folder.
#[derive(Clone)]
pub struct CacheFolder {
    pub(crate) cache: Cache,
    pub(crate) path: PathBuf,
}

impl Cache {
    pub fn at(root: PathBuf) -> Self {
        Self { root }
    }

    /// The cache in `$BOARDBENCH_CACHE`, or else in the user's usual folder for caches. A user who
    /// cannot write there, as in many containers, gets one in the temporary folder.
    pub fn of_user() -> Result<Self> {
        if let Some(chosen) = std::env::var_os(VARIABLE).filter(|value| !value.is_empty()) {
            return Ok(Self::at(path::absolute(chosen)?));
        }
        let usual = etcetera::choose_base_strategy().map(|folders| folders.cache_dir());
        if let Ok(root) = usual.map(|folder| folder.join("boardbench"))
            && create_private(&root).is_ok()
            && tempfile::tempfile_in(&root).is_ok()
        {
            return Ok(Self::at(root));
        }
        let temporary = path::absolute(std::env::temp_dir())?;
        let root = in_temporary_folder(&temporary).context(CacheError(temporary))?;
        Ok(Self::at(root))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The part for a folder whose path is real. `role` keeps a game's part from its solvers'.
    pub fn folder_for(&self, origin: &Path, role: &str) -> Result<CacheFolder> {
        let origin = origin.as_os_str().as_encoded_bytes();
        let name = Fingerprint::of([origin, role.as_bytes()]).short();
        let path = self.root.join("packages").join(name);
        let create = || {
            if !path.join(ORIGIN).exists() {
                create_private(&path)?;
                fs::write(path.join(ORIGIN), origin)?;
            }
            // On Windows a real path has a prefix that `cmd` refuses.
            if cfg!(windows) {
                Ok(path.clone())
            } else {
                path.real_path()
            }
        };
        Ok(CacheFolder {
            path: create().with_context(|| CacheError(self.root.clone()))?,
            cache: self.clone(),
        })
    }

    /// Whether the user has agreed that this solver's build may run with their rights.
    pub fn has_consent(&self, solver: &Path) -> bool {
        self.consent_file(solver).is_ok_and(|file| file.exists())
    }

    /// Remembers that the build of this solver's folder or TOML file may run from now on.
    pub fn give_consent(&self, solver: &Path) -> Result<()> {
        let file = self.consent_file(solver)?;
        create_private(&file.with_file_name(""))
            .and_then(|()| fs::write(&file, solver.as_os_str().as_encoded_bytes()))
            .with_context(|| CacheError(self.root.clone()))
    }

    fn consent_file(&self, solver: &Path) -> io::Result<PathBuf> {
        let real = solver.real_path()?;
        let name = Fingerprint::of([real.as_os_str().as_encoded_bytes()]).to_string();
        Ok(self.root.join("consent").join(name))
    }

    /// Deletes the copies that are old, that are too many for one folder, or whose folder is gone.
    /// Whatever resists, or is playing, is left for another time.
    pub(crate) fn clear_out(&self) {
        for folder in entries(&self.root.join("packages")).unwrap_or_default() {
            let origin = fs::read_to_string(folder.join(ORIGIN)).unwrap_or_default();
            let is_orphan = !origin.is_empty() && !Path::new(&origin).exists();
            let age = |lock: &Path| lock.metadata().ok()?.modified().ok()?.elapsed().ok();
            let mut locks = entries(&folder.join("copies")).unwrap_or_default();
            locks.retain(|path| path.extension().is_some_and(|ending| ending == "lock"));
            locks.sort_by_cached_key(|lock| age(lock));
            let mut are_all_gone = true;
            for (index, lock) in locks.iter().enumerate() {
                let is_outdated = is_orphan || index >= COPIES_KEPT || age(lock) > Some(MAX_AGE);
                are_all_gone &= is_outdated && delete_copy(lock).is_ok();
            }
            if is_orphan && are_all_gone {
                let _ = fs::remove_dir_all(&folder);
            }
        }
    }
}

impl CacheFolder {
    pub fn hashes(&self) -> Hashes {
        Hashes::kept_in(self.path.join("hashes"))
    }

    /// Keeps other commands from building in the user's folder until the result is dropped.
    pub fn lock_for_build(&self) -> Result<File> {
        let lock = File::create(self.path.join("build-lock")).with_context(|| self.error())?;
        // Some cluster file systems have no locks, which is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            log::info!("Waiting for another build");
            lock.lock()?;
        }
        Ok(lock)
    }

    pub(crate) fn error(&self) -> CacheError {
        CacheError(self.cache.root.clone())
    }
}

/// Deletes the copy that a lock file guards, unless a command is using it.
fn delete_copy(lock: &Path) -> io::Result<()> {
    let held = File::options().write(true).open(lock)?;
    held.try_lock()?;
    super::copy::remove_tree(&lock.with_extension(""))?;
    fs::remove_file(lock)
}

/// Makes a folder, and those above it, for this user alone.
fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Makes this user's cache in a folder that all users share, where another may have taken the name.
#[cfg(unix)]
fn in_temporary_folder(temporary: &Path) -> io::Result<PathBuf> {
    use std::os::unix::fs::MetadataExt;
    let user = tempfile::tempfile_in(temporary)?.metadata()?.uid();
    let root = temporary.join(format!("boardbench-cache-{user}"));
    create_private(&root)?;
    let metadata = root.symlink_metadata()?;
    if !metadata.is_dir() || metadata.uid() != user {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    Ok(root)
}

/// On Windows each user has a temporary folder of their own.
#[cfg(windows)]
fn in_temporary_folder(temporary: &Path) -> io::Result<PathBuf> {
    let root = temporary.join("boardbench-cache");
    create_private(&root).map(|()| root)
}
