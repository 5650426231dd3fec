//! Picks boards by their features, and by the counters of the plays on them.

use std::collections::HashSet;
use std::fmt;
use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::RangeBounds;
use std::str::FromStr;

use anyhow::{Context, Result};

use super::facts::Facts;
use super::fingerprint::Fingerprint;
use super::record::Record;

/// One test of a named number, such as `cells>=400`.
#[derive(Clone, Debug)]
pub struct Filter {
    pub name: String,
    range: (Bound<f64>, Bound<f64>),
    is_negated: bool,
    written: String,
}

impl Filter {
    /// Whether `value` passes the test.
    pub fn admits(&self, value: f64) -> bool {
        self.range.contains(&value) != self.is_negated
    }

    fn parse(text: &str) -> Option<Self> {
        let is_sign = |character| "<>=!".contains(character);
        let (name, test) = text.split_at(text.find(is_sign)?);
        let (sign, value) = test.split_at(test.find(|character| !is_sign(character))?);
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
        };
        let range = match sign {
            "<" => (Unbounded, Excluded(number(value)?)),
            "<=" => (Unbounded, Included(number(value)?)),
            ">" => (Excluded(number(value)?), Unbounded),
            ">=" => (Included(number(value)?), Unbounded),
            "=" | "==" | "!=" => {
                let (low, high) = value.split_once("..").unwrap_or((value, value));
                (Included(number(low)?), Included(number(high)?))
            }
            _ => return None,
        };
        Some(Self {
            name: Some(name.trim())
                .filter(|name| !name.is_empty())?
                .to_owned(),
            range,
            is_negated: sign == "!=",
            written: text.trim().to_owned(),
        })
    }
}

impl FromStr for Filter {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).context(
            "a test is a name, one of < <= = != >= >, and a number, as in 'cells>=400' or \
             'cells=100..400'; quote it for the shell",
        )
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

/// Whether every filter passes. `value` looks a number up by name, and a missing one fails.
pub fn passes(filters: &[Filter], value: impl Fn(&str) -> Option<f64>) -> bool {
    filters
        .iter()
        .all(|filter| value(&filter.name).is_some_and(|number| filter.admits(number)))
}

/// The boards on which any play passes every test. Whole boards are picked, so that the solvers
/// are still compared on the same ones.
pub fn boards<'a>(
    filters: &[Filter],
    plays: impl IntoIterator<Item = &'a Record>,
    facts: &Facts,
) -> HashSet<Fingerprint> {
    let passing = plays
        .into_iter()
        .filter(|play| passes(filters, |name| facts.value(play, name)));
    passing.map(|play| play.board.hash).collect()
}

/// The filters in words, such as "cells>400 and iters<10".
pub fn describe(filters: &[Filter]) -> String {
    let written: Vec<String> = filters.iter().map(Filter::to_string).collect();
    written.join(" and ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sign_admits_its_values() {
        for (text, expected) in [
            ("n<2", &[1.0][..]),
            ("n <= 2", &[1.0, 2.0]),
            ("n>2", &[3.0]),
            ("n>=2e0", &[2.0, 3.0]),
            ("n=2", &[2.0]),
            ("n!=2", &[1.0, 3.0]),
            ("n=-1.5..2", &[1.0, 2.0]),
        ] {
            let filter: Filter = text.parse().unwrap();
            let admitted: Vec<f64> = [1.0, 2.0, 3.0]
                .into_iter()
                .filter(|&value| filter.admits(value))
                .collect();
            assert_eq!(filter.name, "n");
            assert_eq!(admitted, expected);
        }
        for text in ["n", "n>", ">2", "n=>2", "n<NaN", "n<1..2", "n=1.."] {
            assert!(text.parse::<Filter>().is_err(), "{text}");
        }
    }
}
