//! Boards drawn from a secret. No number of them tells anything of the secret or of another board.

use anyhow::{Context, Result, ensure};

use super::{Board, Generator};
use crate::model::fingerprint::Fingerprint;

/// In characters. Anyone can test a guess against a published board, so a word will not do.
const SHORTEST: usize = 32;

/// It has no `Debug` or `Display`, so that no message can show it.
pub struct Secret {
    key: Fingerprint,
    /// The set's file, after which its boards are named.
    file: String,
}

impl Secret {
    pub fn new(text: &str, file: &str) -> Result<Self> {
        ensure!(
            text.chars().count() >= SHORTEST,
            "a secret has at least {SHORTEST} characters; `boardbench seal` makes one"
        );
        Ok(Self {
            key: Fingerprint::of(["boardbench secret", text]),
            file: file.to_owned(),
        })
    }

    pub(super) fn board(&self, generator: Generator, number: u64, set: &str) -> Result<Board> {
        let name = format!("{}:{number}", self.file);
        let mut words = self.words(&generator.name(), number);
        let mut random = || words.next().expect("an endless stream");
        let layout = generator.game.generate_from(generator.size, &mut random);
        let layout = layout.with_context(|| format!("there is no board {name}"))?;
        Ok(Board::new(name, set.to_owned(), generator.game, layout))
    }

    /// SHA-256 in counter mode. Published fingerprints depend on it, so it never changes.
    fn words(&self, generator: &str, number: u64) -> impl Iterator<Item = u64> + use<> {
        let key = Fingerprint::of([&self.key.0[..], generator.as_bytes(), &number.to_le_bytes()]);
        (0u64..).flat_map(move |counter| {
            let block = Fingerprint::of([&key.0[..], &counter.to_le_bytes()]).0;
            [0, 1, 2, 3].map(|index| u64::from_le_bytes(block.as_chunks().0[index]))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::games;

    #[test]
    fn each_secret_and_number_gives_a_board_of_its_own_in_every_game() {
        for &game in games::ALL {
            let size = game.practice().size;
            let draw = |last: char, number, file| {
                let secret = Secret::new(&format!("{:040}{last}", 0), file).unwrap();
                let board = secret.board(Generator { game, size }, number, "").unwrap();
                assert_eq!(game.warning(&board.layout), None);
                board.id.hash
            };
            assert_eq!(draw('a', 1, "here"), draw('a', 1, "there"));
            let all = [draw('a', 1, ""), draw('a', 2, ""), draw('b', 1, "")];
            assert_eq!(HashSet::from(all).len(), all.len());
        }
    }
}
