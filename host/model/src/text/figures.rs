//! Writes scores for people: with grouped thousands, and enough digits to tell rows apart.

use std::collections::HashSet;
use std::ops::Range;

/// Sizes outside this range are written with an exponent.
const PLAIN_SIZES: Range<f64> = 1e-9..1e19;
/// A float's digits beyond this many are rounding error.
const MOST_DIGITS: usize = 15;
/// A figure below 1 gets at least so many significant digits.
const FEWEST_DIGITS: usize = 3;
/// The significant digits of a figure that stands alone.
const DIGITS_ALONE: usize = 6;

/// The precision that the figures of one column share.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    decimals: usize,
    /// The decimals of a figure that is written with an exponent.
    mantissa_decimals: usize,
    /// Whether the column has figures too small for decimals. In another column, such a figure is
    /// rounding error, and reads as zero.
    has_tiny_figures: bool,
}

impl Precision {
    /// A format with this many decimals, whatever the numbers that it is used for.
    pub fn fixed(decimals: usize) -> Self {
        Self {
            decimals,
            mantissa_decimals: FEWEST_DIGITS,
            has_tiny_figures: false,
        }
    }

    /// The precision for some scores: at least one decimal, three digits of the smallest if that
    /// is below 1, and as many more as it takes to tell them apart.
    pub fn of_scores(scores: impl IntoIterator<Item = f64>) -> Self {
        let scores: Vec<f64> = scores.into_iter().collect();
        let small = scores
            .iter()
            .filter(|score| (PLAIN_SIZES.start..1.0).contains(&score.abs()));
        let decimals = small.map(|&score| decimals_for(score, FEWEST_DIGITS));
        let precision = Self {
            has_tiny_figures: scores.iter().any(|&score| is_tiny(score)),
            ..Self::fixed(decimals.max().unwrap_or(1))
        };
        precision.telling_apart(scores)
    }

    /// Adds decimals until no two different values read the same.
    pub fn telling_apart(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let readings = |precision: Self| {
            let texts: HashSet<String> =
                values.iter().map(|&value| precision.show(value)).collect();
            texts.len()
        };
        let exact = values
            .iter()
            .map(|&value| without_rounding_error(value).to_bits());
        let distinct = exact.collect::<HashSet<_>>().len();
        while readings(self) < distinct && self.mantissa_decimals < 2 * MOST_DIGITS {
            self.decimals += 1;
            self.mantissa_decimals += 1;
        }
        self
    }

    /// At least enough decimals for so many significant digits of `size`, but at most `most_added`
    /// more than before.
    pub fn showing(mut self, size: f64, digits: usize, most_added: usize) -> Self {
        if size > 0.0 {
            let most = self.decimals + most_added;
            self.decimals = decimals_for(size, digits).clamp(self.decimals, most);
        }
        self
    }

    /// Writes a number for people, as in "1,234.50".
    pub fn show(self, value: f64) -> String {
        if value.abs() >= PLAIN_SIZES.end || (self.has_tiny_figures && is_tiny(value)) {
            let decimals = self.mantissa_decimals.min(MOST_DIGITS + 1);
            return format!("{value:.decimals$e}");
        }
        let room = if value == 0.0 {
            usize::MAX
        } else {
            decimals_for(value, MOST_DIGITS)
        };
        let size = value.abs();
        let digits = match self.decimals.min(room) {
            // This form pads with zeros, where a precision would print the float's binary error.
            0 => size.round().to_string(),
            decimals => format!("{size:.decimals$}"),
        };
        let is_zero = digits.bytes().all(|byte| matches!(byte, b'0' | b'.'));
        let sign = if value < 0.0 && !is_zero { "-" } else { "" };
        format!("{sign}{}", group_thousands(&digits))
    }

    /// Like [`Self::show`], with a dash for a missing value.
    pub fn show_or_dash(self, value: Option<f64>) -> String {
        value.map_or_else(|| "-".to_owned(), |value| self.show(value))
    }

    /// Like [`Self::show`], with a sign in front.
    pub fn show_signed(self, value: f64) -> String {
        let text = self.show(value);
        if text.starts_with('-') {
            text
        } else {
            format!("+{text}")
        }
    }
}

/// A number that stands alone: all of its whole part, and decimals up to about six digits.
pub fn figure(value: f64) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    if !PLAIN_SIZES.contains(&value.abs()) {
        return Precision::of_scores([value]).show(value);
    }
    let text = Precision::fixed(decimals_for(value, DIGITS_ALONE)).show(value);
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

fn is_tiny(value: f64) -> bool {
    value != 0.0 && value.abs() < PLAIN_SIZES.start
}

/// A value without the last digits of its fraction, in which means of the same scores differ if
/// they were added up in another order.
pub fn without_rounding_error(value: f64) -> f64 {
    if value.fract() == 0.0 || !value.is_finite() {
        // Adding zero turns -0 into 0.
        return value + 0.0;
    }
    let whole_digits = value.abs().log10().ceil().max(0.0) as usize;
    let decimals = (whole_digits + 2).max(MOST_DIGITS - 3);
    format!("{value:.decimals$e}").parse().unwrap_or(value)
}

/// How many decimals show so many significant digits of a value that is not zero.
fn decimals_for(value: f64, digits: usize) -> usize {
    (digits as f64 - 1.0 - value.abs().log10().floor()).max(0.0) as usize
}

fn group_thousands(digits: &str) -> String {
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let mut grouped = String::new();
    for (index, digit) in whole.char_indices() {
        if index > 0 && (whole.len() - index) % 3 == 0 {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped + fraction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_tells_its_rows_apart_at_any_size() {
        for (scores, expected) in [
            ([28.5, 61.0], ["28.5", "61.0"]),
            ([0.851, 0.949], ["0.851", "0.949"]),
            ([0.012, 0.0], ["0.0120", "0.0000"]),
            ([0.00002, 0.000_020_01], ["0.00002000", "0.00002001"]),
            (
                [1_234_567.01, 1_234_567.02],
                ["1,234,567.01", "1,234,567.02"],
            ),
            ([-9009.0, -101.0], ["-9,009.0", "-101.0"]),
            ([0.1 + 0.2, 0.3], ["0.300", "0.300"]),
            ([1e18, 0.00002], ["1,000,000,000,000,000,000", "0.0000200"]),
            ([1e308, 1.0001e308], ["1.0000e308", "1.0001e308"]),
            ([1e-20, 2e-20], ["1.000e-20", "2.000e-20"]),
            ([1.0001e-20, 1e-20], ["1.0001e-20", "1.0000e-20"]),
            (
                [9_007_199_254_740_991.0, 9_007_199_254_740_990.0],
                ["9,007,199,254,740,991", "9,007,199,254,740,990"],
            ),
        ] {
            let precision = Precision::of_scores(scores);
            assert_eq!(scores.map(|score| precision.show(score)), expected);
        }
    }

    #[test]
    fn a_lone_figure_has_six_digits_or_its_whole_part() {
        let values = [0.0, 100.0, 0.000_02, 1234.5678, -123_456_789.4, 1e308];
        let expected = [
            "0",
            "100",
            "0.00002",
            "1,234.57",
            "-123,456,789",
            "1.000e308",
        ];
        assert_eq!(values.map(figure), expected);
    }

    #[test]
    fn what_rounds_to_zero_has_no_minus_sign() {
        assert_eq!(Precision::fixed(1).show_signed(-0.01), "+0.0");
        assert_eq!(Precision::fixed(1).show_signed(-0.06), "-0.1");
        assert_eq!(Precision::fixed(1).show(1e-16), "0.0");
    }
}
