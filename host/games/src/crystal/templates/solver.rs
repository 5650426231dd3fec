//! A crystal solver: it puts a lantern on each cell where one gains points.
//! Higher scores need mixed colours, mirrors and obstacles.

use boardbench_plugin_api::crystal::{Board, Cell, Crystal, Item, ItemKind, crystal_points};
use boardbench_plugin_api::{Action, Setup, SetupError, Solver, Turn, export_solver};

/// Each board gets a new one.
struct MySolver {
    plan: Vec<Item>,
}

export_solver!(MySolver);

impl Solver for MySolver {
    type Game = Crystal;
    const NAME: &'static str = "my-solver";

    fn new(_: &Setup) -> Result<Self, SetupError> {
        Ok(Self { plan: Vec::new() })
    }

    fn next_move(&mut self, board: &Board, turn: &Turn) -> Action<Item> {
        if turn.moves_made() == 0 {
            self.plan = plan(board);
        }
        self.plan.pop().map_or(Action::Finish, Action::Play)
    }
}

fn plan(board: &Board) -> Vec<Item> {
    let height = board.height() as i32;
    let width = board.width() as i32;
    let index = |(row, col): (i32, i32)| (row * width + col) as usize;
    // The colours that reach each cell.
    let mut light = vec![0; board.cells().len()];
    let mut lanterns = Vec::new();
    for (row, col) in (0..height).flat_map(|row| (0..width).map(move |col| (row, col))) {
        // A lantern on a lit cell would be lit itself, which is illegal.
        if board.cell(row, col) != Some(Cell::Empty) || light[index((row, col))] != 0 {
            continue;
        }
        let reached = reach(board, row, col);
        let gain = |colour: u8| -> i64 {
            let change = |&at: &(i32, i32)| match board.cell(at.0, at.1) {
                Some(Cell::Crystal(wanted)) => {
                    let before = light[index(at)];
                    crystal_points(wanted, before | colour) - crystal_points(wanted, before)
                }
                _ => 0,
            };
            reached.iter().map(change).sum()
        };
        let colour = [4, 2, 1]
            .into_iter()
            .max_by_key(|&colour| gain(colour))
            .unwrap();
        let kind = ItemKind::lantern(colour).unwrap();
        if gain(colour) > board.cost(kind) {
            lanterns.push(Item::new(row, col, kind));
            reached.iter().for_each(|&at| light[index(at)] |= colour);
        }
    }
    lanterns
}

/// The cells that a lantern here would light, with those that stop its rays.
fn reach(board: &Board, row: i32, col: i32) -> Vec<(i32, i32)> {
    let mut cells = Vec::new();
    for (down, right) in [(-1, 0), (0, 1), (1, 0), (0, -1)] {
        let mut at = (row + down, col + right);
        while let Some(cell) = board.cell(at.0, at.1) {
            cells.push(at);
            if cell != Cell::Empty {
                break;
            }
            at = (at.0 + down, at.1 + right);
        }
    }
    cells
}
