//! The mean of a sample, and how far off it may be.

use serde::{Serialize, Serializer};
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::RISK;

/// One over the variance of the effect sizes (mean ÷ standard deviation) that the confidence
/// sequence is tuned for. It is tightest near a hundred values, and cannot be fooled by a short
/// streak: equal values prove nothing until there are eleven.
const EFFECT_PRECISION: f64 = 10.0;
/// A short run of skewed values has often missed the long tail, and looks steadier than it is. So
/// the confidence sequence takes the variance 1 + this ÷ count times. Found by simulation: without
/// it, exponential values fool the sequence 8% of the time.
const SKEW_ALLOWANCE: f64 = 20.0;
/// The normal distribution's 97.5th and 80th percentiles.
const Z_SURE: f64 = 1.959_963_984_540_054;
const Z_POWER: f64 = 0.841_621_233_572_914_3;

/// The values from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    fn around(centre: f64, radius: f64) -> Self {
        Self {
            low: centre - radius,
            high: centre + radius,
        }
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The part of the interval from `least` to `most`, for a mean that can lie nowhere else.
    pub fn within(self, least: f64, most: f64) -> Self {
        Self {
            low: self.low.max(least),
            high: self.high.min(most),
        }
    }

    /// How far the interval's further end is from `value`.
    pub fn reach(self, value: f64) -> f64 {
        (value - self.low).max(self.high - value)
    }

    /// Half the interval's width.
    pub fn radius(self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

/// An interval is written as `[low, high]`.
impl Serialize for Interval {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.low, self.high].serialize(serializer)
    }
}

/// Finite numbers, summarised as they arrive by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    count: usize,
    sum: f64,
    /// What rounding has dropped from the sum, as Neumaier's summation tracks it.
    sum_error: f64,
    /// Welford's running mean, which is less exact than the sum but cannot overflow.
    mean: f64,
    squared_deviations: f64,
}

impl Sample {
    pub fn push(&mut self, value: f64) {
        self.count += 1;
        let sum = self.sum + value;
        self.sum_error += if self.sum.abs() >= value.abs() {
            (self.sum - sum) + value
        } else {
            (value - sum) + self.sum
        };
        self.sum = sum;
        let deviation = value - self.mean;
        let count = self.count as f64;
        self.mean += if deviation.is_finite() {
            deviation / count
        } else {
            // Values near the largest float can be further apart than any float.
            value / count - self.mean / count
        };
        self.squared_deviations += deviation * (value - self.mean);
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// A sum of whole scores or of places is exact, so equal solvers get equal means.
    pub fn mean(&self) -> Option<f64> {
        let mean = if self.sum.is_finite() {
            let count = self.count as f64;
            let quotient = self.sum / count;
            let remainder = (-quotient).mul_add(count, self.sum) + self.sum_error;
            quotient + remainder / count
        } else {
            self.mean
        };
        (self.count > 0).then_some(mean)
    }

    /// `None` under two values, or if the variance is too large for a float.
    fn variance(&self) -> Option<f64> {
        let is_known = self.count > 1 && self.squared_deviations.is_finite();
        is_known.then(|| self.squared_deviations / (self.count - 1) as f64)
    }

    /// Whether the values differ by more than rounding.
    pub(super) fn varies(&self) -> bool {
        (self.variance()).is_some_and(|variance| variance.sqrt() > 1e-9 * self.mean.abs())
    }

    /// Student's 95% interval of the mean. It takes two values.
    pub fn interval(&self) -> Option<Interval> {
        let count = self.count as f64;
        let standard_error = (self.variance()? / count).sqrt();
        let radius = critical_t(count - 1.0)? * standard_error;
        Some(Interval::around(self.mean, radius))
    }

    /// An interval that may be read after every value: the chance that it ever misses the mean of
    /// normal values is at most `risk`. The first ten values or so bound nothing.
    ///
    /// It holds each mean against which the t statistic's likelihood ratio, averaged over normally
    /// distributed effect sizes, is below 1 ÷ `risk`. That ratio is a martingale under the true
    /// mean, so Ville's inequality bounds its whole path.
    pub(super) fn confidence_sequence(&self, risk: f64) -> Option<Interval> {
        let count = self.count as f64;
        let weight = count + EFFECT_PRECISION;
        let level = (risk * risk * EFFECT_PRECISION / weight).powf(count.recip());
        let room = level * weight - EFFECT_PRECISION;
        (room > 0.0 && self.squared_deviations.is_finite()).then(|| {
            let variance = self.squared_deviations / count * (1.0 + SKEW_ALLOWANCE / count);
            Interval::around(self.mean, (variance * weight * (1.0 - level) / room).sqrt())
        })
    }

    /// How many values in all would leave zero outside the interval four times in five, if the
    /// mean and the spread are what they seem. This is Guenther's approximation.
    pub(super) fn count_to_exclude_zero(&self) -> Option<f64> {
        let noise = self.variance()? / self.mean.powi(2);
        let count = (Z_SURE + Z_POWER).powi(2) * noise + Z_SURE.powi(2) / 2.0;
        count.is_finite().then(|| count.ceil())
    }
}

/// The 97.5th percentile of Student's distribution.
fn critical_t(freedom: f64) -> Option<f64> {
    // Up here statrs loses digits, and one term of Fisher's expansion has eight.
    if freedom > 10_000.0 {
        return Some(Z_SURE + (Z_SURE.powi(3) + Z_SURE) / (4.0 * freedom));
    }
    let student = StudentsT::new(0.0, 1.0, freedom).ok()?;
    Some(student.inverse_cdf(1.0 - RISK / 2.0))
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut sample = Self::default();
        values.into_iter().for_each(|value| sample.push(value));
        sample
    }
}

