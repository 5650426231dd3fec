//! How a play ended.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::text::wording;

/// How a solver's play ended. A failure of the host is an error, never a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verdict {
    Ok,
    IllegalMove,
    GaveUp,
    Timeout,
    MoveLimit,
    MemoryLimit,
    Crash,
    LoadError,
    /// The game's own judge gave no ruling.
    JudgeError,
}

impl Verdict {
    const NAMES: [(Self, &'static str); 9] = [
        (Self::Ok, "ok"),
        (Self::IllegalMove, "illegal-move"),
        (Self::GaveUp, "gave-up"),
        (Self::Timeout, "timeout"),
        (Self::MoveLimit, "move-limit"),
        (Self::MemoryLimit, "memory-limit"),
        (Self::Crash, "crash"),
        (Self::LoadError, "load-error"),
        (Self::JudgeError, "judge-error"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// Whether a stored play with this verdict stands for a new one. A library that is missing now
    /// may be there next time, a judge may do better, and the machine may be idle.
    pub fn is_reusable(self, was_kept_waiting: bool) -> bool {
        !matches!(self, Self::LoadError | Self::JudgeError)
            && (self == Self::Ok || !was_kept_waiting)
    }

    pub fn because(self, cause: impl Into<String>) -> Failure {
        Failure {
            verdict: self,
            cause: cause.into(),
            words: None,
            advice: None,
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

/// A verdict other than `ok`, and what led to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    /// What happened, which anyone may read.
    pub cause: String,
    /// The last line of the solver's log, or for a `load-error` what its compiler said. They are
    /// as private as its source.
    pub words: Option<String>,
    /// What the solver's author can do about it.
    pub advice: Option<String>,
}

// How the causes of failed builds start. Stores keep them, and nothing else tells such a failure.
const NOT_COMPILED: &str = "it does not compile:";
const NOT_BUILT: &str = "it cannot be built: ";
const BUILT_TOO_SLOWLY: &str = "its build took over ";

impl Failure {
    /// A build command has failed.
    pub fn to_compile() -> Self {
        Verdict::LoadError.because(NOT_COMPILED)
    }

    /// Whatever has stopped a build. An error that is itself a failure keeps its parts.
    pub fn to_build(error: anyhow::Error) -> Self {
        let other = |error| Verdict::LoadError.because(format!("{NOT_BUILT}{error:#}"));
        error.downcast().unwrap_or_else(other)
    }

    pub fn to_build_within(limit: Duration) -> Self {
        let limit = wording::exact_time(limit);
        Verdict::LoadError.because(format!("{BUILT_TOO_SLOWLY}{limit}"))
    }

    /// Whether [`Self::to_compile`] or [`Self::to_build`] made it.
    pub fn is_of_build(&self) -> bool {
        let starts = |start| self.cause.starts_with(start);
        self.verdict == Verdict::LoadError && (starts(NOT_COMPILED) || starts(NOT_BUILT))
    }

    /// The limit of [`Self::to_build_within`].
    pub fn build_time_limit(&self) -> Option<Duration> {
        humantime::parse_duration(self.cause.strip_prefix(BUILT_TOO_SLOWLY)?).ok()
    }

    /// Adds to a timeout what its answer would have scored, if that was legal.
    pub fn with_late_score(mut self, score: Option<f64>) -> Self {
        if let Some(score) = score.filter(|_| self.verdict == Verdict::Timeout) {
            self.cause += &format!(
                "; its late answer would score {}",
                (score * 1e4).round() / 1e4
            );
        }
        self
    }

    /// A `load-error`. An error that is itself a failure keeps its parts.
    pub fn to_load(error: anyhow::Error) -> Self {
        let other = |error| Verdict::LoadError.because(format!("{error:#}"));
        error.downcast().unwrap_or_else(other)
    }

    pub fn with_words(self, words: Option<String>) -> Self {
        Self { words, ..self }
    }

    pub fn with_advice(self, advice: &str) -> Self {
        let advice = Some(advice.to_owned());
        Self { advice, ..self }
    }

    /// Without the solver's words, and any advice that they gave rise to.
    pub fn public(self) -> Self {
        match self.words {
            Some(_) => self.verdict.because(self.cause),
            None => self,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        match (&self.words, self.verdict) {
            (None, _) => {}
            (Some(words), Verdict::LoadError) => write!(f, "\n{words}")?,
            (Some(words), _) => write!(f, "; it printed '{words}'")?,
        }
        (self.advice.iter()).try_for_each(|advice| write!(f, "; {advice}"))
    }
}

impl std::error::Error for Failure {}

/// The figures of one play.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The official score, or why there is none.
    pub result: Result<f64, Failure>,
    /// What the solver is charged.
    pub time: Duration,
    /// Of all the play's processes, the worker's own share included.
    pub cpu_time: Duration,
    /// For how long other work kept it from its core, if that may have changed the outcome.
    /// Otherwise zero.
    pub waited: Duration,
    /// Resident bytes.
    pub peak_memory: u64,
    pub move_count: usize,
}

impl Outcome {
    /// A play that failed before it began.
    pub fn unplayed(failure: Failure) -> Self {
        Self {
            result: Err(failure),
            time: Duration::ZERO,
            cpu_time: Duration::ZERO,
            waited: Duration::ZERO,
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

    pub fn was_kept_waiting(&self) -> bool {
        !self.waited.is_zero()
    }

    pub fn detail(&self) -> Option<String> {
        self.failure().map(Failure::to_string)
    }
}
