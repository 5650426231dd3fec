//! Whole games of protein-greedy, and of protein-simple, its baseline.

use boardbench_plugin_api::protein::{Acid, Board, Edge, Move, Protein, Rect, generate};
use boardbench_plugin_api::{Action, Setup, Solver, Turn};
use boardbench_protein_greedy::ProteinGreedy;
use boardbench_protein_simple::ProteinSimple;
use std::time::Duration;

type Outcome = Result<Vec<Move>, String>;

/// Plays a game in which the solver sees the board through `show`.
fn play_seeing<S: Solver<Game = Protein>>(
    setup: &Setup,
    mut board: Board,
    mut show: impl FnMut(&Board) -> Board,
) -> Outcome {
    let mut solver = S::new(setup).map_err(|error| error.to_string())?;
    let mut moves = Vec::new();
    while !board.is_solved() {
        assert!(moves.len() < 3 * board.cells().len(), "stalled:\n{board}");
        match solver.next_move(&show(&board), &Turn::new(moves.len(), Duration::MAX)) {
            Action::Play(chosen) => {
                board.play(chosen).unwrap();
                moves.push(chosen);
            }
            Action::GiveUp(reason) => {
                assert!(!Edge::ALL.into_iter().any(|edge| board.can_match(edge)));
                return Err(reason);
            }
            other => panic!("unexpected {other:?}"),
        }
    }
    Ok(moves)
}

fn play<S: Solver<Game = Protein>>(setup: &Setup, board: &Board) -> Outcome {
    play_seeing::<S>(setup, board.clone(), Board::clone)
}

fn width(width: usize) -> Setup {
    Setup::new(0).with_param("width", width.to_string())
}

fn each_solver(board: &Board) -> [Outcome; 3] {
    [
        play::<ProteinSimple>(&Setup::new(0), board),
        play::<ProteinGreedy>(&Setup::new(0), board),
        play::<ProteinGreedy>(&width(1), board),
    ]
}

/// Random letters, of which about `green_eighths` in 8 are green or orange.
fn letters(seed: u64, green_eighths: u64) -> impl Iterator<Item = u8> {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005) ^ 1 << 40);
    let states = std::iter::successors(Some(2 * seed + 1), next).skip(4);
    states.map(move |state| {
        let class = usize::from(state >> 61 < green_eighths);
        Acid::ALL[2 * class + (state >> 60 & 1) as usize] as u8
    })
}

#[test]
fn generated_boards_of_every_size_are_solved() {
    for size in (4..=32).step_by(2).chain([64]) {
        for outcome in each_solver(&generate(size, 1).unwrap()) {
            assert!(outcome.is_ok(), "size {size}: {outcome:?}");
        }
    }
}

#[test]
fn lopsided_boards_with_any_centre_are_solved_or_given_up_at_a_dead_end() {
    let mut solved = 0;
    let mut given_up = 0;
    for seed in 0..1500 {
        let size = [4, 6, 8, 14][seed as usize % 4];
        let cells: Vec<u8> = letters(seed, seed % 9).take(size * size).collect();
        let board = Board::new(size, &cells).unwrap();
        for outcome in each_solver(&board) {
            assert!(outcome.is_ok() || board.dead_end().is_some(), "{board}");
            solved += usize::from(outcome.is_ok());
            given_up += usize::from(outcome.is_err());
        }
    }
    assert!(solved > 1000 && given_up > 100, "{solved}, {given_up}");
}

#[test]
fn a_dead_end_is_given_up_with_its_reason() {
    let board = Board::new(4, b"GGGGGRRGGRRGGGGG").unwrap();
    for outcome in each_solver(&board) {
        assert_eq!(outcome, Err("dead end: no edge can be matched".into()));
    }
}

#[test]
fn greedy_plays_the_same_whatever_lies_beyond_the_next_cells() {
    let mut noise = letters(7, 4);
    let mut scramble = |board: &Board| {
        let protein = board.protein();
        let is_seen = |cell| {
            let seen = |edge| protein.grown(edge).contains(Rect::spanning(cell, cell));
            Edge::ALL.into_iter().any(seen)
        };
        let cells: Vec<u8> = board
            .bounds()
            .cells()
            .zip(board.cells())
            .zip(&mut noise)
            .map(|((cell, &real), fake)| if is_seen(cell) { real } else { fake })
            .collect();
        Board::with_protein(board.size(), &cells, protein).unwrap()
    };
    for seed in 0..10 {
        let board = generate(16, seed).unwrap();
        let plain = play::<ProteinGreedy>(&Setup::new(0), &board).unwrap();
        let blind = play_seeing::<ProteinGreedy>(&Setup::new(seed), board, &mut scramble);
        assert_eq!(blind, Ok(plain));
    }
}

#[test]
fn greedy_needs_under_half_the_moves_of_simple_and_fewer_when_wider() {
    let games = (0..3).map(|seed| each_solver(&generate(32, seed).unwrap()));
    let moves: Vec<_> = games
        .map(|game| game.map(|outcome| outcome.unwrap().len()))
        .collect();
    let [simple, greedy, narrow] =
        [0, 1, 2].map(|solver| moves.iter().map(|game| game[solver]).sum::<usize>());
    assert!(greedy < narrow && 2 * narrow < simple, "{moves:?}");
}

#[test]
fn bad_parameters_are_refused_by_name() {
    let board = generate(4, 0).unwrap();
    let depth = Setup::new(0).with_param("depth", "2");
    for (outcome, named) in [
        (play::<ProteinSimple>(&depth, &board), "parameter depth"),
        (play::<ProteinGreedy>(&depth, &board), "parameter depth"),
        (play::<ProteinGreedy>(&width(0), &board), "width=0"),
    ] {
        assert!(outcome.unwrap_err().contains(named));
    }
}
