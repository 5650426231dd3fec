//! Lists and ranges of seeds: `7`, `1-100`, `1-5,9`.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use crate::text::wording;

/// The most boards in one set.
pub const MAX_BOARDS: u64 = 1_000_000;

/// Parses a list of seeds and inclusive ranges. Returns the seeds in the order written, each once.
pub fn parse(text: &str) -> Result<Vec<u64>> {
    let seed = |word: &str| {
        let word = word.trim();
        let shown = wording::excerpt(word, 30);
        word.parse::<u64>()
            .ok()
            .with_context(|| format!("'{shown}' is not a seed; write 7, 1-100 or 1-5,9"))
    };
    let mut seeds = Vec::new();
    for (index, part) in text.trim().trim_end_matches(',').split(',').enumerate() {
        let (first, last) = part.split_once(['-', '–', '—']).unwrap_or((part, part));
        ensure!(
            index == 0 || first.len() != 3 || !first.starts_with('0'),
            "',{first}' may be part of a number; write seeds without commas inside them"
        );
        let first = seed(first)?;
        let last = seed(last)?;
        ensure!(first <= last, "the range {first}-{last} runs backwards");
        ensure!(
            last - first < MAX_BOARDS - seeds.len() as u64,
            "a set has at most {MAX_BOARDS} boards"
        );
        seeds.extend(first..=last);
    }
    let mut seen = HashSet::new();
    seeds.retain(|&seed| seen.insert(seed));
    Ok(seeds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_inclusive_and_overlaps_count_once() {
        assert_eq!(parse("9, 2 – 4,3,").unwrap(), [9, 2, 3, 4]);
    }

    #[test]
    fn bad_and_huge_ranges_are_refused() {
        for text in [
            "",
            "5-1",
            "-3",
            "a",
            "1-",
            "1-10,000",
            "0-18446744073709551615",
            "1-1000000,7",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
