//! The incremental state against the plain rules, after every kind of step.

use std::collections::HashSet;

use boardbench_crystal_state::{Cell, Piece, Snapshot, State, Tally};
use boardbench_plugin_api::crystal::{self, Board, Item, ItemKind, Placement};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const HALF_LIT_BONUS: f32 = 7.0;
const PIECES: [Piece; 7] = {
    use Piece::*;
    [Empty, Blue, Yellow, Red, Slash, Backslash, Obstacle]
};

#[derive(Clone, Debug)]
enum Step {
    Place(Index, Piece),
    Reshape(Index, Piece),
    Best(Index),
    /// Four mirrors on the corners of a rectangle.
    Ring(Index, Index),
}

fn boards() -> impl Strategy<Value = Board> {
    let cell = prop_oneof![5 => Just(b'.'), 2 => select(&b"123456X"[..])];
    let cells = prop::collection::vec(cell, 64);
    (1..=8usize, 1..=8usize, cells).prop_map(|(height, width, mut cells)| {
        cells[0] = b'.';
        Board::new(height, width, &cells[..height * width], [3, 5, 4, 64, 64]).unwrap()
    })
}

fn steps(most: usize) -> impl Strategy<Value = Vec<Step>> {
    let at = any::<Index>;
    let step = prop_oneof![
        6 => (at(), select(&PIECES[..])).prop_map(|(at, piece)| Step::Place(at, piece)),
        2 => (at(), select(&Piece::SHAPES[..])).prop_map(|(at, shape)| Step::Reshape(at, shape)),
        2 => at().prop_map(Step::Best),
        1 => (at(), at()).prop_map(|(one, other)| Step::Ring(one, other)),
    ];
    prop::collection::vec(step, 0..most)
}

fn start(board: &Board) -> State {
    let mut state = State::new(board, board.height());
    state.set_half_lit_bonus(HALF_LIT_BONUS);
    state
}

/// The rows and columns of the cells that can hold an item.
fn free(board: &Board) -> Vec<(usize, usize)> {
    let free = (0..board.cells().len()).filter(|&index| board.cells()[index] == b'.');
    free.map(|index| (index / board.width(), index % board.width()))
        .collect()
}

fn make_step(board: &Board, state: &mut State, step: &Step) {
    let free = free(board);
    let cell = |state: &State, at: &Index| state.cell(at.get(&free).0, at.get(&free).1);
    match step {
        Step::Place(at, piece) => drop(state.place(cell(state, at), *piece)),
        Step::Reshape(at, shape) => state.reshape(&state.cross(cell(state, at)), *shape),
        Step::Best(at) => state.make_step(cell(state, at), state.best_step(cell(state, at)).0),
        Step::Ring(one, other) => place_ring(state, *one.get(&free), *other.get(&free)),
    }
}

fn place_ring(state: &mut State, one: (usize, usize), other: (usize, usize)) {
    for (row, is_top) in [(one.0.min(other.0), true), (one.0.max(other.0), false)] {
        for (col, is_left) in [(one.1.min(other.1), true), (one.1.max(other.1), false)] {
            let mirror = [Piece::Backslash, Piece::Slash][usize::from(is_top == is_left)];
            if state.piece(state.cell(row, col)) != Piece::Fixed {
                state.place(state.cell(row, col), mirror);
            }
        }
    }
}

/// Checks the state's totals, each crystal's light and the placement's validity by the plain rules.
fn check_totals(board: &Board, state: &State) {
    let items = state.items();
    let count = |is: fn(ItemKind) -> bool| items.iter().filter(|item| is(item.kind)).count() as i32;
    let mut tally = Tally {
        lanterns: count(|kind| kind.colour().is_some()),
        mirrors: count(ItemKind::is_mirror),
        obstacles: count(|kind| kind == ItemKind::Obstacle),
        ..Tally::default()
    };
    let placement = Placement::with_items(board.clone(), items).unwrap();
    let lighting = placement.lighting();
    for (row, col, wanted) in board.crystals() {
        let received = lighting.received(row, col);
        tally.points += crystal::crystal_points(wanted, received) as i32;
        tally.half_lit += i32::from(![0, wanted].contains(&received) && received & !wanted == 0);
        let cell = state.cell(row as usize, col as usize);
        assert_eq!(state.is_satisfied(cell), received == wanted);
    }
    assert_eq!(state.tally(), tally);
    assert_eq!(placement.score(), Ok(tally.score(board)));
}

