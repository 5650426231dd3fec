//! The order in which replays are given room in the page.

use super::sheet::{Sheet, Slot, slots};
use boardbench_model::record::Record;

/// How many boards of each ranking get room even before the failures, which may be countless.
const FOREMOST_BOARDS: usize = 3;

/// The kinds of play, in the order in which they get room.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// The two plays that a tab opens with.
    FirstReplay,
    Foremost,
    Failure,
    Current,
    EarlierFailure,
    Earlier,
}

/// Every play of the sheets, the most informative first. Rankings take turns, and so do the
/// solvers' failures; the other plays come a board at a time, so that they can be seen side by side.
pub fn order<'a>(sheets: &[Sheet<'a>]) -> Vec<(Slot, &'a Record)> {
    let ranks: Vec<Vec<usize>> = sheets.iter().map(board_ranks).collect();
    let openings: Vec<Option<FirstReplay>> = sheets.iter().map(FirstReplay::of).collect();
    let mut failures_so_far: Vec<Vec<usize>> = sheets
        .iter()
        .map(|sheet| vec![0; sheet.plays.len()])
        .collect();
    let mut plays: Vec<_> = slots(sheets).collect();
    plays.sort_by_cached_key(|&(slot, play)| {
        let is_earlier = play.entrant.is_earlier;
        if play.outcome.result.is_err() {
            let count = &mut failures_so_far[slot.contest][slot.solver];
            *count += 1;
            let tier = if is_earlier {
                Tier::EarlierFailure
            } else {
                Tier::Failure
            };
            return (tier, *count);
        }
        if openings[slot.contest].is_some_and(|opening| opening.includes(slot)) {
            return (Tier::FirstReplay, 0);
        }
        match ranks[slot.contest][slot.board] {
            rank if is_earlier => (Tier::Earlier, rank),
            rank if rank < FOREMOST_BOARDS => (Tier::Foremost, rank),
            rank => (Tier::Current, rank),
        }
    });
    plays
}

/// The best-placed solver whose scores are not the leader's, and the board on which those two
/// differ most.
#[derive(Clone, Copy)]
struct FirstReplay {
    rival: usize,
    board: usize,
}

impl FirstReplay {
    /// `None` if no solver differs from the leader on a board that both solved.
    fn of(sheet: &Sheet<'_>) -> Option<Self> {
        let mut leaders_scores = vec![None; sheet.boards.len()];
        for &(board, play) in sheet.plays.first()? {
            leaders_scores[board] = play.outcome.score();
        }
        (1..sheet.plays.len()).find_map(|rival| {
            let gaps = sheet.plays[rival].iter().filter_map(|&(board, play)| {
                let gap = relative_gap(leaders_scores[board]?, play.outcome.score()?);
                (gap > 0.0).then_some((board, gap))
            });
            let (board, _) = gaps.min_by(|(_, one), (_, other)| other.total_cmp(one))?;
            Some(Self { rival, board })
        })
    }

    fn includes(self, slot: Slot) -> bool {
        slot.board == self.board && (slot.solver == 0 || slot.solver == self.rival)
    }
}

/// The difference between two scores, as a share of the larger one's size.
fn relative_gap(one: f64, other: f64) -> f64 {
    (one - other).abs() / one.abs().max(other.abs()).max(f64::MIN_POSITIVE)
}

/// Each board's rank, from 0: first the boards on which the solvers differ most for the size of
/// the scores, and where they agree, those furthest from the leader's mean.
fn board_ranks(sheet: &Sheet<'_>) -> Vec<usize> {
    let leaders_mean = sheet.ranking.standings[0].mean_score.unwrap_or(0.0);
    let extremes = sheet.extremes();
    let spread =
        |board: usize| extremes[board].map_or(0.0, |(best, worst)| relative_gap(best, worst));
    let oddness =
        |board: usize| extremes[board].map_or(0.0, |(best, _)| (best - leaders_mean).abs());

    let mut boards: Vec<usize> = (0..extremes.len()).collect();
    boards.sort_by(|&one, &other| {
        let by_spread = spread(other).total_cmp(&spread(one));
        by_spread.then(oddness(other).total_cmp(&oddness(one)))
    });
    let mut ranks = vec![0; boards.len()];
    for (rank, board) in boards.into_iter().enumerate() {
        ranks[board] = rank;
    }
    ranks
}
