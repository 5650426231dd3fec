//! Keeps what an uncontained solver writes beside itself, such as a log, out of its version.
//!
//! Only playing shows which files those are. So when a run ends, the data files that appeared or
//! changed in it are noted in the solver's folder. Each stays out of the hash for as long as it is
//! as the run left it: an edit brings it back.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::language::is_code;
use super::tree::NOTE;
use super::{FileList, Program};
use crate::model::fingerprint::Fingerprint;
use crate::solvers::pinned::Pinned;

/// Files by their names in the folder, and their content.
type Noted = BTreeSet<(Option<PathBuf>, Fingerprint)>;

pub fn noted(folder: &Path) -> Noted {
    let bytes = fs::read(folder.join(NOTE)).unwrap_or_default();
    postcard::from_bytes(&bytes).unwrap_or_default()
}

/// Writes the note when it is dropped.
pub struct WrittenFiles {
    pub program: Program,
    /// Its files before it played.
    pub before: Vec<Pinned>,
}

impl WrittenFiles {
    fn note(&self) -> Result<()> {
        let (list, folder) = (FileList::of(&self.program)?, &self.program.folder);
        let kept = (self.before.iter()).filter(|it| !it.may_be_output || !it.has_changed());
        let kept: BTreeSet<&PathBuf> = kept.map(|it| &it.file).collect();
        let written = list
            .hashed()
            .filter(|it| !kept.contains(it) && !is_code(it));
        let written =
            written.filter_map(|it| Some((list.name(it)?, Fingerprint::of_file(it).ok()?)));
        let mut now: Noted = written.map(|(name, hash)| (Some(name), hash)).collect();
        // Other solvers may work in the same folder.
        let before = noted(folder);
        let names: BTreeSet<_> = now.iter().map(|(name, _)| name.clone()).collect();
        now.extend(before.iter().filter(|it| !names.contains(&it.0)).cloned());
        if now != before {
            fs::write(folder.join(NOTE), postcard::to_stdvec(&now)?)?;
        }
        Ok(())
    }
}

impl Drop for WrittenFiles {
    fn drop(&mut self) {
        // Without the note, the solver only plays again.
        let _ = self.note();
    }
}
