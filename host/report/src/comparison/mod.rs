//! Two solvers' plays, paired by board: a model of what they prove, and the forms that show it.

mod breakdown;
pub mod json;
#[cfg(test)]
mod simulation;
pub mod terminal;

use std::collections::{BTreeSet, HashMap};

pub use breakdown::Group;

use boardbench_model::entrant::Entrant;
use boardbench_model::game::GameInfo;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_stats::{Finding, Interval, Looks, Margin, Paired, Sample, Side};

/// Both solvers' plays on one board.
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

    /// A's score and B's, if both solved the board.
    pub fn scores(self) -> Option<(f64, f64)> {
        self.a.outcome.score().zip(self.b.outcome.score())
    }

    /// B's score minus A's, if both solved the board.
    pub fn difference(self) -> Option<f64> {
        self.scores().map(|(a, b)| b - a)
    }
}

pub struct Comparison<'a> {
    /// One for each board, in the order of A's plays. Never empty.
    pub pairs: Vec<Pair<'a>>,
    /// The number of boards that only one of the two played.
    pub unpaired: usize,
    pub paired: Paired,
    pub looks: Looks,
    pub margin: Option<Margin>,
}

impl<'a> Comparison<'a> {
    /// Pairs two solvers' records of one game, unless they have no board in common. A board that
    /// appears twice is still one piece of evidence.
    pub fn new(
        a: impl IntoIterator<Item = &'a Record>,
        b: impl IntoIterator<Item = &'a Record>,
    ) -> Option<Self> {
        let mut boards: HashMap<_, [Option<&Record>; 2]> = HashMap::new();
        for b in b {
            boards.entry(b.board.hash).or_insert([None, Some(b)]);
        }
        let mut pairs = Vec::new();
        for a in a {
            let [seen, b] = boards.entry(a.board.hash).or_default();
            if seen.replace(a).is_none() {
                pairs.extend(b.map(|b| Pair { a, b }));
            }
        }
        Some(Self {
            unpaired: boards.len() - pairs.len(),
            paired: summarise(&pairs)?,
            pairs,
            looks: Looks::Once,
            margin: None,
        })
    }

    pub fn game(&self) -> &'a GameInfo {
        &self.pairs[0].a.board.game
    }

    pub fn entrant(&self, side: Side) -> &'a Entrant {
        &self.pairs[0].play(side).entrant
    }

    /// "protein-32: 20 boards, lower is better".
    pub fn title(&self) -> String {
        let (first, plays) = (self.pairs[0].a, self.pairs.iter().map(|pair| pair.a));
        let sets: BTreeSet<&str> = plays.clone().map(|it| it.board.set.as_str()).collect();
        let is_uniform = plays.clone().all(|it| it.conditions == first.conditions);
        let conditions = is_uniform.then_some(&*first.conditions);
        let sets = Vec::from_iter(sets).join(" + ");
        super::title(&sets, &first.board.game, self.pairs.len(), conditions)
    }

    /// One side's mean score over the boards that both solved.
    pub fn mean_score(&self, side: Side) -> Option<f64> {
        let scored = self.pairs.iter().filter(|it| it.difference().is_some());
        let scores = scored.filter_map(|pair| pair.play(side).outcome.score());
        scores.collect::<Sample>().mean()
    }

    /// One side's figure in the game's measure, over the boards that both solved.
    pub fn mean_value(&self, side: Side) -> Option<f64> {
        let scores = self.pairs.iter().filter_map(|pair| pair.scores());
        let values = scores.map(|(a, b)| self.paired.values(a, b)[side as usize]);
        values.collect::<Sample>().mean()
    }

    /// B minus A on one board, in the game's measure.
    pub fn difference(&self, pair: Pair<'_>) -> Option<f64> {
        pair.scores().map(|(a, b)| self.paired.difference(a, b))
    }

    pub fn failures(&self, side: Side) -> impl Iterator<Item = &'a Record> + '_ {
        let plays = self.pairs.iter().map(move |pair| pair.play(side));
        plays.filter(|play| play.outcome.result.is_err())
    }

    /// The 95% interval of the mean of B minus A, in the game's measure.
    pub fn interval(&self) -> Option<Interval> {
        self.paired.interval(self.looks)
    }

    pub fn finding(&self) -> Finding {
        self.paired.finding(self.looks, self.margin)
    }

    /// Whether B surely scores worse, or failed on more boards: one failure eliminates a solver.
    pub fn is_b_worse(&self) -> bool {
        self.finding().better() == Some(Side::A) || self.paired.tally().steadier() == Some(Side::A)
            // Two solvers that both fail everywhere must not keep a gate open.
            || self.failures(Side::B).count() == self.pairs.len()
    }

    /// About how many more boards would settle it. The estimate is for a run of a fixed length.
    pub fn more_boards(&self) -> Option<usize> {
        let is_open = self.looks == Looks::Once && self.finding() == Finding::Unsure;
        let more = self.boards_short_of_margin();
        more.or(self.paired.more_boards()).filter(|_| is_open)
    }

    /// The boards still needed, where their number is all that keeps the margin from being proved.
    fn boards_short_of_margin(&self) -> Option<usize> {
        let lacking = self.paired.boards_to_prove_margin(self.looks, self.margin);
        lacking.filter(|_| self.paired.tally().steadier().is_none())
    }

    /// The boards that both solved and on which B scored worse: the worst in the measure first, and
    /// then the worst in score.
    pub fn regressions(&self) -> Vec<Pair<'a>> {
        let losses = self.pairs.iter().filter_map(|&pair| {
            let (measured, score) = self.difference(pair).zip(pair.difference())?;
            let is_loss = self.paired.favoured_by(measured) == Some(Side::A);
            is_loss.then_some((measured.abs(), score.abs(), pair))
        });
        let mut losses = Vec::from_iter(losses);
        losses.sort_by(|x, y| y.0.total_cmp(&x.0).then(y.1.total_cmp(&x.1)));
        losses.into_iter().map(|(.., pair)| pair).collect()
    }

    /// The finding in one sentence, which calls the solvers A and B.
    pub fn summary(&self) -> String {
        let scored = self.paired.scored();
        let by_measure = format!("by {}", self.game().measure.noun());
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
            Finding::Unsure if scored == 1 => "Can't tell yet: one board proves nothing.".into(),
            Finding::Unsure if scored == self.paired.tally().tied => {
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

    /// What the figures leave out.
    pub fn notes(&self) -> Vec<String> {
        let plays = self.pairs.iter().flat_map(|pair| [pair.a, pair.b]);
        let mut notes = Vec::from_iter(super::judge_errors(plays));
        let tally = self.paired.tally();
        if self.paired.scored() < self.pairs.len() {
            notes.push(format!(
                "Scores leave out failed boards: {} of A alone, {} of B alone, {} of both.",
                tally.only_a_failed, tally.only_b_failed, tally.both_failed
            ));
        }
        if self.unpaired > 0 {
            let boards = wording::count(self.unpaired, "board");
            notes.push(format!("Left out: {boards} that only one of them played."));
        }
        notes
    }
}

fn summarise(pairs: &[Pair<'_>]) -> Option<Paired> {
    let game = &pairs.first()?.a.board.game;
    let mut paired = Paired::new(game.goal, game.measure);
    for Pair { a, b } in pairs {
        paired.push(a.outcome.score(), b.outcome.score());
    }
    Some(paired)
}
