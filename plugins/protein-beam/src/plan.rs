//! Plans a whole game: from the API's board to bit planes, through the search, and back to moves.

use std::time::{Duration, Instant};

use boardbench_plugin_api::protein::{self, Acid, Board, Operation, Rect};

use crate::bits::{Line, Word};
use crate::cost_to_go::{CostToGo, DEAD_END};
use crate::model::Model;
use crate::moves::{Move, Op};
use crate::nodes::Evaluator;
use crate::pace::Pace;
use crate::parameters::Parameters;
use crate::search::{Progress, Search};
use crate::simd::{Job, Lanes, vectorised};
use crate::state::State;

/// The width on a board that looks unsolvable, where only a lucky double bond could help.
const HOPELESS_WIDTH: usize = 64;

/// The moves that solve the board, or `None` if every line of play meets a dead end.
pub fn plan(
    board: &Board,
    parameters: Parameters,
    model: &Model,
    time_left: Duration,
) -> Option<Vec<protein::Move>> {
    if board.is_solved() {
        return Some(Vec::new());
    }
    parameters.path.run(
        board.size(),
        PlanJob {
            board,
            parameters,
            model,
            time_left,
        },
    )
}

struct PlanJob<'a> {
    board: &'a Board,
    parameters: Parameters,
    model: &'a Model,
    time_left: Duration,
}

impl Job for PlanJob<'_> {
    type Output = Option<Vec<protein::Move>>;

    fn run<V: Lanes>(self) -> Self::Output {
        let started = Instant::now();
        let mut pace = Pace::new(self.time_left);
        let start = to_state(self.board);
        let cost_to_go = vectorised!(V, CostToGo::new::<V>(self.model, &start));
        let mut width = self.parameters.width(self.board.size());
        if cost_to_go.cost(start.frame) > DEAD_END / 2.0 {
            width = width.min(HOPELESS_WIDTH);
        }
        let evaluator = Evaluator {
            model: self.model,
            cost_to_go: &cost_to_go,
        };
        let mut search = Search::<V>::new(evaluator, &start);
        loop {
            let positions = search.beam().width();
            let width = pace.width(width, layers_left(search.moves_left()));
            match search.advance(width, (width as f32 * self.parameters.shortlist) as usize) {
                Progress::Searching => pace.record(positions, started.elapsed()),
                Progress::DeadEnd => return None,
                Progress::Solved(moves) => {
                    let border_inset = start.frame.border_inset;
                    return Some(
                        moves
                            .into_iter()
                            .map(|step| to_board_move(step, border_inset))
                            .collect(),
                    );
                }
            }
        }
    }
}

/// The layers that are left, given the best node's estimated moves, which tend to be too low.
/// Near a dead end the estimate is huge, but the beam is then narrow anyway.
fn layers_left(estimate: f32) -> f32 {
    estimate * 1.15 + 3.0
}

/// Converts the API's board to bit planes.
pub fn to_state<W: Word>(board: &Board) -> State<W> {
    let size = board.size() as i32;
    let row = |y| {
        (0..size).fold(
            Line {
                class: 0,
                polarity: 0,
            },
            |line, x| {
                let acid = board.acid(x, y);
                Line {
                    class: line.class | (acid.class() as u64) << x,
                    polarity: line.polarity
                        | u64::from(matches!(acid, Acid::Blue | Acid::Orange)) << x,
                }
            },
        )
    };
    let protein = board.protein();
    let gaps = [
        protein.top,
        protein.left,
        size - 1 - protein.bottom(),
        size - 1 - protein.right(),
    ];
    State::new(
        &(0..size).map(row).collect::<Vec<_>>(),
        gaps.map(|gap| gap as usize),
    )
}

/// Converts a move in the planes' coordinates to one on a board that lies `border_inset` lines inside them.
pub fn to_board_move(step: Move, border_inset: u8) -> protein::Move {
    let operation = match step.op {
        Op::Invert => Operation::Invert,
        Op::FlipH => Operation::FlipH,
        Op::FlipV => Operation::FlipV,
        Op::Rotate90 => Operation::Rotate90,
        Op::Rotate180 => Operation::Rotate180,
        Op::Rotate270 => Operation::Rotate270,
    };
    let cell = |x: u8, y: u8| (i32::from(x - border_inset), i32::from(y - border_inset));
    protein::Move::new(
        operation,
        Rect::spanning(cell(step.left, step.top), cell(step.right, step.bottom)),
    )
}
