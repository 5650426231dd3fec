//! Which boards a search plays, and which it never sees.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use boardbench_games::Registry;
use boardbench_games::boards::BoardSet;
use boardbench_model::board::Features;
use boardbench_model::conditions::Conditions;
use boardbench_model::filter::{self, Filter};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::numbers;
use boardbench_model::text::wording;
use boardbench_sandbox::interrupt;
use boardbench_stats::even_ranges;

use crate::Plan;

pub const MAX_GROUPS: usize = 8;
/// A generator's search starts after so many seeds, so that no size of holdout reaches its boards.
pub const MAX_HOLDOUT: usize = 10_000;
const USUAL_HOLDOUT: usize = 100;
/// How many seeds of a generator a search plays before it starts on new runs of them.
const NEW_SEEDS: usize = 100_000;
/// The ranges of a feature are cut by so many boards.
const SAMPLE: usize = 120;
/// `--where` must admit one of the first so many boards.
const PATIENCE: usize = 2000;

/// A board of one of the plan's sets, and how often the search has played it before.
#[derive(Clone, Copy)]
pub struct BoardRun {
    pub set: usize,
    pub board: usize,
    pub run: u64,
}

/// The boards on which a feature is above one value and at most another.
pub struct FeatureRange {
    pub feature: String,
    pub above: Option<f64>,
    pub up_to: Option<f64>,
}

/// Sorts boards into groups, by features that are known before play.
struct Sorter {
    games: Registry,
    filters: Vec<Filter>,
    feature: Option<String>,
    /// The highest value of each group but the last.
    cuts: Vec<f64>,
}

pub struct Supply {
    sorter: Sorter,
    search_sets: Vec<BoardSet>,
    /// The search's boards that have not been sorted yet.
    unsorted: std::vec::IntoIter<BoardRun>,
    sorted: Vec<Vec<BoardRun>>,
    pub holdout_sets: Vec<(BoardSet, Arc<Conditions>)>,
    holdout_count: usize,
    /// Covers all that decides which boards the search plays.
    pub hash: Fingerprint,
}

/// One set, divided.
struct Division {
    search: BoardSet,
    holdout: BoardSet,
    /// What tells the search's boards from any others.
    identity: Vec<u8>,
}

impl BoardRun {
    /// Each further run of a board has the next seed.
    pub fn conditions(self, plan: &Plan) -> Conditions {
        let (_, first) = &plan.sets[self.set];
        first.with_seed(first.seed.wrapping_add(self.run))
    }
}

impl Division {
    /// `holdout` is how many files to hold out, if the set is one of files.
    fn of(set: &BoardSet, holdout: Option<usize>) -> Result<Self> {
        ensure!(
            !set.board(0)?.id.is_sealed(),
            "{} is a sealed set, and tuning on it would spoil it as a test",
            set.name
        );
        let mut search = set.clone();
        let mut held = set.clone();
        if (0..set.len()).all(|index| set.seed(index).is_some()) {
            if set.has_chosen_seeds() {
                held = set.following(0, MAX_HOLDOUT)?;
            } else {
                held.resize(MAX_HOLDOUT)?;
                search = set.following(MAX_HOLDOUT, NEW_SEEDS)?;
            }
            ensure!(!search.is_empty(), "{} has no further seeds", set.name);
            let names: Vec<String> = names(&search).collect();
            return Ok(Self {
                search,
                holdout: held,
                identity: names.join("\n").into(),
            });
        }
        // The order of their hashes mixes the files, and puts copies side by side.
        let mut files = (0..set.len())
            .map(|index| Ok((set.board(index)?.id.hash.0, index)))
            .collect::<Result<Vec<_>>>()?;
        files.sort_unstable();
        files.dedup_by_key(|(hash, _)| *hash);
        let count = holdout.unwrap_or(USUAL_HOLDOUT.min(files.len() / 3));
        ensure!(
            count < files.len(),
            "{} has {}, so a holdout of {count} leaves none to tune on",
            set.name,
            wording::count(files.len(), "board")
        );
        let (unseen, seen) = files.split_at(count);
        held.select(unseen.iter().map(|&(_, index)| index));
        search.select(seen.iter().map(|&(_, index)| index));
        Ok(Self {
            search,
            holdout: held,
            identity: seen.iter().flat_map(|&(hash, _)| hash).collect(),
        })
    }
}

impl Supply {
    /// Leaves only the search's boards in the plan. `by` is a feature and its most ranges.
    pub fn new(
        plan: &mut Plan,
        holdout: Option<usize>,
        filters: &[Filter],
        by: Option<(&str, usize)>,
    ) -> Result<Self> {
        let share = holdout.map(|count| count.div_ceil(plan.sets.len()));
        let mut identity = Vec::new();
        let mut holdout_sets = Vec::new();
        for (set, conditions) in &mut plan.sets {
            let division = Division::of(set, share)?;
            *set = division.search;
            holdout_sets.push((division.holdout, conditions.clone()));
            identity.push(division.identity);
        }
        let search_sets: Vec<BoardSet> = plan.sets.iter().map(|(set, _)| set.clone()).collect();
        // One set's holdout may be among another's boards.
        let seen: HashSet<String> = search_sets.iter().flat_map(names).collect();
        for (set, _) in &mut holdout_sets {
            let unseen = (0..set.len()).filter(|&index| !seen.contains(&set.name_of(index)));
            set.select(unseen.collect::<Vec<_>>());
        }

        let order = interleaved(search_sets.iter());
        let mut sorter = Sorter {
            games: plan.games.clone(),
            filters: filters.to_vec(),
            feature: by.map(|(feature, _)| feature.to_owned()),
            cuts: Vec::new(),
        };
        sorter.cut(&search_sets, &order, by.map_or(1, |(_, most)| most))?;
        identity.push(filter::describe(filters).into());
        identity.push(sorter.feature.clone().unwrap_or_default().into());
        identity.extend(sorter.cuts.iter().map(|cut| cut.to_le_bytes().to_vec()));
        Ok(Self {
            sorted: vec![Vec::new(); sorter.cuts.len() + 1],
            sorter,
            search_sets,
            unsorted: order.into_iter(),
            holdout_sets,
            holdout_count: holdout.unwrap_or(USUAL_HOLDOUT),
            hash: Fingerprint::of(identity),
        })
    }

