//! What is known about a play: one solver on one board. Reports read this and nothing else.

use std::sync::Arc;
use std::time::SystemTime;

use super::board::{Board, BoardId, Features};
use super::conditions::Conditions;
use super::entrant::Entrant;
use super::outcome::Outcome;
use super::setup::Setup;
use super::transcript::Transcript;

/// A play's row in its store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RecordId(pub i64);

/// One play, light enough to keep 100,000 of.
#[derive(Clone)]
pub struct Record {
    /// Set when the play is saved.
    pub id: RecordId,
    pub entrant: Arc<Entrant>,
    pub board: Arc<BoardId>,
    pub conditions: Arc<Conditions>,
    pub setup: Arc<Setup>,
    pub outcome: Outcome,
    pub ended: SystemTime,
    /// Whether a run took it from the store and did not play it.
    pub reused: bool,
}

impl Record {
    /// Whether it is of an entry that has been handed in again or withdrawn since.
    pub fn is_resubmitted(&self) -> bool {
        self.entrant.is_earlier && self.entrant.version.is_entry()
    }

    /// Only the boards of a set with a secret are named `FILE.toml:NUMBER`.
    pub fn is_on_sealed_board(&self) -> bool {
        let set = self.board.name.rsplit_once(':');
        set.is_some_and(|(file, _)| file.to_lowercase().ends_with(".toml"))
    }
}

/// One play, whole.
#[derive(Clone)]
pub struct Played {
    pub record: Record,
    pub board: Board,
    /// The board's, as far as this play shows them.
    pub features: Features,
    pub transcript: Transcript,
}

impl Played {
    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        let Transcript {
            answer,
            replies,
            log,
            ..
        } = &self.transcript;
        self.board.bytes.len() + answer.len() + replies.bytes().len() + log.len()
    }
}
