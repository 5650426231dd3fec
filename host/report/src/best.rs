//! How a solver's plays stand against the best known: a board's published score, or else the best
//! in the store.

use std::collections::HashSet;

use super::standing::mean;
use super::{BoardRuns, Ranking, Report, Standing};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_stats::{Field, share_of_best};

/// Further boards in a note are only counted.
const MOST_NAMED: usize = 5;

pub struct AgainstBest<'a> {
    /// The solver's mean share of the best known over the ranking's boards, a failure being 0.
    /// `None` if the solver has no place, or if a share has no meaning on one of the boards.
    pub mean: Option<f64>,
    /// On how many boards one of the solver's runs is at least as good as the best known.
    pub at_best: usize,
    /// The plays that beat what the store knew before this run, and any published score.
    pub records: Vec<&'a Record>,
    /// The first play on each board that the solver solved and fell short on, with the mean share
    /// of the board's runs. The furthest behind comes first.
    pub behind: Vec<(&'a Record, f64)>,
}

impl<'a> Report<'a> {
    pub fn against_best(&self, standing: &Standing<'a>) -> AgainstBest<'a> {
        let is_at_best = |runs: &BoardRuns<'_, '_>| {
            let goal = runs.first().board.game.goal;
            let scores = runs.best().zip(self.facts.best_known(runs.first()));
            scores.is_some_and(|(score, best)| goal.cost(score) <= goal.cost(best))
        };
        let known = standing
            .boards()
            .filter(|runs| self.facts.best_known(runs.first()).is_some());
        let shares = known.map(|runs| Some((runs, self.mean_share_of_best(runs)?)));
        let shares: Option<Vec<_>> = shares.collect();
        let mut shares = shares
            .filter(|_| standing.place.is_some())
            .unwrap_or_default();
        let mean = mean(shares.iter().map(|(_, share)| *share));
        shares.retain(|(runs, share)| runs.is_solved() && *share < 1.0);
        shares.sort_by(|(_, first), (_, second)| first.total_cmp(second));
        AgainstBest {
            mean,
            at_best: standing.boards().filter(is_at_best).count(),
            records: standing
                .all_plays()
                .filter(|play| self.is_new_record(play))
                .filter(|play| self.facts.published(play).is_none() || self.beats_published(play))
                .collect(),
            behind: shares
                .iter()
                .map(|&(runs, share)| (runs.first(), share))
                .collect(),
        }
    }

    /// A play's score as a share of the best known on its board: 0 for a failure, and over 1 if it
    /// beats a published score. `None` if the board has no best, or if its scores have no ratios.
    pub fn share_of_best(&self, play: &Record) -> Option<f64> {
        let best = self.facts.best_known(play)?;
        if self.boards_without_ratios().contains(&play.board.hash) {
            return None;
        }
        let share = share_of_best(play.outcome.score(), Some(best));
        if self.beats_published(play) {
            (share > 0.0).then(|| share.recip())
        } else {
            Some(share)
        }
    }

    /// The mean of [`Self::share_of_best`] over a board's runs.
    pub fn mean_share_of_best(&self, runs: BoardRuns<'_, '_>) -> Option<f64> {
        let shares = runs.0.iter().map(|play| self.share_of_best(play));
        mean(shares.collect::<Option<Vec<f64>>>()?.into_iter())
    }

    /// What the best known is on a ranking's boards, as the title of a column.
    pub(super) fn best_known_title(&self, ranking: &Ranking<'_>) -> &'static str {
        let mut boards = ranking.boards.iter();
        if boards.len() > 0 && boards.all(|board| self.facts.published.contains_key(board)) {
            "published"
        } else {
            "best known"
        }
    }

    /// Says which of a ranking's boards lack a published score, if others have one, and which
    /// scores beat one.
    pub(super) fn published_notes(&self, ranking: &Ranking<'a>) -> Vec<String> {
        let mut notes = Vec::new();
        let all = ranking.standings.iter().flat_map(Standing::boards);
        let mut seen = HashSet::new();
        let (listed, unlisted): (Vec<&Record>, Vec<&Record>) = all
            .map(BoardRuns::first)
            .filter(|play| seen.insert(play.board.hash))
            .partition(|play| self.facts.published(play).is_some());
        if !listed.is_empty() && !unlisted.is_empty() {
            notes.push(format!(
                "The best known is published for {}, and is the best here for {}.",
                wording::count(listed.len(), "board"),
                wording::first_few(
                    unlisted.iter().map(|play| play.board.name.clone()),
                    MOST_NAMED
                )
            ));
        }
        notes.extend(self.beaten_notes(ranking));
        notes
    }

    /// Points out the scores that beat a published one.
    pub(super) fn beaten_notes(&self, ranking: &Ranking<'a>) -> Vec<String> {
        let mut notes = Vec::new();
        for standing in &ranking.standings {
            let beaten = standing.boards().filter_map(|runs| {
                let board = &runs.first().board.name;
                let score = runs.best()?;
                let published = self.facts.published(runs.first())?;
                let is_beaten = runs.0.iter().any(|play| self.beats_published(play));
                is_beaten.then(|| format!("{board} ({score} against {published})"))
            });
            let beaten: Vec<String> = beaten.collect();
            if !beaten.is_empty() {
                let solver = &standing.entrant.label;
                let boards = wording::first_few(beaten, MOST_NAMED);
                notes.push(format!("{solver} beats the published score on {boards}."));
            }
        }
        notes
    }

    fn beats_published(&self, play: &Record) -> bool {
        let goal = play.board.game.goal;
        let scores = play.outcome.score().zip(self.facts.published(play));
        scores.is_some_and(|(score, published)| goal.cost(score) < goal.cost(published))
    }

    /// The boards on which any ranked score has no ratio to the best known. Even the best score has
    /// no share there, since it could not be set against the others'.
    fn boards_without_ratios(&self) -> &HashSet<Fingerprint> {
        self.boards_without_ratios.get_or_init(|| {
            let lacks_ratio = |play: &&Record| {
                let scoring = play.board.scoring();
                let scores = [play.outcome.score(), self.facts.best_known(play)];
                !Field::new(scoring.goal, &scores).has_ratios(scoring)
            };
            let plays = self.rankings.iter().flat_map(Ranking::all_plays);
            plays
                .filter(lacks_ratio)
                .map(|play| play.board.hash)
                .collect()
        })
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
