//! What a store knows about some plays beyond their records.

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use super::board::Features;
use super::fingerprint::Fingerprint;
use super::numbers::{self, Numbers};
use super::outcome::Verdict;
use super::published::PublishedScores;
use super::record::{Record, RecordId};

#[derive(Default)]
pub struct Facts {
    pub features: HashMap<Fingerprint, Features>,
    pub counters: HashMap<RecordId, Numbers>,
    pub bests: HashMap<Fingerprint, Best>,
    /// The scores that a game's `best_known` file gives its boards.
    pub published: HashMap<Fingerprint, f64>,
    /// For a play on a sealed board, those that it took the place of, oldest first.
    pub replaced: HashMap<RecordId, Vec<Replaced>>,
}

/// A play that no longer counts.
#[derive(Clone, Copy)]
pub struct Replaced {
    pub id: RecordId,
    pub verdict: Verdict,
    pub score: Option<f64>,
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
        self.features
            .get(&play.board.hash)
            .map_or(&[], Vec::as_slice)
    }

    pub fn counters(&self, play: &Record) -> &[(String, f64)] {
        self.counters.get(&play.id).map_or(&[], Vec::as_slice)
    }

    pub fn best(&self, play: &Record) -> Option<f64> {
        self.bests.get(&play.board.hash).map(|best| best.score)
    }

    pub fn published(&self, play: &Record) -> Option<f64> {
        self.published.get(&play.board.hash).copied()
    }

    /// The published score of a play's board, or else the best in the store.
    pub fn best_known(&self, play: &Record) -> Option<f64> {
        self.published(play).or(self.best(play))
    }

    /// Takes the published scores of one game's boards from a list, in place of any known before.
    pub fn set_published<'a>(
        &mut self,
        game: &str,
        scores: &PublishedScores,
        plays: impl IntoIterator<Item = &'a Record>,
    ) {
        let boards = plays.into_iter().map(|play| &play.board);
        let mut seen = HashSet::new();
        let mut found = HashSet::new();
        for board in boards.filter(|board| board.game.name == game) {
            if found.contains(&board.hash) || !seen.insert((board.hash, &board.name)) {
                continue;
            }
            self.published.remove(&board.hash);
            if let Some(score) = scores.of_board(&board.name) {
                self.published.insert(board.hash, score);
                found.insert(board.hash);
            }
        }
    }

    /// "timeout, then ok (12)", if a play took the place of others on a sealed board.
    pub fn replacement(&self, play: &Record) -> Option<String> {
        let earlier = self.replaced.get(&play.id)?.iter();
        let all = earlier.map(|replaced| (replaced.verdict, replaced.score));
        let all = all.chain([(play.outcome.verdict(), play.outcome.score())]);
        let results = all.map(|(verdict, score)| match score {
            Some(score) => format!("{verdict} ({score})"),
            None => verdict.to_string(),
        });
        Some(results.collect::<Vec<_>>().join(", then "))
    }

    /// Whether a play has another verdict or score than any play that it replaced.
    fn has_changed(&self, play: &Record) -> bool {
        let now = (play.outcome.verdict(), play.outcome.score());
        let mut earlier = self.replaced.get(&play.id).into_iter().flatten();
        earlier.any(|replaced| (replaced.verdict, replaced.score) != now)
    }

    /// A sentence for each of the first few sealed plays that replaced others and changed a result, one
    /// for the rest of those, and one for all that changed nothing.
    pub fn replacements<'a>(&self, plays: impl IntoIterator<Item = &'a Record>) -> Vec<String> {
        const MOST_NAMED: usize = 20;
        let (changed, unchanged): (Vec<_>, Vec<_>) = plays
            .into_iter()
            .filter(|play| self.replaced.contains_key(&play.id))
            .partition(|play| self.has_changed(play));
        let describe = |play: &&Record| {
            let solver = &play.entrant.label;
            let board = &play.board.name;
            let results = self.replacement(play)?;
            Some(format!(
                "A sealed game was played again: {solver} on {board}: {results}."
            ))
        };
        let mut notes: Vec<String> = changed
            .iter()
            .take(MOST_NAMED)
            .filter_map(describe)
            .collect();
        let rest = changed.len().saturating_sub(MOST_NAMED);
        notes.extend((rest > 0).then(|| format!("So were {rest} more.")));
        match unchanged[..] {
            [] => {}
            [only] => notes.extend(describe(&only)),
            _ => notes.push(format!(
                "{} sealed games were played again, with the same results.",
                unchanged.len()
            )),
        }
        notes
    }

    /// The value of a play's feature with this name, or else of its counter.
    pub fn value(&self, play: &Record, name: &str) -> Option<f64> {
        numbers::find(self.features(play), name).or(numbers::find(self.counters(play), name))
    }

    pub fn feature_names<'a>(&self, plays: impl IntoIterator<Item = &'a Record>) -> Vec<&str> {
        names(plays.into_iter().map(|play| self.features(play)))
    }

    pub fn counter_names<'a>(&self, plays: impl IntoIterator<Item = &'a Record>) -> Vec<&str> {
        names(plays.into_iter().map(|play| self.counters(play)))
    }

    /// The names of all features and counters, sorted.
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
