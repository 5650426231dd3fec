//! The parameters that are tuned, and the values that each may take.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use boardbench_model::params::{self, Params};
use rand::RngExt;

use crate::Random;

const MAX_PARAMETERS: usize = 32;
const MAX_CHOICES: usize = 64;
/// Every integer up to this size is exact as an `f64`.
const MAX_MAGNITUDE: f64 = 1e15;

/// One coordinate for each parameter: from 0 to 1 along a range, or the index of a choice.
pub type Setting = Vec<f64>;

#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    Range {
        low: f64,
        high: f64,
        is_integer: bool,
        is_log: bool,
    },
    Choices(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub domain: Domain,
}

/// All the parameters of a search, in the order of their names.
#[derive(Clone, Debug)]
pub struct Space {
    parameters: Vec<Parameter>,
}

impl Parameter {
    /// Reads the values of one `--param`. Returns `None` for a single value, which is not tuned.
    pub fn parse(name: &str, values: &[impl AsRef<str>]) -> Result<Option<Self>> {
        let values: Vec<&str> = values.iter().map(AsRef::as_ref).collect();
        let domain = Domain::parse(&values)
            .with_context(|| format!("--param {name}={}", values.join(",")))?;
        Ok(domain.map(|domain| Self {
            name: name.to_owned(),
            domain,
        }))
    }
}

impl Domain {
    fn parse(values: &[&str]) -> Result<Option<Self>> {
        // A path such as `../data` is an ordinary value.
        let is_range = |value: &&str| value.contains("..") && !value.contains(['/', '\\']);
        match values {
            [range] if is_range(range) => Self::parse_range(range).map(Some),
            [value] if value.ends_with(":log") => bail!("a range is written LOW..HIGH:log"),
            [] | [_] => Ok(None),
            _ => {
                ensure!(
                    !values.iter().any(is_range),
                    "a parameter has one range or a list of choices, not both"
                );
                ensure!(
                    values.len() <= MAX_CHOICES,
                    "a parameter has at most {MAX_CHOICES} choices"
                );
                let choices = values.iter().map(|&value| value.to_owned()).collect();
                Ok(Some(Self::Choices(choices)))
            }
        }
    }

    fn parse_range(text: &str) -> Result<Self> {
        let (ends, is_log) = match text.split_once(':') {
            None => (text, false),
            Some((ends, "log")) => (ends, true),
            Some((_, other)) => bail!("':{other}' is no scale; a range may end in ':log'"),
        };
        let (low, high) = ends
            .split_once("..")
            .filter(|(low, high)| !low.is_empty() && !high.is_empty() && !ends.contains("..."))
            .context("a range is written LOW..HIGH, such as 4..64 or 0.1..10.0:log")?;
        let is_integer = [low, high]
            .iter()
            .all(|end| end.trim().parse::<i64>().is_ok());
        let low = parse_end(low)?;
        let high = parse_end(high)?;
        ensure!(low < high, "a range's first end must be below its second");
        ensure!(
            is_integer || high - low > 1e-12 * high.abs().max(low.abs()).max(1e-80),
            "the ends of this range are too close to be told apart"
        );
        ensure!(
            !is_log || low > 0.0,
            "a range on a log scale must start above 0"
        );
        Ok(Self::Range {
            low,
            high,
            is_integer,
            is_log,
        })
    }

    /// The value at a coordinate, as a solver gets it. A real number is rounded to about a
    /// thousandth of its range.
    pub fn value(&self, coordinate: f64) -> String {
        match *self {
            Self::Choices(ref choices) => choices[coordinate as usize].clone(),
            Self::Range {
                low,
                high,
                is_integer,
                is_log,
            } => {
                let exact = interpolate(low, high, is_log, coordinate);
                if is_integer {
                    return (exact.round() as i64).to_string();
                }
                let width = if is_log {
                    exact * (high.ln() - low.ln()).min(1.0)
                } else {
                    high - low
                };
                let decimals = (3.0 - width.log10().floor()).max(0.0) as usize;
                let rounded: f64 = format!("{exact:.decimals$}").parse().unwrap_or(exact);
                // Adding zero turns -0 into 0.
                (rounded.clamp(low, high) + 0.0).to_string()
            }
        }
    }

    /// The nearest coordinate that stands for a value.
    pub(crate) fn snap(&self, coordinate: f64) -> f64 {
        match *self {
            Self::Choices(_) => coordinate,
            Self::Range {
                is_integer: false, ..
            } => coordinate.clamp(0.0, 1.0),
            Self::Range {
                low, high, is_log, ..
            } => {
                let value = interpolate(low, high, is_log, coordinate).round();
                if is_log {
                    (value / low).ln() / (high / low).ln()
                } else {
                    (value - low) / (high - low)
                }
            }
        }
    }

    /// The coordinate that lies a share of the way through the domain, for a share below 1.
    pub(crate) fn at_share(&self, share: f64) -> f64 {
        match self {
            Self::Choices(choices) => (share * choices.len() as f64).floor(),
            Self::Range { .. } => self.snap(share),
        }
    }

    /// Every choice, or up to `steps + 1` evenly spread coordinates of a range.
    pub(crate) fn grid(&self, steps: usize) -> Vec<f64> {
        let mut grid: Vec<f64> = match self {
            Self::Choices(choices) => (0..choices.len()).map(|index| index as f64).collect(),
            Self::Range { .. } => (0..=steps)
                .map(|step| self.snap(step as f64 / steps as f64))
                .collect(),
        };
        grid.dedup();
        grid
    }

    pub fn is_choice(&self) -> bool {
        matches!(self, Self::Choices(_))
    }
}

