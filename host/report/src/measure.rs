//! Turns a solver's score into what its ranking's measure adds up, given the others on its board.

use std::collections::HashMap;

use super::runs::BoardRuns;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::{Measure, Scoring};
use boardbench_model::text::figures::Precision;
use boardbench_stats::Field;

/// The ranked solvers' scores on each board of a ranking.
pub struct Scale {
    /// The rules that rank these scores. They are the stated ones, unless the scores do not fit them.
    pub scoring: Scoring,
    boards: HashMap<Fingerprint, Field>,
}

impl Scale {
    pub fn new<'s, 'a: 's>(stated: Scoring, all: impl Iterator<Item = BoardRuns<'s, 'a>>) -> Self {
        let mut scores: HashMap<_, Vec<_>> = HashMap::new();
        for runs in all {
            scores.entry(runs.hash()).or_default().push(runs.score());
        }
        let field = |(board, scores): (_, Vec<_>)| (board, Field::new(stated.goal, &scores));
        let boards: HashMap<_, _> = scores.into_iter().map(field).collect();
        let scoring = if boards.values().all(|field| field.fits(stated)) {
            stated
        } else {
            stated.substitute(boards.values().any(Field::has_failures))
        };
        Self { scoring, boards }
    }

    /// What a solver's runs on one of the scale's boards are worth. `None` for a failure that the measure leaves out.
    pub fn value(&self, runs: BoardRuns<'_, '_>) -> Option<f64> {
        let field = self.boards.get(&runs.hash())?;
        field.value(self.scoring, runs.score())
    }
}

/// The title of the column that a measure needs beside the mean score.
pub fn column_title(measure: Measure) -> Option<&'static str> {
    match measure {
        Measure::Mean => None,
        Measure::Relative => Some("relative"),
        Measure::Rank => Some("rank"),
    }
}

/// How to write a column of these figures in a measure.
pub fn precision(measure: Measure, figures: impl IntoIterator<Item = f64>) -> Precision {
    match measure {
        Measure::Mean => Precision::of_scores(figures),
        Measure::Relative => Precision::fixed(4).telling_apart(figures),
        Measure::Rank => Precision::fixed(2).telling_apart(figures),
    }
}

/// Says why a game's measure has given way to another, if it has.
pub fn substitution_note(stated: Measure, used: Measure) -> Option<String> {
    let cause = match stated {
        Measure::Mean => "A zero is no penalty for a failure where a score is negative",
        _ => "A relative score has no meaning where a score is negative or the best is 0",
    };
    (stated != used).then(|| format!("{cause}, so the {} decides.", used.noun()))
}
