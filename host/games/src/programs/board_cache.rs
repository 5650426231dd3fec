//! The files in which generated boards are kept. Each starts with its board's hash, so one that was cut
//! short or edited is made again, and never played.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_package::folder::{entries, write_if_changed};

/// The folder that holds the boards of one generator with one set of options.
pub struct BoardCache {
    pub folder: PathBuf,
}

impl BoardCache {
    /// Makes `state/boards/NAME` for one version of a game's files, and deletes those of all others.
    /// Returns `None` if the folder is read-only.
    pub fn make_parent(state: &Path, name: &str) -> Option<PathBuf> {
        write_if_changed(&state.join(".gitignore"), b"*\n").ok()?;
        let all = state.join("boards");
        let own = all.join(name);
        for outdated in entries(&all)
            .ok()?
            .into_iter()
            .filter(|folder| *folder != own)
        {
            let _ = fs::remove_dir_all(outdated);
        }
        fs::create_dir_all(&own).ok()?;
        tempfile::tempfile_in(&own).is_ok().then_some(own)
    }

    pub fn file(&self, seed: u64) -> PathBuf {
        self.folder.join(seed.to_string())
    }

    /// The board of a seed, if it is kept whole.
    pub fn read(&self, seed: u64) -> Option<Vec<u8>> {
        let bytes = fs::read(self.file(seed)).ok()?;
        let (hash, board) = bytes.split_first_chunk()?;
        (checksum(seed, board).0 == *hash).then(|| board.to_vec())
    }

    /// Keeps a board. A reader that meets the file half written takes it for missing.
    pub fn write(&self, seed: u64, board: &[u8]) -> Result<()> {
        let bytes = [&checksum(seed, board).0, board].concat();
        fs::create_dir_all(&self.folder)
            .and_then(|()| fs::write(self.file(seed), bytes))
            .with_context(|| format!("cannot write in {}", self.folder.display()))
    }
}

fn checksum(seed: u64, board: &[u8]) -> Fingerprint {
    Fingerprint::of([&seed.to_le_bytes(), board])
}
