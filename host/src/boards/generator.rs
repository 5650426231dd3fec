//! A game's generator, set to one size.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::secret::Secret;
use crate::games::Game;
use crate::model::board::Board;

#[derive(Clone)]
pub struct Generator {
    pub game: Arc<dyn Game>,
    pub size: Option<usize>,
    /// If there is one, seeds are only the numbers of the boards that it gives.
    pub secret: Option<Arc<Secret>>,
}

impl Generator {
    pub fn new(game: &Arc<dyn Game>, size: Option<usize>) -> Self {
        let (game, secret) = (game.clone(), None);
        Self { game, size, secret }
    }

    /// `GAME` or `GAME-SIZE`.
    pub fn name(&self) -> String {
        match self.size {
            Some(size) => format!("{}-{size}", self.game.name()),
            None => self.game.name().to_owned(),
        }
    }

    pub fn board(&self, seed: u64, set: &str) -> Result<Board> {
        let (source, bytes) = match &self.secret {
            None => (self.name(), self.game.generate(self.size, seed)),
            Some(secret) => {
                let mut words = secret.words(&self.name(), seed);
                let mut random = || words.next().expect("an endless stream");
                let bytes = self.game.generate_from(self.size, &mut random);
                (secret.file.clone(), bytes)
            }
        };
        let name = format!("{source}:{seed}");
        let bytes = bytes.with_context(|| format!("there is no board {name}"))?;
        self.game.board(name, set, bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::games::Registry;

    #[test]
    fn each_secret_and_number_gives_a_board_of_its_own_in_every_game() {
        let games = Registry::built_in();
        for game in games.all() {
            let draw = |last: char, number, file| {
                let secret = Secret::new(&format!("{:040}{last}", 0), file).unwrap();
                let generator = Generator {
                    secret: Some(secret.into()),
                    ..Generator::new(game, game.practice().size)
                };
                let board = generator.board(number, "").unwrap();
                let grid = games.grid(&board).unwrap();
                assert_eq!(grid.rules.warning(&grid.layout), None);
                board.id.hash
            };
            assert_eq!(draw('a', 1, "here"), draw('a', 1, "there"));
            let all = [draw('a', 1, ""), draw('a', 2, ""), draw('b', 1, "")];
            assert_eq!(HashSet::from(all).len(), all.len());
        }
    }
}
