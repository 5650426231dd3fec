//! Narrows a plan to some of its boards, by their features and by how its solvers last did there.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use boardbench_sandbox::interrupt;

use super::Plan;
use boardbench_model::board::{Board, Features};
use boardbench_model::filter::{self, Filter};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::numbers;
use boardbench_model::text::wording;
use boardbench_stats::share_of_best;
use boardbench_store::{LastPlay, Store};

impl Plan {
    /// Keeps the boards that are known to pass `filters`. With `worst`, keeps only that many of
    /// them: those on which a solver last fell furthest short of the best known score.
    pub fn narrow(
        &mut self,
        store: &Store,
        filters: &[Filter],
        worst: Option<usize>,
    ) -> Result<()> {
        if filters.is_empty() && worst.is_none() {
            return Ok(());
        }
        let mut names = BTreeSet::new();
        let mut kept = Vec::new();
        for place in self.boards() {
            let (board, features) = self.survey(store, place)?;
            let is_feature = |filter: &Filter| numbers::find(&features, &filter.name).is_some();
            let mut plays = if worst.is_none() && filters.iter().all(is_feature) {
                vec![LastPlay::default()]
            } else {
                self.last_plays(store, &board)?
            };
            let all = plays
                .iter()
                .flat_map(|play| &play.counters)
                .chain(&features);
            names.extend(all.map(|(name, _)| name.clone()));
            plays.retain(|play| {
                let counter = |name: &str| numbers::find(&play.counters, name);
                filter::passes(filters, |name| {
                    numbers::find(&features, name).or(counter(name))
                })
            });
            let best = store.best(board.id.hash)?.map(|best| best.score);
            // A failure is the worst. Where shares are equal, as in a first run, the score decides.
            let merits = plays.iter().map(|play| {
                let cost = play.score.map(|score| board.id.game.goal.cost(score));
                [
                    share_of_best(play.score, best),
                    -cost.unwrap_or(f64::INFINITY),
                ]
            });
            kept.extend(merits.min_by(by_merit).map(|merit| (merit, place)));
        }
        require_names(filters.iter().map(|filter| &filter.name), &names)?;
        ensure!(
            !kept.is_empty() || !filters.is_empty(),
            "--worst goes by stored games, and these solvers have none on these boards"
        );
        if let Some(worst) = worst {
            kept.sort_by(|a, b| by_merit(&a.0, &b.0));
            kept.truncate(worst);
        }
        self.keep(kept.into_iter().map(|(_, place)| place).collect(), filters)
    }

    /// Drops the boards whose features fail a filter. Filters on counters are ignored, since only a
    /// play can decide them.
    pub fn narrow_by_features(&mut self, store: &Store, filters: &[Filter]) -> Result<()> {
        if filters.is_empty() {
            return Ok(());
        }
        let mut kept = BTreeSet::new();
        for place in self.boards() {
            let (_, features) = self.survey(store, place)?;
            let may_pass = |filter: &Filter| {
                numbers::find(&features, &filter.name).is_none_or(|value| filter.admits(value))
            };
            kept.extend(filters.iter().all(may_pass).then_some(place));
        }
        self.keep(kept, filters)
    }

    /// Fails unless each filter names a feature that every board is known to have.
    pub fn require_features(&self, store: &Store, filters: &[Filter]) -> Result<()> {
        self.boards().try_for_each(|place| {
            let (_, features) = self.survey(store, place)?;
            let names: Vec<_> = features.iter().map(|(name, _)| name).collect();
            require_names(filters.iter().map(|filter| &filter.name), &names)
        })
    }

    /// Puts each set's boards in an order that depends on `seed` alone.
    pub fn shuffle(&mut self, seed: u64) {
        for (set, _) in &mut self.sets {
            let mut order: Vec<_> = (0..set.len()).collect();
            let draw =
                |&index: &usize| Fingerprint::of([seed, index as u64].map(u64::to_le_bytes)).word();
            order.sort_by_cached_key(draw);
            set.select(order);
        }
    }

    /// A board with its features. Those that only a play shows come from the store.
    fn survey(&self, store: &Store, (set, board): (usize, usize)) -> Result<(Board, Features)> {
        ensure!(!interrupt::requested(), "stopped while choosing boards");
        let board = self.sets[set].0.board(board)?;
        let mut features = self
            .games
            .find(&board.id.game.name)?
            .features(&board.bytes, &[])?;
        if features.is_empty() {
            features = store.features(board.id.hash)?;
        }
        Ok((board, features))
    }

    /// The latest stored play of each of the plan's solvers on a board, for those that have one.
    fn last_plays(&self, store: &Store, board: &Board) -> Result<Vec<LastPlay>> {
        let solvers = self.solvers.iter();
        let plays = solvers.map(|solver| {
            store.last_play_on(board.id.hash, (&solver.name, solver.hash, &solver.params))
        });
        plays.filter_map(Result::transpose).collect()
    }

    /// Keeps only the boards at these places, each the index of a set and of a board in it.
    /// `filters` is for the error if there are none.
    fn keep(&mut self, places: BTreeSet<(usize, usize)>, filters: &[Filter]) -> Result<()> {
        ensure!(
            !places.is_empty(),
            "no board has {}",
            filter::describe(filters)
        );
        for (index, (set, _)) in self.sets.iter_mut().enumerate() {
            set.select(
                places
                    .range((index, 0)..(index + 1, 0))
                    .map(|place| place.1),
            );
        }
        self.sets.retain(|(set, _)| !set.is_empty());
        Ok(())
    }
}

/// Orders plays by their share of the best known score, and then by their score, worst first.
fn by_merit(a: &[f64; 2], b: &[f64; 2]) -> std::cmp::Ordering {
    a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1]))
}

/// Fails if a `wanted` name is not among the `known` features and counters, and suggests the
/// nearest.
pub fn require_names<'a>(
    wanted: impl IntoIterator<Item = &'a String>,
    known: impl IntoIterator<Item = impl AsRef<str>> + Copy,
) -> Result<()> {
    for name in wanted {
        ensure!(
            known.into_iter().any(|known| known.as_ref() == name),
            "these games have no feature or counter '{name}': {}",
            wording::suggest(name, known)
        );
    }
    Ok(())
}
