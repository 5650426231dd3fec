//! What is known about a game once it has been played. Reports read this and nothing else.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::boards::{Board, BoardId};
use crate::model::fingerprint::Fingerprint;
use crate::model::params::{self, Params};
use crate::model::setup::Setup;

/// How a solver's game ended. A failure of the host is an error, never a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Ok,
    IllegalMove,
    GaveUp,
    Timeout,
    MoveLimit,
    MemoryLimit,
    Crash,
    LoadError,
}

impl Verdict {
    const NAMES: [(Self, &'static str); 8] = [
        (Self::Ok, "ok"),
        (Self::IllegalMove, "illegal-move"),
        (Self::GaveUp, "gave-up"),
        (Self::Timeout, "timeout"),
        (Self::MoveLimit, "move-limit"),
        (Self::MemoryLimit, "memory-limit"),
        (Self::Crash, "crash"),
        (Self::LoadError, "load-error"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn because(self, detail: impl Into<String>) -> Failure {
        Failure {
            verdict: self,
            detail: detail.into(),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Verdict {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::NAMES.iter().find(|(_, name)| *name == text);
        Ok(found
            .with_context(|| format!("'{text}' is not a verdict"))?
            .0)
    }
}

/// A verdict other than `ok`, with its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub verdict: Verdict,
    pub detail: String,
}

/// The figures of one game.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The official score, or why there is none.
    pub result: Result<f64, Failure>,
    /// What the solver is charged.
    pub time: Duration,
    /// Of all the game's processes, the worker's own share included.
    pub cpu_time: Duration,
    /// Resident bytes.
    pub peak_memory: u64,
    pub move_count: usize,
}

impl Outcome {
    /// A game that failed before it began.
    pub fn unplayed(failure: Failure) -> Self {
        Self {
            result: Err(failure),
            time: Duration::ZERO,
            cpu_time: Duration::ZERO,
            peak_memory: 0,
            move_count: 0,
        }
    }

    pub fn score(&self) -> Option<f64> {
        self.result.as_ref().ok().copied()
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.result.as_ref().err()
    }

    pub fn verdict(&self) -> Verdict {
        self.failure()
            .map_or(Verdict::Ok, |failure| failure.verdict)
    }

    pub fn detail(&self) -> Option<&str> {
        self.failure().map(|failure| failure.detail.as_str())
    }
}

/// The bulky part of a game, which stays in the store until it is needed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transcript {
    /// One a line, in the game's notation. After an illegal move, that move is the last.
    pub moves: String,
    /// The head and tail of what the solver printed.
    pub log: String,
}

/// What a game is played under, apart from its solver and board.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Conditions {
    pub seed: u64,
    pub time_limit: Duration,
    pub memory_limit: u64,
    /// The extra paths that a contained solver may read; `None` if solvers are not contained.
    pub sandbox: Option<Vec<PathBuf>>,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            seed: 0,
            time_limit: Duration::from_secs(10),
            memory_limit: 1 << 30,
            sandbox: Some(Vec::new()),
        }
    }
}

impl Conditions {
    /// Every solver gets the same seed on a board, whatever the order of play. It comes from the
    /// board's content, so it tells a solver nothing of where the board came from.
    pub fn solver_seed(&self, board: &BoardId) -> u64 {
        Fingerprint::of([&self.seed.to_le_bytes()[..], &board.hash.0]).word()
    }
}

/// One build of a solver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    pub name: String,
    pub hash: Fingerprint,
    /// Counts the versions of this name in one store, from 1.
    pub number: u32,
    pub tags: Vec<String>,
    /// The argument of `run` that selected it when it was current.
    pub selector: String,
    pub first_run: SystemTime,
}

/// A version with its parameters: one row of a ranking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    /// Tells it from the others that it is shown with. See [`label`].
    pub label: String,
    pub version: Version,
    /// Whether the version has to be named, since the solver's name alone means another.
    pub is_earlier: bool,
    pub params: Params,
}

/// Labels each entrant `NAME`, adding `@VERSION` to an earlier version, and `[KEY=VALUE]` for
/// the parameters in which entrants of one name differ.
pub fn label(entrants: &mut [Entrant]) {
    for index in 0..entrants.len() {
        let Entrant {
            version,
            params,
            is_earlier,
            ..
        } = &entrants[index];
        let mut label = version.name.clone();
        if *is_earlier {
            let number = version.number.to_string();
            label += &format!("@{}", version.tags.first().unwrap_or(&number));
        }
        let namesakes = entrants
            .iter()
            .filter(|other| other.version.name == version.name);
        let differs = |&(key, value): &(&String, &String)| {
            namesakes
                .clone()
                .any(|other| other.params.get(key) != Some(value))
        };
        let differences = params::write(params.iter().filter(differs));
        if !differences.is_empty() {
            label += &format!("[{differences}]");
        }
        entrants[index].label = label;
    }
}

/// A game's row in its store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RecordId(pub i64);

/// One game, light enough to keep 100,000 of.
#[derive(Clone)]
pub struct Record {
    /// Set when the game is saved.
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

/// One game, whole.
#[derive(Clone)]
pub struct Played {
    pub record: Record,
    pub board: Board,
    pub transcript: Transcript,
}
