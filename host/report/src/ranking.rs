//! Ranks the solvers that played one set under the same conditions.

use std::cmp::{Ordering, Reverse};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::grouping::Span;
use super::measure::Scale;
use super::{group, title};
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::Entrant;
use boardbench_model::facts::Facts;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::{GameInfo, Goal, Measure};
use boardbench_model::numbers;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_stats::{Interval, Looks, Paired, Sample};

pub struct Ranking<'a> {
    pub game: &'a GameInfo,
    /// Whether its report has another version of the game too.
    pub has_other_version: bool,
    pub set: &'a str,
    pub conditions: &'a Conditions,
    /// The part of the set that it covers, if the set was split.
    pub span: Option<Span>,
    /// How many boards anyone played.
    pub board_count: usize,
    /// The boards that every ranked solver played. Their means cover just these.
    pub shared: HashSet<Fingerprint>,
    /// Best first, then those with too few plays to rank, then the eliminated.
    pub standings: Vec<Standing<'a>>,
}

pub struct Standing<'a> {
    pub entrant: &'a Entrant,
    /// All its plays in this ranking, one for each board.
    pub plays: Vec<&'a Record>,
    /// From 1. `None` if it played under half as many boards as the others and failed on none.
    pub place: Option<usize>,
    pub solved: usize,
    /// Whether it failed on any board.
    pub is_eliminated: bool,
    /// Over the boards that it solved.
    pub mean_score: Option<f64>,
    /// If that is the measure: the mean of its share of the best on each board, a failure being 0.
    pub relative_score: Option<f64>,
    /// If that is the measure: the mean of its place on each board.
    pub mean_rank: Option<f64>,
    /// The 95% intervals of those three means.
    pub score_interval: Option<Interval>,
    pub relative_interval: Option<Interval>,
    pub rank_interval: Option<Interval>,
    /// Whether the boards prove it worse than the row above. `None` in the first row, and where a
    /// failure or too few plays decide the order.
    pub is_separated: Option<bool>,
    pub mean_moves: Option<f64>,
    pub mean_time: Option<Duration>,
    /// If it is eliminated: its mean score on the boards solved by all that solved as many.
    common_score: Option<f64>,
}

