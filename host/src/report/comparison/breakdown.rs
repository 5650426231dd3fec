//! Splits a comparison by the features of its boards, to show where the difference comes from.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::{Comparison, Pair, summarise};
use crate::model::board::Features;
use crate::model::record::Record;
use crate::report::group;
use crate::stats::Paired;

/// A feature with more values than this is cut into this many ranges.
const MOST_GROUPS: usize = 3;

/// The boards on which one feature lies in a range.
pub struct Group {
    pub feature: &'static str,
    pub values: RangeInclusive<i64>,
    pub boards: usize,
    pub paired: Paired,
}

impl Comparison<'_> {
    /// The groups of each feature in which the boards differ. `read` finds a play's features.
    pub fn breakdown(&self, read: impl Fn(&Record) -> Result<Features>) -> Result<Vec<Group>> {
        let mut measured = Vec::new();
        for &pair in &self.pairs {
            let features = read(pair.a)?.into_iter();
            measured.extend(features.map(|(name, value)| (name, (name, value, pair))));
        }
        let mut groups = Vec::new();
        for mut boards in group(measured.into_iter()) {
            boards.sort_by_key(|&(_, value, _)| value);
            let values: Vec<i64> = boards.iter().map(|&(_, value, _)| value).collect();
            for values in ranges(&values) {
                let members = boards.iter().filter(|(_, value, _)| values.contains(value));
                let pairs: Vec<Pair<'_>> = members.map(|&(_, _, pair)| pair).collect();
                groups.extend(summarise(&pairs).map(|paired| Group {
                    feature: boards[0].0,
                    values,
                    boards: pairs.len(),
                    paired,
                }));
            }
        }
        Ok(groups)
    }
}

/// Cuts sorted values into ranges that hold about as many each, or none if all are equal.
fn ranges(sorted: &[i64]) -> Vec<RangeInclusive<i64>> {
    let runs: Vec<&[i64]> = sorted.chunk_by(i64::eq).collect();
    let mut ranges = Vec::new();
    let (mut first, mut taken, mut left) = (None, 0, sorted.len());
    for (index, run) in runs.iter().enumerate().filter(|_| runs.len() > 1) {
        let start = *first.get_or_insert(run[0]);
        taken += run.len();
        let ranges_left = MOST_GROUPS - ranges.len();
        if taken * ranges_left >= left || runs.len() - index <= ranges_left {
            ranges.push(start..=run[0]);
            (first, taken, left) = (None, 0, left - taken);
        }
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_cut_into_even_ranges_that_never_split_equal_ones() {
        assert_eq!(ranges(&[32; 5]), []);
        assert_eq!(ranges(&[8, 16, 32, 32, 32, 32]), [8..=8, 16..=16, 32..=32]);
        assert_eq!(ranges(&[1, 2, 3, 4, 5, 6]), [1..=2, 3..=4, 5..=6]);
        assert_eq!(ranges(&[0, 0, 0, 0, 0, 1, 2, 3, 4]), [0..=0, 1..=2, 3..=4]);
        assert_eq!(ranges(&[1, 2, 3, 9, 9, 9, 9, 9, 9]), [1..=2, 3..=3, 9..=9]);
    }
}
