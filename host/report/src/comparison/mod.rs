//! Two solvers' plays, paired by board: a model of what they prove, and the forms that show it.

mod breakdown;
pub mod json;
#[cfg(test)]
mod simulation;
pub mod terminal;

use std::collections::{BTreeSet, HashMap, HashSet};

pub use breakdown::Group;

use super::{group, measure};
use boardbench_model::entrant::Entrant;
use boardbench_model::game::{FailureRule, GameInfo, Measure, Scoring};
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_stats::confirmation::Question;
use boardbench_stats::{BoardScore, Finding, Interval, Looks, Margin, Paired, Side};

/// Both solvers' plays in one run on one board.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub a: &'a Record,
    pub b: &'a Record,
}

impl<'a> Pair<'a> {
    pub fn play(self, side: Side) -> &'a Record {
        match side {
            Side::A => self.a,
            Side::B => self.b,
        }
    }
}

/// What both solvers' runs on one board come to.
#[derive(Clone, Copy)]
pub struct BoardPair<'a> {
    /// The plays of the board's first run.
    pub first: Pair<'a>,
    pub a: BoardScore,
    pub b: BoardScore,
    /// Whether the machine's drift cannot have set the two apart in any run.
    is_comparable: bool,
}

impl<'a> BoardPair<'a> {
    fn new(runs: &[Pair<'a>]) -> Self {
        let score =
            |side| BoardScore::of_runs(runs.iter().map(|pair| pair.play(side).outcome.score()));
        Self {
            first: runs[0],
            a: score(Side::A),
            b: score(Side::B),
            is_comparable: runs.iter().all(|Pair { a, b }| a.is_comparable_with(b)),
        }
    }

    pub fn name(self) -> &'a str {
        &self.first.a.board.name
    }

    pub fn score(self, side: Side) -> BoardScore {
        match side {
            Side::A => self.a,
            Side::B => self.b,
        }
    }

    /// B's score minus A's, if both solved the board.
    pub fn difference(self) -> Option<f64> {
        let is_solved = !self.a.has_failure() && !self.b.has_failure();
        Some(self.b.mean? - self.a.mean?).filter(|_| is_solved)
    }
}

pub struct Comparison<'a> {
    /// One for each run on each board, in the order of [`Self::boards`].
    pub pairs: Vec<Pair<'a>>,
    /// One for each board, in the order of A's plays. Never empty.
    pub boards: Vec<BoardPair<'a>>,
    /// The most runs that any board has.
    pub runs: usize,
    /// The number of boards that only one of the two played.
    pub unpaired: usize,
    pub paired: Paired,
    pub looks: Looks,
    pub margin: Option<Margin>,
    /// The rules that the game and the sets state.
    scoring: Scoring,
}

impl<'a> Comparison<'a> {
    /// Pairs two solvers' records of one game, unless they have no board in common. A board that
    /// appears twice is still one piece of evidence.
    pub fn new(
        a: impl IntoIterator<Item = &'a Record>,
        b: impl IntoIterator<Item = &'a Record>,
    ) -> Option<Self> {
        let mut boards = HashSet::new();
        let mut key = |play: &Record| {
            boards.insert(play.board.hash);
            (play.board.hash, play.run_index())
        };
        let mut unpaired = HashMap::new();
        for b in b {
            unpaired.entry(key(b)).or_insert(b);
        }
        let pairs = a.into_iter().filter_map(|a| {
            let b = unpaired.remove(&key(a))?;
            Some(Pair { a, b })
        });
        let mut comparison = Self::of_pairs(pairs.collect())?;
        comparison.unpaired = boards.len() - comparison.boards.len();
        Some(comparison)
    }