impl<'a> Ranking<'a> {
    pub(super) fn new(records: Vec<&'a Record>) -> Self {
        let Record {
            board, conditions, ..
        } = records[0];
        let goal = board.game.goal;
        let mut played = group(records.iter().map(|&it| (Arc::as_ptr(&it.entrant), it)));
        for plays in &mut played {
            // A board that a set holds twice is still one piece of evidence.
            let mut seen = HashSet::new();
            plays.retain(|play| seen.insert(play.board.hash));
        }
        // The solvers that can still win decide which boards count, if there are any.
        let has_survivor = played.iter().any(|plays| !has_failed(plays));
        let contends =
            |plays: &[&Record]| has_loaded(plays) && !(has_survivor && has_failed(plays));
        let contenders = played.iter().filter(|plays| contends(plays));
        let most = contenders.map(Vec::len).max().unwrap_or(0);
        let has_enough = |plays: &[&Record]| 2 * plays.len() >= most && contends(plays);

        let mut players: HashMap<Fingerprint, usize> = HashMap::new();
        let mut ranked = 0;
        for plays in &played {
            let counts = usize::from(has_enough(plays));
            ranked += counts;
            for play in plays {
                *players.entry(play.board.hash).or_default() += counts;
            }
        }
        let board_count = players.len();
        players.retain(|_, count| *count == ranked);
        let shared: HashSet<Fingerprint> = players.into_keys().collect();

        let scale = &Scale::new(&board.game, played.iter().flatten().copied());
        let stand = |plays: Vec<&'a Record>| {
            let covered = plays
                .iter()
                .filter(|it| shared.contains(&it.board.hash))
                .count();
            let counted = (covered == shared.len() && covered > 0).then_some(&shared);
            Standing::new(plays, counted, scale)
        };
        let mut standings: Vec<Standing<'a>> = played.into_iter().map(stand).collect();
        note_common_scores(&mut standings);
        standings.sort_by(|a, b| {
            a.order(b, goal)
                .then_with(|| a.entrant.label.cmp(&b.entrant.label))
        });
        number_places(&mut standings, goal);
        for index in 1..standings.len() {
            standings[index].is_separated =
                standings[index].trails(&standings[index - 1], &shared, scale);
        }
        Self {
            game: &board.game,
            has_other_version: false,
            set: &board.set,
            conditions,
            span: None,
            board_count,
            shared,
            standings,
        }
    }

    /// "protein-32: 20 boards, lower is better".
    pub fn title(&self) -> String {
        let mut title = title(self.set, self.game, self.board_count, Some(self.conditions));
        title.extend(self.span.iter().map(|span| format!(", {span}")));
        match self.game.version.filter(|_| self.has_other_version) {
            Some(version) => format!("{title}, game version {}", version.short()),
            None => title,
        }
    }

    /// The measure whose figures are worth showing. A lone solver is the best and first everywhere.
    pub fn shown_measure(&self) -> Measure {
        match self.standings.len() {
            1 => Measure::Mean,
            _ => self.game.measure,
        }
    }

    /// What a reader needs in order to read this ranking rightly.
    pub fn notes(&self) -> Vec<String> {
        let plays = self
            .standings
            .iter()
            .flat_map(|it| it.plays.iter().copied());
        let mut notes = Vec::from_iter(super::judge_errors(plays));
        if (1..self.board_count).contains(&self.shared.len()) {
            let boards = wording::count(self.shared.len(), "board");
            notes.push(format!(
                "Means cover the {boards} that every ranked solver played."
            ));
        }
        if self
            .standings
            .iter()
            .any(|it| it.is_separated == Some(false))
        {
            notes.push(
                "≈ marks a solver that these boards cannot tell from the one above it.".into(),
            );
        }
        if self.standings.iter().any(|it| it.place.is_none()) {
            notes.push(
                "A solver with no place lacks too many of the others' boards; run it on them."
                    .into(),
            );
        }
        if self
            .standings
            .iter()
            .any(|it| it.is_eliminated && it.mean_score.is_some())
        {
            notes.push(
                "An eliminated solver's score, moves and time leave out its failures.".into(),
            );
        }
        notes
    }
}

impl<'a> Standing<'a> {
    /// Means cover the `counted` boards; with none it is not ranked, and they cover all of its own.
    fn new(plays: Vec<&'a Record>, counted: Option<&HashSet<Fingerprint>>, scale: &Scale) -> Self {
        let counts =
            |play: &&&Record| counted.is_none_or(|boards| boards.contains(&play.board.hash));
        let solved = || {
            plays
                .iter()
                .filter(counts)
                .filter(|play| play.outcome.result.is_ok())
        };
        let is_eliminated = has_failed(&plays);
        let scores: Sample = solved().filter_map(|play| play.outcome.score()).collect();
        let values = plays.iter().filter(counts).filter_map(|it| scale.value(it));
        let (values, measure): (Sample, _) = (values.collect(), plays[0].board.game.measure);
        let under = |wanted| Some(values).filter(|_| measure == wanted);
        let (relatives, ranks) = (under(Measure::Relative), under(Measure::Rank));
        Self {
            entrant: &plays[0].entrant,
            place: (counted.is_some() || is_eliminated).then_some(0),
            solved: plays
                .iter()
                .filter(|play| play.outcome.result.is_ok())
                .count(),
            is_eliminated,
            mean_score: scores.mean(),
            relative_score: relatives.and_then(|it| it.mean()),
            score_interval: scores.interval(),
            relative_interval: relatives.and_then(|it| Some(it.interval()?.within(0.0, 1.0))),
            is_separated: None,
            common_score: None,
            // Places add up exactly, so equal solvers must not differ by rounding.
            mean_rank: ranks.and_then(|it| Some((it.mean()? * 1e10).round() / 1e10)),
            rank_interval: ranks.and_then(|it| it.interval()),
            mean_moves: mean(solved().map(|play| play.outcome.move_count as f64)),
            mean_time: mean(solved().map(|play| play.outcome.time.as_secs_f64()))
                .map(Duration::from_secs_f64),
            plays,
        }
    }

    pub fn failures(&self) -> impl Iterator<Item = &'a Record> + '_ {
        self.plays
            .iter()
            .copied()
            .filter(|play| play.outcome.result.is_err())
    }

