//! Seeded trials of confirming a winner on a machine whose speed drifts between runs.
//! `--nocapture` shows the rates.

use std::ops::ControlFlow;

use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::confirmation::{Evidence, Question, Rematch, RematchProbe, Scores, StoredPair};
use super::simulation::normal;
use super::{Looks, Paired, Side};
use boardbench_model::game::{Goal, Measure, Scoring};

const TRIALS: usize = 200;

/// Two solvers, of which B is better by the share `gain`.
#[derive(Clone, Copy)]
struct Solvers {
    gain: f64,
    /// Whether they run until a deadline. Then a score is proportional to the machine's speed, with
    /// 1% of noise. Otherwise it is the same each time.
    follow_the_clock: bool,
}

/// The solvers on some boards, and the plays that confirming has made.
struct Machine<'a> {
    solvers: Solvers,
    /// What each solver scores on each board at full speed.
    boards: Vec<[f64; 2]>,
    random: &'a mut Random,
    side_by_side: Vec<Scores>,
    extra_plays: usize,
}

impl Machine<'_> {
    fn scores(&mut self, board: usize, speeds: [f64; 2]) -> Scores {
        [0, 1].map(|side| {
            let mut score = self.boards[board][side];
            if self.solvers.follow_the_clock {
                score *= speeds[side] * (1.0 + 0.01 * normal(self.random));
            }
            Some(score).into()
        })
    }

    fn play_again(&mut self, board: usize) -> Scores {
        self.extra_plays += 2;
        self.scores(board, [1.0; 2])
    }
}

impl Rematch for Machine<'_> {
    fn board_count(&self) -> usize {
        self.boards.len()
    }

    fn probe(&mut self, boards: &[usize]) -> Result<Vec<RematchProbe>> {
        let probe = |&board: &usize| RematchProbe {
            scores: self.play_again(board),
            has_same_answers: !self.solvers.follow_the_clock,
        };
        Ok(boards.iter().map(probe).collect())
    }

    fn play(
        &mut self,
        boards: &[usize],
        listen: &mut dyn FnMut(Scores) -> ControlFlow<()>,
    ) -> Result<()> {
        for &board in boards {
            let scores = self.play_again(board);
            self.side_by_side.push(scores);
            if listen(scores).is_break() {
                break;
            }
        }
        Ok(())
    }
}

/// What [`TRIALS`] comparisons came to.
#[derive(Debug, Default)]
struct DriftTrials {
    /// The winners that the stored plays would have named.
    stored_winners: usize,
    a_won: usize,
    b_won: usize,
    extra_plays: usize,
    most_extra_plays: usize,
}

/// In each trial, the machine was 0 to 10% slower for the stored plays of the side `slowed`.
fn trials(solvers: Solvers, slowed: Side, board_count: usize, looks: Looks) -> DriftTrials {
    let random = &mut Random::seed_from_u64(2006);
    let question = Question {
        scoring: Scoring::new(Goal::Higher, Measure::Relative),
        looks,
        margin: None,
        is_gate: false,
    };
    let winner = |plays: &[Scores], looks| {
        let mut paired = Paired::new(question.scoring);
        plays.iter().for_each(|&[a, b]| paired.push(a, b));
        paired.finding(looks, None).better()
    };
    let mut trials = DriftTrials::default();
    for _ in 0..TRIALS {
        let mut speeds = [1.0; 2];
        speeds[slowed as usize] -= random.random_range(0.0..0.1);
        let board = |_| {
            let size = 10_f64.powf(random.random_range(1.0..4.0));
            [
                size,
                size * (1.0 + solvers.gain * random.random_range(0.5..1.5)),
            ]
        };
        let mut machine = Machine {
            solvers,
            boards: (0..board_count).map(board).collect(),
            random,
            side_by_side: Vec::new(),
            extra_plays: 0,
        };
        let mut stored = Vec::new();
        for board in 0..board_count {
            stored.push(machine.scores(board, speeds));
            if looks == Looks::EveryBoard && winner(&stored, looks).is_some() {
                break;
            }
        }
        let pair = |&scores: &Scores| StoredPair {
            scores,
            is_comparable: false,
        };
        let pairs: Vec<StoredPair> = stored.iter().map(pair).collect();
        let confirmed = match question.confirm(&pairs, &mut machine).unwrap() {
            Evidence::Stored | Evidence::Repeated { .. } => winner(&stored, looks),
            Evidence::SideBySide { looks, .. } => winner(&machine.side_by_side, looks),
        };
        trials.stored_winners += usize::from(winner(&stored, looks).is_some());
        trials.a_won += usize::from(confirmed == Some(Side::A));
        trials.b_won += usize::from(confirmed == Some(Side::B));
        trials.extra_plays += machine.extra_plays;
        trials.most_extra_plays = trials.most_extra_plays.max(machine.extra_plays);
    }
    println!(
        "gain {}, clock {}, {slowed:?} slowed, {board_count} boards, {looks:?}: {trials:?}",
        solvers.gain, solvers.follow_the_clock
    );
    trials
}

