//! Splits boards into ranges of a feature or a counter.

use std::collections::HashMap;
use std::fmt;
use std::ops::RangeInclusive;

use boardbench_model::facts::Facts;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_stats::Sample;

/// The boards on which one feature or counter lies in a range.
#[derive(Clone)]
pub struct Span {
    pub name: String,
    pub values: RangeInclusive<f64>,
}

impl Span {
    /// "8", or "10-20".
    pub fn range(&self) -> String {
        let low = *self.values.start();
        let high = *self.values.end();
        let dash = if low < 0.0 { " to " } else { "-" };
        if low == high {
            wording::figure(low)
        } else {
            format!("{}{dash}{}", wording::figure(low), wording::figure(high))
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.range())
    }
}

/// Some boards, each with its value of one feature or counter.
pub struct Grouping {
    values: HashMap<Fingerprint, f64>,
    pub spans: Vec<Span>,
}

impl Grouping {
    /// Makes at most `most` spans. A board's counter is the mean over the plays that have it.
    pub fn new<'a>(
        name: &str,
        most: usize,
        plays: impl Iterator<Item = &'a Record>,
        facts: &Facts,
    ) -> Self {
        let mut samples: HashMap<_, Sample> = HashMap::new();
        for play in plays {
            if let Some(value) = facts.value(play, name) {
                samples.entry(play.board.hash).or_default().push(value);
            }
        }
        let means = samples
            .iter()
            .filter_map(|(&board, sample)| Some((board, sample.mean()?)));
        let values: HashMap<_, _> = means.collect();
        let mut sorted: Vec<f64> = values.values().copied().collect();
        sorted.sort_by(f64::total_cmp);
        let span = |values| Span {
            name: name.to_owned(),
            values,
        };
        let spans = ranges(&sorted, most).into_iter().map(span).collect();
        Self { values, spans }
    }

    /// The index of the span that holds a play's board, unless the board has no value.
    pub fn span_of(&self, play: &Record) -> Option<usize> {
        let value = self.values.get(&play.board.hash)?;
        self.spans
            .iter()
            .position(|span| span.values.contains(value))
    }
}

/// Cuts sorted values into ranges that hold about as many each.
fn ranges(sorted: &[f64], most: usize) -> Vec<RangeInclusive<f64>> {
    let runs: Vec<&[f64]> = sorted.chunk_by(f64::eq).collect();
    let mut ranges = Vec::new();
    let mut first = None;
    let mut taken = 0;
    let mut left = sorted.len();
    for (index, run) in runs.iter().enumerate() {
        let start = *first.get_or_insert(run[0]);
        taken += run.len();
        let ranges_left = most - ranges.len();
        if taken * ranges_left >= left || runs.len() - index <= ranges_left {
            ranges.push(start..=run[0]);
            left -= taken;
            first = None;
            taken = 0;
        }
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_cut_into_even_ranges_that_never_split_equal_ones() {
        let ranges = |values: &[i32]| -> Vec<_> {
            let values: Vec<f64> = values.iter().copied().map(f64::from).collect();
            let found = ranges(&values, 3);
            found
                .iter()
                .map(|range| *range.start() as i32..=*range.end() as i32)
                .collect()
        };
        assert_eq!(ranges(&[32; 5]), [32..=32]);
        assert_eq!(ranges(&[8, 16, 32, 32, 32, 32]), [8..=8, 16..=16, 32..=32]);
        assert_eq!(ranges(&[1, 2, 3, 4, 5, 6]), [1..=2, 3..=4, 5..=6]);
        assert_eq!(ranges(&[0, 0, 0, 0, 0, 1, 2, 3, 4]), [0..=0, 1..=2, 3..=4]);
        assert_eq!(ranges(&[1, 2, 3, 9, 9, 9, 9, 9, 9]), [1..=2, 3..=3, 9..=9]);
    }
}