/// Checks where each open cell's rays end, against the plain rules for a single lantern there.
fn check_rays(board: &Board, state: &mut State) {
    let mut shapes = state.items();
    shapes.retain(|item| item.kind.colour().is_none());
    for (row, col) in free(board) {
        let cell = state.cell(row, col);
        let mark = state.mark();
        if !state.piece(cell).is_open() {
            continue;
        }
        let lantern = Item::new(row as i32, col as i32, ItemKind::RedLantern);
        let alone = shapes.iter().copied().chain([lantern]);
        let alone = Placement::with_items(board.clone(), alone).unwrap();
        assert_eq!(state.place(cell, Piece::Red), alone.score().is_ok());
        if alone.score().is_ok() {
            let ends: Vec<_> = alone.rays(lantern).map(|ray| ray.end).collect();
            let reached: Vec<Cell> = state.reached_since(mark).collect();
            for (row, col) in ends {
                if board.cell(row, col).is_some() {
                    let end = state.cell(row as usize, col as usize);
                    assert!(reached[reached.len() - 4..].contains(&end));
                }
            }
            check_totals(board, state);
        }
        state.undo(mark);
    }
}

/// Whether no cell appears twice.
fn all_differ(crystals: impl Iterator<Item = Cell>) -> bool {
    let mut crystals: Vec<Cell> = crystals.collect();
    crystals.sort();
    crystals.is_sorted_by(|a, b| a < b)
}

fn item_set(state: &State) -> HashSet<Item> {
    state.items().into_iter().collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(2018),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_step_leaves_the_state_that_the_rules_give(board in boards(), steps in steps(30)) {
        let mut state = start(&board);
        for step in &steps {
            make_step(&board, &mut state, step);
            check_totals(&board, &state);
            check_rays(&board, &mut state);
        }
    }

    #[test]
    fn undo_returns_to_the_mark(board in boards(), first in steps(30), later in steps(30)) {
        let mut state = start(&board);
        first.iter().for_each(|step| make_step(&board, &mut state, step));
        let mark = state.mark();
        let items = state.items();
        later.iter().for_each(|step| make_step(&board, &mut state, step));
        state.undo(mark);
        prop_assert_eq!(state.items(), items);
        check_totals(&board, &state);
        check_rays(&board, &mut state);
    }

    #[test]
    fn a_lantern_gains_what_was_estimated(board in boards(), steps in steps(30)) {
        let mut state = start(&board);
        steps.iter().for_each(|step| make_step(&board, &mut state, step));
        let has_mirrors = state.tally().mirrors > 0;
        for (row, col) in free(&board) {
            let cell = state.cell(row, col);
            for (piece, estimate) in Piece::LANTERNS.into_iter().zip(state.lantern_gains(cell).to_array()) {
                let mark = state.mark();
                let before = state.tally();
                let old = state.piece(cell);
                if !old.is_open() || old == piece {
                    prop_assert!(estimate < -1e8);
                } else if state.place(cell, piece) {
                    // Without mirrors, a crystal is reached twice only through two evictions.
                    let evicts_two = state.tally().lanterns < before.lanterns && piece.is_lantern();
                    if !has_mirrors && !evicts_two || all_differ(state.reached_since(mark)) {
                        prop_assert_eq!(estimate, state.gain_since(before));
                    }
                    state.undo(mark);
                }
            }
        }
    }

    #[test]
    fn any_choice_of_changes_is_valid_and_adds_up(
        board in boards(),
        rounds in prop::collection::vec((steps(8), any::<u64>()), 1..8),
    ) {
        let mut state = start(&board);
        let mut snapshot = Snapshot::new(&mut state);
        for (steps, choices) in rounds {
            let mut kept = state.tally();
            let old = item_set(&state);
            steps.iter().for_each(|step| make_step(&board, &mut state, step));
            let new = item_set(&state);
            for (index, change) in snapshot.changes(&mut state).iter().enumerate() {
                if choices >> index & 1 == 1 {
                    snapshot.keep(&state, change);
                    kept = kept + change.tally;
                } else {
                    snapshot.revert(&mut state, change);
                }
                check_totals(&board, &state);
            }
            prop_assert_eq!(state.tally(), kept);
            prop_assert!(item_set(&state).is_subset(&(&old | &new)));
            prop_assert!(snapshot.differences(&state).is_empty());
            check_rays(&board, &mut state);
        }
    }

    #[test]
    fn a_snapshot_left_behind_collects_changes_from_many_placements(
        board in boards(),
        rounds in prop::collection::vec((steps(8), any::<u64>()), 1..8),
    ) {
        let mut state = start(&board);
        let mut snapshot = Snapshot::new(&mut state);
        let mut kept = Tally::default();
        for (steps, choices) in rounds {
            steps.iter().for_each(|step| make_step(&board, &mut state, step));
            for (index, change) in snapshot.differences(&state).iter().enumerate() {
                if choices >> index & 1 == 1 {
                    snapshot.keep(&state, change);
                    kept = kept + change.tally;
                }
            }
        }
        for change in snapshot.differences(&state) {
            snapshot.revert(&mut state, &change);
        }
        prop_assert_eq!(state.tally(), kept);
        check_totals(&board, &state);
    }
}

