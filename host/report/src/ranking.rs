//! Ranks the solvers that played one set under the same conditions. The terminal, the standings,
//! entries' pages, the exports and the HTML page all show this one model.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;
use std::sync::Arc;

use super::grouping::Span;
use super::measure::{self, Scale};
use super::runs::{self, BoardRuns};
use super::shared_boards::{self, Boards};
use super::standing::{Gap, Standing, has_loaded, mean};
use super::{group, title};
use boardbench_model::conditions::Conditions;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::{FailureRule, GameInfo, Measure, Scoring};
use boardbench_model::record::Record;
use boardbench_model::text::figures::Precision;
use boardbench_model::text::wording;

/// Further unconfirmed leads are only counted.
const MOST_LEADS_NAMED: usize = 3;

pub struct Ranking<'a> {
    pub game: &'a GameInfo,
    /// Whether the report has another version of the game too.
    pub has_other_version: bool,
    pub set: &'a str,
    /// The conditions of each board's first run.
    pub conditions: Arc<Conditions>,
    /// Whether the report has a ranking whose conditions differ only in what lay outside.
    pub has_other_outside: bool,
    /// How many runs on each board the ranking covers.
    pub runs: usize,
    /// The boards that the ranking covers.
    pub(super) boards: Boards,
    /// The part of the set that the ranking covers, if the set was split.
    pub span: Option<Span>,
    /// The rules by which the solvers are ranked. The measure is the game's, unless that has no
    /// meaning for these scores.
    pub scoring: Scoring,
    /// How many boards the ranking covers. Every solver with a place has played them all.
    pub board_count: usize,
    /// How many more boards only some of the solvers have played.
    pub further_board_count: usize,
    /// Best first, then those that lack boards, then the eliminated.
    pub standings: Vec<Standing<'a>>,
}

/// What a standing is sorted by, most important first. Less is better.
#[derive(PartialEq, PartialOrd)]
struct Merit {
    is_eliminated: bool,
    is_unplaced: bool,
    /// Among the eliminated and the unplaced, the number of solved boards decides first.
    solved_by_outsider: Reverse<usize>,
    cost_in_measure: Option<f64>,
    solved: Reverse<usize>,
    /// On the boards solved by all that solved as many.
    cost_in_score: Option<f64>,
}

