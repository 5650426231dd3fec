//! The features and counters of a sheet, as columns for the page's plots.

use std::collections::HashSet;

use serde_json::Value;

use crate::json::number;
use crate::standing::mean;
use crate::{BoardRuns, Ranking};
use boardbench_model::board::BoardId;
use boardbench_model::facts::Facts;
use boardbench_model::numbers;
use boardbench_model::record::Record;
use boardbench_model::text::wording::{self, plain};

/// Only so many counters are offered. The exports have the rest.
const MOST_COUNTERS: usize = 20;
/// What one value adds to the page at most.
const BYTES_A_VALUE: usize = 14;

/// The names that a ranking's plots offer.
pub struct Columns<'a> {
    facts: &'a Facts,
    /// The features in which the boards differ.
    features: Vec<&'a str>,
    counters: Vec<&'a str>,
}

impl<'a> Columns<'a> {
    pub fn new(ranking: &Ranking<'_>, facts: &'a Facts) -> Self {
        let plays = || ranking.all_plays();
        let mut features = facts.feature_names(plays());
        features.retain(|name| {
            let values = plays().filter_map(|play| numbers::find(facts.features(play), name));
            values.map(f64::to_bits).collect::<HashSet<_>>().len() > 1
        });
        let mut counters = facts.counter_names(plays());
        counters.truncate(MOST_COUNTERS);
        Self {
            facts,
            features,
            counters,
        }
    }

    /// About how many bytes the columns take in the page.
    pub fn size(&self, boards: usize, plays: usize) -> usize {
        BYTES_A_VALUE * (self.features.len() * boards + self.counters.len() * plays)
    }

    pub fn features(&self, boards: &[&BoardId]) -> Vec<(String, Vec<Value>)> {
        let column = |&name: &&str| {
            let value =
                |board: &&BoardId| numbers::find(self.facts.features.get(&board.hash)?, name);
            (plain(name), boards.iter().map(value).map(short).collect())
        };
        self.features.iter().map(column).collect()
    }

    pub fn counter_names(&self) -> Vec<String> {
        self.counters.iter().map(|name| plain(name)).collect()
    }

    /// A column for each name, of the means over each board's runs. It is empty if no play has that
    /// counter.
    pub fn counters(&self, boards: &[(usize, BoardRuns<'_, '_>)]) -> Vec<Vec<Value>> {
        let column = |name: &&str| {
            let counter = |play: &&Record| numbers::find(self.facts.counters(play), name);
            let values = boards
                .iter()
                .map(|(_, runs)| mean(runs.0.iter().filter_map(counter)));
            if values.clone().any(|value| value.is_some()) {
                values.map(short).collect()
            } else {
                Vec::new()
            }
        };
        self.counters.iter().map(column).collect()
    }
}

/// A value without the digits that the page does not show.
fn short(value: Option<f64>) -> Value {
    let rounded = value.and_then(|value| wording::figure(value).replace(',', "").parse().ok());
    rounded.map_or(Value::Null, number)
}
