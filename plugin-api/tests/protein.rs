//! The protein rules, against recorded cases and as properties.

use std::collections::HashSet;

use boardbench_plugin_api::Game;
use boardbench_plugin_api::protein::{Board, Edge, IllegalMove, Move, Operation, Protein, Rect};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    name: String,
    rows: Vec<String>,
    start: Option<[i32; 4]>,
    protein_before_first_move: [i32; 4],
    moves: Vec<String>,
    protein_after_each_move: Vec<[i32; 4]>,
    final_rows: Vec<String>,
    verdict: String,
}

fn rect([left, top, width, height]: [i32; 4]) -> Rect {
    Rect::new(left, top, width, height)
}

fn parse(text: &str) -> Move {
    let (name, numbers) = text.trim_end_matches(')').split_once('(').unwrap();
    let operation = Operation::ALL.into_iter().find(|op| op.name() == name);
    let numbers: Vec<i32> = numbers.split(", ").map(|n| n.parse().unwrap()).collect();
    let parsed = Move::new(operation.unwrap(), rect(numbers.try_into().unwrap()));
    assert_eq!(parsed.to_string(), text);
    parsed
}

fn check(case: &Case) {
    let name = &case.name;
    let size = case.rows.len();
    let cells = case.rows.concat();
    let mut board = match case.start {
        Some(start) => Board::with_protein(size, cells.as_bytes(), rect(start)).unwrap(),
        None => Board::new(size, cells.as_bytes()).unwrap(),
    };
    let first = rect(case.protein_before_first_move);
    assert_eq!(board.protein(), first, "{name}");
    let mut proteins = Vec::new();
    let played = case.moves.iter().try_for_each(|text| {
        board.play(parse(text))?;
        proteins.push(board.protein());
        Ok(())
    });
    let verdict = match played {
        Ok(()) if board.is_solved() => "solved",
        Ok(()) => "unsolved",
        Err(IllegalMove::NegativeSize) => "illegal: negative size",
        Err(IllegalMove::OutsideProtein(_)) => "illegal: outside the protein",
        Err(_) => "illegal: rotation of a non-square",
    };
    assert_eq!(verdict, case.verdict, "{name}");
    let expected = case.protein_after_each_move.iter().copied().map(rect);
    assert_eq!(proteins, expected.collect::<Vec<_>>(), "{name}");
    assert_eq!(board.cells(), case.final_rows.concat().as_bytes(), "{name}");
}

#[test]
fn all_recorded_cases_pass() {
    let lines = include_str!("cases/protein.jsonl").lines();
    let cases: Vec<Case> = lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(cases.len(), 56);
    cases.iter().for_each(check);
}

/// Random cells for a board. Red and blue are `bias` times as likely as the other acids, and a
/// high bias makes dead ends common.
fn cells(size: usize, bias: usize) -> impl Strategy<Value = Vec<u8>> {
    let letters = [b"RB".repeat(bias), b"GO".to_vec()].concat();
    prop::collection::vec(select(letters), size * size)
}

fn legal_moves(protein: Rect) -> Vec<Move> {
    let corners = protein
        .cells()
        .flat_map(|a| protein.cells().map(move |b| (a, b)));
    corners
        .filter(|(a, b)| a.0 <= b.0 && a.1 <= b.1)
        .flat_map(|(a, b)| Operation::ALL.map(|op| Move::new(op, Rect::spanning(a, b))))
        .filter(|candidate| candidate.check(protein).is_ok())
        .collect()
}

/// Whether inverting single cells, which reaches every mix of complements, makes the protein grow.
fn grows_by_inverting(board: &Board, edge: Edge) -> bool {
    let protein = board.protein();
    let (dx, dy) = edge.outward();
    let mut board = board.clone();
    for (x, y) in protein.inside(edge).cells() {
        if board.protein() == protein && board.acid(x, y) == board.acid(x + dx, y + dy) {
            let invert = Move::new(Operation::Invert, Rect::new(x, y, 0, 0));
            board.play(invert).unwrap();
        }
    }
    board.protein() != protein
}

/// Tries every arrangement of the classes that moves can reach: can the protein grow at all?
fn can_grow(start: &Board) -> bool {
    let classes = |board: &Board| {
        let cells = board.protein().cells();
        cells.fold(0, |bits, (x, y)| bits << 1 | board.acid(x, y).class())
    };
    let moves = legal_moves(start.protein());
    let mut seen = HashSet::from([classes(start)]);
    let mut open = vec![start.clone()];
    while let Some(board) = open.pop() {
        let mut edges = Edge::ALL.into_iter().filter(|&edge| board.is_open(edge));
        if edges.any(|edge| grows_by_inverting(&board, edge)) {
            return true;
        }
        for &candidate in &moves {
            let mut next = board.clone();
            next.play(candidate).unwrap();
            if next.protein() != start.protein() {
                return true;
            }
            if seen.insert(classes(&next)) {
                open.push(next);
            }
        }
    }
    false
}