    /// Its mean in a measure, with the interval. Only its game's own and the mean score are known.
    pub fn figure(&self, measure: Measure) -> (Option<f64>, Option<Interval>) {
        match measure {
            Measure::Mean => (self.mean_score, self.score_interval),
            Measure::Relative => (self.relative_score, self.relative_interval),
            Measure::Rank => (self.mean_rank, self.rank_interval),
        }
    }

    pub fn slowest(&self) -> &'a Record {
        let slowest = self.plays.iter().max_by_key(|play| play.outcome.time);
        slowest.expect("a standing has plays")
    }

    /// Over the plays that printed it.
    pub fn mean_counter(&self, facts: &Facts, name: &str) -> Option<f64> {
        mean((self.plays.iter()).filter_map(|play| numbers::find(facts.counters(play), name)))
    }

    /// False if every play is a `load-error`.
    pub fn has_loaded(&self) -> bool {
        has_loaded(&self.plays)
    }

    /// Pairs the two board by board, in the measure that ranks them.
    fn trails(&self, above: &Self, shared: &HashSet<Fingerprint>, scale: &Scale) -> Option<bool> {
        if self.is_eliminated || self.place.is_none() {
            return None;
        }
        let measure = |play: &Record| scale.value(play);
        let theirs: HashMap<_, _> = above
            .plays
            .iter()
            .map(|it| (it.board.hash, measure(it)))
            .collect();
        let mut paired = Paired::new(scale.goal(), Measure::Mean);
        for play in self
            .plays
            .iter()
            .filter(|it| shared.contains(&it.board.hash))
        {
            paired.push(*theirs.get(&play.board.hash)?, measure(play));
        }
        Some(paired.finding(Looks::Once, None).better().is_some())
    }

    fn order(&self, other: &Self, goal: Goal) -> Ordering {
        let class = |it: &Self| {
            let solved = if it.is_eliminated { it.solved } else { 0 };
            (it.is_eliminated, it.place.is_none(), Reverse(solved))
        };
        let cost = |it: &Self| {
            let relative = it.relative_score.map(|score| -score);
            [
                relative,
                it.mean_rank,
                it.common_score.map(|it| goal.cost(it)),
                it.mean_score.map(|it| goal.cost(it)),
            ]
        };
        let by_cost = cost(self)
            .partial_cmp(&cost(other))
            .unwrap_or(Ordering::Equal);
        class(self).cmp(&class(other)).then(by_cost)
    }
}

fn has_failed(plays: &[&Record]) -> bool {
    plays.iter().any(|play| play.outcome.result.is_err())
}

fn has_loaded(plays: &[&Record]) -> bool {
    plays
        .iter()
        .any(|play| play.outcome.verdict() != Verdict::LoadError)
}

/// Solvers that failed on different boards have means that do not compare.
fn note_common_scores(standings: &mut [Standing<'_>]) {
    let eliminated = standings.iter_mut().filter(|it| it.is_eliminated);
    for rivals in group(eliminated.map(|it| (it.solved, it))) {
        let mut solvers: HashMap<Fingerprint, usize> = HashMap::new();
        for play in rivals.iter().flat_map(|it| &it.plays) {
            *solvers.entry(play.board.hash).or_default() +=
                usize::from(play.outcome.result.is_ok());
        }
        let all = rivals.len();
        for standing in rivals {
            let common = (standing.plays.iter()).filter(|play| solvers[&play.board.hash] == all);
            standing.common_score = mean(common.filter_map(|play| play.outcome.score()));
        }
    }
}

/// Equal solvers share a place.
fn number_places(standings: &mut [Standing<'_>], goal: Goal) {
    let mut placed = 0;
    for index in 0..standings.len() {
        // An eliminated solver is behind every other, whether that one has a place or not.
        if standings[index].is_eliminated {
            placed = index;
        }
        if standings[index].place.is_some() {
            placed += 1;
            let tied = standings[..index]
                .last()
                .filter(|it| it.order(&standings[index], goal).is_eq());
            standings[index].place = tied.map_or(Some(placed), |it| it.place);
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    values.collect::<Sample>().mean()
}
