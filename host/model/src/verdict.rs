//! The classes of a play's end that users see.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// How a solver's play ended. A failure of the host is an error, never a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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

    /// The verdict as users read it and stores keep it, such as `illegal-move`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// Whether a stored play with this verdict stands for a new one. A library that is missing now
    /// may be there next time, a judge may do better, and the machine may be idle.
    pub fn is_reusable(self, was_kept_waiting: bool) -> bool {
        !matches!(self, Self::LoadError | Self::JudgeError) && !was_kept_waiting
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