fn proteins_around(board: &Board) -> Vec<Rect> {
    let inverts = legal_moves(board.bounds()).into_iter();
    let rects = inverts
        .filter(|played| played.operation == Operation::Invert)
        .map(|played| played.rect);
    rects
        .filter(|rect| rect.contains(board.protein()))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(2006),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_move_and_its_inverse_cancel(
        cells in cells(6, 1),
        played in select(legal_moves(Rect::new(0, 0, 5, 5))),
    ) {
        let start = Board::with_protein(6, &cells, Rect::new(0, 0, 5, 5)).unwrap();
        let mut board = start.clone();
        board.play(played).unwrap();
        board.play(Move::new(played.operation.inverse(), played.rect)).unwrap();
        prop_assert_eq!(board, start);
    }

    #[test]
    fn a_move_keeps_class_counts_and_cells_outside_it(
        cells in cells(8, 1),
        played in select(legal_moves(Rect::new(1, 2, 4, 4))),
    ) {
        let before = Board::with_protein(8, &cells, Rect::new(1, 2, 4, 4)).unwrap();
        let mut after = before.clone();
        after.play(played).unwrap();
        let count = |board: &Board| -> usize {
            played.rect.cells().map(|(x, y)| board.acid(x, y).class()).sum()
        };
        prop_assert_eq!(count(&before), count(&after));
        for (x, y) in before.bounds().cells() {
            let inside = played.rect.contains(Rect::new(x, y, 0, 0));
            prop_assert!(inside || before.acid(x, y) == after.acid(x, y));
        }
    }

    #[test]
    fn any_integers_are_a_legal_move_or_change_nothing(
        cells in cells(4, 1),
        operation in select(Operation::ALL.to_vec()),
        numbers in prop::array::uniform4(select(vec![i32::MIN, -1, 0, 1, 2, 4, i32::MAX])),
    ) {
        let played = Move::new(operation, rect(numbers));
        prop_assert_eq!(Move::decode(Protein::encode(played)), Some(played));
        let before = Board::new(4, &cells).unwrap();
        let mut after = before.clone();
        prop_assert!(after.play(played).is_ok() || after == before);
    }

    #[test]
    fn the_search_for_a_dead_end_skips_none(
        (size, cells) in (3..6usize, 1..12usize)
            .prop_flat_map(|(half, bias)| (Just(2 * half), cells(2 * half, bias))),
    ) {
        let start = Board::new(size, &cells).unwrap();
        let is_stuck = |&protein: &Rect| {
            let board = Board::with_protein(size, &cells, protein).unwrap();
            let can_match = Edge::ALL.iter().any(|&edge| board.can_match(edge));
            board.protein() == protein && !board.is_solved() && !can_match
        };
        let stuck: Vec<Rect> = proteins_around(&start).into_iter().filter(is_stuck).collect();
        match start.dead_end() {
            Some(dead_end) => prop_assert!(stuck.contains(&dead_end)),
            None => prop_assert!(stuck.is_empty()),
        }
    }

    #[test]
    fn the_certificate_agrees_with_brute_force(cells in (1..6usize).prop_flat_map(|b| cells(4, b))) {
        let start = Board::new(4, &cells).unwrap();
        let mut stuck = Vec::new();
        for protein in proteins_around(&start) {
            let board = Board::with_protein(4, &cells, protein).unwrap();
            if board.protein() == protein && !board.is_solved() {
                let grows = can_grow(&board);
                prop_assert_eq!(Edge::ALL.iter().any(|&edge| board.can_match(edge)), grows);
                stuck.extend((!grows).then_some(protein));
            }
        }
        match start.dead_end() {
            Some(dead_end) => prop_assert!(stuck.contains(&dead_end)),
            None => prop_assert!(stuck.is_empty()),
        }
    }
}

#[test]
fn a_centre_of_one_class_inside_a_ring_of_the_other_is_a_dead_end() {
    let board = Board::new(4, b"GGGGGRRGGRRGGGGG").unwrap();
    assert_eq!(board.dead_end(), Some(Rect::new(1, 1, 1, 1)));
    assert!(!can_grow(&board));
}
