//! Unseen finals: the fingerprint of a set, results fit to publish, and the check of them.

mod publish;
mod verify;

use std::collections::BTreeSet;

use anyhow::Result;

pub use publish::{Extras, plays_of, publish};
pub use verify::{Audit, PlayedSet};

use boardbench_games::boards::BoardSet;
use boardbench_model::fingerprint::Fingerprint;

/// The hashes of some boards' contents. Names, order and repeats do not count, as in a ranking.
pub type BoardHashes = BTreeSet<Fingerprint>;

pub fn contents(set: &BoardSet) -> Result<BoardHashes> {
    (0..set.len())
        .map(|index| Ok(set.board(index)?.id.hash))
        .collect()
}

/// Organisers publish this, so the way it is computed never changes.
pub fn fingerprint(boards: &BoardHashes) -> Fingerprint {
    let hashes = boards.iter().map(|hash| &hash.0[..]);
    Fingerprint::of([&b"boardbench set"[..]].into_iter().chain(hashes))
}
