//! A search, kept in step with its copy in the store.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use boardbench_model::filter::Filter;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Outcome;
use boardbench_model::params::{self, Params};
use boardbench_model::text::wording;
use boardbench_solvers::{Solver, Source};
use boardbench_store::{SearchId, SearchPlay, Store};
use boardbench_tune::{Optimum, Round, Search, Seat, Space};

use super::supply::{BoardRun, FeatureRange, Supply};
use crate::{Plan, Reuse, Session};

/// A search gives up once so many games have been played and all have failed.
const HOPELESS: usize = 200;

/// When a search ends. Both limits count its earlier runs too.
#[derive(Clone, Copy)]
pub struct Budget {
    pub games: Option<usize>,
    pub time: Option<Duration>,
}

pub struct TuningRequest {
    pub space: Space,
    pub budget: Budget,
    /// How many unseen boards test the winner, if not the usual number.
    pub holdout: Option<usize>,
    pub filters: Vec<Filter>,
    /// The feature whose ranges each get values of their own.
    pub by: Option<String>,
    /// The most such ranges.
    pub groups: usize,
}

/// How far a search has come, over all its runs.
pub struct TuningProgress {
    pub games: usize,
    pub failures: usize,
    pub spent: Duration,
    /// The values that look best so far.
    pub leader: Option<Params>,
}

pub struct Tuning {
    pub(super) search: Search,
    pub(super) supply: Supply,
    pub(super) budget: Budget,
    pub(super) hash: Fingerprint,
    pub id: SearchId,
    spent: Duration,
    /// When `spent` was last brought up to date.
    clock: Instant,
    pub first_failure: Option<SearchPlay>,
}

/// One game of a search, ready to be played.
pub(super) struct Assignment {
    pub seat: Seat,
    pub board: BoardRun,
    /// The solver's fixed parameters, and the candidate's.
    pub params: Params,
}

impl Tuning {
    /// Begins a search for the plan's one solver, or takes up the stored one. Leaves only the
    /// search's boards in the plan.
    pub fn open(session: &Session, plan: &mut Plan, request: TuningRequest) -> Result<Self> {
        require_playable(plan)?;
        let by = request.by.as_deref().map(|name| (name, request.groups));
        let supply = Supply::new(plan, request.holdout, &request.filters, by)?;
        let (first_set, conditions) = &plan.sets[0];
        let first = first_set.board(0)?.id;
        let solver = &plan.solvers[0];
        let mut fixed = solver.params.clone();
        for parameter in request.space.parameters() {
            fixed.remove(&parameter.name);
        }
        let all_conditions: Vec<_> = plan.sets.iter().map(|(_, each)| each).collect();
        let hash = Fingerprint::of([
            postcard::to_stdvec(&(&solver.name, solver.hash, fixed, request.space.to_string()))?,
            postcard::to_stdvec(&(&first.game.name, first.game.version, supply.hash))?,
            postcard::to_stdvec(&all_conditions)?,
        ]);
        let groups = supply.groups();
        let mut search = Search::new(request.space, first.scoring(), groups, conditions.seed);
        if let Some(games) = request.budget.games {
            let least = search.least_games();
            ensure!(
                games >= least,
                "--max-games {games} is too few: this search needs at least {least}"
            );
        }

        match session.reuse {
            Reuse::All => {}
            Reuse::Solved => session.store.forget_search_failures(hash)?,
            Reuse::Nothing => session.store.forget_search(hash)?,
        }
        let stored = session.store.open_search(hash)?;
        let damaged = "the stored search is damaged; --fresh starts it again";
        for round in &stored.rounds {
            let round = serde_json::from_str(round).context(damaged)?;
            search.add(round).context(damaged)?;
        }
        let mut tuning = Self {
            search,
            supply,
            budget: request.budget,
            hash,
            id: stored.id,
            spent: stored.spent,
            clock: Instant::now(),
            first_failure: None,
        };
        tuning.record(stored.plays).context(damaged)?;
        Ok(tuning)
    }

    pub fn progress(&self) -> TuningProgress {
        let leader = self.search.leader();
        TuningProgress {
            games: self.search.games(),
            failures: self.search.failures(),
            spent: self.spent,
            leader: leader.map(|setting| self.search.space().params(setting)),
        }
    }

    /// The boards that a group stands for, if the search is by a feature.
    pub fn range(&self, group: usize) -> Option<FeatureRange> {
        self.supply.range(group)
    }

