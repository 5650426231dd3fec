//! A board is bytes, which only its game can read. It is ranked as a member of a set.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::game::{FailureRule, GameInfo, Scoring};
use super::numbers::Numbers;

/// The size of the largest board, in bytes.
pub const MAX_BOARD: usize = 32 << 20;

/// The named numbers by which boards are filtered and grouped.
pub type Features = Numbers;

#[derive(Clone)]
pub struct Board {
    pub id: Arc<BoardId>,
    /// What a contest program is given.
    pub bytes: Arc<[u8]>,
    /// The file beside the board that only the judge may read, if the game has such files.
    pub reference: Option<Arc<[u8]>>,
}

impl Board {
    /// About how many bytes of memory the board takes.
    pub fn size(&self) -> usize {
        self.bytes.len() + self.reference.as_deref().map_or(0, <[u8]>::len)
    }
}

/// All that a record says of its board.
#[derive(Clone)]
pub struct BoardId {
    /// An argument for `--boards` that gives just this board.
    pub name: String,
    /// The set that the board came from. Rankings are made set by set.
    pub set: String,
    pub game: Arc<GameInfo>,
    /// A hash of the content, the reference and the game's version, whatever the board is called.
    pub hash: Fingerprint,
    pub membership: Membership,
}

/// How a board counts in its set's ranking.
#[derive(Clone, Debug, Default)]
pub struct Membership {
    pub role: Role,
    /// The set's rule for failures, which replaces the game's.
    pub failure: Option<FailureRule>,
    /// The names of all the set's boards that have this content, if there are several.
    pub twins: Vec<String>,
    /// The runs that a play on the board is one of, if its set has been played with several.
    pub runs: Option<Runs>,
}

/// Repeats of a board, each with the seed after the last. Together they give the board one figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Runs {
    pub first_seed: u64,
    /// How many runs the latest command asked for.
    pub count: usize,
}

/// Whether a ranking needs a board, may use it, or leaves it out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// One of the boards that the set lists. A solver that has not played it gets no place.
    Own,
    /// Any other board of the set, such as a seed beyond the practice seeds. It counts only if
    /// every ranked solver has played it.
    #[default]
    Further,
    /// A further board that no run has named since the last run on the whole set. That run's
    /// ranking stands, so the board counts only where nobody has played the set's own boards.
    Lapsed,
    /// A board that has been edited or has left the set, whose game has a later version, or that
    /// was played before a change to what solvers can read outside their copies.
    Former,
}

impl BoardId {
    /// The rules of the board's game, with those of its set laid over them.
    pub fn scoring(&self) -> Scoring {
        let game = &self.game;
        // A stored set's rule may date from before the game's measure was changed.
        let of_set = self.membership.failure;
        let of_set = of_set.and_then(|rule| rule.check(game.goal, game.measure).ok());
        Scoring {
            goal: game.goal,
            measure: game.measure,
            failure: of_set.unwrap_or(game.failure),
            counts_negative_as_zero: game.counts_negative_as_zero,
        }
    }

    /// The key by which boards are listed. Shorter names come first, so seed 2 is before seed 10.
    pub fn sort_key(&self) -> (usize, &str) {
        let name = canonical_name(&self.name);
        (name.len(), name)
    }
}

/// A board's name without a leading `./`, which makes it no other board.
pub fn canonical_name(name: &str) -> &str {
    name.strip_prefix("./").unwrap_or(name)
}

/// What a run knows about one of its sets, for the store to keep.
#[derive(Clone)]
pub struct SetListing {
    pub set: String,
    pub game: String,
    pub failure: Option<FailureRule>,
    /// The boards that the set's name alone means, if the run knows them.
    pub own: Option<BoardNames>,
    /// Whether the run names the whole set, so that `own` replaces the list of an earlier run.
    pub is_whole: bool,
}

/// The names of some boards. A million consecutive seeds take no more room than one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardNames {
    files: BTreeSet<String>,
    /// Sorted, and no two overlap.
    seeds: Vec<SeedRange>,
}

/// The boards from `PREFIX:FIRST` to `PREFIX:LAST`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct SeedRange {
    prefix: String,
    first: u64,
    last: u64,
}

impl BoardNames {
    pub fn add_file(&mut self, name: &str) {
        self.files.insert(canonical_name(name).to_owned());
    }

    /// Adds the boards that are called `PREFIX:SEED`.
    pub fn add_seeds(&mut self, prefix: &str, seeds: &[u64]) {
        let runs = seeds.chunk_by(|seed, next| seed.checked_add(1) == Some(*next));
        self.seeds.extend(runs.map(|run| SeedRange {
            prefix: canonical_name(prefix).to_owned(),
            first: run[0],
            last: run[run.len() - 1],
        }));
        self.join_ranges();
    }

    pub fn add_all(&mut self, other: &Self) {
        self.files.extend(other.files.iter().cloned());
        self.seeds.extend(other.seeds.iter().cloned());
        self.join_ranges();
    }

    fn join_ranges(&mut self) {
        self.seeds.sort();
        self.seeds.dedup_by(|next, kept| {
            let touches = next.prefix == kept.prefix && next.first <= kept.last.saturating_add(1);
            if touches {
                kept.last = kept.last.max(next.last);
            }
            touches
        });
    }

    pub fn count(&self) -> u64 {
        let lengths = self.seeds.iter().map(|range| {
            let span = range.last.saturating_sub(range.first);
            span.saturating_add(1)
        });
        lengths.fold(self.files.len() as u64, u64::saturating_add)
    }

    /// Whether the list holds a board, given by its [`canonical_name`].
    pub fn contains(&self, name: &str) -> bool {
        let has_seed = split_seed(name).is_some_and(|(prefix, seed)| {
            let is_before = |range: &SeedRange| (&*range.prefix, range.last) < (prefix, seed);
            let next = self.seeds.get(self.seeds.partition_point(is_before));
            next.is_some_and(|range| range.prefix == prefix && range.first <= seed)
        });
        has_seed || self.files.contains(name)
    }

    /// Whether a board comes from the same generator as some of the listed ones.
    pub fn shares_generator_with(&self, name: &str) -> bool {
        split_seed(name).is_some_and(|(prefix, _)| {
            let found = self
                .seeds
                .binary_search_by_key(&prefix, |range| &range.prefix);
            found.is_ok()
        })
    }
}

fn split_seed(name: &str) -> Option<(&str, u64)> {
    let (prefix, seed) = name.rsplit_once(':')?;
    Some((prefix, seed.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_names_holds_its_files_and_seeds_once_each() {
        let mut names = BoardNames::default();
        names.add_seeds("g", &[7, 1, 2, 3, u64::MAX]);
        names.add_seeds("g", &[3, 4]);
        names.add_seeds("./final.toml", &[2]);
        names.add_file("./in/a.txt");
        assert_eq!(names.count(), 8);
        for name in ["g:1", "g:4", "g:7", "final.toml:2", "in/a.txt"] {
            assert!(names.contains(name), "{name}");
        }
        for name in ["g:0", "g:5", "g:8", "h:1", "final.toml:1", "in/b.txt"] {
            assert!(!names.contains(name), "{name}");
        }
        assert!(names.shares_generator_with("g:99"));
        assert!(!names.shares_generator_with("g[n=1]:1"));
    }
}
