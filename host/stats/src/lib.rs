//! Statistics over plain numbers: intervals of a mean, and what paired scores prove.

mod board_score;
pub mod confirmation;
#[cfg(test)]
mod drift_simulation;
mod margin;
mod measure;
mod paired;
mod ranges;
mod sample;
#[cfg(test)]
mod simulation;

pub use board_score::BoardScore;
pub use margin::Margin;
pub use measure::{Field, gap_in_percent, share_of_best};
pub use paired::{Failures, Finding, Looks, Paired, Side, Tally};
pub use ranges::even_ranges;
pub use sample::{Interval, Sample};

/// How often a claim may be wrong: every interval holds at 95%.
const RISK: f64 = 0.05;
