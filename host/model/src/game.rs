//! What rankings, reports and the store know of a game.

use std::fmt;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GameInfo {
    /// The game's name, as plugins and the command line spell it.
    pub name: String,
    /// A hash of the settings and programs that decide boards and rulings. A built-in game has
    /// none, since it never changes.
    pub version: Option<Fingerprint>,
    pub goal: Goal,
    pub measure: Measure,
    /// What a failure costs, unless a set has a rule of its own.
    pub failure: FailureRule,
    /// Whether the game's rules give a negative score a relative score of zero.
    pub counts_negative_as_zero: bool,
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
    /// The mean of the solver's scores.
    Mean,
    /// The mean of the solver's score as a share of the best on each board.
    Relative,
    /// The mean of the solver's place on each board.
    Rank,
}

/// What it costs a solver to fail on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailureRule {
    /// A failure costs its board alone, which earns a score of zero or the last place.
    Zero,
    /// A failure costs the contest: the solver ranks below all that never failed.
    Eliminate,
}

/// All the rules by which plays add up to a ranking or a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scoring {
    pub goal: Goal,
    pub measure: Measure,
    pub failure: FailureRule,
    /// Whether a negative score has a relative score of zero. Otherwise it has none.
    pub counts_negative_as_zero: bool,
}

impl fmt::Display for GameInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.version {
            Some(version) => write!(f, "{} (version {})", self.name, version.short()),
            None => f.write_str(&self.name),
        }
    }
}

/// Where a game's rules are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    /// In the host. Boards are grids, and answers are moves.
    BuiltIn,
    /// In the game's own programs. Boards and answers are text.
    Programs,
}

impl GameInfo {
    pub fn kind(&self) -> GameKind {
        match self.version {
            Some(_) => GameKind::Programs,
            None => GameKind::BuiltIn,
        }
    }

    /// What the length of an answer is counted in: "line" or "move".
    pub fn answer_unit(&self) -> &'static str {
        match self.kind() {
            GameKind::Programs => "line",
            GameKind::BuiltIn => "move",
        }
    }

    /// A board's hash, unless the game is built in and has its own way. It covers the version, so
    /// neither a stored play nor a final's fingerprint outlives a change of the judge.
    pub fn hash_of(&self, board: &[u8], reference: Option<&[u8]>) -> Option<Fingerprint> {
        let version = self.version?;
        let parts = [b"boardbench board", self.name.as_bytes(), &version.0, board];
        Some(Fingerprint::of(parts.into_iter().chain(reference)))
    }
}

impl Goal {
    /// Turns a score into a number of which less is better.
    pub fn cost(self, score: f64) -> f64 {
        match self {
            Self::Lower => score,
            Self::Higher => -score,
        }
    }
}

impl Measure {
    /// Which values of this measure are the good ones, in a game whose scores have the given goal.
    pub fn goal(self, of_scores: Goal) -> Goal {
        match self {
            Self::Mean => of_scores,
            Self::Relative => Goal::Higher,
            Self::Rank => Goal::Lower,
        }
    }

    /// The measure's name in a sentence, such as "mean score".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Mean => "mean score",
            Self::Relative => "relative score",
            Self::Rank => "mean rank",
        }
    }

    /// The rule of a game that has this measure and no `failure` key.
    pub fn default_failure_rule(self) -> FailureRule {
        match self {
            Self::Mean => FailureRule::Eliminate,
            Self::Relative | Self::Rank => FailureRule::Zero,
        }
    }
}

impl FailureRule {
    /// Reads the value of a `failure` key.
    pub fn parse(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "zero" => Ok(Self::Zero),
            "eliminate" => Ok(Self::Eliminate),
            _ => bail!("failure is \"zero\" or \"eliminate\""),
        }
    }

    /// Returns the rule, unless it would reward a failure in a game with this goal and measure.
    pub fn check(self, goal: Goal, measure: Measure) -> Result<Self> {
        ensure!(
            (self, goal, measure) != (Self::Zero, Goal::Lower, Measure::Mean),
            "where lower is better, a zero would improve a solver's mean score; write \
             failure = \"eliminate\", or give the game measure = \"relative\" or \"rank\""
        );
        Ok(self)
    }
}

impl Scoring {
    /// The rules of a game that states only its goal and its measure.
    pub fn new(goal: Goal, measure: Measure) -> Self {
        Self {
            goal,
            measure,
            failure: measure.default_failure_rule(),
            counts_negative_as_zero: false,
        }
    }

    /// Whether a failed board goes into the mean score, as a score of zero.
    pub fn counts_failure_as_zero(self) -> bool {
        self.measure == Measure::Mean && self.failure == FailureRule::Zero
    }

    /// Which values of the measure are the good ones.
    pub fn measure_goal(self) -> Goal {
        self.measure.goal(self.goal)
    }

    /// The rules to go by where the scores do not fit the measure. The mean score stands in for a
    /// relative one. But a zero is no penalty among such scores, so if failures must be priced,
    /// places are used.
    pub fn substitute(self, has_failures: bool) -> Self {
        let measure = match self.measure {
            _ if has_failures && self.failure == FailureRule::Zero => Measure::Rank,
            Measure::Relative => Measure::Mean,
            other => other,
        };
        Self { measure, ..self }
    }
}
