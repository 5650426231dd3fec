//! A board that is only a seed and options, from which the judge makes the real one.

use anyhow::{Context, Result, ensure};

use super::template::Template;
use crate::programs::options::parse_options;
use boardbench_model::params::{self, Params};

/// The seed on one line, and any options on the next.
pub fn write(seed: u64, options: &Params) -> Vec<u8> {
    let mut board = format!("{seed}\n");
    if !options.is_empty() {
        board += &(params::write(options) + "\n");
    }
    board.into()
}

pub fn read(board: &[u8]) -> Result<(u64, Params)> {
    let mut lines = str::from_utf8(board).unwrap_or_default().lines();
    let seed = lines.next().and_then(|line| line.trim().parse().ok());
    let seed = seed.context("a board of this game is a seed on a line of its own")?;
    let options = parse_options(lines.next().unwrap_or_default())?;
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
        let is_number = |text: &str| text.parse().is_ok_and(f64::is_finite);
        // Topcoder's testers take a range as LOW,HIGH or as LOW+COUNT.
        let range = value.split_once([',', '+']);
        ensure!(
            is_number(value) || range.is_some_and(|(low, high)| is_number(low) && is_number(high)),
            "the option {key} must be a number, or a range such as 10,20"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_numbers_or_ranges_of_them() {
        let board = b"7\nK=1+5,N=10,20,P=0.5\n";
        let (seed, options) = read(board).unwrap();
        assert_eq!(options["N"], "10,20");
        assert_eq!(write(seed, &options), board);
        for line in ["exec=sh", "N=1+sh", "N=1,sh", "N=1+2+3"] {
            assert!(read(format!("7\n{line}\n").as_bytes()).is_err(), "{line}");
        }
    }
}