    /// The best setting for each group. A search in which every game failed is deleted, so that it
    /// starts again once the cause is mended.
    pub fn optima(&self, store: &Store) -> Result<Vec<Optimum>> {
        let games = self.search.games();
        if let Some(play) = &self.first_failure
            && let Err(failure) = &play.result
            && self.search.failures() == games
        {
            store.forget_search(self.hash)?;
            bail!(
                "all {} failed. The first was {} on {}: {failure}",
                wording::count(games, "game"),
                play.params,
                play.board_name
            );
        }
        self.search.optima().with_context(|| {
            format!(
                "the budget ended after {}, too few to go by; a larger one goes on from here",
                wording::count(games, "game")
            )
        })
    }

    /// The solver with a setting on top of its fixed parameters.
    pub fn candidate(&self, plan: &Plan, setting: &[f64]) -> Solver {
        let mut solver = plan.solvers[0].clone();
        solver.params.extend(self.search.space().params(setting));
        solver
    }

    /// How many more games the budget allows.
    pub(super) fn games_left(&self) -> usize {
        let most = self.budget.games.unwrap_or(usize::MAX);
        most.saturating_sub(self.search.games())
    }

    pub(super) fn is_over(&self) -> bool {
        self.games_left() == 0
            || self.budget.time.is_some_and(|time| self.spent >= time)
            || self.is_hopeless()
    }

    pub(super) fn is_hopeless(&self) -> bool {
        let games = self.search.games();
        games >= HOPELESS && self.search.failures() == games
    }

    /// When the time is up, if the search goes on without a break.
    pub(super) fn deadline(&self) -> Option<Instant> {
        let left = self.budget.time?.saturating_sub(self.spent);
        self.clock.checked_add(left)
    }

    pub(super) fn add_round(&mut self, store: &Store, round: Round) -> Result<()> {
        let number = self.search.rounds().len();
        store.add_search_round(self.id, number, &serde_json::to_string(&round)?)?;
        self.search.add(round)
    }

    /// At most `most` of the games that a round still lacks.
    pub(super) fn assignments(
        &mut self,
        plan: &Plan,
        index: usize,
        most: usize,
    ) -> Result<Vec<Assignment>> {
        let round = &self.search.rounds()[index];
        let candidates = round.candidates.iter();
        let params: Vec<Params> = candidates
            .map(|setting| self.candidate(plan, setting).params)
            .collect();
        let seats = self.search.open_seats(index).take(most);
        let assign = |seat: Seat| {
            Ok(Assignment {
                seat,
                board: self
                    .supply
                    .board(round.group, round.first_board + seat.board)?,
                params: params[seat.candidate].clone(),
            })
        };
        seats.map(assign).collect()
    }

    /// Saves games that have ended, with the time so far.
    pub(super) fn save(
        &mut self,
        store: &Store,
        plan: &Plan,
        games: Vec<(Assignment, Outcome)>,
    ) -> Result<()> {
        let play = |(Assignment { seat, board, .. }, outcome): (Assignment, Outcome)| {
            let setting = &self.search.rounds()[seat.round].candidates[seat.candidate];
            let failure = || {
                let detail = outcome.detail().unwrap_or_default();
                let words = format!("{}: {detail}", outcome.verdict().name());
                wording::excerpt(&words, 500)
            };
            SearchPlay {
                round: seat.round,
                board: seat.board,
                candidate: seat.candidate,
                board_name: plan.sets[board.set].0.name_of(board.board),
                params: params::write(&self.search.space().params(setting)),
                result: outcome.score().ok_or_else(failure),
            }
        };
        let plays: Vec<SearchPlay> = games.into_iter().map(play).collect();
        let now = Instant::now();
        self.spent += now - std::mem::replace(&mut self.clock, now);
        store.save_search_plays(self.id, &plays, self.spent)?;
        self.record(plays)
    }

    fn record(&mut self, plays: Vec<SearchPlay>) -> Result<()> {
        for play in plays {
            let seat = Seat {
                round: play.round,
                board: play.board,
                candidate: play.candidate,
            };
            self.search.record(seat, play.result.clone().ok())?;
            if play.result.is_err() {
                self.first_failure.get_or_insert(play);
            }
        }
        Ok(())
    }
}

/// Refuses a solver that cannot play, and boards of several games, whose scores do not add up.
fn require_playable(plan: &Plan) -> Result<()> {
    let solver = &plan.solvers[0];
    match &solver.source {
        Source::Ready(_) => {}
        Source::Broken(failure) => bail!("{} cannot play: {failure}", solver.name),
        Source::Gone(why) => bail!("that version of {} cannot play: {why}", solver.name),
    }
    let mut games = plan.sets.iter().flat_map(|(set, _)| set.games());
    let first = games.next().context("there is no board to play")?;
    if let Some(other) = games.find(|game| *game != first) {
        bail!(
            "the boards are of both {} and {}; tune on one game at a time",
            first.name,
            other.name
        );
    }
    Ok(())
}
