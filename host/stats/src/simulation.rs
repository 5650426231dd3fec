//! Seeded simulations of the promises that the statistics make. `--nocapture` shows the rates.

use std::f64::consts::TAU;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::{Finding, Looks, Margin, Paired, Sample, Side};
use boardbench_model::game::{FailureRule, Goal, Measure, Scoring};

type Score = fn(&mut Random) -> f64;

const BUDGET: usize = 1000;
const SPREAD_OUT: [(&str, Score); 4] = [
    ("normal", normal),
    ("exponential", exponential),
    ("log-normal", |random| normal(random).exp()),
    ("whole numbers", |random| {
        (3.0 * exponential(random)).floor()
    }),
];
const MOSTLY_TIED: [(&str, Score); 2] = [
    ("coin", |random| random.random_bool(0.5).into()),
    ("rare", |random| random.random_bool(0.05).into()),
];

fn exponential(random: &mut Random) -> f64 {
    -(1.0 - random.random::<f64>()).ln()
}

pub(super) fn normal(random: &mut Random) -> f64 {
    (2.0 * exponential(random)).sqrt() * (TAU * random.random::<f64>()).cos()
}

/// The mean outcome of a trial, which for a yes or no is its rate.
fn mean<T: Into<f64>>(label: &str, trials: usize, mut trial: impl FnMut(&mut Random) -> T) -> f64 {
    let mut random = Random::seed_from_u64(2006);
    let outcomes: Sample = (0..trials).map(|_| trial(&mut random).into()).collect();
    let mean = outcomes.mean().unwrap();
    println!("{label}: {mean:.3}");
    mean
}

fn fixed_run(boards: usize, mut scores: impl FnMut() -> (f64, f64)) -> Paired {
    let mut paired = Paired::new(Scoring::new(Goal::Lower, Measure::Mean));
    for (a, b) in (0..boards).map(|_| scores()) {
        paired.push(Some(a), Some(b));
    }
    paired
}

/// The finding, and the number of boards that it took.
fn until_sure(margin: Option<f64>, mut scores: impl FnMut() -> [Option<f64>; 2]) -> (Finding, u32) {
    let margin = margin.map(Margin::Score);
    let mut paired = Paired::new(Scoring::new(Goal::Lower, Measure::Mean));
    for boards in 1..=BUDGET as u32 {
        let [a, b] = scores();
        paired.push(a, b);
        if paired.is_settled(margin, false) {
            return (paired.finding(Looks::EveryBoard, margin), boards);
        }
    }
    (Finding::Unsure, BUDGET as u32)
}

#[test]
fn the_interval_of_equal_solvers_covers_zero_93_to_97_times_in_100() {
    for (name, score) in SPREAD_OUT {
        for boards in [10, 20, 100] {
            let label = format!("covers zero, {name}, {boards} boards");
            let rate = mean(&label, 4000, |random| {
                let paired = fixed_run(boards, || {
                    let difficulty = 100.0 * random.random::<f64>().powi(4);
                    (difficulty + score(random), difficulty + score(random))
                });
                paired.interval(Looks::Once).unwrap().contains(0.0)
            });
            assert!((0.93..=0.97).contains(&rate), "{label}: {rate}");
        }
    }
}

#[test]
fn the_interval_of_a_mean_covers_it_unless_scores_are_few_and_skewed() {
    for (name, score, truth, boards, expected) in [
        ("normal", normal as Score, 0.0, 10, 0.93..0.97),
        ("normal", normal, 0.0, 20, 0.93..0.97),
        ("exponential", exponential, 1.0, 10, 0.88..0.93),
        ("exponential", exponential, 1.0, 100, 0.93..0.97),
    ] {
        let label = format!("covers the mean, {name}, {boards} boards");
        let rate = mean(&label, 4000, |random| {
            let sample: Sample = (0..boards).map(|_| score(random)).collect();
            sample.interval().unwrap().contains(truth)
        });
        assert!(expected.contains(&rate), "{label}: {rate}");
    }
}

#[test]
fn the_boards_asked_for_usually_settle_a_real_difference() {
    let seen = [-0.7, 0.3, 1.3];
    let mut differences = seen.into_iter();
    let pilot = fixed_run(seen.len(), || (0.0, differences.next().unwrap()));
    let boards = seen.len() + pilot.more_boards().unwrap();
    let rate = mean("settled by the boards asked for", 2000, |random| {
        let paired = fixed_run(boards, || (0.0, 0.3 + normal(random)));
        paired.finding(Looks::Once, None).better() == Some(Side::A)
    });
    assert!((0.75..0.85).contains(&rate));
}

#[test]
fn until_sure_names_one_of_two_equal_solvers_at_most_5_times_in_100() {
    for (name, score) in SPREAD_OUT.into_iter().chain(MOSTLY_TIED) {
        for failures in [0.0, 0.2] {
            let label = format!("false winner, {name}, failing {failures}");
            let rate = mean(&label, 500, |random| {
                let mut play = || (!random.random_bool(failures)).then(|| score(random));
                until_sure(None, || [play(), play()]).0.better().is_some()
            });
            assert!(rate <= 0.05, "{label}: {rate}");
        }
    }
}

/// Such solvers are not interchangeable: one wins a little on most boards and loses much on some.
#[test]
fn until_sure_rarely_names_a_winner_when_skewed_differences_average_zero() {
    let rate = mean("false winner, skewed differences", 1000, |random| {
        let (finding, _) = until_sure(None, || [Some(1.0), Some(exponential(random))]);
        finding.better().is_some()
    });
    assert!(rate <= 0.05);
}

