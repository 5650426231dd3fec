//! One row of a ranking: a solver's plays on the ranking's boards, and what they add up to.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::measure::Scale;
use super::runs::{self, BoardRuns};
use super::shared_boards::Boards;
use boardbench_model::entrant::Entrant;
use boardbench_model::facts::Facts;
use boardbench_model::game::{FailureRule, Measure};
use boardbench_model::numbers;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;
use boardbench_stats::{Interval, Looks, Paired, Sample};

pub struct Standing<'a> {
    pub entrant: &'a Entrant,
    /// The solver's plays on the ranking's boards, by the boards' names and then by run. For a solver that could
    /// not be loaded, this is the latest attempt alone.
    pub plays: Vec<&'a Record>,
    /// The solver's plays on boards, and in runs, that the ranking leaves out.
    pub further_plays: Vec<&'a Record>,
    /// From 1. `None` if the solver lacks some of the ranking's boards; then it has no means either.
    pub place: Option<usize>,
    /// The number of boards on which none of the solver's runs failed.
    pub solved: usize,
    /// Whether the solver ranks below all that never failed: it could not be loaded, or it failed
    /// on a board where a failure eliminates.
    pub is_eliminated: bool,
    /// Over the boards that the solver solved. If this is the measure and a failure counts as zero,
    /// over all boards.
    pub mean_score: Option<f64>,
    /// The 95% interval of `mean_score`.
    pub score_interval: Option<Interval>,
    /// What the boards prove of the gap to the row above. `None` in the first row, and where a
    /// failure or a lack of plays decides the order.
    pub gap: Option<Gap>,
    pub mean_moves: Option<f64>,
    pub mean_time: Option<Duration>,
    /// The measure that ranks the solver, and its figure in that measure.
    measure: Measure,
    value: Option<f64>,
    value_interval: Option<Interval>,
}

/// How sure it is that a solver is worse than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The boards cannot tell the two apart.
    TooClose,
    /// The boards would prove it, but the two played them in different runs, so the machine's
    /// speed may explain it.
    Unconfirmed,
    Proved,
}

impl<'a> Standing<'a> {
    /// Sums up a solver's arranged plays. If it is ranked, its place is 0 for now.
    pub(super) fn new(
        all: Vec<&'a Record>,
        boards: &Boards,
        run_count: usize,
        scale: &Scale,
    ) -> Self {
        let entrant = &all[0].entrant;
        let has_loaded = has_loaded(&all);
        let (plays, further_plays): (Vec<_>, Vec<_>) = if has_loaded {
            let whole = runs::whole(&all, run_count);
            let whole: HashSet<_> = whole.iter().map(|play| play.board.hash).collect();
            all.iter().partition(|play| {
                let board = &play.board.hash;
                boards.contains(board) && whole.contains(board) && play.run_index() < run_count
            })
        } else {
            let latest = all.iter().copied().max_by_key(|play| play.id);
            (latest.into_iter().collect(), Vec::new())
        };
        let is_complete = has_loaded && plays.len() == boards.len() * run_count;
        let counted = if is_complete { &plays[..] } else { &[] };
        let counted_solved = || counted.iter().filter(|play| play.outcome.result.is_ok());
        let solved = runs::by_board(&plays)
            .filter(|runs| runs.is_solved())
            .count();
        let has_failure = plays.iter().any(|play| play.outcome.result.is_err());

        let measure = scale.scoring.measure;
        let values: Vec<f64> = runs::by_board(counted)
            .filter_map(|runs| scale.value(runs))
            .collect();
        let scores: Vec<f64> = match measure {
            Measure::Mean => values.clone(),
            _ => runs::by_board(counted)
                .filter_map(|runs| runs.score().mean)
                .collect(),
        };
        let (mean_score, score_interval) = summarise(&scores, Measure::Mean);
        let (value, value_interval) = summarise(&values, measure);
        let eliminates = scale.scoring.failure == FailureRule::Eliminate;
        let seconds = mean(counted_solved().map(|play| play.outcome.time.as_secs_f64()));
        Self {
            entrant,
            place: (is_complete || !has_loaded).then_some(0),
            solved,
            is_eliminated: !has_loaded || (eliminates && has_failure),
            mean_score,
            score_interval,
            gap: None,
            mean_moves: mean(counted_solved().map(|play| play.outcome.move_count as f64)),
            mean_time: seconds.map(Duration::from_secs_f64),
            measure,
            value,
            value_interval,
            plays,
            further_plays,
        }
    }

