//! A board that is only a seed and options, from which the judge makes the real one.

use anyhow::{Context, Result, ensure};

use super::template::Template;
use boardbench_model::params::{self, Params};

/// The seed on one line, and any options on the next.
pub fn write(seed: u64, options: &Params) -> Vec<u8> {
    let line = Some(params::write(options)).filter(|it| !it.is_empty());
    format!("{seed}\n{}", line.map(|it| it + "\n").unwrap_or_default()).into()
}

pub fn read(board: &[u8]) -> Result<(u64, Params)> {
    let mut lines = str::from_utf8(board).unwrap_or_default().lines();
    let seed = lines.next().and_then(|line| line.trim().parse().ok());
    let seed = seed.context("a board of this game is a seed on a line of its own")?;
    let options = params::parse(lines.next().unwrap_or_default())?;
    check_values(&options)?;
    Ok((seed, options))
}

pub fn check(options: &Params, judge: &Template) -> Result<()> {
    ensure!(
        options.is_empty() || judge.takes("options"),
        "the game takes no options, since its judge's command has no {{options}}"
    );
    check_values(options)
}

/// Such a board may come from somebody else's store, and its options reach the judge's command
/// line. Numbers can name no program and no file to write.
fn check_values(options: &Params) -> Result<()> {
    for (key, value) in options {
        let is_number = value.parse().is_ok_and(f64::is_finite);
        ensure!(is_number, "the option {key} must be a number");
    }
    Ok(())
}
