//! Confirms a winner that rests on plays of different runs.
//!
//! A solver that runs until a deadline scores by the machine's speed, which drifts between runs.
//! So stored plays may show that there is no winner, but cannot name one. Two boards are played
//! again first. If both solvers repeat their answers, the stored plays are trusted. Otherwise the
//! solvers play side by side until the finding is sure, and those plays alone decide.

use std::ops::ControlFlow;

use anyhow::Result;

use super::{BoardScore, Looks, Margin, Paired, Side};
use boardbench_model::game::{FailureRule, Scoring};
use boardbench_model::record::TOLERATED_CHANGE;

/// How many boards are played again to see whether the solvers repeat themselves.
const PROBED_BOARDS: usize = 2;

/// A's and B's scores on one board.
pub type Scores = [BoardScore; 2];

/// What a comparison asks of its plays.
#[derive(Clone, Copy)]
pub struct Question {
    pub scoring: Scoring,
    pub looks: Looks,
    pub margin: Option<Margin>,
    /// Whether the command fails if B is worse.
    pub is_gate: bool,
}

/// Both solvers' stored plays on one board.
#[derive(Clone, Copy)]
pub struct StoredPair {
    pub scores: Scores,
    /// Whether the machine's drift cannot have set the two plays apart.
    pub is_comparable: bool,
}

/// Both solvers' new plays on a board that they have played before.
pub struct RematchProbe {
    pub scores: Scores,
    /// Whether each solver gave its stored answer again, with the same verdict.
    pub has_same_answers: bool,
}

/// Plays both solvers again. Boards are numbered: first those of the stored pairs, then any more.
pub trait Rematch {
    fn board_count(&self) -> usize;

    /// Plays some of the stored pairs' boards. It returns fewer results only if it is interrupted.
    fn probe(&mut self, boards: &[usize]) -> Result<Vec<RematchProbe>>;

    /// Plays boards side by side, and reports them in the order given until the listener breaks.
    fn play(
        &mut self,
        boards: &[usize],
        listen: &mut dyn FnMut(Scores) -> ControlFlow<()>,
    ) -> Result<()>;
}

/// Which plays decide a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    /// The stored plays, which claim nothing that needs confirming.
    Stored,
    /// The stored plays, since both solvers repeated their answers. `changes` has the most by
    /// which A's and B's scores changed.
    Repeated { changes: [f64; 2] },
    /// The plays that [`Rematch::play`] reported, to be read with these `looks`.
    SideBySide { looks: Looks, is_sure: bool },
}

impl Question {
    fn paired<'a>(&self, pairs: impl IntoIterator<Item = &'a StoredPair>) -> Paired {
        let mut paired = Paired::new(self.scoring);
        for pair in pairs {
            paired.push(pair.scores[0], pair.scores[1]);
        }
        paired
    }

    /// Whether the stored plays favour a side, or fail the gate, in a way that drift may explain.
    pub fn needs_confirming(&self, stored: &[StoredPair]) -> bool {
        let all = self.paired(stored);
        let comparable = self.paired(stored.iter().filter(|pair| pair.is_comparable));
        let makes_claim = all.finding(self.looks, self.margin).side().is_some()
            || (self.is_gate && all.is_b_worse(self.looks, self.margin));
        makes_claim && !all.is_borne_out_by(&comparable, self.looks, self.margin)
    }

    /// Plays as few boards again as it takes to know which plays decide.
    pub fn confirm(&self, stored: &[StoredPair], replay: &mut impl Rematch) -> Result<Evidence> {
        if !self.needs_confirming(stored) {
            return Ok(Evidence::Stored);
        }
        let paired = self.paired(stored);
        let favoured = paired.finding(self.looks, self.margin).side();
        let boards = most_telling(stored, &paired, favoured.unwrap_or(Side::A));
        let probes = replay.probe(&boards)?;
        let both = boards
            .iter()
            .map(|&board| stored[board].scores)
            .zip(&probes);
        let is_repeated = |(before, probe): (Scores, &RematchProbe)| probe.repeats(before);
        if probes.len() == boards.len() && both.clone().all(is_repeated) {
            let changes = [0, 1].map(|side| {
                let of_probes = both.clone().filter_map(|(before, probe)| {
                    Some((probe.scores[side].mean? - before[side].mean?).abs())
                });
                of_probes.fold(0.0, f64::max)
            });
            return Ok(Evidence::Repeated { changes });
        }
        self.play_side_by_side(stored, favoured, replay)
    }

    fn play_side_by_side(
        &self,
        stored: &[StoredPair],
        favoured: Option<Side>,
        replay: &mut impl Rematch,
    ) -> Result<Evidence> {
        // Where one failure decides, an early stop must not pass over a board that is known to fail.
        let may_eliminate = |board: &usize| {
            let has_failure = stored
                .get(*board)
                .is_some_and(|pair| pair.scores.iter().any(|score| score.has_failure()));
            has_failure && self.scoring.failure == FailureRule::Eliminate
        };
        let (mut boards, others): (Vec<_>, Vec<_>) =
            (0..replay.board_count()).partition(may_eliminate);
        let fewest = boards.len();
        boards.extend(others);

        let mut paired = Paired::new(self.scoring);
        let mut played = 0;
        let mut is_sure = false;
        replay.play(&boards, &mut |[a, b]| {
            paired.push(a, b);
            played += 1;
            is_sure = played >= fewest && paired.is_settled(self.margin, self.is_gate);
            if is_sure {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;

        // A comparison of fixed length gets its narrower interval once every board is in. The looks
        // on the way have used some of the risk, so that interval may confirm the stored side, but
        // names the other only if it would still do so at twice its width.
        let side = paired.finding(Looks::Once, self.margin).side();
        let is_reversal = side
            .zip(favoured)
            .is_some_and(|(now, before)| now != before);
        let is_clear = paired.interval(Looks::Once).is_some_and(|interval| {
            interval.low.abs().min(interval.high.abs()) > interval.radius()
        });
        let has_last_look = self.looks == Looks::Once && played == boards.len();
        let looks = if has_last_look && !is_sure && (!is_reversal || is_clear) {
            Looks::Once
        } else {
            Looks::EveryBoard
        };
        Ok(Evidence::SideBySide { looks, is_sure })
    }
}

impl RematchProbe {
    fn repeats(&self, before: Scores) -> bool {
        let is_close = match [before, self.scores].map(|scores| scores.map(|score| score.mean)) {
            [[Some(a), Some(b)], [Some(new_a), Some(new_b)]] => {
                (new_a - a).abs() + (new_b - b).abs() <= TOLERATED_CHANGE * (b - a).abs()
            }
            [old, new] => old.map(|mean| mean.is_some()) == new.map(|mean| mean.is_some()),
        };
        self.has_same_answers && is_close
    }
}

/// The boards that do most for the `favoured` side, among those whose plays are not comparable. If
/// drift has made the winner, it has done so there.
fn most_telling(stored: &[StoredPair], paired: &Paired, favoured: Side) -> Vec<usize> {
    let lead = |&board: &usize| {
        let [a, b] = stored[board].scores;
        let loser = if favoured == Side::A { b } else { a };
        match paired.difference(a, b) {
            Some(difference) if paired.favoured_by(difference) == Some(favoured) => {
                difference.abs()
            }
            None if loser.has_failure() => f64::INFINITY,
            _ => 0.0,
        }
    };
    let mut boards: Vec<usize> = (0..stored.len()).collect();
    boards.retain(|&board| !stored[board].is_comparable);
    boards.sort_by(|first, second| lead(second).total_cmp(&lead(first)));
    boards.truncate(PROBED_BOARDS);
    boards
}
