//! The fast state, the candidates and the fallback, against the plain rules.

use boardbench_plugin_api::protein::{self, Board, Rect, generate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::bits::{Ones, Word, span};
use crate::candidates::Finder;
use crate::clutter::{MAX_CLUTTER, clutter, movable_cells};
use crate::collector::{Candidate, FAMILIES, Family};
use crate::cost_to_go::CostToGo;
use crate::edge::Edge;
use crate::fallback;
use crate::features::Features;
use crate::frame::{COLUMNS, ROWS, TOP};
use crate::model::FITTED;
use crate::moves::{Move, Op};
use crate::plan::{to_board_move, to_state};
use crate::preparation::prepare;
use crate::simd::{Job, Lanes, Path};
use crate::state::State;

/// A random test case: a board, one of the four sides of its bonded rectangle, and indices by which
/// a test picks a move there.
#[derive(Debug)]
struct Case {
    board: Board,
    side: usize,
    picks: [usize; 5],
}

prop_compose! {
    fn case()(half in 2..=20usize, seed: u64, side in 0..4usize, picks: [u16; 9]) -> Case {
        let size = 2 * half;
        let picks = picks.map(usize::from);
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
    /// Candidates with no limit on clutter, so that they do not all fit the collector.
    AllCandidates,
    Preparations,
    PlantedPreparation,
    Batch,
    Fallback,
}

impl Job for (&Case, Check) {
    type Output = ();

    fn run<V: Lanes>(self) {
        let (case, check) = self;
        let state = to_state(&case.board);
        let edge = Edge::new(&state, case.side);
        match check {
            Check::Move => check_move::<V>(case, &state),
            Check::PlantedPreparation => check_planted_preparation::<V>(case, &state),
            _ if !state.frame.is_open(case.side) => {}
            Check::Candidates => check_candidates::<V>(&edge, clutter::<V::Word>(edge.mismatch)),
            Check::AllCandidates => check_candidates::<V>(&edge, MAX_CLUTTER + 1),
            Check::Preparations => check_preparations::<V>(case, &edge),
            Check::Batch => check_batch::<V>(&edge),
            Check::Fallback => check_fallback::<V>(case, state),
        }
    }
}

impl Case {
    fn pick(&self, index: usize, (first, last): (usize, usize)) -> usize {
        first + self.picks[index] % (last + 1 - first)
    }

    /// The board after these moves, by the plain rules.
    fn after<W: Word>(&self, steps: &[Move]) -> State<W> {
        let mut board = self.board.clone();
        let border_inset = to_state::<W>(&self.board).frame.border_inset;
        for &step in steps {
            board.play(to_board_move(step, border_inset)).unwrap();
        }
        to_state(&board)
    }
}

/// The search state after a move and all the bonding that follows it, with no memory of the last
/// move. It can be compared with a state that was read from a board.
fn bonded<V: Lanes>(before: &State<V::Word>, step: Move) -> State<V::Word> {
    let mut after = State::blank();
    after.play::<V>(before, step);
    after.bond();
    after.last = None;
    after
}

fn check_move<V: Lanes>(case: &Case, state: &State<V::Word>) {
    let op = Op::ALL[case.picks[0] % 6];
    let [columns, rows] = [COLUMNS, ROWS].map(|axis| state.frame.extent::<V::Word>(axis));
    let x = case.pick(1, columns);
    let y = case.pick(2, rows);
    let mut width = case.pick(3, (x, columns.1)) - x;
    let mut height = case.pick(4, (y, rows.1)) - y;
    if op >= Op::Rotate180 {
        width = width.min(height);
        height = width;
    }
    let step = Move::new(op, (x, x + width), (y, y + height));
    assert_eq!(bonded::<V>(state, step), case.after(&[step]));
}

fn candidates<V: Lanes>(edge: &Edge<V::Word>, limits: [u32; FAMILIES]) -> Vec<Candidate> {
    let mut found = Vec::new();
    Finder::new().find::<V>(edge, limits, |candidate| found.push(candidate));
    found
}

fn check_candidates<V: Lanes>(edge: &Edge<V::Word>, limit: u32) {
    let found = candidates::<V>(edge, [limit; FAMILIES]);
    for candidate in &found {
        let after = candidate.result::<V>(edge).unwrap();
        assert_eq!(
            Edge::new(&after, edge.side).mismatch,
            candidate.mismatch,
            "{candidate:?}"
        );
        assert!(clutter::<V::Word>(candidate.mismatch) < limit);
        let (first, last) = candidate.step::<V>(edge).seen_from(edge.side).columns();
        assert_eq!(span(first, last) & !edge.cells, 0);
    }
    // Whenever pulling up one cell would help, so does some candidate that fixes that cell.
    let (top, bottom) = edge.state.frame.extent::<V::Word>(edge.side % 2);
    let mut after = State::blank();
    for (x, y) in Ones(edge.mismatch).flat_map(|x| (top..=bottom).map(move |y| (x, y))) {
        after.play::<V>(edge.state, edge.step(Op::FlipV, (x, x), (edge.line, y)));
        if clutter::<V::Word>(Edge::new(&after, edge.side).mismatch)
            < clutter::<V::Word>(edge.mismatch)
        {
            assert!(
                found
                    .iter()
                    .any(|candidate| candidate.mismatch >> x & 1 == 0)
            );
        }
    }
}

/// Plays a pull, and checks the preparations that are then found against the plain rules.
fn check_preparations<V: Lanes>(case: &Case, fresh: &Edge<V::Word>) {
    let frame = fresh.state.frame;
    let side = fresh.side;
    let cells = frame.extent::<V::Word>(1 - side % 2);
    let first = case.pick(1, cells);
    let source = case.pick(0, frame.extent::<V::Word>(side % 2));
    let mut pulled = State::blank();
    let pull = fresh.step(
        Op::FlipV,
        (first, case.pick(2, (first, cells.1))),
        (fresh.line, source),
    );
    pulled.play::<V>(fresh.state, pull);
    pulled.bond();
    if pulled.frame != frame {
        return;
    }
    let edge = Edge::new(&pulled, side);
    let found = candidates::<V>(&edge, [0, 0, MAX_CLUTTER + 1]);
    for candidate in found.iter().step_by(found.len() / 24 + 1) {
        assert_eq!(candidate.packed.family(), Family::Preparation);
        let step = candidate.step::<V>(&edge);
        let mut prepared = State::blank();
        let Some(pull) = prepare::<V>(&edge, step, &mut prepared) else {
            assert_ne!(case.after::<V::Word>(&[step]).frame, frame);
            continue;
        };
        assert_eq!(bonded::<V>(&prepared, pull), case.after(&[step, pull]));
        let after = candidate.result::<V>(&edge).unwrap();
        assert_eq!(
            Edge::new(&after, side).mismatch,
            candidate.mismatch,
            "{candidate:?}"
        );
    }
}

/// Rewrites the row above the protein so that one rotation and a pull would bond the top edge, and
/// checks that after the pull alone such a preparation is found.
fn check_planted_preparation<V: Lanes>(case: &Case, state: &State<V::Word>) {
    let columns = state.frame.extent::<V::Word>(COLUMNS);
    let (edge_row, last_row) = state.frame.extent::<V::Word>(ROWS);
    let largest = (columns.1 - columns.0).min(last_row - edge_row - 1);
    if largest == 0 || !state.frame.is_open(TOP) {
        return;
    }
    let reach = case.pick(0, (1, largest));
    let left = case.pick(1, (columns.0, columns.1 - reach));
    let top = case.pick(2, (edge_row + 1, last_row - reach));
    let source = case.pick(3, (top, top + reach));
    let op = [Op::Rotate90, Op::Rotate180, Op::Rotate270][case.picks[4] % 3];
    let mut turned = State::blank();
    turned.play::<V>(
        state,
        Move::new(op, (left, left + reach), (top, top + reach)),
    );

    let inset = usize::from(state.frame.border_inset);
    let board_rows = inset..V::BITS - inset;
    let mut rows: Vec<_> = board_rows.map(|y| state.line(ROWS, y)).collect();
    rows[edge_row - 1 - inset] = turned.line(ROWS, source).complement();
    for row in &mut rows {
        row.class = (row.class & span(inset, V::BITS - 1 - inset)) >> inset;
        row.polarity = (row.polarity & span(inset, V::BITS - 1 - inset)) >> inset;
    }
    let planted = State::new(
        &rows,
        state.frame.insets.map(|gap| usize::from(gap) - inset),
    );
    let mut pulled = State::blank();
    pulled.play::<V>(&planted, Move::new(Op::FlipV, columns, (edge_row, source)));
    let edge = Edge::new(&pulled, TOP);
    if span(left, left + reach) & !movable_cells(edge.mismatch) == 0 {
        assert!(!candidates::<V>(&edge, [0, 0, 1]).is_empty());
    }
}

fn check_batch<V: Lanes>(edge: &Edge<V::Word>) {
    let mut features = Features::new();
    features.push::<V>(edge);
    let alone = features.take::<V>().map(|input| input[0]);
    let others = (0..4).filter(|&side| edge.state.frame.is_open(side));
    others
        .clone()
        .for_each(|side| features.push::<V>(&Edge::new(edge.state, side)));
    features.push::<V>(edge);
    assert_eq!(
        features
            .take::<V>()
            .map(|input| input[others.clone().count()]),
        alone
    );
}

fn check_fallback<V: Lanes>(case: &Case, mut state: State<V::Word>) {
    use protein::Edge::{Bottom, Left, Right, Top};
    let sides = CostToGo::new::<V>(&FITTED, &state).matchable_sides::<V::Word>(state.frame);
    let matchable = sides >> case.side & 1 == 1;
    assert_eq!(
        matchable,
        case.board.can_match([Top, Left, Bottom, Right][case.side])
    );
    for _ in 0..3 * case.board.size() {
        let before = state;
        let edge = Edge::new(&before, case.side);
        if edge.mismatch != 0
            && let Some(step) = fallback::next_move(&edge)
        {
            state.play::<V>(&before, step);
        }
    }
    assert_eq!(Edge::new(&state, case.side).mismatch == 0, matchable);
}

fn on_every_path(case: &Case, check: Check) {
    for path in Path::ALL.into_iter().filter(|path| path.is_available()) {
        path.run(case.board.size(), (case, check));
    }
}

#[test]
fn candidates_stay_sound_when_the_collector_overflows() {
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
    fn moves_and_bonds_follow_the_rules(case in case()) {
        on_every_path(&case, Check::Move);
    }

    #[test]
    fn candidates_leave_the_mismatches_that_they_promise(case in case()) {
        on_every_path(&case, Check::Candidates);
    }

    #[test]
    fn preparations_are_legal_and_leave_the_mismatches_that_they_promise(case in case()) {
        on_every_path(&case, Check::Preparations);
    }

    #[test]
    fn a_preparation_that_bonds_the_edge_passes_the_screen(case in case()) {
        on_every_path(&case, Check::PlantedPreparation);
    }

    #[test]
    fn an_edge_is_described_alike_whatever_shares_its_batch(case in case()) {
        on_every_path(&case, Check::Batch);
    }

    #[test]
    fn the_fallback_matches_exactly_the_matchable_edges(case in case()) {
        on_every_path(&case, Check::Fallback);
    }
}
