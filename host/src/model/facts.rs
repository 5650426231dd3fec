//! What a store knows about some plays beyond their records.

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use super::board::Features;
use super::fingerprint::Fingerprint;
use super::numbers::{self, Numbers};
use super::record::{Record, RecordId};

#[derive(Default)]
pub struct Facts {
    pub features: HashMap<Fingerprint, Features>,
    pub counters: HashMap<RecordId, Numbers>,
    pub bests: HashMap<Fingerprint, Best>,
}

/// The best score that a board has had, under any version and conditions.
#[derive(Clone, Copy)]
pub struct Best {
    pub score: f64,
    /// The play that reached it first, unless that is not in the store.
    pub play: Option<RecordId>,
    /// When the board got its first score.
    pub first_scored: SystemTime,
}

impl Facts {
    pub fn features(&self, play: &Record) -> &[(String, f64)] {
        self.features.get(&play.board.hash).map_or(&[], |it| it)
    }

    pub fn counters(&self, play: &Record) -> &[(String, f64)] {
        self.counters.get(&play.id).map_or(&[], |it| it)
    }

    pub fn best(&self, play: &Record) -> Option<f64> {
        self.bests.get(&play.board.hash).map(|best| best.score)
    }

    /// A feature, or else a counter.
    pub fn value(&self, play: &Record, name: &str) -> Option<f64> {
        numbers::find(self.features(play), name).or(numbers::find(self.counters(play), name))
    }

    pub fn feature_names<'a>(&self, plays: impl IntoIterator<Item = &'a Record>) -> Vec<&str> {
        names(plays.into_iter().map(|play| self.features(play)))
    }

    pub fn counter_names<'a>(&self, plays: impl IntoIterator<Item = &'a Record>) -> Vec<&str> {
        names(plays.into_iter().map(|play| self.counters(play)))
    }

    /// Those of the features and the counters, sorted.
    pub fn names(&self) -> Vec<&str> {
        let all = self.features.values().chain(self.counters.values());
        let mut names = names(all.map(Vec::as_slice));
        names.sort_unstable();
        names
    }
}

/// Each name once, in the order of their first coming.
fn names<'a>(lists: impl Iterator<Item = &'a [(String, f64)]>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    let names = lists.flatten().map(|(name, _)| name.as_str());
    names.filter(|&name| seen.insert(name)).collect()
}
