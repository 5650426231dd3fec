//! A ranking's plays laid out as the page numbers them: by solver, and by board.

use std::collections::{HashMap, HashSet};

use super::numbers::Columns;
use crate::{BoardRuns, Ranking, Report, runs};
use boardbench_model::board::BoardId;
use boardbench_model::game::Goal;
use boardbench_model::record::Record;

/// The bytes that the plays' figures may take, which is enough for about 150,000 plays.
const ROOM: usize = 15_000_000;
/// What one play adds to the summary at most, apart from its board's name and hash.
const BYTES_A_PLAY: usize = 100;
const BYTES_A_HASH: usize = 15;

pub struct Sheet<'a> {
    pub ranking: &'a Ranking<'a>,
    /// Every board that anyone played, unless there are too many for the page.
    pub boards: Vec<&'a BoardId>,
    /// For each standing, its runs with their boards' indices, in the order of the boards.
    pub runs: Vec<Vec<(usize, BoardRuns<'a, 'a>)>>,
    /// The play that stands for each of [`Self::runs`] in a replay.
    pub plays: Vec<Vec<(usize, &'a Record)>>,
}

impl<'a> Sheet<'a> {
    pub fn all(report: &'a Report<'a>) -> Vec<Self> {
        let size = |ranking: &Ranking<'_>| {
            let boards = boards_of(ranking);
            let names = boards.iter().map(|board| board.name.len() + BYTES_A_HASH);
            let plays = ranking.all_plays().count().div_ceil(ranking.runs);
            let numbers = Columns::new(ranking, &report.facts).size(boards.len(), plays);
            names.sum::<usize>() + BYTES_A_PLAY * plays + numbers
        };
        let share = ROOM as f64 / report.rankings.iter().map(size).sum::<usize>() as f64;
        report
            .rankings
            .iter()
            .map(|ranking| Self::new(ranking, share))
            .collect()
    }

    /// Keeps a share of the boards, first those on which someone failed.
    pub(super) fn new(ranking: &'a Ranking<'a>, share: f64) -> Self {
        let by_name = |board: &&'a BoardId| board.sort_key();
        let mut boards = boards_of(ranking);
        boards.sort_by_key(by_name);
        if share < 1.0 {
            let failures = ranking
                .all_plays()
                .filter(|play| play.outcome.result.is_err());
            let failed: HashSet<_> = failures.map(|play| play.board.hash).collect();
            boards.sort_by_key(|board| !failed.contains(&board.hash));
            boards.truncate((boards.len() as f64 * share).ceil() as usize);
            boards.sort_by_key(by_name);
        }
        let indices: HashMap<_, _> = boards.iter().map(|board| &board.hash).zip(0..).collect();
        let runs = ranking.standings.iter().map(|standing| {
            let all = standing
                .boards()
                .chain(runs::by_board(&standing.further_plays));
            let placed = |runs: BoardRuns<'a, 'a>| Some((*indices.get(&runs.hash())?, runs));
            let mut all: Vec<_> = all.filter_map(placed).collect();
            all.sort_by_key(|&(board, _)| board);
            // The runs that the ranking covers come before any later ones on the same board.
            all.dedup_by_key(|&mut (board, _)| board);
            all
        });
        let runs: Vec<Vec<_>> = runs.collect();
        let examples = runs.iter().map(|boards| {
            boards
                .iter()
                .map(|&(board, runs)| (board, runs.example()))
                .collect()
        });
        Self {
            ranking,
            plays: examples.collect(),
            runs,
            boards,
        }
    }

    /// The best and the worst score on each board, if anyone has one.
    pub fn extremes(&self) -> Vec<Option<(f64, f64)>> {
        let mut extremes = vec![None; self.boards.len()];
        for &(board, runs) in self.runs.iter().flatten() {
            if let Some(score) = runs.score().mean.filter(|_| runs.is_solved()) {
                let (best, worst) = extremes[board].unwrap_or((score, score));
                extremes[board] = Some(match self.ranking.game.goal {
                    Goal::Lower => (score.min(best), score.max(worst)),
                    Goal::Higher => (score.max(best), score.min(worst)),
                });
            }
        }
        extremes
    }
}

fn boards_of<'a>(ranking: &Ranking<'a>) -> Vec<&'a BoardId> {
    let mut seen = HashSet::new();
    let boards = ranking.all_plays().map(|play| &*play.board);
    boards.filter(|board| seen.insert(&board.hash)).collect()
}

/// Where a play is in the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Slot {
    pub contest: usize,
    pub solver: usize,
    pub board: usize,
}

/// Every play in the page.
pub fn slots<'a>(sheets: &[Sheet<'a>]) -> impl Iterator<Item = (Slot, &'a Record)> {
    sheets.iter().enumerate().flat_map(|(contest, sheet)| {
        sheet
            .plays
            .iter()
            .enumerate()
            .flat_map(move |(solver, plays)| {
                plays.iter().map(move |&(board, play)| {
                    (
                        Slot {
                            contest,
                            solver,
                            board,
                        },
                        play,
                    )
                })
            })
    })
}
