//! The private copy from which a package plays.
//!
//! Copies are kept in the cache by their content, so an unchanged package is neither copied nor built
//! again. Each has a lock file, on which every command that plays from it holds a shared lock. Only
//! a command that has the lock to itself makes, mends or deletes a copy.

mod inventory;
mod layout;

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::SystemTime;

use anyhow::{Context, Result};
use boardbench_model::fingerprint::Fingerprint;

use super::cache::CacheFolder;
use super::package::Package;
use super::walk::walk;
use inventory::Inventory;
use layout::CopyLayout;

/// A file was saved between the hashing of its package and the making of the copy.
#[derive(Debug)]
pub struct FileChanged(pub PathBuf);

impl fmt::Display for FileChanged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.0.display();
        write!(
            f,
            "{path} changed while the run was starting; run the command again"
        )
    }
}

impl std::error::Error for FileChanged {}

/// Builds in a new copy. It is given the package's folder there.
pub type BuildInCopy<'a> = &'a dyn Fn(&Path) -> Result<()>;

/// What a copy is to hold.
pub struct CopyRequest<'a> {
    pub package: &'a Package,
    /// What tells this program from others that have the same files, such as its command. Each gets a
    /// copy of its own, since different files are closed to each.
    pub owner: &'a str,
    /// The files and folders to link into it, as pairs of a place and a real path. They are what the
    /// program may read outside its copy, and may name by a relative path.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// Whether what plays from it is uncontained, and so may write there.
    pub is_writable: bool,
    /// A build to run in it once, with the hash of the command and the compiler.
    pub build: Option<(Fingerprint, BuildInCopy<'a>)>,
}

pub struct PrivateCopy {
    /// Holds all the files, also those whose places begin with `..`.
    root: PathBuf,
    folder: PathBuf,
    inventory: Inventory,
    is_new: bool,
    _lock: File,
}

impl PrivateCopy {
    /// The copy that fits a request. It is made and built unless an intact one is in the cache.
    pub fn obtain(cache: &CacheFolder, request: &CopyRequest<'_>) -> Result<Self> {
        let layout = CopyLayout::of(request);
        let copies = cache.path.join("copies");
        fs::create_dir_all(&copies).with_context(|| cache.error())?;
        let key = layout.key().to_string();
        // A later slot is needed only if a run that is still playing has written in an earlier one.
        for slot in 0.. {
            let home = copies.join(format!("{}-{slot}", &key[..16]));
            if let Some(copy) = Self::obtain_at(&home, cache, &layout)? {
                return Ok(copy);
            }
        }
        unreachable!("there is always another slot")
    }

    /// `None` if the copy in `home` is spoilt, and in use by another command.
    fn obtain_at(
        home: &Path,
        cache: &CacheFolder,
        layout: &CopyLayout<'_>,
    ) -> Result<Option<Self>> {
        let lock = open_lock(&home.with_extension("lock")).with_context(|| cache.error())?;
        // Some cluster file systems have no locks, which is no reason to refuse.
        let is_alone = !matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        if !is_alone {
            lock.lock_shared()?;
        }
        let root = home.join("files");
        let kept = Inventory::read(home).filter(|inventory| inventory.restore(&root, is_alone));
        let is_new = kept.is_none();
        let inventory = match kept {
            Some(inventory) => inventory,
            None if is_alone => make(home, &root, cache, layout).inspect_err(|_| {
                let _ = remove_tree(home);
            })?,
            None => return Ok(None),
        };
        if is_alone {
            // Windows cannot turn one kind of lock into the other.
            #[cfg(windows)]
            let _ = lock.unlock();
            let _ = lock.lock_shared();
        }
        if is_new {
            static CLEARING: Once = Once::new();
            CLEARING.call_once(|| cache.cache.clear_out());
        }
        Ok(Some(Self {
            folder: layout.folder_below(&root),
            root,
            inventory,
            is_new,
            _lock: lock,
        }))
    }

    /// The copy of the package's folder, in which its commands run.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder that holds all of the copy.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether this command made it, and did not find it in the cache.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// Copies the files that its program has written or changed into `target`, in their places.
    /// Returns how many there were.
    pub fn save_written(&self, target: &Path) -> Result<usize> {
        let mut written = self.inventory.differences(&self.root).written;
        written.retain(|path| path.is_file() && !path.is_symlink());
        written.retain(|path| !path.iter().any(|part| part == "__pycache__"));
        for path in &written {
            let place = path
                .strip_prefix(&self.folder)
                .or(path.strip_prefix(&self.root))?;
            let kept = target.join(place);
            fs::create_dir_all(kept.with_file_name(""))
                .and_then(|()| fs::copy(path, &kept))
                .with_context(|| format!("cannot write {}", kept.display()))?;
        }
        Ok(written.len())
    }

    /// Makes the same tree, as it was built, in a folder that other machines see. Returns the path of
    /// the package's folder there.
    pub fn duplicate(&self, root: &Path) -> Result<PathBuf> {
        let folder = root.join(self.folder.strip_prefix(&self.root)?);
        fs::create_dir_all(&folder)
            .and_then(|()| self.inventory.duplicate(&self.root, root))
            .with_context(|| format!("cannot write in {}", root.display()))?;
        Ok(folder)
    }
}

/// Opens a copy's lock file, whose time then tells when the copy last played.
fn open_lock(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    let lock = options
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    lock.set_modified(SystemTime::now())?;
    Ok(lock)
}