impl<'a> Ranking<'a> {
    /// `records` are of one game, set and ranked conditions. There is at least one.
    pub(super) fn new(records: Vec<&'a Record>) -> Self {
        let board = &records[0].board;
        let mut solvers = group(
            records
                .iter()
                .map(|&play| (Arc::as_ptr(&play.entrant), play)),
        );
        solvers.iter_mut().for_each(runs::arrange);

        let all_solvers = solvers.iter().map(Vec::as_slice);
        let mut players: Vec<_> = all_solvers
            .clone()
            .filter(|plays| has_loaded(plays))
            .collect();
        if players.is_empty() {
            players.extend(all_solvers);
        }
        let run_count = runs::count(&players);
        let whole: Vec<_> = players
            .iter()
            .map(|plays| runs::whole(plays, run_count))
            .collect();
        let boards = shared_boards::choose(&whole.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let played: Boards = players
            .iter()
            .copied()
            .flatten()
            .map(|play| play.board.hash)
            .collect();
        let counted = whole
            .iter()
            .map(|plays| runs::by_board(plays).filter(|runs| boards.contains(&runs.hash())));
        let complete = counted.filter(|counted| counted.clone().count() == boards.len());
        let scale = Scale::new(board.scoring(), complete.flatten());

        let standings = solvers
            .into_iter()
            .map(|plays| Standing::new(plays, &boards, run_count, &scale));
        let mut standings = sort_and_place(standings.collect(), scale.scoring);
        for index in 1..standings.len() {
            standings[index].gap = standings[index].gap_to(&standings[index - 1], &scale);
        }
        Self {
            game: &board.game,
            has_other_version: false,
            set: &board.set,
            conditions: records[0].ranked_conditions(),
            has_other_outside: false,
            runs: run_count,
            span: None,
            scoring: scale.scoring,
            board_count: boards.len(),
            further_board_count: played.len() - boards.len(),
            boards,
            standings,
        }
    }

    /// "protein-32: 20 boards, lower is better".
    pub fn title(&self) -> String {
        let mut title = title(
            self.set,
            self.game,
            self.board_count,
            self.runs,
            Some(&self.conditions),
        );
        title.extend(self.outside_label().map(|label| format!(", {label}")));
        title.extend(self.span.iter().map(|span| format!(", {span}")));
        match self.game.version.filter(|_| self.has_other_version) {
            Some(version) => format!("{title}, game version {}", version.short()),
            None => title,
        }
    }

    /// "outside 1a2b3c4d", if only that tells the ranking from another.
    pub(super) fn outside_label(&self) -> Option<String> {
        self.has_other_outside
            .then(|| match self.conditions.outside {
                Some(hash) => format!("outside {}", hash.short()),
                None => "nothing outside".to_owned(),
            })
    }

    /// Every solver's plays, on the ranking's boards and on further ones.
    pub fn all_plays(&self) -> impl Iterator<Item = &'a Record> + Clone + '_ {
        self.standings.iter().flat_map(Standing::all_plays)
    }

    /// The measure whose figures are worth showing. A lone solver is the best and first everywhere.
    pub fn shown_measure(&self) -> Measure {
        match self.standings.len() {
            1 => Measure::Mean,
            _ => self.scoring.measure,
        }
    }

    /// How to write the solvers' figures in a measure, so that different ones read differently.
    pub fn precision(&self, measure: Measure) -> Precision {
        let figures = self
            .standings
            .iter()
            .filter_map(|standing| standing.figure(measure).0);
        measure::precision(measure, figures)
    }

    /// Says why the ranking is not by its game's measure, if it is not.
    pub fn measure_note(&self) -> Option<String> {
        measure::substitution_note(self.game.measure, self.scoring.measure)
    }

    /// Names the leads that rest on plays of different runs, if there are any.
    pub fn unconfirmed_note(&self) -> Option<String> {
        let neighbours = self.standings.windows(2);
        let leads = neighbours.filter(|rows| rows[1].gap == Some(Gap::Unconfirmed));
        let describe = |rows: &[Standing<'_>]| {
            format!("{} over {}", rows[0].entrant.label, rows[1].entrant.label)
        };
        let named = wording::first_few(leads.map(describe), MOST_LEADS_NAMED);
        (!named.is_empty()).then(|| {
            format!(
                "Unconfirmed leads: {named}. Their games are from different runs, and the machine's \
                 speed drifts; boardbench compare settles that."
            )
        })
    }

    /// What a reader needs in order to read this ranking rightly.
    pub fn notes(&self) -> Vec<String> {
        let any = |test: fn(&Standing<'_>) -> bool| self.standings.iter().any(test);
        let plays = self
            .standings
            .iter()
            .flat_map(|standing| standing.plays.iter().copied());
        let mut notes: Vec<String> = super::judge_errors(plays).into_iter().collect();
        notes.extend(self.measure_note());
        notes.extend(self.left_out_notes());
        if self.runs > 1 && any(|standing| standing.failures().next().is_some()) {
            notes.push("A board counts as solved if all its runs are.".into());
        }
        if any(|standing| standing.gap == Some(Gap::TooClose)) {
            notes.push(
                "≈ marks a solver that these boards cannot tell from the one above it.".into(),
            );
        }
        notes.extend(self.unconfirmed_note());
        if any(|standing| standing.place.is_none()) {
            notes.push(match self.runs {
                1 => "A solver with no place lacks some of these boards; run it on them.".into(),
                runs => format!(
                    "A solver with no place lacks some of these games; run it with --runs {runs}."
                ),
            });
        }
        if any(|standing| standing.mean_score.is_some() && standing.failures().next().is_some()) {
            notes.push(self.failure_note().into());
        }
        notes
    }

    /// Says which boards and which runs the ranking leaves out.
    pub(super) fn left_out_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.further_board_count > 0 {
            notes.push(format!(
                "Means cover {} that every ranked solver played, and leave out {} more.",
                wording::count(self.board_count, "board"),
                self.further_board_count
            ));
        }
        let most = self.all_plays().map(|play| play.run_index() + 1).max();
        if let Some(most) = most.filter(|&most| most > self.runs) {
            notes.push(format!(
                "Means cover {} of each board, and leave out later ones; boardbench run --runs {most} \
                 ranks them all.",
                wording::count(self.runs, "run")
            ));
        }
        notes
    }

    fn failure_note(&self) -> &'static str {
        match (self.scoring.failure, self.scoring.measure) {
            (FailureRule::Eliminate, _) => {
                "An eliminated solver's score, moves and time leave out its failures."
            }
            (FailureRule::Zero, Measure::Mean) => "A failure counts as a score of 0 on its board.",
            (FailureRule::Zero, Measure::Relative) => {
                "A failure is a relative score of 0. Score, moves and time leave it out."
            }
            (FailureRule::Zero, Measure::Rank) => {
                "A failure comes last on its board. Score, moves and time leave it out."
            }
        }
    }
}

