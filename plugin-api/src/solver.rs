//! The safe trait that a solver implements, and what it is told.

use std::fmt::{self, Debug, Display};
use std::ops::RangeBounds;
use std::str::FromStr;
use std::time::{Duration, Instant};

use crate::Game;

/// A solver for one game. Each board gets a new one, in a process of its own.
pub trait Solver: Sized + Send + 'static {
    /// The game that it plays.
    type Game: Game;
    /// The solver's name in reports, at most 63 bytes.
    const NAME: &'static str;

    /// Creates the solver for one board. The time that this takes counts against the time limit.
    /// On an error the solver gives up, with the error's text as the reason.
    fn new(setup: &Setup) -> Result<Self, SetupError>;

    /// Chooses the solver's next action. The host calls this repeatedly until the game ends.
    fn next_move(
        &mut self,
        board: &<Self::Game as Game>::Board,
        turn: &Turn,
    ) -> Action<<Self::Game as Game>::Move>;
}

/// A solver's answer to one call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action<M> {
    /// Make this move.
    Play(M),
    /// The answer is complete. For games that do not end by themselves.
    Finish,
    /// Stop without an answer, for this reason.
    GiveUp(String),
}

/// What a solver is told once, before its first move.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    seed: u64,
    params: Vec<(String, String)>,
}

impl Setup {
    /// A setup with no parameters, for calling a solver from a test.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            params: Vec::new(),
        }
    }

    /// Adds a parameter.
    #[must_use]
    pub fn with_param(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.params.push((key.into(), value.into()));
        self
    }

    /// A seed for the solver's random numbers. It depends only on which board this is, and `--seed`.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The value of `--param KEY=VALUE`, if it was given.
    pub fn param<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>, SetupError> {
        let Some((_, value)) = self.params.iter().rfind(|(name, _)| name == key) else {
            return Ok(None);
        };
        value
            .parse()
            .map(Some)
            .map_err(|error| SetupError(format!("bad parameter {key}={value}: {error}")))
    }

    /// Like [`param`](Self::param), and refuses a value outside `range`.
    pub fn param_in<T>(
        &self,
        key: &str,
        range: impl RangeBounds<T> + Debug,
    ) -> Result<Option<T>, SetupError>
    where
        T: FromStr<Err: Display> + PartialOrd + Display,
    {
        match self.param(key)? {
            Some(value) if !range.contains(&value) => Err(SetupError(format!(
                "bad parameter {key}={value}: it must be in {range:?}"
            ))),
            value => Ok(value),
        }
    }

    /// Refuses any parameter whose key is not in `known`.
    pub fn allow_only(&self, known: &[&str]) -> Result<(), SetupError> {
        let mut keys = self.params.iter().map(|(key, _)| key.as_str());
        let Some(key) = keys.find(|key| !known.contains(key)) else {
            return Ok(());
        };
        let known = match known {
            [] => "none".to_owned(),
            keys => keys.join(", "),
        };
        Err(SetupError(format!(
            "unknown parameter {key} (this solver takes {known})"
        )))
    }
}

/// Why a solver cannot start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetupError(String);

impl SetupError {
    /// An error that displays as `reason`.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

impl Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SetupError {}

/// What a solver is told with each call.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    moves_made: usize,
    started: Instant,
    budget: Duration,
}

impl Turn {
    /// A turn that starts now, for calling a solver from a test.
    pub fn new(moves_made: usize, time_left: Duration) -> Self {
        Self {
            moves_made,
            started: Instant::now(),
            budget: time_left,
        }
    }

    /// How many moves have been made: 0 in the first call.
    pub fn moves_made(&self) -> usize {
        self.moves_made
    }

    /// What is left of the board's time limit at this moment, for this move and all later ones.
    pub fn time_left(&self) -> Duration {
        self.budget.saturating_sub(self.started.elapsed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error_message<T: Debug>(result: Result<T, SetupError>) -> String {
        result.unwrap_err().to_string()
    }

    #[test]
    fn parameters_are_parsed_or_refused_by_name() {
        let setup = Setup::new(0).with_param("width", "64");
        assert_eq!(setup.param_in("width", 1..=64), Ok(Some(64)));
        assert_eq!(setup.param::<u8>("depth"), Ok(None));
        assert_eq!(setup.allow_only(&["width"]), Ok(()));
        assert_eq!(
            error_message(setup.param_in("width", 1..=8)),
            "bad parameter width=64: it must be in 1..=8"
        );
        assert!(
            error_message(setup.param::<bool>("width")).starts_with("bad parameter width=64: ")
        );
        assert_eq!(
            error_message(setup.allow_only(&["depth"])),
            "unknown parameter width (this solver takes depth)"
        );
    }
}
