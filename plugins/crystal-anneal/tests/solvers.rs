//! What all three crystal solvers promise. Budgets are counted in steps, so load changes nothing.

use std::time::Duration;

use boardbench_crystal_anneal::CrystalAnneal;
use boardbench_crystal_greedy::CrystalGreedy;
use boardbench_crystal_state::Budget;
use boardbench_crystal_tabu::CrystalTabu;
use boardbench_plugin_api::crystal::{Board, Crystal, Item, MAX_NUMBER, Placement, generate};
use boardbench_plugin_api::{Action, Setup, Solver, Turn};

const HOUR: Duration = Duration::from_secs(3600);

fn play<S: Solver<Game = Crystal>>(board: &Board, setup: &Setup, time: Duration) -> Vec<Item> {
    let mut solver = S::new(setup).unwrap();
    let mut items = Vec::new();
    loop {
        match solver.next_move(board, &Turn::new(items.len(), time)) {
            Action::Play(item) => items.push(item),
            Action::Finish => return items,
            other => panic!("{} answered {other:?}", S::NAME),
        }
    }
}

/// The answers of anneal, tabu and greedy.
fn answers(board: &Board, setup: &Setup, time: Duration) -> [Vec<Item>; 3] {
    let solvers = [
        play::<CrystalAnneal>,
        play::<CrystalTabu>,
        play::<CrystalGreedy>,
    ];
    solvers.map(|play| play(board, setup, time))
}

/// A setup whose budget is a number of steps.
fn with_steps(seed: u64, steps: u64) -> Setup {
    Setup::new(seed).with_param("steps", steps.to_string())
}

/// The score of an answer by the plain rules. Panics if the placement is invalid.
fn score(board: &Board, items: Vec<Item>) -> i64 {
    let placement = Placement::with_items(board.clone(), items).unwrap();
    placement.score().unwrap()
}

fn scores(board: &Board, steps: u64) -> [i64; 3] {
    answers(board, &with_steps(1, steps), HOUR).map(|items| score(board, items))
}

fn board(rows: &[&str], numbers: [i64; 5]) -> Board {
    Board::new(rows.len(), rows[0].len(), rows.concat().as_bytes(), numbers).unwrap()
}

fn with_numbers(board: &Board, numbers: [i64; 5]) -> Board {
    Board::new(board.height(), board.width(), board.cells(), numbers).unwrap()
}

#[test]
fn the_first_example_gets_the_best_known_score_or_nearly() {
    let [anneal, tabu, greedy] = scores(&generate(None, 1).unwrap(), 500_000);
    assert!(anneal >= 399, "{anneal}");
    assert!(tabu >= 390 && greedy >= 380, "{tabu}, {greedy}");
}

#[test]
fn more_steps_score_more_and_annealing_leads() {
    let board = generate(None, 1009).unwrap();
    let short = scores(&board, 10_000);
    let long = scores(&board, 1_500_000);
    assert!(short.iter().zip(long).all(|(&short, long)| short < long));
    assert!(long[0] > long[1].max(long[2]), "{long:?}");
}

#[test]
fn tiny_boards_get_their_best_score() {
    let usual = [2, 5, 3, 9, 9];
    for (rows, numbers, best) in [
        (&["."][..], usual, 0),
        (&["3"], usual, 0),
        (&["12", "X6"], usual, 0),
        (&["...", "..."], [0, 0, 0, 9, 9], 0),
        (&[".3."], usual, 26),
        (&["1", ".", "1"], usual, 38),
        (&["1...2"], usual, 33),
        (&["1...2"], [2, 5, 3, 0, 0], 8),
        (&["1.1"], [MAX_NUMBER; 5], 0),
    ] {
        assert_eq!(scores(&board(rows, numbers), 20_000), [best; 3], "{rows:?}");
    }
}

