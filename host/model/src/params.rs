//! The user's `KEY=VALUE` parameters, and lists of them.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};

/// The most combinations that lists of values may make.
const MAX_COMBINATIONS: usize = 1000;

/// A solver's parameters: one value for each key.
pub type Params = BTreeMap<String, String>;

/// One `--param`: a key with one value or several, written `KEY=VALUE` or `KEY=A,B,C`.
#[derive(Clone, Debug)]
pub struct ParamList {
    key: String,
    values: Vec<String>,
}

impl ParamList {
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn values(&self) -> &[String] {
        &self.values
    }
}

impl FromStr for ParamList {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((key, list)) = text.split_once('=') else {
            bail!("a parameter is written KEY=VALUE");
        };
        let is_key = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        ensure!(
            !key.is_empty() && key.chars().all(is_key),
            "a parameter's key is made of letters, digits, '_', '-' and '.'"
        );
        let variable = variable_name(key);
        ensure!(
            !["PATH", "HOME", "TMPDIR"].contains(&&*variable)
                && !["LD_", "BOARDBENCH_"]
                    .iter()
                    .any(|prefix| variable.starts_with(prefix)),
            "programs get parameters as environment variables, and {variable} already has a meaning"
        );
        let mut values: Vec<String> = Vec::new();
        for value in list.split(',').map(str::trim) {
            ensure!(
                !value.is_empty() || list.is_empty(),
                "{key} has an empty value in its list"
            );
            ensure!(
                values.len() < MAX_COMBINATIONS,
                "{key} has over {MAX_COMBINATIONS} values"
            );
            ensure!(
                values.iter().all(|seen| seen != value),
                "{key} lists {value} twice"
            );
            values.push(value.to_owned());
        }
        let key = key.to_owned();
        Ok(Self { key, values })
    }
}

/// A key with `-` and `.` replaced by `_`. A program also gets a parameter under this name, since a
/// shell drops variables with those characters in their names.
pub fn variable_name(key: &str) -> String {
    key.replace(['-', '.'], "_")
}

/// Every way to pick one value from each list.
pub fn combinations(lists: &[ParamList]) -> Result<Vec<Params>> {
    let mut all = vec![Params::new()];
    for ParamList { key, values } in lists {
        ensure!(
            !all[0].contains_key(key),
            "the parameter {key} is given twice; for several values write {key}=A,B"
        );
        ensure!(
            all.len() * values.len() <= MAX_COMBINATIONS,
            "the parameters make over {MAX_COMBINATIONS} combinations"
        );
        let extend = |params: &Params, value: &String| {
            let mut params = params.clone();
            params.insert(key.clone(), value.clone());
            params
        };
        all = all
            .iter()
            .flat_map(|params| values.iter().map(move |value| extend(params, value)))
            .collect();
    }
    Ok(all)
}

/// Writes parameters as `a=1,b=2`. No value holds a comma, so [`parse`] can read them back.
pub fn write<'a>(params: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    let pairs = params
        .into_iter()
        .map(|(key, value)| format!("{key}={value}"));
    pairs.collect::<Vec<_>>().join(",")
}

/// Parses parameters that are written as `a=1,b=2`.
pub fn parse(text: &str) -> Result<Params> {
    let mut lists: Vec<ParamList> = Vec::new();
    for pair in text
        .split(',')
        .filter(|pair| !pair.is_empty())
        .map(str::trim)
    {
        if let Some(ParamList { key, values }) = lists.last().filter(|_| !pair.contains('=')) {
            let first = &values[0];
            bail!("a parameter is written KEY=VALUE; a list needs --param {key}={first},{pair}");
        }
        lists.push(pair.parse()?);
    }
    Ok(combinations(&lists)?.remove(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(texts: &[&str]) -> Result<Vec<String>> {
        let lists: Vec<ParamList> = texts
            .iter()
            .map(|text| text.parse())
            .collect::<Result<_>>()?;
        Ok(combinations(&lists)?.iter().map(write).collect())
    }

    #[test]
    fn lists_make_every_combination() {
        let all = expand(&["b=1,2", "a=x,y=z"]).unwrap();
        assert_eq!(all, ["a=x,b=1", "a=y=z,b=1", "a=x,b=2", "a=y=z,b=2"]);
        assert_eq!(write(&parse(&all[1]).unwrap()), all[1]);
    }

    #[test]
    fn unclear_or_huge_lists_are_refused() {
        let ten = |key| format!("{key}=0,1,2,3,4,5,6,7,8,9");
        let huge = ["a", "b", "c", "d"].map(ten);
        assert!(expand(&huge.each_ref().map(String::as_str)).is_err());
        for texts in [
            &["a"][..],
            &["=1"],
            &["PATH=1"],
            &["LD-PRELOAD=1"],
            &["BOARDBENCH.SCRATCH=1"],
            &["a=1,,2"],
            &["a=1,1"],
            &["a=1", "a=2"],
        ] {
            assert!(expand(texts).is_err(), "{texts:?}");
        }
    }
}
