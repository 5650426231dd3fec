//! What a copy held when it was made, by which damage and a program's own files are noticed.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use boardbench_model::fingerprint::Fingerprint;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

/// The inventory's file, beside the copy's files. A copy without one was never finished.
const FILE: &str = "inventory";

#[derive(Serialize, Deserialize)]
pub struct Inventory {
    /// By their paths from the copy's root.
    items: BTreeMap<OsString, Item>,
    /// The hash of each file that came from the package.
    hashes: HashMap<OsString, Fingerprint>,
    pub is_writable: bool,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
enum Item {
    Folder,
    Link(OsString),
    File { size: u64, modified: SystemTime },
}

/// How a copy differs from its inventory.
#[derive(Default)]
pub struct Differences {
    /// What is new or has changed.
    pub written: Vec<PathBuf>,
    /// Whether anything in the inventory has changed or is missing.
    is_damaged: bool,
}

impl Item {
    fn of(entry: &DirEntry) -> Option<Self> {
        Some(if entry.path_is_symlink() {
            Self::Link(fs::read_link(entry.path()).ok()?.into())
        } else if entry.file_type().is_dir() {
            Self::Folder
        } else {
            Self::of_file(&entry.metadata().ok()?)?
        })
    }

    fn of_file(metadata: &fs::Metadata) -> Option<Self> {
        Some(Self::File {
            size: metadata.len(),
            modified: metadata.modified().ok()?.max(SystemTime::UNIX_EPOCH),
        })
    }
}

/// All that lies below `root`, by its path from there. No link is followed.
fn items_below(root: &Path) -> impl Iterator<Item = (OsString, Item)> {
    let entries = WalkDir::new(root).min_depth(1).into_iter().flatten();
    entries.filter_map(move |entry| {
        let name = entry.path().strip_prefix(root).ok()?;
        Some((name.into(), Item::of(&entry)?))
    })
}

impl Inventory {
    /// The inventory of a finished copy. `hashes` has the package's files by their full paths.
    pub fn take(root: &Path, hashes: &[(PathBuf, Fingerprint)], is_writable: bool) -> Self {
        let relative = |(path, hash): &(PathBuf, Fingerprint)| {
            Some((path.strip_prefix(root).ok()?.into(), *hash))
        };
        Self {
            items: items_below(root).collect(),
            hashes: hashes.iter().filter_map(relative).collect(),
            is_writable,
        }
    }

    pub fn read(home: &Path) -> Option<Self> {
        postcard::from_bytes(&fs::read(home.join(FILE)).ok()?).ok()
    }

    pub fn write(&self, home: &Path) -> anyhow::Result<()> {
        boardbench_model::text::replace_file(&home.join(FILE), &postcard::to_stdvec(self)?)
    }

    pub fn differences(&self, root: &Path) -> Differences {
        let mut differences = Differences::default();
        let mut intact = 0;
        for (name, item) in items_below(root) {
            if self.items.get(&name) == Some(&item) {
                intact += 1;
            } else {
                differences.written.push(root.join(name));
            }
        }
        differences.is_damaged = intact < self.items.len();
        differences
    }

    /// Whether the copy is as it was made. If it `may_delete`, new files are deleted to that end.
    pub fn restore(&self, root: &Path, may_delete: bool) -> bool {
        let differences = self.differences(root);
        let delete = |path: &PathBuf| fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        // What a folder holds comes after it, so backwards each folder is empty by its turn.
        let mut written = differences.written.iter().rev();
        !differences.is_damaged && written.all(|path| may_delete && delete(path).is_ok())
    }

    /// The package's files in the copy below `root` that are still as they were copied.
    pub fn intact_files(&self, root: &Path) -> impl Iterator<Item = (Fingerprint, PathBuf)> {
        self.hashes.iter().filter_map(move |(name, &hash)| {
            let path = root.join(name);
            let now = Item::of_file(&path.symlink_metadata().ok()?)?;
            (self.items.get(name) == Some(&now)).then_some((hash, path))
        })
    }

    /// Makes what the inventory lists below `from` again below `to`.
    pub fn duplicate(&self, from: &Path, to: &Path) -> io::Result<()> {
        for (name, item) in &self.items {
            let path = to.join(name);
            fs::create_dir_all(path.with_file_name(""))?;
            match item {
                Item::Folder => fs::create_dir_all(path)?,
                Item::Link(target) => super::link(target.as_ref(), &path)?,
                Item::File { .. } => _ = fs::copy(from.join(name), path)?,
            }
        }
        Ok(())
    }
}
