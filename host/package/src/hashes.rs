//! Hashes files, and remembers each hash for as long as its file is untouched.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::{self, Text};
use serde::{Deserialize, Serialize};

use super::folder::start_of;

/// A set's file is far smaller than this, so a larger file is not searched for a secret.
const MAX_SET_FILE: u64 = 64 << 10;
/// The shortest secret that a sealed set may have.
const MIN_SECRET: usize = 32;

/// What the file system says of a file without reading it. Any write changes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileStamp {
    pub size: u64,
    /// When the content was written. Tools such as `cp -p` and `tar` set this to the past.
    pub modified: SystemTime,
    /// When the file last changed in any way, which no tool can set. On Windows, the later of its
    /// creation and its last write.
    pub changed: SystemTime,
    inode: u64,
}

impl FileStamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        let modified = metadata.modified()?.max(SystemTime::UNIX_EPOCH);
        let (changed, inode) = change_time_and_inode(&metadata, modified);
        Ok(Self {
            size: metadata.len(),
            modified,
            changed,
            inode,
        })
    }

    /// Whether another write is sure to give another stamp. File systems count time in ticks, so
    /// that is not so for a file that has only just been written.
    pub(crate) fn is_settled(&self) -> bool {
        let since_epoch = self.changed.duration_since(SystemTime::UNIX_EPOCH);
        let counts_whole_seconds = since_epoch.is_ok_and(|time| time.subsec_nanos() == 0);
        let tick = Duration::from_millis(if counts_whole_seconds { 2000 } else { 20 });
        self.changed.elapsed().is_ok_and(|age| age > tick)
    }
}

#[cfg(unix)]
fn change_time_and_inode(metadata: &Metadata, _modified: SystemTime) -> (SystemTime, u64) {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
    (SystemTime::UNIX_EPOCH + since_epoch, metadata.ino())
}

#[cfg(windows)]
fn change_time_and_inode(metadata: &Metadata, modified: SystemTime) -> (SystemTime, u64) {
    (metadata.created().unwrap_or(modified).max(modified), 0)
}

/// What reading a file has shown.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Examined {
    pub stamp: FileStamp,
    pub hash: Fingerprint,
    /// Whether it is a sealed set or a store, under any name. No solver may read those.
    pub is_private: bool,
}

/// The remembered hashes. New ones are saved when this is dropped.
#[derive(Default)]
pub struct Hashes {
    /// Where they are kept between commands.
    file: Option<PathBuf>,
    known: HashMap<OsString, Examined>,
    has_new: bool,
}

impl Hashes {
    pub(crate) fn kept_in(file: PathBuf) -> Self {
        let bytes = fs::read(&file).unwrap_or_default();
        Self {
            known: postcard::from_bytes(&bytes).unwrap_or_default(),
            file: Some(file),
            has_new: false,
        }
    }

    /// The hash of a file's content, or `None` if it is missing or cannot be read.
    pub fn of(&mut self, path: &Path) -> Option<Fingerprint> {
        self.examine(path).ok().map(|examined| examined.hash)
    }

    /// Like [`Self::examine`], for a file that is used where it lies. A program that can be run but not
    /// read goes by its size and times.
    pub fn examine_in_place(&mut self, path: &Path) -> io::Result<Examined> {
        match self.examine(path) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                let stamp = FileStamp::of(path)?;
                Ok(Examined {
                    stamp,
                    hash: Fingerprint::of([postcard::to_stdvec(&stamp).map_err(io::Error::other)?]),
                    is_private: false,
                })
            }
            examined => examined,
        }
    }

    /// Reads a file, unless it is untouched since it was last read.
    pub fn examine(&mut self, path: &Path) -> io::Result<Examined> {
        let stamp = FileStamp::of(path)?;
        let known = self.known.get(path.as_os_str());
        if let Some(known) = known.filter(|known| known.stamp == stamp) {
            return Ok(*known);
        }
        let is_settled = stamp.is_settled();
        let examined = Examined {
            stamp,
            hash: Fingerprint::of_file(path)?,
            is_private: is_store(path) || (stamp.size <= MAX_SET_FILE && is_sealed_set(path)),
        };
        if is_settled {
            self.known.insert(path.into(), examined);
            self.has_new = true;
        }
        Ok(examined)
    }
}

impl Drop for Hashes {
    fn drop(&mut self) {
        if let Some(file) = self.file.as_ref().filter(|_| self.has_new) {
            self.known.retain(|path, _| Path::new(path).exists());
            // If they cannot be saved, the files are only read again.
            if let Ok(bytes) = postcard::to_stdvec(&self.known) {
                let _ = text::replace_file(file, &bytes);
            }
        }
    }
}

/// Whether a file has the header of an SQLite database with boardbench's application id.
fn is_store(path: &Path) -> bool {
    let header = start_of(path, 72);
    header.starts_with(b"SQLite format 3\0") && header.get(68..) == Some(b"BdBn")
}

/// Whether a file has a line that sets `secret` to a value that is long enough for a sealed set.
fn is_sealed_set(path: &Path) -> bool {
    let Ok(file) = Text::read(path, MAX_SET_FILE) else {
        return false;
    };
    let value_of = |wanted: &str| {
        file.lines().find_map(|line| {
            let (key, value) = line.text.split_once('=')?;
            let key = key.trim().trim_matches(['"', '\'']);
            key.eq_ignore_ascii_case(wanted).then(|| value.trim())
        })
    };
    value_of("game").is_some() && value_of("secret").is_some_and(|value| value.len() >= MIN_SECRET)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn an_edit_is_noticed_though_size_and_time_are_put_back() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("data");
        fs::write(&file, "1").unwrap();
        let stamp = FileStamp::of(&file).unwrap();
        while !stamp.is_settled() {
            std::thread::sleep(Duration::from_millis(5));
        }
        let hash = || Hashes::kept_in(folder.path().join("hashes")).of(&file);
        let before = hash();
        assert!(folder.path().join("hashes").exists());
        fs::write(&file, "2").unwrap();
        let opened = fs::File::options().write(true).open(&file).unwrap();
        opened.set_modified(stamp.modified).unwrap();
        assert_ne!(hash(), before);
    }

    #[test]
    fn a_sealed_set_is_known_by_its_content() {
        let folder = tempfile::tempdir().unwrap();
        let secret = "0123456789abcdef".repeat(4);
        for (content, expected) in [
            (format!("game = 'g'\r\n\"Secret\"='{secret}'\r\n"), true),
            ("game = 'g'\nseeds = '1-9'".to_owned(), false),
            (format!("secret = load('{secret}')"), false),
        ] {
            let file = folder.path().join("notes.bak");
            fs::write(&file, &content).unwrap();
            let examined = Hashes::default().examine(&file).unwrap();
            assert_eq!(examined.is_private, expected, "{content}");
        }
    }
}