#[test]
fn until_sure_proves_a_clear_difference_in_under_a_fifth_of_the_budget() {
    for (name, score) in SPREAD_OUT.into_iter().chain(MOSTLY_TIED) {
        let squares = mean("variance", 4000, |r| (score(r) - score(r)).powi(2));
        let lead = 0.5 * squares.sqrt();
        let boards = mean(&format!("boards to a winner, {name}"), 500, |random| {
            let scores = || [Some(score(random) + lead), Some(score(random))];
            let (finding, boards) = until_sure(None, scores);
            assert_eq!(finding, Finding::ScoresBetter(Side::B));
            boards
        });
        assert!(boards < BUDGET as f64 / 5.0);
    }
}

#[test]
fn until_sure_proves_a_margin_that_holds_and_rarely_one_that_does_not() {
    let within = |label, margin, difference: Score| {
        mean(label, 500, |random| {
            let (finding, _) = until_sure(Some(margin), || [Some(0.0), Some(difference(random))]);
            finding == Finding::WithinMargin
        })
    };
    assert!(within("true margin", 0.3, normal) > 0.9);
    assert!(within("false margin", 0.3, |random| 0.31 + normal(random)) <= 0.05);
    let rare_loss: Score = |random| 20.0 * f64::from(random.random_bool(0.1));
    assert!(within("false margin, mostly ties", 1.0, rare_loss) <= 0.05);
    let timed: Score = |random| 20.0 * f64::from(random.random_bool(0.1)) + 1e-3 * normal(random);
    assert!(within("false margin, mostly near ties", 1.0, timed) <= 0.05);
}

const MEASURES: [Measure; 3] = [Measure::Mean, Measure::Relative, Measure::Rank];

/// Scores from 10 to 10,000 with 10% of noise, B's higher by a share of `lead`.
fn widely_spread(random: &mut Random, lead: f64) -> [Option<f64>; 2] {
    let size = 10_f64.powf(random.random_range(1.0..4.0));
    [0.0, lead].map(|lead| Some(size * (lead + 0.1 * normal(random)).exp()))
}

#[test]
fn over_three_orders_of_magnitude_each_measure_is_covered_93_to_97_times_in_100() {
    for (measure, lead) in MEASURES
        .into_iter()
        .flat_map(|measure| [(measure, 0.0), (measure, 0.02)])
    {
        let run = |random: &mut Random, boards| {
            let mut paired = Paired::new(Scoring::new(Goal::Higher, measure));
            for [a, b] in (0..boards).map(|_| widely_spread(random, lead)) {
                paired.push(a, b);
            }
            paired
        };
        let endless = || run(&mut Random::seed_from_u64(1), 300_000).mean_difference();
        let truth = if lead == 0.0 { 0.0 } else { endless().unwrap() };
        for boards in [30, 100] {
            let label = format!("covers the truth, {measure:?}, lead {lead}, {boards} boards");
            let rate = mean(&label, 3000, |random| {
                (run(random, boards).interval(Looks::Once).unwrap()).contains(truth)
            });
            assert!((0.93..=0.97).contains(&rate), "{label}: {rate}");
        }
    }
}

#[test]
fn over_three_orders_of_magnitude_until_sure_names_a_false_winner_at_most_5_times_in_100() {
    for measure in MEASURES {
        let label = format!("false winner, {measure:?}");
        let rate = mean(&label, 500, |random| {
            let mut paired = Paired::new(Scoring::new(Goal::Higher, measure));
            (0..BUDGET).any(|_| {
                let [a, b] = widely_spread(random, 0.0);
                paired.push(a, b);
                paired.is_settled(None, false)
            })
        });
        assert!(rate <= 0.05, "{label}: {rate}");
    }
}

/// Like [`widely_spread`], but each solver fails on a share of the boards.
fn with_failures(random: &mut Random, lead: f64, share: f64) -> [Option<f64>; 2] {
    widely_spread(random, lead).map(|score| score.filter(|_| !random.random_bool(share)))
}

fn counting_failures_as_zero(measure: Measure) -> Paired {
    Paired::new(Scoring {
        failure: FailureRule::Zero,
        ..Scoring::new(Goal::Higher, measure)
    })
}

#[test]
fn with_failures_as_zero_each_measure_is_covered_93_to_99_times_in_100() {
    for measure in MEASURES {
        for (lead, share) in [(0.0, 0.02), (0.0, 0.2), (0.02, 0.02), (0.02, 0.2)] {
            let run = |random: &mut Random, boards| {
                let mut paired = counting_failures_as_zero(measure);
                for [a, b] in (0..boards).map(|_| with_failures(random, lead, share)) {
                    paired.push(a, b);
                }
                paired
            };
            let endless = || run(&mut Random::seed_from_u64(1), 200_000).mean_difference();
            let truth = if lead == 0.0 { 0.0 } else { endless().unwrap() };
            for boards in [30, 100] {
                let label = format!(
                    "covers, zero, {measure:?}, lead {lead}, failing {share}, {boards} boards"
                );
                let rate = mean(&label, 2000, |random| {
                    let interval = run(random, boards).interval(Looks::Once).unwrap();
                    interval.contains(truth)
                });
                assert!((0.93..=0.99).contains(&rate), "{label}: {rate}");
            }
        }
    }
}

#[test]
fn with_failures_as_zero_until_sure_names_a_false_winner_at_most_5_times_in_100() {
    for measure in MEASURES {
        for share in [0.02, 0.2] {
            let label = format!("false winner, zero, {measure:?}, failing {share}");
            let rate = mean(&label, 300, |random| {
                let mut paired = counting_failures_as_zero(measure);
                (0..BUDGET).any(|_| {
                    let [a, b] = with_failures(random, 0.0, share);
                    paired.push(a, b);
                    paired.is_settled(None, false)
                })
            });
            assert!(rate <= 0.05, "{label}: {rate}");
        }
    }
}
