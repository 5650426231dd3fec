//! The ranking's figures as the page holds them: in the digits that the terminal shows for text,
//! and in few digits for plots.

use serde::Serialize;

use boardbench_model::text::figures::Precision;
use boardbench_stats::Interval;

/// A mean and its 95% interval, written for people.
#[derive(Serialize)]
pub struct Written {
    /// A dash if there is no mean.
    mean: String,
    /// The confidence interval in words, as in "1.5 to 2.5".
    interval: Option<String>,
}

impl Written {
    pub fn new(mean: Option<f64>, interval: Option<Interval>, precision: Precision) -> Self {
        Self::with(mean, interval, |value| precision.show(value))
    }

    /// Like [`Self::new`], with a sign before each number, as for a difference.
    pub fn signed(mean: Option<f64>, interval: Option<Interval>, precision: Precision) -> Self {
        Self::with(mean, interval, |value| precision.show_signed(value))
    }

    fn with(mean: Option<f64>, interval: Option<Interval>, show: impl Fn(f64) -> String) -> Self {
        let typeset = |value: f64| show(value).replace('-', "−");
        Self {
            mean: mean.map_or("–".to_owned(), typeset),
            interval: interval
                .map(|interval| format!("{} to {}", typeset(interval.low), typeset(interval.high))),
        }
    }
}

/// A value for a plot, with four significant digits. More would only make the page larger.
pub fn plotted(value: f64) -> f64 {
    let value = value.clamp(-1e308, 1e308);
    format!("{value:.3e}").parse().unwrap_or(value)
}

/// A share of the best score, for a plot. Only the best itself is 1.
pub fn plotted_share(share: f64) -> f64 {
    let most = if share < 1.0 { 0.9999 } else { f64::INFINITY };
    plotted(share).min(most)
}
