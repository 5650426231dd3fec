//! What one solver's runs on one board come to. Runs are repeats of their board, so every interval
//! and test takes them as one value.

use super::Sample;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoardScore {
    /// The mean score of the runs that were solved, if any was.
    pub mean: Option<f64>,
    /// The share of the runs that failed, from 0 to 1.
    pub failed_share: f64,
}

impl BoardScore {
    /// Sums up at least one run. A score of `None` is a failure.
    pub fn of_runs(scores: impl IntoIterator<Item = Option<f64>>) -> Self {
        let mut runs = 0;
        let mut solved = Vec::new();
        for score in scores {
            runs += 1;
            solved.extend(score);
        }
        // In order, so that the same scores have the same mean whichever runs made them.
        solved.sort_by(f64::total_cmp);
        let mean = match solved[..] {
            [first, .., last] if first == last => Some(first),
            _ => solved.iter().copied().collect::<Sample>().mean(),
        };
        Self {
            mean,
            failed_share: (runs - solved.len()) as f64 / runs as f64,
        }
    }

    pub fn has_failure(self) -> bool {
        self.failed_share > 0.0
    }
}

/// The score of a single run. `None` is a failure.
impl From<Option<f64>> for BoardScore {
    fn from(score: Option<f64>) -> Self {
        Self {
            mean: score,
            failed_share: if score.is_some() { 0.0 } else { 1.0 },
        }
    }
}