/// The expected figures are SciPy 1.17's.
#[cfg(test)]
mod tests {
    use super::*;

    const A: [f64; 10] = [
        254.8, 261.2, 249.9, 270.4, 255.0, 243.7, 266.1, 258.3, 301.5, 252.6,
    ];
    const B: [f64; 10] = [
        251.3, 262.0, 244.2, 263.9, 255.0, 245.1, 259.8, 250.7, 288.4, 253.9,
    ];

    fn differences() -> impl Iterator<Item = f64> + Clone {
        A.iter().zip(B).map(|(a, b)| b - a)
    }

    #[track_caller]
    fn assert_near(interval: Option<Interval>, low: f64, high: f64) {
        let found = interval.unwrap();
        let error = (found.low - low).abs() + (found.high - high).abs();
        assert!(error < 1e-8, "{found:?} is not {low} to {high}");
    }

    /// `ttest_1samp(x, 0).confidence_interval()` and `ttest_rel(b, a).confidence_interval()`.
    #[test]
    fn intervals_agree_with_scipy() {
        let scores = Sample::from_iter(A);
        assert_near(scores.interval(), 249.844_274_897_1, 272.855_725_102_9);
        let paired: Sample = differences().collect();
        assert_near(paired.interval(), -7.348_045_228_6, -0.491_954_771_4);
        for (count, low, high) in [
            (2, -5.853_102_368_1, 6.853_102_368_1),
            (3, -1.484_137_711_8, 3.484_137_711_8),
            (20, 1.922_943_410_6, 3.777_056_589_4),
            (1000, 2.872_906_298_7, 3.121_093_701_3),
            (100_000, 2.987_553_964_8, 3.012_346_035_2),
            (1_000_000, 2.996_077_062_9, 3.003_916_937_1),
        ] {
            let sample: Sample = (0..count).map(|i| f64::from(i % 7)).collect();
            assert_near(sample.interval(), low, high);
        }
    }

    /// The means at which `nct.pdf`, integrated over the effect sizes, is 25 times `t.pdf`.
    #[test]
    fn the_confidence_sequence_agrees_with_numerical_integration() {
        let sample: Sample = differences().cycle().take(30).collect();
        let widened = sample.confidence_sequence(0.04).unwrap().radius();
        let radius = widened / (1.0 + SKEW_ALLOWANCE / 30.0).sqrt();
        let interval = Some(Interval::around(sample.mean, radius));
        assert_near(interval, -6.939_369_308_9, -0.900_630_691_1);
    }

    /// The least count at which `nct.sf` gives a power of 80%.
    #[test]
    fn the_count_needed_agrees_with_the_exact_power() {
        for (effect, exact) in [(1.0, 10.0), (0.5, 34.0), (0.2, 199.0), (0.05, 3142.0)] {
            let sample = Sample::from_iter([effect - 1.0, effect, effect + 1.0]);
            assert_eq!(sample.count_to_exclude_zero(), Some(exact));
        }
    }

    #[test]
    fn too_few_values_give_no_figure() {
        assert_eq!(Sample::default().mean(), None);
        for sample in [Sample::default(), Sample::from_iter([3.0])] {
            assert_eq!(sample.interval(), None);
            assert_eq!(sample.confidence_sequence(RISK), None);
            assert_eq!(sample.count_to_exclude_zero(), None);
        }
    }

    #[test]
    fn the_largest_scores_have_a_mean_but_no_interval() {
        let sample = Sample::from_iter([1e308, 1.5e308, -1e308]);
        assert!((sample.mean().unwrap() / 5e307 - 1.0).abs() < 1e-12);
        assert_eq!(sample.interval(), None);
    }

    #[test]
    fn a_mean_is_exact_where_the_sum_is_too_large_to_be() {
        let score = 9_000_000_000_000_001.0;
        for count in 1..200 {
            let sample: Sample = std::iter::repeat_n(score, count).collect();
            assert_eq!(sample.mean(), Some(score), "{count}");
        }
    }

    #[test]
    fn huge_scores_keep_their_small_spread() {
        let sample = Sample::from_iter([0.0, 1.0, 2.0].map(|value| value + 1e12));
        assert!((sample.interval().unwrap().radius() - 2.484).abs() < 1e-3);
    }
}