    pub fn groups(&self) -> usize {
        self.sorted.len()
    }

    /// `None` unless the search is by a feature.
    pub fn range(&self, group: usize) -> Option<FeatureRange> {
        let cuts = &self.sorter.cuts;
        Some(FeatureRange {
            feature: self.sorter.feature.clone()?,
            above: group.checked_sub(1).map(|before| cuts[before]),
            up_to: cuts.get(group).copied(),
        })
    }

    /// The board at a place in a group's endless sequence. When the boards run out, they start again.
    pub fn board(&mut self, group: usize, place: usize) -> Result<BoardRun> {
        while self.sorted[group].len() <= place
            && let Some(next) = self.unsorted.next()
        {
            if let Some(group) = self.sorter.group(&self.search_sets[next.set], next.board)? {
                self.sorted[group].push(next);
            }
        }
        let boards = &self.sorted[group];
        ensure!(!boards.is_empty(), "the boards' features have changed");
        Ok(BoardRun {
            run: (place / boards.len()) as u64,
            ..boards[place % boards.len()]
        })
    }

    /// The holdout's boards in each group, as places in [`Self::holdout_sets`].
    pub fn holdout(&self) -> Result<Vec<Vec<BoardRun>>> {
        let mut groups = vec![Vec::new(); self.groups()];
        let mut wanted = self.holdout_count;
        for next in interleaved(self.holdout_sets.iter().map(|(set, _)| set)) {
            if wanted == 0 {
                break;
            }
            let (set, _) = &self.holdout_sets[next.set];
            if let Some(group) = self.sorter.group(set, next.board)? {
                groups[group].push(next);
                wanted -= 1;
            }
        }
        Ok(groups)
    }
}

impl Sorter {
    /// Cuts the feature into ranges that hold about as many boards each, and checks the filters.
    fn cut(&mut self, sets: &[BoardSet], order: &[BoardRun], most: usize) -> Result<()> {
        let wanted = if most > 1 { SAMPLE } else { 1 };
        let mut values = Vec::new();
        for next in order.iter().take(PATIENCE) {
            values.extend(self.value(&sets[next.set], next.board)?);
            if values.len() == wanted {
                break;
            }
        }
        ensure!(
            !values.is_empty(),
            "none of the first {} has {}",
            wording::count(order.len().min(PATIENCE), "board"),
            filter::describe(&self.filters)
        );
        values.sort_by(f64::total_cmp);
        let ranges = even_ranges(&values, most);
        self.cuts = ranges.iter().map(|range| *range.end()).collect();
        self.cuts.pop();
        if let Some(feature) = self.feature.as_ref().filter(|_| most > 1) {
            ensure!(
                !self.cuts.is_empty(),
                "--by {feature}: it is {} on all these boards; name boards in which it differs",
                values[0]
            );
        }
        Ok(())
    }

    /// `None` if the filters leave the board out.
    fn group(&self, set: &BoardSet, index: usize) -> Result<Option<usize>> {
        let value = self.value(set, index)?;
        Ok(value.map(|value| self.cuts.partition_point(|&cut| cut < value)))
    }

    /// A board's value of the feature, or zero if there is none. `None` if the filters leave it out.
    fn value(&self, set: &BoardSet, index: usize) -> Result<Option<f64>> {
        if self.filters.is_empty() && self.feature.is_none() {
            return Ok(Some(0.0));
        }
        ensure!(!interrupt::requested(), "stopped while choosing boards");
        let board = set.board(index)?;
        let game = self.games.find(&board.id.game.name)?;
        let features: Features = game.features(&board.bytes, &[])?;
        let find = |name: &str| {
            numbers::find(&features, name).with_context(|| {
                let known: BTreeSet<&String> = features.iter().map(|(name, _)| name).collect();
                format!(
                    "{} has no feature '{name}' that is known before play: {}",
                    board.id.name,
                    wording::suggest(name, &known)
                )
            })
        };
        for filter in &self.filters {
            if !filter.admits(find(&filter.name)?) {
                return Ok(None);
            }
        }
        self.feature.as_deref().map_or(Ok(0.0), find).map(Some)
    }
}

fn names(set: &BoardSet) -> impl Iterator<Item = String> + '_ {
    (0..set.len()).map(|index| set.name_of(index))
}

/// Every board of some sets, with the sets taking turns.
fn interleaved<'a>(sets: impl Iterator<Item = &'a BoardSet>) -> Vec<BoardRun> {
    let of_set = |(set, boards): (usize, &BoardSet)| {
        (0..boards.len()).map(move |board| BoardRun { set, board, run: 0 })
    };
    let mut all: Vec<BoardRun> = sets.enumerate().flat_map(of_set).collect();
    all.sort_by_key(|place| place.board);
    all
}