    /// Compares plays that are already paired, unless there are none. The pairs on one board are its
    /// runs. If the boards are from sets with different rules, a failure eliminates.
    pub fn of_pairs(pairs: Vec<Pair<'a>>) -> Option<Self> {
        let rules = pairs.iter().map(|pair| pair.a.board.scoring());
        let scoring = rules.max_by_key(|scoring| scoring.failure == FailureRule::Eliminate)?;
        let by_board = group(pairs.into_iter().map(|pair| (pair.a.board.hash, pair)));
        let boards: Vec<_> = by_board.iter().map(|runs| BoardPair::new(runs)).collect();
        Some(Self {
            unpaired: 0,
            paired: summarise(scoring, &boards),
            runs: by_board.iter().map(Vec::len).max()?,
            pairs: by_board.concat(),
            boards,
            looks: Looks::Once,
            margin: None,
            scoring,
        })
    }

    pub fn game(&self) -> &'a GameInfo {
        &self.pairs[0].a.board.game
    }

    /// The measure that decides. It is the game's, unless that has no meaning for these scores.
    pub fn measure(&self) -> Measure {
        self.paired.scoring().measure
    }

    pub fn entrant(&self, side: Side) -> &'a Entrant {
        &self.pairs[0].play(side).entrant
    }

    /// "protein-32: 20 boards, lower is better".
    pub fn title(&self) -> String {
        let first = self.pairs[0].a;
        let mut plays = self.pairs.iter().map(|pair| pair.a);
        let sets: BTreeSet<&str> = plays.clone().map(|play| play.board.set.as_str()).collect();
        let sets: Vec<&str> = sets.into_iter().collect();
        let conditions = first.ranked_conditions();
        let is_uniform = plays.all(|play| play.ranked_conditions() == conditions);
        super::title(
            &sets.join(" + "),
            &first.board.game,
            self.boards.len(),
            self.runs,
            is_uniform.then_some(&*conditions),
        )
    }

    /// B minus A on one board in the measure, unless a failure takes the board out of it.
    pub fn difference(&self, board: BoardPair<'_>) -> Option<f64> {
        self.paired.difference(board.a, board.b)
    }

    /// The number of boards on which none of a side's runs failed.
    pub fn solved(&self, side: Side) -> usize {
        let boards = self.boards.iter();
        boards
            .filter(|board| !board.score(side).has_failure())
            .count()
    }

    pub fn failures(&self, side: Side) -> impl Iterator<Item = &'a Record> + '_ {
        let plays = self.pairs.iter().map(move |pair| pair.play(side));
        plays.filter(|play| play.outcome.result.is_err())
    }

    /// The 95% interval of the mean of B minus A, in the measure.
    pub fn interval(&self) -> Option<Interval> {
        self.paired.interval(self.looks)
    }

    pub fn finding(&self) -> Finding {
        self.paired.finding(self.looks, self.margin)
    }

    /// Whether `--fail-if-worse` fails.
    pub fn is_b_worse(&self) -> bool {
        self.paired.is_b_worse(self.looks, self.margin)
    }

    /// What this comparison asks of its plays, for confirming its answer.
    pub fn question(&self, is_gate: bool) -> Question {
        Question {
            scoring: self.scoring,
            looks: self.looks,
            margin: self.margin,
            is_gate,
        }
    }

    /// Whether the finding rests on plays that the machine's drift cannot have set apart: those
    /// made side by side, and those of solvers that have repeated their answers.
    pub fn is_confirmed(&self) -> bool {
        let mut comparable = self.boards.clone();
        comparable.retain(|board| board.is_comparable);
        let comparable = summarise(self.scoring, &comparable);
        self.paired
            .is_borne_out_by(&comparable, self.looks, self.margin)
    }

    /// About how many more boards would settle the question. The estimate is for a run of a fixed
    /// length.
    pub fn more_boards(&self) -> Option<usize> {
        let is_open = self.looks == Looks::Once && self.finding() == Finding::Unsure;
        let more = self.boards_short_of_margin();
        more.or(self.paired.more_boards()).filter(|_| is_open)
    }

    /// The boards still needed, where their number is all that keeps the margin from being proved.
    fn boards_short_of_margin(&self) -> Option<usize> {
        let lacking = self.paired.boards_to_prove_margin(self.looks, self.margin);
        lacking.filter(|_| self.paired.steadier().is_none())
    }

    /// The boards that both solved and on which B scored worse: the worst in the measure first, and
    /// then the worst in score.
    pub fn regressions(&self) -> Vec<BoardPair<'a>> {
        let loss = |&pair: &BoardPair<'a>| {
            let (measured, score) = self.difference(pair).zip(pair.difference())?;
            let is_loss = self.paired.favoured_by(measured) == Some(Side::A);
            is_loss.then_some((measured.abs(), score.abs(), pair))
        };
        let mut losses: Vec<_> = self.boards.iter().filter_map(loss).collect();
        losses.sort_by(|x, y| y.0.total_cmp(&x.0).then(y.1.total_cmp(&x.1)));
        losses.into_iter().map(|(.., pair)| pair).collect()
    }

    /// The finding in a sentence or two, which call the solvers A and B.
    pub fn summary(&self) -> String {
        let mut summary = self.finding_in_words();
        if self.finding().side().is_some() && !self.is_confirmed() {
            summary += " This is unconfirmed: their games are from different runs.";
        }
        summary
    }

    fn finding_in_words(&self) -> String {
        let scored = self.paired.scored();
        let counted = self.paired.counted();
        let by_measure = format!("by {}", self.measure().noun());
        match self.finding() {
            Finding::ScoresBetter(side) => format!("{side:?} is better {by_measure}."),
            Finding::FailsLess(side) => format!("{side:?} is better: it fails less often."),
            Finding::ScoresBetterButFails(side) => {
                format!(
                    "No winner: {side:?} scores better {by_measure}, but failed on more boards."
                )
            }
            Finding::WithinMargin => match self.margin.unwrap_or(Margin::Score(0.0)) {
                Margin::Score(score) => {
                    format!("A and B are within {score} of each other by mean score.")
                }
                share => format!("A and B are within {share} of each other {by_measure}."),
            },
            Finding::Unsure if self.entrant(Side::A) == self.entrant(Side::B) => {
                "No winner: A and B are the same version with the same parameters.".into()
            }
            Finding::Unsure if scored == 0 => "Can't tell yet: no board was solved by both.".into(),
            Finding::Unsure if counted == 1 => "Can't tell yet: one board proves nothing.".into(),
            Finding::Unsure if counted == self.paired.tally().tied => {
                format!("Can't tell yet: they tied on all {scored} boards that both solved.")
            }
            Finding::Unsure => match (self.boards_short_of_margin(), self.more_boards()) {
                (Some(more), _) => format!(
                    "Can't tell yet: within the margin so far, but proving it takes {}.",
                    wording::count(more, "more board")
                ),
                (None, Some(more)) => format!(
                    "Can't tell yet: a difference of this size takes about {}.",
                    wording::count(more, "more board")
                ),
                (None, None) => "Can't tell yet.".into(),
            },
        }
    }

    /// What the figures leave out, and how they count failures.
    pub fn notes(&self) -> Vec<String> {
        let plays = self.pairs.iter().flat_map(|pair| [pair.a, pair.b]);
        let mut notes: Vec<String> = super::judge_errors(plays).into_iter().collect();
        notes.extend(measure::substitution_note(
            self.scoring.measure,
            self.measure(),
        ));
        let failures = self.paired.failures();
        if failures.boards() > 0 {
            let rule = match (self.scoring.failure, self.measure()) {
                (FailureRule::Eliminate, _) => "Scores leave out failed boards".to_owned(),
                (FailureRule::Zero, Measure::Rank) => "Failures come last".to_owned(),
                (FailureRule::Zero, measure) => format!("Failures are 0 in the {}", measure.noun()),
            };
            notes.push(format!(
                "{rule}: {} of A alone, {} of B alone, {} of both.",
                failures.only_a_failed, failures.only_b_failed, failures.both_failed
            ));
        }
        if self.unpaired > 0 {
            let boards = wording::count(self.unpaired, "board");
            notes.push(format!("Left out: {boards} that only one of them played."));
        }
        notes
    }
}

fn summarise(scoring: Scoring, boards: &[BoardPair<'_>]) -> Paired {
    let mut paired = Paired::new(scoring);
    for board in boards {
        paired.push(board.a, board.b);
    }
    paired
}