const PLANS: [(usize, Looks); 4] = [
    (10, Looks::Once),
    (30, Looks::Once),
    (100, Looks::Once),
    (100, Looks::EveryBoard),
];

#[test]
fn drift_makes_a_winner_of_one_of_two_equal_solvers_at_most_5_times_in_100() {
    let equal = Solvers {
        gain: 0.0,
        follow_the_clock: true,
    };
    for (boards, looks) in PLANS {
        let trials = trials(equal, Side::B, boards, looks);
        assert!(trials.stored_winners > TRIALS * 3 / 4);
        assert!(trials.a_won + trials.b_won <= TRIALS / 20);
    }
}

/// Where drift has slowed the better side by about its gain, the stored plays show no winner.
#[test]
fn a_real_gain_of_3_percent_is_found_unless_drift_has_just_hidden_it() {
    let better = Solvers {
        gain: 0.03,
        follow_the_clock: true,
    };
    for (boards, looks) in PLANS {
        assert!(trials(better, Side::A, boards, looks).b_won >= TRIALS * 99 / 100);
        let against_the_drift = trials(better, Side::B, boards, looks);
        assert_eq!(against_the_drift.a_won, 0);
        assert!(against_the_drift.b_won >= TRIALS * 2 / 3);
    }
}

#[test]
fn repeatable_solvers_are_confirmed_in_four_plays() {
    let better = Solvers {
        gain: 0.03,
        follow_the_clock: false,
    };
    for (boards, looks) in PLANS {
        let trials = trials(better, Side::B, boards, looks);
        assert_eq!((trials.b_won, trials.most_extra_plays), (TRIALS, 4));
    }
}

/// Plays that repeat their answers with these scores.
struct Repeating {
    boards: Vec<Scores>,
    has_same_answers: bool,
    played: Vec<usize>,
}

impl Rematch for Repeating {
    fn board_count(&self) -> usize {
        self.boards.len()
    }

    fn probe(&mut self, boards: &[usize]) -> Result<Vec<RematchProbe>> {
        let probe = |&board: &usize| RematchProbe {
            scores: self.boards[board],
            has_same_answers: self.has_same_answers,
        };
        Ok(boards.iter().map(probe).collect())
    }

    fn play(
        &mut self,
        boards: &[usize],
        listen: &mut dyn FnMut(Scores) -> ControlFlow<()>,
    ) -> Result<()> {
        for &board in boards {
            self.played.push(board);
            if listen(self.boards[board]).is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn confirm_gate(stored: &[Scores], again: &mut Repeating) -> Evidence {
    let question = Question {
        scoring: Scoring::new(Goal::Lower, Measure::Mean),
        looks: Looks::Once,
        margin: None,
        is_gate: true,
    };
    let pair = |&scores: &Scores| StoredPair {
        scores,
        is_comparable: false,
    };
    let pairs: Vec<StoredPair> = stored.iter().map(pair).collect();
    question.confirm(&pairs, again).unwrap()
}

#[test]
fn the_same_answers_are_not_trusted_where_only_their_times_made_the_gap() {
    let stored = vec![[Some(30.01).into(), Some(30.02).into()]; 20];
    let mut again = Repeating {
        boards: vec![[Some(30.01).into(), Some(30.01).into()]; 20],
        has_same_answers: true,
        played: Vec::new(),
    };
    let evidence = confirm_gate(&stored, &mut again);
    assert!(matches!(
        evidence,
        Evidence::SideBySide { is_sure: false, .. }
    ));
    again.boards = vec![[Some(30.01).into(), Some(40.01).into()]; 20];
    let evidence = confirm_gate(&[[Some(30.01).into(), Some(40.02).into()]; 20], &mut again);
    let changes = [0.0, 40.02 - 40.01];
    assert_eq!(evidence, Evidence::Repeated { changes });
}

#[test]
fn an_early_stop_does_not_pass_over_a_failure_that_eliminates() {
    let mut boards = vec![[Some(2.0).into(), Some(1.0).into()]; 40];
    boards[39][1] = None.into();
    let mut again = Repeating {
        boards: boards.clone(),
        has_same_answers: false,
        played: Vec::new(),
    };
    confirm_gate(&boards, &mut again);
    assert_eq!((again.played[0], again.played.len()), (39, 40));
}
