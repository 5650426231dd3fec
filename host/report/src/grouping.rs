//! Splits boards into ranges of a feature or a counter.

use std::collections::HashMap;
use std::fmt;
use std::ops::RangeInclusive;

use boardbench_model::facts::Facts;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_stats::{Sample, even_ranges};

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
        let spans = even_ranges(&sorted, most).into_iter().map(span).collect();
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