/// Puts standings in order and numbers them. Equal solvers share a place.
fn sort_and_place(standings: Vec<Standing<'_>>, scoring: Scoring) -> Vec<Standing<'_>> {
    let merits = merits(&standings, scoring);
    let mut rows: Vec<_> = merits.into_iter().zip(standings).collect();
    rows.sort_by(|(merit, standing), (other_merit, other)| {
        let by_merit = merit.partial_cmp(other_merit).unwrap_or(Ordering::Equal);
        by_merit.then_with(|| standing.entrant.label.cmp(&other.entrant.label))
    });
    let mut placed = 0;
    for index in 0..rows.len() {
        let (merit, standing) = &rows[index];
        // An eliminated solver is behind every other, whether that one has a place or not.
        if standing.is_eliminated {
            placed = index;
        }
        if standing.place.is_some() {
            placed += 1;
            let tied = rows[..index].last().filter(|(above, _)| above == merit);
            rows[index].1.place = tied.map_or(Some(placed), |(_, above)| above.place);
        }
    }
    rows.into_iter().map(|(_, standing)| standing).collect()
}

fn merits(standings: &[Standing<'_>], scoring: Scoring) -> Vec<Merit> {
    // For each number of solved boards: how many ranked solvers have it, and which they solved.
    let mut rivals: HashMap<usize, usize> = HashMap::new();
    let mut solvers: HashMap<(usize, Fingerprint), usize> = HashMap::new();
    for standing in standings.iter().filter(|standing| standing.place.is_some()) {
        *rivals.entry(standing.solved).or_default() += 1;
        for runs in standing.boards().filter(|runs| runs.is_solved()) {
            *solvers.entry((standing.solved, runs.hash())).or_default() += 1;
        }
    }
    let merit = |standing: &Standing<'_>| {
        let is_unplaced = standing.place.is_none();
        let is_common = |runs: &BoardRuns<'_, '_>| {
            solvers.get(&(standing.solved, runs.hash())) == rivals.get(&standing.solved)
        };
        let common = standing.boards().filter(is_common);
        let common_score = mean(common.filter_map(|runs| runs.score().mean));
        // Eliminated solvers' mean scores are over different boards, and so do not compare.
        let has_figure = standing.solved > 0 && scoring.measure != Measure::Mean;
        let figure = standing.figure(scoring.measure).0;
        let figure = figure.filter(|_| !standing.is_eliminated || has_figure);
        let is_outsider = standing.is_eliminated || is_unplaced;
        Merit {
            is_eliminated: standing.is_eliminated,
            is_unplaced,
            solved_by_outsider: Reverse(if is_outsider { standing.solved } else { 0 }),
            cost_in_measure: figure.map(|figure| scoring.measure_goal().cost(figure)),
            solved: Reverse(standing.solved),
            cost_in_score: common_score
                .filter(|_| !is_unplaced)
                .map(|score| scoring.goal.cost(score)),
        }
    };
    standings.iter().map(merit).collect()
}
