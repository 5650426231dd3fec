//! A game's generator, with its options.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::secret::Secret;
use crate::grid::size_in;
use crate::{Game, Request};
use boardbench_model::board::Board;
use boardbench_model::params::Params;

#[derive(Clone)]
pub struct Generator {
    pub game: Arc<Game>,
    pub options: Params,
    /// With a secret, seeds are only the numbers of the boards that it gives.
    pub(super) secret: Option<Arc<Secret>>,
}

impl Generator {
    pub fn new(game: &Arc<Game>, options: Params) -> Self {
        Self {
            game: game.clone(),
            options,
            secret: None,
        }
    }

    pub fn name(&self) -> String {
        self.game.set_name(&self.options)
    }

    /// What the generator's boards are called, before a colon and their seeds.
    pub fn prefix(&self) -> String {
        match &self.secret {
            Some(secret) => secret.file.clone(),
            None => self.name(),
        }
    }

    pub fn board_name(&self, seed: u64) -> String {
        format!("{}:{seed}", self.prefix())
    }

    /// Checks that the generator takes its options, and a lowest and a highest seed.
    pub fn check(&self, seeds: [u64; 2]) -> Result<()> {
        let seeds = if self.secret.is_some() { [1; 2] } else { seeds };
        self.game.check(&self.options, seeds)
    }

    /// Makes the board of a seed. `upcoming` are the seeds that will be wanted next.
    pub fn board(
        &self,
        seed: u64,
        upcoming: impl Iterator<Item = u64>,
        set: &str,
    ) -> Result<Board> {
        let own_name = self.name();
        let name = self.board_name(seed);
        let real = |seed| {
            self.secret
                .as_ref()
                .map_or(seed, |secret| secret.seed(&own_name, seed))
        };
        let bytes = match (&self.secret, self.game.rules()) {
            // A built-in generator needs no seed, which a solver might search for.
            (Some(secret), Some(rules)) => {
                let mut words = secret.words(&own_name, seed);
                let mut random = || words.next().expect("an endless stream");
                let layout = rules.generate_from(size_in(&self.options)?, &mut random)?;
                Ok(layout.input().into())
            }
            _ => self.game.generate(Request {
                options: &self.options,
                seed: real(seed),
                upcoming: &mut upcoming.map(real),
                is_secret: self.secret.is_some(),
            }),
        };
        let bytes = bytes.with_context(|| format!("there is no board {name}"))?;
        self.game.board(name, set, bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::Registry;

    #[test]
    fn each_secret_and_number_gives_a_board_of_its_own_in_every_game() {
        let games = Registry::built_in();
        for game in games.all() {
            let draw = |last: char, number, file| {
                let secret = Secret::new(&format!("{:040}{last}", 0), file).unwrap();
                let generator = Generator {
                    secret: Some(secret.into()),
                    ..Generator::new(game, game.practice().options)
                };
                let board = generator.board(number, std::iter::empty(), "").unwrap();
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
