//! What rankings, reports and the store know of a game.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GameInfo {
    /// As plugins and the command line spell it.
    pub name: String,
    /// Covers the settings and programs that decide boards and rulings. A built-in game has none,
    /// since it never changes.
    pub version: Option<Fingerprint>,
    pub goal: Goal,
    pub measure: Measure,
}

/// Which scores are the good ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Lower,
    Higher,
}

/// How a solver's scores on many boards add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    Mean,
    /// The mean of its score as a share of the best on each board.
    Relative,
    /// The mean of its place on each board.
    Rank,
}

impl fmt::Display for GameInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        (self.version.iter()).try_for_each(|it| write!(f, " (version {})", it.short()))
    }
}

impl GameInfo {
    /// What its answers are counted in.
    pub fn answer_unit(&self) -> &'static str {
        match self.version {
            Some(_) => "line",
            None => "move",
        }
    }

    /// A board's hash, unless the game is built in and has its own way. It covers the version, so
    /// neither a stored play nor a final's fingerprint outlives a change of the judge.
    pub fn hash_of(&self, board: &[u8]) -> Option<Fingerprint> {
        let version = self.version?;
        Some(Fingerprint::of([
            b"boardbench board",
            self.name.as_bytes(),
            &version.0,
            board,
        ]))
    }
}

impl Goal {
    /// Orders scores with the best first.
    pub fn cost(self, score: f64) -> f64 {
        match self {
            Self::Lower => score,
            Self::Higher => -score,
        }
    }
}

impl Measure {
    /// Which of its values are the good ones, in a game with this goal.
    pub fn goal(self, of_scores: Goal) -> Goal {
        match self {
            Self::Mean => of_scores,
            Self::Relative => Goal::Higher,
            Self::Rank => Goal::Lower,
        }
    }

    /// What people call its figure.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Mean => "mean score",
            Self::Relative => "relative score",
            Self::Rank => "mean rank",
        }
    }
}