fn make(
    home: &Path,
    root: &Path,
    cache: &CacheFolder,
    layout: &CopyLayout<'_>,
) -> Result<Inventory> {
    remove_tree(home).with_context(|| cache.error())?;
    let hashes = layout.write(root, cache)?;
    if let Some((_, build)) = layout.request.build {
        build(&layout.folder_below(root))?;
    }
    let inventory = Inventory::take(root, &hashes, layout.request.is_writable);
    inventory.write(home).with_context(|| cache.error())?;
    Ok(inventory)
}

/// Deletes a folder that may be missing, or in which a program has taken away write permission.
pub(crate) fn remove_tree(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            let inner = walk(folder, |found| {
                found.is_folder() && !found.path.is_symlink()
            });
            for found in inner.unwrap_or_default() {
                fs::set_permissions(found.path, folder.metadata()?.permissions())?;
            }
            fs::remove_dir_all(folder)
        }
        result => result,
    }
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// Windows allows symbolic links only in developer mode, but hard links to files always.
#[cfg(windows)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    if target.is_dir() {
        std::os::windows::fs::symlink_dir(target, path)
    } else {
        fs::hard_link(target, path)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use boardbench_model::real_path::RealPath;
    use std::cell::Cell;
    use std::collections::BTreeSet;
    use std::os::unix::fs::MetadataExt;

    use super::*;
    use crate::folder::write_if_changed;
    use crate::{Cache, FileList, FolderRules};

    struct Project {
        temporary: tempfile::TempDir,
        builds: Cell<usize>,
    }

    impl Project {
        fn with(files: &[(&str, &[u8])]) -> Self {
            let project = Self {
                temporary: tempfile::tempdir().unwrap(),
                builds: Cell::new(0),
            };
            for (name, bytes) in files {
                project.write(name, bytes);
            }
            project
        }

        fn write(&self, name: &str, bytes: &[u8]) {
            write_if_changed(&self.temporary.path().join("mine").join(name), bytes).unwrap();
        }

        fn list(&self) -> (CacheFolder, Package) {
            let folder = self.temporary.path().join("mine").real_path().unwrap();
            let cache = Cache::at(self.temporary.path().join("cache"));
            let cache = cache.folder_for(&folder, "solver").unwrap();
            let mut list = FileList::new(&folder, FolderRules::Solver, BTreeSet::new());
            list.add_folder(&folder, None).unwrap();
            let package = list.hash(&mut cache.hashes()).unwrap();
            (cache, package)
        }

        fn copy(&self, is_built: bool) -> PrivateCopy {
            let (cache, package) = self.list();
            let build = |folder: &Path| {
                self.builds.set(self.builds.get() + 1);
                Ok(fs::write(folder.join("tool"), "built")?)
            };
            let request = CopyRequest {
                build: is_built.then_some((Fingerprint::of(["cc"]), &build as BuildInCopy<'_>)),
                ..plain(&package)
            };
            PrivateCopy::obtain(&cache, &request).unwrap()
        }
    }

    fn plain(package: &Package) -> CopyRequest<'_> {
        CopyRequest {
            package,
            owner: "",
            links: Vec::new(),
            is_writable: false,
            build: None,
        }
    }

    #[test]
    fn a_copy_is_built_once_and_again_when_it_is_damaged() {
        let project = Project::with(&[("main.c", b"1")]);
        drop(project.copy(true));
        let tool = project.copy(true).folder().join("tool");
        assert_eq!(project.builds.get(), 1);
        fs::remove_file(&tool).unwrap();
        assert!(project.copy(true).is_new() && tool.exists());
        fs::write(&tool, "cut").unwrap();
        drop(project.copy(true));
        assert_eq!(
            (project.builds.get(), fs::read(&tool).unwrap()),
            (3, b"built".to_vec())
        );
    }

    #[test]
    fn what_a_program_wrote_is_saved_and_no_later_run_sees_it() {
        let project = Project::with(&[("main.sh", b"1")]);
        let first = project.copy(false);
        write_if_changed(&first.folder().join("logs/trace"), b"x").unwrap();
        let beside = project.copy(false);
        assert!(!beside.folder().join("logs").exists());
        let kept = project.temporary.path().join("kept");
        assert_eq!(first.save_written(&kept).unwrap(), 1);
        assert!(kept.join("logs/trace").exists());
        drop((first, beside));
        let later = project.copy(false);
        assert!(!later.is_new() && !later.folder().join("logs").exists());
    }

    #[test]
    fn unchanged_data_is_not_copied_for_a_new_version() {
        let project = Project::with(&[("main.sh", b"1"), ("data", b"much")]);
        let inode = |copy: PrivateCopy| copy.folder().join("data").metadata().unwrap().ino();
        let first = inode(project.copy(false));
        project.write("main.sh", b"2");
        assert_eq!(inode(project.copy(false)), first);
    }

    #[test]
    fn a_file_that_is_saved_after_it_was_hashed_is_never_copied() {
        let project = Project::with(&[("main.sh", b"1")]);
        let (cache, package) = project.list();
        project.write("main.sh", b"2");
        let error = PrivateCopy::obtain(&cache, &plain(&package)).err().unwrap();
        assert!(error.is::<FileChanged>(), "{error}");
    }

    #[test]
    fn old_copies_are_cleared_out_unless_they_play() {
        let project = Project::with(&[("main.sh", b"first")]);
        let playing = project.copy(false);
        let mut folders = Vec::new();
        for version in 0..12_u8 {
            project.write("main.sh", &[version]);
            folders.push(project.copy(false).folder().to_owned());
        }
        project.list().0.cache.clear_out();
        folders.retain(|folder| folder.exists());
        assert!(
            folders.len() <= 8 && playing.folder().exists(),
            "{folders:?}"
        );
    }
}
