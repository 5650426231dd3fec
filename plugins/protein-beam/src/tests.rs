//! The fast state, the candidates and the fallback, against the plain rules.

use boardbench_plugin_api::protein::{self, Board, Rect, generate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::bits::{Ones, span};
use crate::candidates::Finder;
use crate::clutter::{MOST, clutter};
use crate::depth::deepen;
use crate::edge::Edge;
use crate::fallback;
use crate::frame::TOP;
use crate::model::FITTED;
use crate::moves::{Move, Op};
use crate::outlook::Outlook;
use crate::plan::{to_board_move, to_state};
use crate::simd::{Job, Lanes, Path};
use crate::state::State;

/// A position, one of its sides, and numbers to choose a move by.
#[derive(Debug)]
struct Case {
    board: Board,
    side: usize,
    picks: [usize; 5],
}

prop_compose! {
    fn case()(half in 2..=20usize, seed: u64, side in 0..4usize, picks: [u16; 9]) -> Case {
        let (size, picks) = (2 * half, picks.map(usize::from));
        let [left, top, right, bottom] = [5, 6, 7, 8].map(|pick| (picks[pick] % half) as i32);
        let last = size as i32 - 1;
        let protein = Rect::spanning((left, top), (last - right, last - bottom));
        let cells = generate(size, seed).unwrap();
        let board = Board::with_protein(size, cells.cells(), protein).unwrap();
        Case { board, side, picks: std::array::from_fn(|pick| picks[pick]) }
    }
}

#[derive(Clone, Copy)]
enum Check {
    Move,
    Candidates,
    /// So many that they do not all fit the sieve.
    AllCandidates,
    Fallback,
}

impl Job for (&Case, Check) {
    type Output = ();

    fn run<V: Lanes>(self) {
        let (case, check) = self;
        let state = to_state(&case.board);
        let mut turned = state;
        turned.face::<V>(&state, case.side);
        match check {
            Check::Move => check_move::<V>(case, &state, &turned),
            _ if !state.frame.is_open(case.side) => {}
            Check::Candidates => {
                check_candidates::<V>(&turned, clutter::<V::Word>(turned.mismatch()))
            }
            Check::AllCandidates => check_candidates::<V>(&turned, MOST + 1),
            Check::Fallback => check_fallback::<V>(case, &state, turned),
        }
    }
}

fn check_move<V: Lanes>(case: &Case, state: &State<V::Word>, turned: &State<V::Word>) {
    let op = Op::ALL[case.picks[0] % 6];
    let ((left, right), (top, bottom)) = (
        turned.frame.columns::<V::Word>(),
        turned.frame.rows::<V::Word>(),
    );
    let pick =
        |index: usize, first: usize, last: usize| first + case.picks[index] % (last + 1 - first);
    let (x, y) = (pick(1, left, right), pick(2, top, bottom));
    let (mut width, mut height) = (pick(3, x, right) - x, pick(4, y, bottom) - y);
    if op >= Op::Rotate180 {
        (width, height) = (width.min(height), width.min(height));
    }
    let step = Move::new(op, (x, x + width), (y, y + height));
    let real_step = step.unturned::<V::Word>(case.side);

    let mut board = case.board.clone();
    board
        .play(to_board_move(real_step, state.frame.wall))
        .unwrap();
    let (mut after, mut turned_after, mut expected) = (*state, *state, *state);
    after.play::<V>(state, real_step);
    after.bond::<V>();
    assert_eq!(after, to_state(&board));

    turned_after.play::<V>(turned, step);
    turned_after.bond::<V>();
    expected.face::<V>(&after, case.side);
    assert_eq!(turned_after, expected);
}

fn check_candidates<V: Lanes>(turned: &State<V::Word>, limit: u32) {
    let mut found = Vec::new();
    Finder::new().find::<V>(&Edge::new(turned, TOP), limit, |candidate| {
        found.push(candidate)
    });
    let mut after = *turned;
    for candidate in &found {
        after.play::<V>(
            turned,
            deepen::<V>(turned, candidate.step(&Edge::new(turned, TOP))),
        );
        assert_eq!(after.mismatch(), candidate.mismatch, "{candidate:?}");
        assert!(clutter::<V::Word>(candidate.mismatch) < limit);
        let (first, last) = candidate.step(&Edge::new(turned, TOP)).columns();
        assert_eq!(span(first, last) & !turned.frame.cells::<V::Word>(TOP), 0);
    }
    // Whenever pulling up one cell would help, so does some candidate that fixes that cell.
    let (top, bottom) = turned.frame.rows::<V::Word>();
    for (x, y) in Ones(turned.mismatch()).flat_map(|x| (top..=bottom).map(move |y| (x, y))) {
        after.play::<V>(turned, Move::new(Op::FlipV, (x, x), (top, y)));
        if clutter::<V::Word>(after.mismatch()) < clutter::<V::Word>(turned.mismatch()) {
            assert!(
                found
                    .iter()
                    .any(|candidate| candidate.mismatch >> x & 1 == 0)
            );
        }
    }
}

fn check_fallback<V: Lanes>(case: &Case, state: &State<V::Word>, mut turned: State<V::Word>) {
    use protein::Edge::{Bottom, Left, Right, Top};
    let matchable =
        Outlook::new::<V>(&FITTED, state).matchable_sides::<V::Word>(state.frame) >> case.side & 1
            == 1;
    assert_eq!(
        matchable,
        case.board.can_match([Top, Left, Bottom, Right][case.side])
    );
    for _ in 0..3 * case.board.size() {
        if turned.mismatch() != 0
            && let Some(step) = fallback::next_move(&turned)
        {
            let before = turned;
            turned.play::<V>(&before, step);
        }
    }
    assert_eq!(turned.mismatch() == 0, matchable);
}

fn on_every_path(case: &Case, check: Check) {
    for path in Path::ALL {
        path.run(case.board.size(), (case, check));
    }
}

#[test]
fn candidates_stay_sound_when_the_sieve_overflows() {
    let cells = generate(64, 1).unwrap();
    let board = Board::with_protein(64, cells.cells(), Rect::new(0, 1, 63, 62)).unwrap();
    on_every_path(
        &Case {
            board,
            side: TOP,
            picks: [0; 5],
        },
        Check::AllCandidates,
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn moves_and_bonds_follow_the_rules_from_every_side(case in case()) {
        on_every_path(&case, Check::Move);
    }

    #[test]
    fn candidates_leave_the_mismatches_that_they_promise(case in case()) {
        on_every_path(&case, Check::Candidates);
    }

    #[test]
    fn the_fallback_matches_exactly_the_matchable_edges(case in case()) {
        on_every_path(&case, Check::Fallback);
    }
}