fn board(rows: &[&str]) -> Board {
    let cells = rows.concat().into_bytes();
    Board::new(rows.len(), rows[0].len(), &cells, [3, 5, 4, 64, 64]).unwrap()
}

#[test]
fn a_ring_of_mirrors_takes_no_lantern_until_it_is_broken() {
    let board = board(&["....1", ".....", "...2.", "....."]);
    let mut state = start(&board);
    let on_ring = state.cell(0, 1);
    assert!(state.place(on_ring, Piece::Blue));
    place_ring(&mut state, (0, 0), (2, 2));
    assert_eq!(state.piece(on_ring), Piece::Empty);
    assert!(!state.place(on_ring, Piece::Blue));
    check_rays(&board, &mut state);

    state.place(state.cell(0, 2), Piece::Empty);
    assert!(state.place(state.cell(1, 0), Piece::Blue));
    assert_eq!(state.tally().points, 20);
    check_rays(&board, &mut state);
}

#[test]
fn a_new_shape_is_evaluated_with_the_lanterns_that_it_makes_room_for() {
    // One lantern lights both crystals round the corner, or each gets its own.
    let board = board(&["1..", "XX.", "XX1"]);
    let mut state = start(&board);
    let corner = state.cell(0, 2);
    let cross = state.cross(corner);
    assert_eq!(cross.gains().as_array()[1..], [29.0, 32.0, 30.0]);
    for (shape, estimate) in Piece::SHAPES
        .into_iter()
        .zip(cross.gains().to_array())
        .skip(1)
    {
        let mark = state.mark();
        state.reshape(&cross, shape);
        assert_eq!(state.gain_since(Tally::default()), estimate);
        state.undo(mark);
    }

    state.reshape(&cross, Piece::Obstacle);
    assert_eq!(state.cross(corner).gains().as_array()[0], 7.0);
    state.make_step(corner, Piece::Empty);
    assert_eq!(state.items(), [Item::new(0, 2, ItemKind::BlueLantern)]);
}

#[test]
fn changes_that_share_no_ray_or_crystal_are_apart() {
    let board = board(&[".3.X.", "XXXX1"]);
    let mut state = start(&board);
    let mut snapshot = Snapshot::new(&mut state);
    for (col, lantern) in [(0, Piece::Blue), (2, Piece::Yellow), (4, Piece::Red)] {
        state.place(state.cell(0, col), lantern);
    }
    let changes = snapshot.changes(&mut state);
    let scores = changes.iter().map(|change| change.tally.score(&board));
    assert_eq!(scores.collect::<HashSet<_>>(), HashSet::from([24, -13]));
}
