//! CrystalLighting: place lanterns, mirrors and obstacles so that crystals get their colours.

mod board;
#[cfg(feature = "generate")]
mod generate;
mod item;
mod light;
mod placement;

pub use board::{Board, Cell, MAX_NUMBER, MAX_SIDE};
#[cfg(feature = "generate")]
pub use generate::{generate, generate_from};
pub use item::{Item, ItemKind};
pub use light::{Lighting, Ray, crystal_points};
pub use placement::{InvalidPlacement, Placement};

use crate::{BoardError, Game, Step, View};

/// The CrystalLighting game. A solver plays one [`Item`] a call, then finishes. It is always shown
/// the bare board, whose numbers in the ABI are the five of the board file.
#[derive(Clone, Copy, Debug)]
pub struct Crystal;

impl Game for Crystal {
    const NAME: &'static str = "crystal";
    const MOVES_CHANGE_BOARD: bool = false;
    type Board = Board;
    type Move = Item;

    fn board(view: View<'_>) -> Result<Board, BoardError> {
        Board::from_view(view)
    }

    fn encode(item: Item) -> Step {
        Step {
            operation: item.kind as i32,
            arguments: [item.row, item.col, 0, 0, 0, 0],
        }
    }
}
