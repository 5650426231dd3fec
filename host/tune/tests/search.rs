//! Whole searches on made-up solvers.

use boardbench_model::game::{FailureRule, Goal, Measure, Scoring};
use boardbench_model::params::Params;
use boardbench_tune::{Batching, Optimum, Parameter, RangeEnd, Search, Space};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// One game of a made-up solver.
struct Game {
    params: Params,
    board: usize,
    group: usize,
    /// From 0 to 1.
    luck: f64,
}

impl Game {
    fn number(&self, name: &str) -> f64 {
        self.params[name].parse().unwrap()
    }

    /// A score that falls short by `loss`, with a little noise, on boards that differ a thousandfold.
    fn score(&self, loss: f64) -> Option<f64> {
        Some(10_f64.powi(self.board as i32 % 4) * (0.02 * self.luck - loss).exp())
    }
}

fn search(parameters: &str, goal: Goal, measure: Measure, groups: usize) -> Search {
    let parameter = |text: &str| {
        let (name, values) = text.split_once('=').unwrap();
        Parameter::parse(name, &values.split(',').collect::<Vec<_>>()).unwrap()
    };
    let space = Space::new(parameters.split(' ').filter_map(parameter).collect()).unwrap();
    let scoring = Scoring {
        goal,
        measure,
        failure: FailureRule::Zero,
        counts_negative_as_zero: false,
    };
    Search::new(space, scoring, groups, 0)
}

fn maximising(parameters: &str) -> Search {
    search(parameters, Goal::Higher, Measure::Relative, 1)
}

fn play(search: &mut Search, games: usize, solver: impl Fn(&Game) -> Option<f64>) -> Vec<Optimum> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    while search.games() < games {
        let round = search.propose(Batching::Queue { cores: 1 });
        search.add(round.clone()).unwrap();
        let seats: Vec<_> = search.open_seats(search.rounds().len() - 1).collect();
        for seat in seats {
            let game = Game {
                params: search.space().params(&round.candidates[seat.candidate]),
                board: round.first_board + seat.board,
                group: round.group,
                luck: random.random(),
            };
            search.record(seat, solver(&game)).unwrap();
        }
    }
    search.optima().unwrap()
}

#[track_caller]
fn assert_best(optimum: &Optimum, index: usize, expected: std::ops::RangeInclusive<f64>) {
    let best: f64 = optimum.effects[index].best.parse().unwrap();
    assert!(expected.contains(&best), "{best}");
}

#[test]
fn reals_integers_and_choices_are_found_together() {
    let mut search = maximising("a=0.01..100.0:log b=4..64 c=rows,spiral,snake");
    let optima = play(&mut search, 400, |game| {
        game.score(
            0.01 * (game.number("a") / 5.0).ln().powi(2)
                + 0.0001 * (game.number("b") - 20.0).powi(2)
                + 0.02 * f64::from(game.params["c"] != "spiral"),
        )
    });
    assert_best(&optima[0], 0, 4.0..=6.0);
    assert_best(&optima[0], 1, 18.0..=22.0);
    assert_eq!(optima[0].effects[2].best, "spiral");
    assert!((optima[0].effects[2].importance - 0.02).abs() < 0.005);
}

#[test]
fn lower_and_negative_scores_are_tuned_the_right_way() {
    for (goal, sign) in [(Goal::Lower, 1.0), (Goal::Higher, -1.0)] {
        let mut search = search("x=0.0..1.0", goal, Measure::Mean, 1);
        let optima = play(&mut search, 150, |game| {
            Some(sign * game.score(-(game.number("x") - 0.3).powi(2))?)
        });
        assert_best(&optima[0], 0, 0.27..=0.33);
    }
}

#[test]
fn the_answer_stays_on_the_safe_side_of_a_cliff() {
    for below_the_cliff in [None, Some(0.0)] {
        let mut search = maximising("x=0.0..1.0 y=0.0..1.0");
        let optima = play(&mut search, 500, |game| {
            if game.number("x") > 0.6 {
                return below_the_cliff;
            }
            game.score(0.3 * (game.number("y") - 0.5).powi(2) - 0.2 * game.number("x"))
        });
        assert_best(&optima[0], 0, 0.55..=0.6);
        assert!(search.failures() < search.games() / 3);
    }
}

#[test]
fn failures_that_no_parameter_causes_do_not_move_the_answer() {
    let mut search = maximising("x=0.0..1.0");
    let optima = play(&mut search, 500, |game| {
        let has_failed = game.board % 5 == 0 || (game.luck * 1000.0).fract() < 0.03;
        game.score(0.3 * (game.number("x") - 0.7).powi(2))
            .filter(|_| !has_failed)
    });
    assert_best(&optima[0], 0, 0.65..=0.75);
}

#[test]
fn an_unread_parameter_and_an_optimum_at_the_edge_are_named() {
    let mut search = maximising("inside=0.0..1.0 rising=1..50 unread=0.0..1.0");
    let optima = play(&mut search, 400, |game| {
        game.score(0.3 * (game.number("inside") - 0.4).powi(2) - 0.002 * game.number("rising"))
    });
    let effects = optima[0].effects.iter();
    let found: Vec<_> = effects
        .map(|effect| (effect.has_effect, effect.edge))
        .collect();
    let expected = [(true, None), (true, Some(RangeEnd::High)), (false, None)];
    assert_eq!(found, expected);
}

#[test]
fn scores_that_never_differ_show_no_effect() {
    for score in [0.0, 5.0] {
        let optima = play(&mut maximising("x=1..9 y=a,b"), 100, |_| Some(score));
        assert!(optima[0].effects.iter().all(|effect| !effect.has_effect));
    }
}

#[test]
fn the_games_measure_picks_the_winner() {
    // `bold` doubles the score on small boards, and loses a hundredth on large ones.
    let solver = |game: &Game| {
        let scores = [[100_000.0, 99_000.0], [10.0, 20.0]];
        Some(scores[game.board % 2][usize::from(game.params["style"] == "bold")])
    };
    for (measure, style) in [(Measure::Mean, "plain"), (Measure::Relative, "bold")] {
        let mut search = search("style=plain,bold", Goal::Higher, measure, 1);
        assert_eq!(play(&mut search, 60, solver)[0].effects[0].best, style);
    }
}

#[test]
fn each_group_of_boards_gets_its_own_value() {
    let mut search = search("x=0.0..1.0", Goal::Higher, Measure::Relative, 3);
    let bests = [0.2, 0.8, 0.5];
    let optima = play(&mut search, 500, |game| {
        game.score(0.3 * (game.number("x") - bests[game.group]).powi(2))
    });
    for (optimum, best) in optima.iter().zip(bests) {
        assert_best(optimum, 0, best - 0.05..=best + 0.05);
    }
}

#[test]
fn no_round_plays_a_setting_twice_or_an_earlier_board() {
    let mut search = maximising("x=1..3");
    play(&mut search, 200, |game| game.score(game.number("x") / 50.0));
    let mut next_board = 0;
    for round in search.rounds() {
        let mut values: Vec<_> = round.candidates.iter().map(|at| at[0].to_bits()).collect();
        values.sort_unstable();
        values.dedup();
        assert_eq!(values.len(), round.candidates.len());
        assert_eq!(round.first_board, next_board);
        next_board += round.boards;
    }
}
