//! What rankings, reports and the store know of a game.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GameInfo {
    /// As plugins and the command line spell it.
    pub name: String,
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
}
