//! Seeded simulations of the promises that a ranking and a comparison agree, and that their
//! intervals hold when boards have several runs.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::Comparison;
use crate::Report;
use boardbench_model::board::{BoardId, Runs};
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::{Entrant, SolverKind, Version};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::{FailureRule, GameInfo, Goal, Measure};
use boardbench_model::outcome::{Outcome, Verdict};
use boardbench_model::record::{Record, RecordId};
use boardbench_model::setup::Setup;

const BOARDS: u8 = 40;

/// One solver's plays, all failed so far.
fn plays(name: &str, game: &Arc<GameInfo>) -> Vec<Record> {
    let entrant = Arc::new(Entrant {
        label: name.into(),
        version: Version {
            name: name.into(),
            hash: Fingerprint::of([name]),
            number: 1,
            tags: Vec::new(),
            kind: SolverKind::File,
            selector: name.into(),
            first_run: SystemTime::UNIX_EPOCH,
        },
        is_earlier: false,
        params: Default::default(),
    });
    let play = |board| Record {
        id: RecordId::default(),
        entrant: entrant.clone(),
        board: Arc::new(BoardId {
            name: String::new(),
            set: String::new(),
            game: game.clone(),
            hash: Fingerprint([board; 32]),
            membership: Default::default(),
        }),
        conditions: Arc::default(),
        setup: Arc::new(Setup::here(None)),
        outcome: Outcome::unplayed(Verdict::GaveUp.because("")),
        ended: SystemTime::UNIX_EPOCH,
        origin: Default::default(),
        reused: false,
    };
    (0..BOARDS).map(play).collect()
}

/// Scores run from 10 to 10,000. B has one lead on small boards and another on large ones, so the
/// measures often disagree. In half of the trials both fail now and then.
#[test]
fn the_ranking_and_a_comparison_never_name_opposite_winners() {
    const TRIALS: usize = 400;
    let random = &mut Random::seed_from_u64(2006);
    let measures = [Measure::Mean, Measure::Relative, Measure::Rank];
    let goals = measures
        .into_iter()
        .flat_map(|measure| [(Goal::Lower, measure), (Goal::Higher, measure)]);
    let rules = goals.flat_map(|(goal, measure)| {
        let rules = [FailureRule::Zero, FailureRule::Eliminate].into_iter();
        rules.filter_map(move |rule| Some((goal, measure, rule.check(goal, measure).ok()?)))
    });
    for (goal, measure, failure) in rules {
        let game = Arc::new(GameInfo {
            name: "game".into(),
            version: None,
            goal,
            measure,
            failure,
            counts_negative_as_zero: false,
        });
        let mut winners = 0;
        for trial in 0..TRIALS {
            let mut a = plays("A", &game);
            let mut b = plays("B", &game);
            let small = random.random_range(-0.3..0.3);
            let large = random.random_range(-0.1..0.1);
            // In a third of the trials some scores are negative, and so have no ratios.
            let offset = if trial % 3 == 0 { -20.0 } else { 0.0 };
            for (a, b) in a.iter_mut().zip(&mut b) {
                let size = 10_f64.powf(random.random_range(1.0..4.0));
                let lead: f64 = if size < 500.0 { small } else { large };
                for (play, lead) in [(a, 0.0), (b, lead)] {
                    if trial % 2 == 0 || random.random_bool(0.97) {
                        play.outcome.result =
                            Ok(offset + size * (lead + random.random_range(0.95..1.05)));
                    }
                }
            }
            let Some(better) = Comparison::new(&a, &b).unwrap().finding().better() else {
                continue;
            };
            a.extend(b);
            let report = Report::new(&a, Path::new(""));
            let first = &report.rankings[0].standings[0].entrant.label;
            assert_eq!(
                *first,
                format!("{better:?}"),
                "{goal:?} {measure:?} {trial}"
            );
            winners += 1;
        }
        assert!(winners > TRIALS / 4, "{goal:?} {measure:?}: {winners}");
    }
}

/// One solver's plays on some boards, each in ten runs.
fn ten_runs(name: &str, game: &Arc<GameInfo>, boards: usize) -> Vec<Record> {
    let mut all = Vec::new();
    for mut play in plays(name, game).into_iter().take(boards) {
        Arc::make_mut(&mut play.board).membership.runs = Some(Runs {
            first_seed: 0,
            count: 10,
        });
        all.extend((0..10).map(|seed| Record {
            conditions: Arc::new(Conditions::default().with_seed(seed)),
            ..play.clone()
        }));
    }
    all
}

/// Bell-shaped noise with a mean of 0 and a standard deviation of 1.
fn noise(random: &mut Random) -> f64 {
    (0..3).map(|_| random.random_range(-1.0..1.0)).sum()
}

/// Each solver suits some boards better than others, by more than its runs differ. An interval that
/// took the runs for boards would be about three times too narrow. `--nocapture` shows the rates.
#[test]
fn with_ten_runs_on_each_board_intervals_cover_93_to_97_times_in_100() {
    const TRIALS: usize = 1500;
    const TRUE_MEAN: f64 = 1000.0;
    const TRUE_LEAD: f64 = 5.0;
    let random = &mut Random::seed_from_u64(2006);
    let game = Arc::new(GameInfo {
        name: "game".into(),
        version: None,
        goal: Goal::Lower,
        measure: Measure::Mean,
        failure: FailureRule::Eliminate,
        counts_negative_as_zero: false,
    });
    for boards in [5, 30] {
        let mut a = ten_runs("A", &game, boards);
        let mut b = ten_runs("B", &game, boards);
        let mut covered_means = 0;
        let mut covered_leads = 0;
        for _ in 0..TRIALS {
            for (a, b) in a.chunks_mut(10).zip(b.chunks_mut(10)) {
                let size = TRUE_MEAN + 100.0 * noise(random);
                for (runs, lead) in [(a, 0.0), (b, TRUE_LEAD)] {
                    let level = size + lead + 20.0 * noise(random);
                    for play in runs {
                        play.outcome.result = Ok(level + 10.0 * noise(random));
                    }
                }
            }
            let report = Report::new(&a, Path::new(""));
            let [ranking] = &report.rankings[..] else {
                panic!("the runs are in several rankings");
            };
            let interval = ranking.standings[0].score_interval.unwrap();
            covered_means += usize::from(interval.contains(TRUE_MEAN));
            let interval = Comparison::new(&a, &b).unwrap().interval().unwrap();
            covered_leads += usize::from(interval.contains(TRUE_LEAD));
        }
        for (what, covered) in [("mean", covered_means), ("lead", covered_leads)] {
            let rate = covered as f64 / TRIALS as f64;
            println!("covers the {what}, {boards} boards, 10 runs: {rate:.3}");
            assert!((0.93..=0.97).contains(&rate), "{what}, {boards}: {rate}");
        }
    }
}
