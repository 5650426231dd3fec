//! A folder with `out/` and `err/` below it, and the list that tells our files there from the user's.
//!
//! The list's first line says whose plays the files hold. Each further line has the hash and the path
//! of a file, and is added before that file is written. A file is ours only while it has a listed hash.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text;
use boardbench_package::folder::{ANSWER_FOLDERS, ANSWER_LIST};

pub struct AnswerFolder {
    path: PathBuf,
    /// Locked, so that two runs never write here at once.
    list: File,
    /// The first line of the list.
    owner: String,
    /// The hash of each of our files, by its path from the folder.
    files: BTreeMap<String, String>,
}

impl AnswerFolder {
    /// Locks a folder, which is made if need be, and finds our files in it.
    pub fn open(path: &Path) -> Result<Self> {
        let list_path = path.join(ANSWER_LIST);
        let cannot_write = || format!("cannot write to {}", path.display());
        fs::create_dir_all(path).with_context(cannot_write)?;
        if list_path.is_symlink() {
            bail!("{} is a link; delete it", list_path.display());
        }
        let mut options = File::options();
        let options = options.read(true).write(true).create(true).truncate(false);
        let mut list = options.open(&list_path).with_context(cannot_write)?;
        match list.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another run writes to {}", path.display()),
            locked => locked.with_context(cannot_write)?,
        }
        let mut bytes = Vec::new();
        list.read_to_end(&mut bytes).with_context(cannot_write)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines();
        let owner = lines.next().unwrap_or_default().to_owned();
        let listed: HashSet<_> = lines.filter_map(|line| line.split_once(' ')).collect();
        let files = listed
            .into_iter()
            .filter(|(hash, file)| is_answer_path(file) && has_hash(&path.join(file), hash))
            .map(|(hash, file)| (file.to_owned(), hash.to_owned()))
            .collect();
        Ok(Self {
            path: path.to_owned(),
            list,
            owner,
            files,
        })
    }

    /// The first file of the user's that an answer or a log with one of these names would replace.
    pub fn foreign_file<'a>(&self, names: impl Iterator<Item = &'a str>) -> Option<PathBuf> {
        let files = names.flat_map(paths_of);
        let unlisted = files.filter(|file| !self.files.contains_key(file));
        let mut paths = unlisted.map(|file| self.path.join(file));
        paths.find(|path| path.symlink_metadata().is_ok())
    }

    /// Deletes our files, unless they are of this owner already.
    pub fn hand_to(&mut self, owner: &str) -> Result<()> {
        if self.owner != owner {
            for file in std::mem::take(&mut self.files).into_keys() {
                let path = self.path.join(file);
                fs::remove_file(&path)
                    .with_context(|| format!("cannot delete {}", path.display()))?;
            }
            owner.clone_into(&mut self.owner);
        }
        self.rewrite_list()
            .with_context(|| format!("cannot write to {}", self.path.display()))
    }

    fn rewrite_list(&mut self) -> std::io::Result<()> {
        let mut text = format!("{}\n", self.owner);
        text.extend(self.files.iter().map(|(file, hash)| line(hash, file)));
        std::io::Seek::rewind(&mut self.list)?;
        self.list.write_all(text.as_bytes())?;
        self.list.set_len(text.len() as u64)
    }

    /// Writes an answer and its log under one name.
    pub fn write(&mut self, name: &str, answer: &[u8], log: &[u8]) -> Result<()> {
        for (file, bytes) in paths_of(name).into_iter().zip([answer, log]) {
            let hash = Fingerprint::of_bytes(bytes).to_string();
            let path = self.path.join(&file);
            let listed = self.files.get(&file);
            // The user may have edited, deleted or made the file since the folder was opened.
            let is_ours = listed.is_some_and(|listed| has_hash(&path, listed));
            if is_ours && listed == Some(&hash) {
                continue;
            }
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| self.list.write_all(line(&hash, &file).as_bytes()))
                .with_context(|| format!("cannot write {}", path.display()))?;
            if is_ours {
                text::replace_file(&path, bytes)?;
            } else {
                text::create_file(&path, bytes)?;
            }
            self.files.insert(file, hash);
        }
        Ok(())
    }
}

fn line(hash: &str, file: &str) -> String {
    format!("{hash} {file}\n")
}

/// The paths of the answer and the log that have a name.
fn paths_of(name: &str) -> [String; 2] {
    ANSWER_FOLDERS.map(|folder| format!("{folder}/{name}"))
}

/// A list may have come with somebody else's folder, so its paths are not trusted to stay inside.
fn is_answer_path(file: &str) -> bool {
    file.split_once('/').is_some_and(|(folder, name)| {
        ANSWER_FOLDERS.contains(&folder) && !name.contains(['/', '\\', ':'])
    })
}

fn has_hash(path: &Path, hash: &str) -> bool {
    let is_plain_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
    is_plain_file && Fingerprint::of_file(path).is_ok_and(|found| found.to_string() == hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open_for(owner: &str, path: &Path) -> AnswerFolder {
        let mut folder = AnswerFolder::open(path).unwrap();
        folder.hand_to(owner).unwrap();
        folder
    }

    #[test]
    fn files_stay_for_their_owner_and_go_for_another() {
        let home = tempfile::tempdir().unwrap();
        let answer = home.path().join("out/1.txt");
        open_for("a", home.path())
            .write("1.txt", b"x", b"")
            .unwrap();
        drop(open_for("a", home.path()));
        assert_eq!(fs::read(&answer).unwrap(), b"x");
        drop(open_for("b", home.path()));
        assert!(!answer.exists() && !home.path().join("err/1.txt").exists());
    }

    #[test]
    fn an_edited_file_is_the_users_and_is_neither_deleted_nor_replaced() {
        let home = tempfile::tempdir().unwrap();
        let answer = home.path().join("out/1.txt");
        let mut folder = open_for("a", home.path());
        folder.write("1.txt", b"x", b"").unwrap();
        fs::write(&answer, "mine").unwrap();
        assert!(folder.write("1.txt", b"y", b"").is_err());
        drop(folder);
        let folder = open_for("b", home.path());
        let foreign = folder.foreign_file(["2.txt", "1.txt"].into_iter());
        assert_eq!(foreign, Some(answer.clone()));
        assert_eq!(fs::read(&answer).unwrap(), b"mine");
    }

    #[test]
    fn a_list_cannot_name_a_file_elsewhere() {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir(home.path().join("out")).unwrap();
        fs::write(home.path().join("main.c"), "x").unwrap();
        let hash = Fingerprint::of_bytes(b"x");
        let list = format!("a\n{hash} main.c\n{hash} out/../main.c\n");
        fs::write(home.path().join(ANSWER_LIST), list).unwrap();
        drop(open_for("b", home.path()));
        assert!(home.path().join("main.c").exists());
    }

    #[test]
    fn only_one_run_writes_at_a_time() {
        let home = tempfile::tempdir().unwrap();
        let _first = open_for("a", home.path());
        let refusal = AnswerFolder::open(home.path()).err().unwrap();
        assert!(refusal.to_string().starts_with("another run"));
    }
}
