//! What the built-in games share: a board is a grid of characters with some numbers, and an answer
//! is a list of steps, which the host checks and draws itself.

pub mod answer;
#[cfg(test)]
mod contract;
pub mod file;
mod layout;
pub mod referee;
pub mod rejudge;
mod rules;

use anyhow::{Context, Result, ensure};

pub use layout::Layout;
pub use rules::{Awkward, Position, Rules, Unreadable};

use super::{Game, SIZE};
use boardbench_model::board::Board;
use boardbench_model::params::Params;

/// A board with the rules that it is played by.
#[derive(Clone)]
pub struct Grid {
    pub rules: &'static dyn Rules,
    pub layout: Layout,
}

impl Grid {
    /// Parses a board of `game`. It fails if that is not a grid game.
    pub fn of(game: &Game, board: &Board) -> Result<Self> {
        let no_grid = || format!("{} is not played on a grid", game.info().name);
        Ok(Self {
            rules: game.rules().with_context(no_grid)?,
            layout: Layout::from_input(&board.bytes)?,
        })
    }
}

/// The size that a generator's options ask for, if any. Any other option is refused.
pub fn size_in(options: &Params) -> Result<Option<usize>> {
    ensure!(
        options.keys().all(|key| key == SIZE),
        "the only option of this game is {SIZE}"
    );
    let size = options.get(SIZE).map(|size| size.parse().ok());
    size.map(|size| size.context("a size is a whole number"))
        .transpose()
}
