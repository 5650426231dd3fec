//! Splits values into ranges.

use std::ops::RangeInclusive;

/// Cuts sorted values into ranges that hold about as many each. There are at most `most`.
pub fn even_ranges(sorted: &[f64], most: usize) -> Vec<RangeInclusive<f64>> {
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
            let found = even_ranges(&values, 3);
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
