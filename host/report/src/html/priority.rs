//! The order in which replays are given room in the page.

use super::sheet::{Sheet, Slot, slots};
use boardbench_model::record::Record;

/// The boards of each ranking that come even before the failures, of which there may be no end.
const FOREMOST_BOARDS: usize = 3;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Foremost,
    Failure,
    Current,
    EarlierFailure,
    Earlier,
}

/// The most telling first. Rankings take turns, and so do the solvers' failures; the other plays
/// come a board at a time, so that they can be seen side by side.
pub fn order<'a>(sheets: &[Sheet<'a>]) -> Vec<(Slot, &'a Record)> {
    let ranks: Vec<Vec<usize>> = sheets.iter().map(board_ranks).collect();
    let mut failures: Vec<Vec<usize>> = sheets.iter().map(|it| vec![0; it.plays.len()]).collect();
    let mut plays: Vec<_> = slots(sheets).collect();
    plays.sort_by_cached_key(|&(slot, play)| {
        let is_earlier = play.entrant.is_earlier;
        if play.outcome.result.is_err() {
            let count = &mut failures[slot.contest][slot.solver];
            *count += 1;
            return (
                if is_earlier {
                    Tier::EarlierFailure
                } else {
                    Tier::Failure
                },
                *count,
            );
        }
        match ranks[slot.contest][slot.board] {
            rank if is_earlier => (Tier::Earlier, rank),
            rank if rank < FOREMOST_BOARDS => (Tier::Foremost, rank),
            rank => (Tier::Current, rank),
        }
    });
    plays
}

/// Each board's rank: first those on which the solvers differ most for the size of the scores, and
/// where they agree, those furthest from the leader's mean.
fn board_ranks(sheet: &Sheet<'_>) -> Vec<usize> {
    let usual = sheet.ranking.standings[0].mean_score.unwrap_or(0.0);
    let interest = |(best, worst): (f64, f64)| {
        (
            (best - worst).abs() / best.abs().max(worst.abs()).max(1.0),
            (best - usual).abs(),
        )
    };
    let interests: Vec<_> = sheet
        .extremes()
        .into_iter()
        .map(|it| it.map_or((0.0, 0.0), interest))
        .collect();
    let mut boards: Vec<usize> = (0..interests.len()).collect();
    boards.sort_by(|&a, &b| {
        let (a, b) = (interests[a], interests[b]);
        b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1))
    });
    let mut ranks = vec![0; boards.len()];
    for (rank, board) in boards.into_iter().enumerate() {
        ranks[board] = rank;
    }
    ranks
}
