//! How a solver's plays stand against the best scores that their store knows.

use super::{Report, Standing};
use boardbench_model::record::Record;
use boardbench_stats::{Sample, share_of_best};

pub struct AgainstBest<'a> {
    /// The mean of its share of the best over its boards that have one, a failure being 0.
    pub mean: Option<f64>,
    /// The boards on which it has the best score, alone or not.
    pub at_best: usize,
    /// Those of its plays that beat what the store knew before this run.
    pub records: Vec<&'a Record>,
    /// The plays that solved a board and fell short, each with its share, the furthest first.
    pub behind: Vec<(&'a Record, f64)>,
}

impl<'a> Report<'a> {
    pub fn against_best(&self, standing: &Standing<'a>) -> AgainstBest<'a> {
        let facts = &self.facts;
        let share = |&play: &&'a Record| {
            let best = facts.best(play)?;
            Some((play, share_of_best(play.outcome.score(), Some(best))))
        };
        let shares = Vec::from_iter(standing.plays.iter().filter_map(share));
        let is_record = |play: &&Record| {
            let best = facts.bests.get(&play.board.hash).zip(self.run_began);
            best.is_some_and(|(best, began)| {
                // The store's clock counts whole milliseconds.
                let earlier_by = began.duration_since(best.first_scored).unwrap_or_default();
                !play.reused && best.play == Some(play.id) && earlier_by.as_millis() > 0
            })
        };
        let mut behind = shares.clone();
        behind.retain(|(play, share)| play.outcome.result.is_ok() && *share < 1.0);
        behind.sort_by(|a, b| a.1.total_cmp(&b.1));
        AgainstBest {
            mean: Sample::from_iter(shares.iter().map(|it| it.1)).mean(),
            at_best: shares.iter().filter(|it| it.1 == 1.0).count(),
            records: standing.plays.iter().copied().filter(is_record).collect(),
            behind,
        }
    }
}
