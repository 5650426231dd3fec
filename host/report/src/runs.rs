//! Gathers a solver's plays into the runs of each board.

use std::collections::HashMap;

use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::record::Record;
use boardbench_stats::BoardScore;

/// One solver's plays on one board, in the order of their seeds. There is at least one.
#[derive(Clone, Copy)]
pub struct BoardRuns<'s, 'a>(pub &'s [&'a Record]);

impl<'a> BoardRuns<'_, 'a> {
    pub fn first(self) -> &'a Record {
        self.0[0]
    }

    pub fn hash(self) -> Fingerprint {
        self.first().board.hash
    }

    pub fn score(self) -> BoardScore {
        match self.0 {
            [only] => only.outcome.score().into(),
            plays => BoardScore::of_runs(plays.iter().map(|play| play.outcome.score())),
        }
    }

    /// How many of the runs were solved.
    pub fn solved(self) -> usize {
        let plays = self.0.iter();
        plays.filter(|play| play.outcome.result.is_ok()).count()
    }

    /// Whether no run failed.
    pub fn is_solved(self) -> bool {
        self.solved() == self.0.len()
    }

    /// The best score of any run.
    pub fn best(self) -> Option<f64> {
        let goal = self.first().board.game.goal;
        let scores = self.0.iter().filter_map(|play| play.outcome.score());
        scores.min_by(|&one, &other| goal.cost(one).total_cmp(&goal.cost(other)))
    }

    /// The play that stands for the runs where only one can be shown: the first that failed, or
    /// else the first.
    pub fn example(self) -> &'a Record {
        let failure = self.0.iter().find(|play| play.outcome.result.is_err());
        failure.copied().unwrap_or(self.first())
    }
}

/// Puts one solver's plays in the order of their boards' names and then of their runs. A board that
/// a set holds twice is still one piece of evidence, so its second plays are dropped.
pub fn arrange(plays: &mut Vec<&Record>) {
    plays.sort_by_key(|play| play.board.sort_key());
    let mut places = HashMap::new();
    for (place, play) in plays.iter().enumerate() {
        places.entry(play.board.hash).or_insert(place);
    }
    plays.sort_by_cached_key(|play| (places[&play.board.hash], play.run_index()));
    plays.dedup_by_key(|play| (play.board.hash, play.run_index()));
}

/// The runs of each board, among plays that have been arranged.
pub fn by_board<'s, 'a>(
    plays: &'s [&'a Record],
) -> impl Iterator<Item = BoardRuns<'s, 'a>> + Clone {
    let boards = plays.chunk_by(|one, other| one.board.hash == other.board.hash);
    boards.map(BoardRuns)
}

/// How many runs a ranking covers, given the arranged plays of each solver that could be loaded.
/// That is as many as the latest command asked for. If that was one, which is what a command with no
/// `--runs` asks for, or if no board has so many yet, it is as many as all have played.
pub fn count(solvers: &[&[&Record]]) -> usize {
    let boards = || solvers.iter().flat_map(|plays| by_board(plays));
    let asked = boards().filter_map(|runs| runs.first().board.membership.runs);
    let Some(asked) = asked.map(|runs| runs.count).max() else {
        return 1;
    };
    let lengths = boards().map(unbroken_length);
    if asked > 1 && lengths.clone().any(|length| length >= asked) {
        asked
    } else {
        lengths.filter(|&length| length > 0).min().unwrap_or(1)
    }
}

/// The first `count` runs of each board that has them all, among plays that have been arranged.
pub fn whole<'a>(plays: &[&'a Record], count: usize) -> Vec<&'a Record> {
    let boards = by_board(plays).filter(|&runs| unbroken_length(runs) >= count);
    boards.flat_map(|runs| &runs.0[..count]).copied().collect()
}

/// How many of a board's runs there are before the first that is missing.
fn unbroken_length(runs: BoardRuns<'_, '_>) -> usize {
    let plays = runs.0.iter().enumerate();
    plays
        .take_while(|(index, play)| play.run_index() == *index)
        .count()
}
