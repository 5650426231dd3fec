//! Counts what processes have written: the scratch folder, and the deleted files and memory files
//! that they hold open. A count can be paused and resumed.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::process::Pid;
use walkdir::WalkDir;

use crate::memory::{Bulk, MOST_SCRATCH_FILES, Memory};

/// The least that a file is charged, even if it is empty.
const ENTRY_BYTES: u64 = 4096;
/// The unit of `st_blocks`.
const BLOCK_BYTES: u64 = 512;

/// The files that a count has found.
#[derive(Default)]
pub struct Files {
    /// The size of each file, by inode and device.
    sizes: HashMap<(u64, u64), u64>,
    pub bytes: u64,
    /// Why the count is incomplete, if it is.
    pub incomplete: Option<Bulk>,
}

impl Files {
    /// The files' inodes, without their devices: on some file systems a mapping and `stat` name
    /// different devices.
    pub fn inodes(&self) -> impl Iterator<Item = u64> {
        self.sizes.keys().map(|&(inode, _)| inode)
    }

    pub fn memory(&self) -> Memory {
        Memory {
            bytes: self.bytes,
            bulk: self.incomplete.unwrap_or(Bulk::Files),
        }
    }

    fn add(&mut self, file: &Metadata) {
        let size = ENTRY_BYTES.max(file.blocks() * BLOCK_BYTES);
        let earlier = self.sizes.insert((file.ino(), file.dev()), size);
        self.bytes = self.bytes + size - earlier.unwrap_or(0);
    }
}

/// The result for one directory entry: a file that counts, `None` for one that does not, or the
/// reason why counting must stop.
type Step = Result<Option<Metadata>, Bulk>;

/// A count of files that is in progress.
pub struct Count {
    steps: Box<dyn Iterator<Item = Step> + Send>,
    found: Files,
}

impl Count {
    pub fn new(scratch: &Path, processes: Vec<Pid>) -> Self {
        let entries = (1..).zip(WalkDir::new(scratch).min_depth(1));
        let named = entries.map(
            |(count, entry)| match entry.and_then(|entry| entry.metadata()) {
                _ if count > MOST_SCRATCH_FILES => Err(Bulk::TooManyFiles),
                Ok(file) => Ok(Some(file)),
                Err(error) => match error.io_error().map(std::io::Error::kind) {
                    Some(ErrorKind::PermissionDenied | ErrorKind::InvalidFilename) => {
                        Err(Bulk::HiddenFiles)
                    }
                    // The process may be changing the folder right now.
                    _ => Ok(None),
                },
            },
        );
        let is_nameless = |file: &Metadata| file.is_file() && file.nlink() == 0;
        let open = processes
            .into_iter()
            .flat_map(|process| fs::read_dir(format!("/proc/{}/fd", process.as_raw_nonzero())))
            .flat_map(|listed| listed.flatten().take(MOST_SCRATCH_FILES))
            .map(move |link| Ok(fs::metadata(link.path()).ok().filter(is_nameless)));
        Self {
            steps: Box::new(named.chain(open)),
            found: Files::default(),
        }
    }

    /// Examines up to `most` more entries. Returns the files once it has seen them all.
    pub fn advance(&mut self, most: usize) -> Option<Files> {
        for _ in 0..most {
            match self.steps.next() {
                Some(Ok(Some(file))) => self.found.add(&file),
                Some(Ok(None)) => {}
                end => {
                    self.found.incomplete = end.and_then(Result::err);
                    return Some(std::mem::take(&mut self.found));
                }
            }
        }
        None
    }

    pub fn finish(mut self) -> Files {
        self.advance(usize::MAX).unwrap_or_default()
    }
}