    /// The solver's plays on the ranking's boards, and then its further ones. There is at least one.
    pub fn all_plays(&self) -> impl Iterator<Item = &'a Record> + Clone + '_ {
        self.plays.iter().chain(&self.further_plays).copied()
    }

    /// The solver's runs on each of the ranking's boards that it has played.
    pub fn boards(&self) -> impl Iterator<Item = BoardRuns<'_, 'a>> + Clone {
        runs::by_board(&self.plays)
    }

    /// The solver's failed plays on the ranking's boards.
    pub fn failures(&self) -> impl Iterator<Item = &'a Record> + '_ {
        let plays = self.plays.iter().copied();
        plays.filter(|play| play.outcome.result.is_err())
    }

    /// In how many of the ranking's plays other work kept the solver waiting for its core.
    pub fn short_of_time(&self) -> usize {
        let plays = self.plays.iter();
        plays.filter(|play| play.outcome.was_kept_waiting()).count()
    }

    /// The solver's mean in a measure, with its 95% interval. Only the mean score and the ranking's
    /// own measure are known.
    pub fn figure(&self, measure: Measure) -> (Option<f64>, Option<Interval>) {
        if measure == Measure::Mean {
            (self.mean_score, self.score_interval)
        } else if measure == self.measure {
            (self.value, self.value_interval)
        } else {
            (None, None)
        }
    }

    /// The slowest of all the solver's plays.
    pub fn slowest(&self) -> &'a Record {
        let slowest = self.all_plays().max_by_key(|play| play.outcome.time);
        slowest.expect("a standing has plays")
    }

    /// A counter's mean over the plays that printed it.
    pub fn mean_counter(&self, facts: &Facts, name: &str) -> Option<f64> {
        let plays = self.plays.iter();
        mean(plays.filter_map(|play| numbers::find(facts.counters(play), name)))
    }

    /// False if every play is a `load-error`.
    pub fn has_loaded(&self) -> bool {
        has_loaded(&self.plays) || has_loaded(&self.further_plays)
    }

    /// Pairs this solver with a better-placed one, board by board, in the measure that ranks them.
    pub(super) fn gap_to(&self, above: &Self, scale: &Scale) -> Option<Gap> {
        if self.is_eliminated || self.place.is_none() {
            return None;
        }
        let mut of_values = scale.scoring;
        of_values.goal = scale.scoring.measure_goal();
        of_values.measure = Measure::Mean;
        let mut all = Paired::new(of_values);
        let mut comparable = all.clone();
        let theirs: HashMap<_, _> = above.boards().map(|runs| (runs.hash(), runs)).collect();
        for runs in self.boards() {
            let their_runs = *theirs.get(&runs.hash())?;
            all.push(scale.value(their_runs), scale.value(runs));
            let mut pairs = runs.0.iter().zip(their_runs.0);
            if pairs.all(|(play, theirs)| play.is_comparable_with(theirs)) {
                comparable.push(scale.value(their_runs), scale.value(runs));
            }
        }
        Some(if all.finding(Looks::Once, None).better().is_none() {
            Gap::TooClose
        } else if all.is_borne_out_by(&comparable, Looks::Once, None) {
            Gap::Proved
        } else {
            Gap::Unconfirmed
        })
    }
}

/// Whether any of a solver's plays is not a `load-error`.
pub(super) fn has_loaded(plays: &[&Record]) -> bool {
    plays
        .iter()
        .any(|play| play.outcome.verdict() != Verdict::LoadError)
}

/// The mean of some values in a measure, and its 95% interval cut to what that mean can be.
fn summarise(values: &[f64], measure: Measure) -> (Option<f64>, Option<Interval>) {
    let sample: Sample = values.iter().copied().collect();
    let (least, most) = match measure {
        Measure::Mean if values.iter().all(|&value| value >= 0.0) => (0.0, f64::INFINITY),
        Measure::Mean if values.iter().all(|&value| value <= 0.0) => (f64::NEG_INFINITY, 0.0),
        Measure::Mean => (f64::NEG_INFINITY, f64::INFINITY),
        Measure::Relative => (0.0, 1.0),
        Measure::Rank => (1.0, f64::INFINITY),
    };
    (
        sample.mean(),
        sample
            .interval()
            .map(|interval| interval.within(least, most)),
    )
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    values.collect::<Sample>().mean()
}
