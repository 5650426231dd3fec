//! Keeps what an uncontained program writes beside itself, such as a log, out of its version.
//!
//! Only playing shows which files those are. So when a run ends, the data files that appeared or
//! changed in it are noted in the program's folder. Each stays out of the hash for as long as it is
//! as the run left it: an edit brings it back.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::language::is_code;
use super::pinned::Pinned;
use super::tree::NOTE;
use boardbench_model::fingerprint::Fingerprint;

/// Files by their names in the folder, and their content.
type Noted = BTreeSet<(Option<PathBuf>, Fingerprint)>;

pub fn noted(folder: &Path) -> Noted {
    let bytes = fs::read(folder.join(NOTE)).unwrap_or_default();
    postcard::from_bytes(&bytes).unwrap_or_default()
}

/// `before` are a program's files before it ran, and `now` those that it has now. `name` gives a
/// file's path from `folder`.
pub fn note<'a>(
    folder: &Path,
    before: &[Pinned],
    now: impl Iterator<Item = &'a PathBuf>,
    name: impl Fn(&Path) -> Option<PathBuf>,
) -> Result<()> {
    let kept = before
        .iter()
        .filter(|it| !it.may_be_output || !it.has_changed());
    let kept: BTreeSet<&PathBuf> = kept.map(|it| &it.file).collect();
    let written = now.filter(|it| !kept.contains(it) && !is_code(it));
    let written = written.filter_map(|it| Some((name(it)?, Fingerprint::of_file(it).ok()?)));
    let mut now: Noted = written.map(|(name, hash)| (Some(name), hash)).collect();
    // Other programs may work in the same folder.
    let before = noted(folder);
    let names: BTreeSet<_> = now.iter().map(|(name, _)| name.clone()).collect();
    now.extend(before.iter().filter(|it| !names.contains(&it.0)).cloned());
    if now != before {
        fs::write(folder.join(NOTE), postcard::to_stdvec(&now)?)?;
    }
    Ok(())
}
