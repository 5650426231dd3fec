//! Splits a comparison by features or counters, to show where the difference comes from.

use super::{Comparison, summarise};
use crate::grouping::{Grouping, Span};
use boardbench_model::facts::Facts;
use boardbench_stats::Paired;

/// The comparison on the boards of one range.
pub struct Group {
    pub span: Span,
    pub boards: usize,
    pub paired: Paired,
}

impl Comparison<'_> {
    /// At most `most` groups for each name, or with none for each feature in which boards differ.
    pub fn breakdown(&self, facts: &Facts, names: &[String], most: usize) -> Vec<Group> {
        let plays = || self.pairs.iter().flat_map(|pair| [pair.a, pair.b]);
        let (names, fewest) = match names {
            [] => (facts.feature_names(plays()), 2),
            _ => (names.iter().map(String::as_str).collect(), 1),
        };
        let groupings = names
            .into_iter()
            .map(|name| Grouping::new(name, most, plays(), facts));
        let mut groups = Vec::new();
        for grouping in groupings.filter(|grouping| grouping.spans.len() >= fewest) {
            for (index, span) in grouping.spans.iter().enumerate() {
                let mut pairs = self.boards.clone();
                pairs.retain(|pair| grouping.span_of(pair.first.a) == Some(index));
                groups.extend((!pairs.is_empty()).then(|| Group {
                    span: span.clone(),
                    boards: pairs.len(),
                    paired: summarise(self.paired.scoring(), &pairs),
                }));
            }
        }
        groups
    }
}
