//! The games that a command can play.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::grid::{self, Grid};
use super::{Game, built_in};
use crate::model::board::Board;
use crate::model::record::Played;
use crate::text::{Text, wording};

#[derive(Clone)]
pub struct Registry {
    games: Vec<Arc<dyn Game>>,
}

impl Registry {
    pub fn built_in() -> Self {
        let games = built_in::all();
        Self { games }
    }

    pub fn all(&self) -> &[Arc<dyn Game>] {
        &self.games
    }

    /// The game with this name, in any case.
    pub fn find(&self, name: &str) -> Result<&Arc<dyn Game>> {
        let mut games = self.games.iter();
        let found = games.find(|game| game.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let hint = wording::suggest(name, self.games.iter().map(|game| game.name()));
            anyhow!("there is no game '{name}': {hint}")
        })
    }

    /// A board as its game's rules see it.
    pub fn grid(&self, board: &Board) -> Result<Grid> {
        Grid::of(&**self.find(&board.id.game.name)?, board)
    }

    /// Reads a board file whose content tells its game.
    pub fn recognise(&self, file: &Text) -> Result<Grid> {
        let rules = self.games.iter().filter_map(|game| game.rules());
        grid::file::recognise(rules.collect(), file)
    }

    pub fn board(&self, name: String, set: &str, grid: &Grid) -> Result<Board> {
        let game = self.find(grid.rules.name())?;
        game.board(name, set, grid.layout.input().into())
    }

    /// How a stored play differs from what its game makes of it, if it does.
    pub fn disagreement(&self, played: &Played) -> Result<Option<String>> {
        let board = &played.board;
        let game = self.find(&board.id.game.name)?;
        ensure!(
            game.hash(&board.bytes)? == board.id.hash,
            "the board {} does not match its hash",
            board.id.name
        );
        game.disagreement(board, &played.record.outcome, &played.transcript.moves)
    }
}
