//! What is known about a play: one solver on one board. Reports read this and nothing else.

use std::sync::Arc;
use std::time::SystemTime;

use super::board::{Board, BoardId, Features, Role};
use super::conditions::Conditions;
use super::entrant::Entrant;
use super::outcome::Outcome;
use super::setup::Setup;
use super::transcript::Transcript;

/// A play's row in its store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RecordId(pub i64);

/// Identifies one run of a command: the time at which it began to play, in nanoseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunId(pub i64);

impl RunId {
    /// The id of a run that begins now.
    pub fn now() -> Self {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self(elapsed.as_nanos() as i64)
    }
}

/// How a play came about. The run tells whether the machine's speed, which drifts between runs, can
/// set two plays apart.
#[derive(Clone, Copy, Debug, Default)]
pub struct Provenance {
    /// The run that made the play. Stores before format 3 did not keep it.
    pub run: Option<RunId>,
    /// If the solver has repeated its answers in a later run, the most by which its score changed. That
    /// is zero unless time is a part of the score.
    pub repeated_within: Option<f64>,
    /// The seed that the solver was given, in a game of programs. There it depends on the name under
    /// which the board was played, and a board may have several.
    pub solver_seed: Option<u64>,
}

/// Where time is part of the score, the same answers score a little differently each time. That
/// decides nothing while the two solvers' changes add up to at most this share of the gap between them.
pub const TOLERATED_CHANGE: f64 = 0.05;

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
    pub origin: Provenance,
    /// Whether a run took it from the store and did not play it.
    pub reused: bool,
}

impl Record {
    /// Whether the machine's drift cannot have set two plays on one board apart: they were made side
    /// by side, or both solvers repeat their answers and the clock counts for little beside the gap.
    pub fn is_comparable_with(&self, other: &Self) -> bool {
        if self.origin.run.is_some() && self.origin.run == other.origin.run {
            return true;
        }
        let changes = self
            .origin
            .repeated_within
            .zip(other.origin.repeated_within);
        let scores = self.outcome.score().zip(other.outcome.score());
        changes.is_some_and(|(own, others)| {
            scores.is_none_or(|(a, b)| own + others <= TOLERATED_CHANGE * (a - b).abs())
        })
    }

    /// The seed that the solver was given.
    pub fn solver_seed(&self) -> u64 {
        let by_rule = || self.conditions.solver_seed(&self.board);
        self.origin.solver_seed.unwrap_or_else(by_rule)
    }

    /// Which of its board's runs the play is, from 0.
    pub fn run_index(&self) -> usize {
        self.conditions.seed.wrapping_sub(self.first_seed()) as usize
    }

    /// The conditions of the first run on the play's board. Plays are ranked together if they
    /// share these.
    pub fn ranked_conditions(&self) -> Arc<Conditions> {
        match self.run_index() {
            0 => self.conditions.clone(),
            _ => Arc::new(self.conditions.with_seed(self.first_seed())),
        }
    }

    fn first_seed(&self) -> u64 {
        let runs = self.board.membership.runs;
        runs.map_or(self.conditions.seed, |runs| runs.first_seed)
    }

    /// Whether the play's board is still in its set, and its version of the game is the latest.
    pub fn is_present(&self) -> bool {
        self.board.membership.role != Role::Former
    }

    /// Whether the play is of an entry that has been handed in again or withdrawn since.
    pub fn is_resubmitted(&self) -> bool {
        self.entrant.is_earlier && self.entrant.version.is_entry()
    }

    /// Whether the board is of a set with a secret.
    pub fn is_on_sealed_board(&self) -> bool {
        self.board.is_sealed()
    }
}

impl BoardId {
    /// Whether it is of a set with a secret. Only such boards are named `FILE.toml:NUMBER`.
    pub fn is_sealed(&self) -> bool {
        let set = self.name.rsplit_once(':');
        set.is_some_and(|(file, _)| file.to_lowercase().ends_with(".toml"))
    }
}

/// One play with its board and its transcript.
#[derive(Clone)]
pub struct Played {
    pub record: Record,
    pub board: Board,
    /// The board's features, as far as this play shows them.
    pub features: Features,
    pub transcript: Transcript,
}

impl Played {
    /// About how many bytes of memory the play takes.
    pub fn size(&self) -> usize {
        self.board.size() + self.transcript.size()
    }
}
