//! How a solver's plays stand against the best scores that their store knows.

use super::standing::mean;
use super::{Report, Standing};
use boardbench_model::record::Record;
use boardbench_stats::{Field, share_of_best};

pub struct AgainstBest<'a> {
    /// The solver's mean share of the best over the ranking's boards, a failure being 0. `None` if
    /// the solver has no place, or if a share has no meaning for its scores.
    pub mean: Option<f64>,
    /// On how many boards the solver has the best score, alone or not.
    pub at_best: usize,
    /// The plays that beat what the store knew before this run.
    pub records: Vec<&'a Record>,
    /// The plays that solved a board and fell short, each with its share, the furthest first.
    pub behind: Vec<(&'a Record, f64)>,
}

impl<'a> Report<'a> {
    pub fn against_best(&self, standing: &Standing<'a>) -> AgainstBest<'a> {
        let is_at_best = |play: &&&Record| {
            play.outcome
                .score()
                .is_some_and(|score| Some(score) == self.facts.best(play))
        };
        let at_best = standing.plays.iter().filter(is_at_best).count();
        let known = standing
            .plays
            .iter()
            .filter(|play| self.facts.best(play).is_some());
        let shares = known.map(|&play| Some((play, self.share_of_best(play)?)));
        let shares: Option<Vec<_>> = shares.collect();
        let mut shares = shares
            .filter(|_| standing.place.is_some())
            .unwrap_or_default();
        let mean = mean(shares.iter().map(|(_, share)| *share));
        shares.retain(|(play, share)| play.outcome.result.is_ok() && *share < 1.0);
        shares.sort_by(|(_, first), (_, second)| first.total_cmp(second));
        AgainstBest {
            mean,
            at_best,
            records: standing
                .all_plays()
                .filter(|play| self.is_new_record(play))
                .collect(),
            behind: shares,
        }
    }

    /// A play's score as a share of the best known on its board, a failure being 0. `None` if the
    /// board has no best, or if the two scores have no ratio.
    pub fn share_of_best(&self, play: &Record) -> Option<f64> {
        let scoring = play.board.scoring();
        let score = play.outcome.score();
        let best = Some(self.facts.best(play)?);
        let has_ratio = Field::new(scoring.goal, &[score, best]).has_ratios(scoring);
        has_ratio.then(|| share_of_best(score, best))
    }

    fn is_new_record(&self, play: &Record) -> bool {
        let best = self.facts.bests.get(&play.board.hash).zip(self.run_began);
        best.is_some_and(|(best, began)| {
            // The store's clock counts whole milliseconds.
            let earlier_by = began.duration_since(best.first_scored).unwrap_or_default();
            !play.reused && best.play == Some(play.id) && earlier_by.as_millis() > 0
        })
    }
}
