//! Protein bonding: transform rectangles inside the protein until it has bonded the whole board.

mod board;
mod certificate;
#[cfg(feature = "generate")]
mod generate;
mod geometry;
mod moves;

pub use board::{Acid, Board, MAX_SIZE, MIN_SIZE};
#[cfg(feature = "generate")]
pub use generate::{generate, generate_from};
pub use geometry::{Edge, Rect};
pub use moves::{IllegalMove, Move, Operation};

use crate::{BoardError, Game, Step, View};

/// The protein game. In the ABI its numbers are the protein's left, top, width and height.
#[derive(Clone, Copy, Debug)]
pub struct Protein;

impl Game for Protein {
    const NAME: &'static str = "protein";
    const MOVES_CHANGE_BOARD: bool = true;
    type Board = Board;
    type Move = Move;

    fn board(view: View<'_>) -> Result<Board, BoardError> {
        Board::from_view(view)
    }

    fn encode(played: Move) -> Step {
        let Rect {
            left,
            top,
            width,
            height,
        } = played.rect;
        Step {
            operation: played.operation as i32,
            arguments: [left, top, width, height, 0, 0],
        }
    }
}
