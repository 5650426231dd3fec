//! A difference between two solvers that is too small to matter.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Margin {
    /// A margin in points of the game's own score, whatever its measure.
    Score(f64),
    /// In the game's measure: hundredths of A's mean score, of the best score, or of a place.
    Percent(f64),
}

impl FromStr for Margin {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let size = |text: &str| {
            text.parse()
                .ok()
                .filter(|size: &f64| size.is_finite() && *size >= 0.0)
        };
        let margin = match text.strip_suffix('%') {
            Some(percent) => size(percent).map(Self::Percent),
            None => size(text).map(Self::Score),
        };
        margin.context(
            "a margin is a difference in score or a percentage, 0 or more, such as 0.5 or 1%",
        )
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Score(score) => write!(f, "{score}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}