#[test]
fn extreme_costs_and_limits_get_valid_placements() {
    let cells = generate(Some(20), 1001).unwrap();
    for numbers in [
        [0, 0, 0, MAX_NUMBER, MAX_NUMBER],
        [0, 0, 0, 1, 1],
        [1, 1, 1, 0, 0],
        [10, MAX_NUMBER, MAX_NUMBER, 5, 5],
    ] {
        let scores = scores(&with_numbers(&cells, numbers), 50_000);
        assert!(scores.iter().all(|&score| score > 0), "{numbers:?}");
    }
}

#[test]
fn a_search_cut_off_anywhere_keeps_to_the_limits() {
    for seed in 1001..1031 {
        let board = with_numbers(&generate(Some(30), seed).unwrap(), [3, 1, 1, 4, 2]);
        let scores = scores(&board, (seed - 1000) * 700);
        assert!(scores.iter().all(|&score| score > 0), "{seed}");
    }
}

#[test]
fn the_largest_board_is_lit_all_over() {
    let board = generate(Some(500), 1001).unwrap();
    for items in answers(&board, &with_steps(1, 700_000), HOUR) {
        assert!(items.iter().any(|item| item.row == 499 && item.col > 480));
        assert!(score(&board, items) > 0);
    }
}

#[test]
fn any_time_limit_gets_a_valid_placement() {
    let board = generate(Some(300), 1002).unwrap();
    for time in [Duration::ZERO, Duration::from_millis(20)] {
        for items in answers(&board, &Setup::new(1), time) {
            Placement::with_items(board.clone(), items)
                .unwrap()
                .score()
                .unwrap();
        }
    }
}

#[test]
fn the_clock_is_read_often() {
    fn clock() -> Budget {
        let mut last = 0;
        Budget::new(move |steps| {
            assert!(steps - last < 5_000, "{last} to {steps}");
            last = steps;
            steps as f32 / 300_000.0
        })
    }
    let board = generate(None, 3).unwrap();
    let setup = Setup::new(1);
    let searches = [
        CrystalAnneal::new(&setup).unwrap().search(&board, clock()),
        CrystalTabu::new(&setup).unwrap().search(&board, clock()),
        CrystalGreedy::new(&setup).unwrap().search(&board, clock()),
    ];
    for (_, steps) in searches {
        assert!((300_000..305_000).contains(&steps), "{steps}");
    }
}

#[test]
fn a_number_of_steps_makes_a_seed_repeatable() {
    let board = generate(None, 1004).unwrap();
    let run = |seed| answers(&board, &with_steps(seed, 30_000), HOUR);
    assert_eq!(run(1), run(1));
    assert!(run(1).iter().zip(&run(2)).all(|(one, other)| one != other));
}

#[test]
fn every_parameter_is_used_and_a_bad_one_is_refused_by_name() {
    fn check<S: Solver<Game = Crystal>>(parameters: &[(&str, &str)]) {
        let board = generate(None, 1004).unwrap();
        let usual = play::<S>(&board, &with_steps(1, 60_000), HOUR);
        let refusal = |key: &str, value| {
            let solver = S::new(&Setup::new(1).with_param(key, value));
            solver.err().unwrap().to_string()
        };
        for &(key, value) in parameters
            .iter()
            .chain(&[("steps", "999"), ("window", "3")])
        {
            let setup = with_steps(1, 60_000).with_param(key, value);
            assert_ne!(play::<S>(&board, &setup, HOUR), usual, "{key}");
            for bad in ["-1", "NaN", "warm"] {
                assert!(refusal(key, bad).starts_with(&format!("bad parameter {key}={bad}")));
            }
        }
        assert!(refusal("colour", "1").starts_with("unknown parameter colour"));
    }
    let half_lit = ("half-lit", "1");
    check::<CrystalAnneal>(&[
        ("sweeps", "2"),
        ("heat", "2"),
        ("temperature", "9"),
        half_lit,
    ]);
    check::<CrystalTabu>(&[("iterations", "5"), ("tenure", "1"), half_lit]);
    check::<CrystalGreedy>(&[("shuffle", "0.1"), ("noise", "1"), half_lit]);
}
