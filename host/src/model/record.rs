//! What is known about a play: one solver on one board. Reports read this and nothing else.

use std::sync::Arc;
use std::time::SystemTime;

use super::board::{Board, BoardId};
use super::conditions::Conditions;
use super::entrant::Entrant;
use super::outcome::{Outcome, Transcript};
use super::setup::Setup;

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

/// One play, whole.
#[derive(Clone)]
pub struct Played {
    pub record: Record,
    pub board: Board,
    pub transcript: Transcript,
}