fn parse_end(text: &str) -> Result<f64> {
    let end = text.trim().parse().ok().filter(|end: &f64| end.is_finite());
    let end = end.with_context(|| format!("'{text}' is not a number"))?;
    ensure!(
        end.abs() <= MAX_MAGNITUDE,
        "a range lies between -{MAX_MAGNITUDE:e} and {MAX_MAGNITUDE:e}"
    );
    Ok(end)
}

fn interpolate(low: f64, high: f64, is_log: bool, coordinate: f64) -> f64 {
    let value = if is_log {
        (low.ln() + coordinate * (high.ln() - low.ln())).exp()
    } else {
        low + coordinate * (high - low)
    };
    value.clamp(low, high)
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Choices(choices) => f.write_str(&choices.join(",")),
            Self::Range {
                low,
                high,
                is_integer,
                is_log,
            } => {
                let scale = if *is_log { ":log" } else { "" };
                if *is_integer {
                    write!(f, "{low}..{high}{scale}")
                } else {
                    write!(f, "{low:?}..{high:?}{scale}")
                }
            }
        }
    }
}

impl Space {
    pub fn new(mut parameters: Vec<Parameter>) -> Result<Self> {
        ensure!(
            !parameters.is_empty(),
            "there is nothing to tune: give a range or choices, as in --param width=4..64 or \
             --param order=rows,spiral"
        );
        ensure!(
            parameters.len() <= MAX_PARAMETERS,
            "at most {MAX_PARAMETERS} parameters are tuned at once, not {}",
            parameters.len()
        );
        parameters.sort_by_key(|parameter| params::variable_name(&parameter.name));
        for pair in parameters.windows(2) {
            ensure!(
                params::variable_name(&pair[0].name) != params::variable_name(&pair[1].name),
                "the parameter {} is given twice",
                pair[0].name
            );
        }
        Ok(Self { parameters })
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// What a solver is given to play a setting.
    pub fn params(&self, setting: &[f64]) -> Params {
        let pairs = self.parameters.iter().zip(setting);
        pairs
            .map(|(parameter, &at)| (parameter.name.clone(), parameter.domain.value(at)))
            .collect()
    }

    pub(crate) fn domains(&self) -> impl ExactSizeIterator<Item = &Domain> {
        self.parameters.iter().map(|parameter| &parameter.domain)
    }

    pub(crate) fn contains(&self, setting: &[f64]) -> bool {
        let admits = |(domain, at): (&Domain, &f64)| match domain {
            Domain::Choices(_) => domain.grid(0).contains(at),
            Domain::Range { .. } => (0.0..=1.0).contains(at),
        };
        setting.len() == self.parameters.len() && self.domains().zip(setting).all(admits)
    }

    pub(crate) fn draw(&self, random: &mut Random) -> Setting {
        self.domains()
            .map(|domain| domain.at_share(random.random()))
            .collect()
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = self.parameters.iter();
        let written = written.map(|Parameter { name, domain }| format!("{name}={domain}"));
        f.write_str(&written.collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Option<Parameter>> {
        Parameter::parse("x", &text.split(',').collect::<Vec<_>>())
    }

    fn values(text: &str) -> [String; 3] {
        let domain = parse(text).unwrap().unwrap().domain;
        [0.0, 0.5, 1.0].map(|coordinate| domain.value(coordinate))
    }

    #[test]
    fn a_range_of_two_integers_gives_integers() {
        assert_eq!(values("4..7"), ["4", "6", "7"]);
        assert_eq!(values("-8..8"), ["-8", "0", "8"]);
        assert_eq!(values("1..1000:log"), ["1", "32", "1000"]);
        assert_eq!(values("4..7.0"), ["4", "5.5", "7"]);
    }

    #[test]
    fn real_values_are_short_and_stay_in_their_range() {
        assert_eq!(
            values("1e-6..1e-3:log"),
            ["0.000001", "0.00003162", "0.001"]
        );
        assert_eq!(values("0.99..0.9999"), ["0.99", "0.99495", "0.9999"]);
        assert_eq!(values("0.12344..7.65456")[0], "0.12344");
        assert_eq!(values("0.12344..7.65456")[2], "7.65456");
    }

    #[test]
    fn a_single_value_is_not_tuned() {
        for text in ["7", "rows", "../data", ""] {
            assert_eq!(parse(text).unwrap(), None);
        }
    }

    #[test]
    fn a_bad_range_is_refused_with_its_cause() {
        for (text, cause) in [
            ("5..1", "below its second"),
            ("3..3", "below its second"),
            ("0..9:log", "above 0"),
            ("1..9:ln", "':ln' is no scale"),
            ("1..", "LOW..HIGH"),
            ("..1", "LOW..HIGH"),
            ("0...5", "LOW..HIGH"),
            ("5:log", "LOW..HIGH"),
            ("a..b", "'a' is not a number"),
            ("1..=5", "'=5' is not a number"),
            ("1..2..3", "'2..3' is not a number"),
            ("0..inf", "'inf' is not a number"),
            ("nan..1", "'nan' is not a number"),
            ("0..1e300", "lies between"),
            ("1.0..1.00000000000001", "too close"),
            ("1..5,9", "not both"),
        ] {
            let message = format!("{:#}", parse(text).unwrap_err());
            assert!(message.starts_with(&format!("--param x={text}: ")));
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn two_spellings_of_one_variable_are_refused() {
        let parameter = |name| Parameter::parse(name, &["1..2"]).unwrap().unwrap();
        let space = Space::new(["a-b", "a.a", "a_b"].map(parameter).to_vec());
        assert!(space.unwrap_err().to_string().contains("twice"));
    }
}
