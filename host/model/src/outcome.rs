//! How a play ended.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::cause::{Cause, FailureNote};
pub use crate::verdict::Verdict;

impl Verdict {
    /// A failure with this verdict that is known only by its sentence, as in an old store. A new
    /// failure is made from a [`Cause`].
    pub fn because(self, sentence: impl Into<String>) -> Failure {
        Failure::from(Cause::Untyped {
            verdict: self,
            sentence: sentence.into(),
        })
    }
}

/// A verdict other than `ok`, and what led to it. Make one with `Failure::from(cause)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// Always the verdict of `cause`.
    pub verdict: Verdict,
    /// What happened. Anyone may read it, and the notes.
    pub cause: Box<Cause>,
    pub notes: Vec<FailureNote>,
    /// The line of the solver's log that names the fault, or what its compiler or the judge
    /// printed. These words are as private as the solver's source.
    pub words: Option<String>,
    /// What the solver's author can do about it.
    pub advice: Option<String>,
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self {
            verdict: cause.verdict(),
            cause: Box::new(cause),
            notes: Vec::new(),
            words: None,
            advice: None,
        }
    }
}

impl Failure {
    /// The failure of a solver whose build command has failed.
    pub fn to_compile() -> Self {
        Cause::NotCompiled.into()
    }

    /// The failure of a solver whose build met `error`. An error that is a `Failure` stays as it is.
    pub fn to_build(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|error| {
            let reason = format!("{error:#}");
            Cause::NotBuilt { reason }.into()
        })
    }

    /// The failure of a solver whose build took longer than `limit`.
    pub fn to_build_within(limit: Duration) -> Self {
        Cause::BuildOverTime { limit }.into()
    }

    /// The failure of a build that passed this memory limit, in bytes.
    pub fn to_build_in_memory(limit: u64) -> Self {
        Cause::BuildOverMemory { limit }.into()
    }

    /// The failure of a solver whose loading met `error`. An error that is a `Failure` stays as it
    /// is.
    pub fn to_load(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|error| {
            let reason = format!("{error:#}");
            Cause::NotLoaded { reason }.into()
        })
    }

    /// Whether the solver's build failed, other than by passing a limit.
    pub fn is_of_build(&self) -> bool {
        matches!(*self.cause, Cause::NotCompiled | Cause::NotBuilt { .. })
    }

    /// The time limit that the solver's build passed, if that is the cause.
    pub fn build_time_limit(&self) -> Option<Duration> {
        match *self.cause {
            Cause::BuildOverTime { limit } => Some(limit),
            _ => None,
        }
    }

    /// Adds a note, if one is given.
    pub fn with_note(mut self, note: impl Into<Option<FailureNote>>) -> Self {
        self.notes.extend(note.into());
        self
    }

    pub fn with_words(self, words: Option<String>) -> Self {
        Self { words, ..self }
    }

    pub fn with_advice(self, advice: &str) -> Self {
        let advice = Some(advice.to_owned());
        Self { advice, ..self }
    }

    /// This failure as others may see it: without the quoted words, or advice that they led to.
    pub fn public(mut self) -> Self {
        if self.words.take().is_some() {
            self.advice = None;
        }
        self
    }

    /// The cause and its notes as one sentence, without the quoted words and the advice.
    pub fn sentence(&self) -> String {
        let mut sentence = self.cause.to_string();
        for note in &self.notes {
            sentence = match note {
                FailureNote::Place { .. } => format!("{note}: {sentence}"),
                _ => format!("{sentence}; {note}"),
            };
        }
        sentence
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence())?;
        match &self.words {
            Some(words) if *self.cause == Cause::NotCompiled => write!(f, ":\n{words}")?,
            Some(words) if self.verdict == Verdict::LoadError => write!(f, "\n{words}")?,
            Some(words) => write!(f, "; it printed '{words}'")?,
            None => {}
        }
        if let Some(advice) = &self.advice {
            write!(f, "; {advice}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Failure {}

/// The figures of one play.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The official score, or why there is none.
    pub result: Result<f64, Failure>,
    /// The time that the solver is charged.
    pub time: Duration,
    /// The processor time of all the solver's processes, the worker's own share included.
    pub cpu_time: Duration,
    /// For how long other work kept the solver from its core, if that may have changed the outcome.
    /// Otherwise zero.
    pub waited: Duration,
    /// The most resident memory that the solver used, in bytes.
    pub peak_memory: u64,
    /// The moves of a built-in game, or else the lines of the answer.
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

    /// Whether other work on the solver's core may have changed this outcome.
    pub fn was_kept_waiting(&self) -> bool {
        !self.waited.is_zero()
    }

    /// The name of the failure's cause, such as `over-time`.
    pub fn cause_name(&self) -> Option<String> {
        self.failure().map(|failure| failure.cause.name())
    }

    /// The failure in words, with what it quotes and its advice.
    pub fn detail(&self) -> Option<String> {
        self.failure().map(Failure::to_string)
    }
}
