//! Boards drawn from a secret. No number of them tells anything of the secret or of another board.

use anyhow::{Result, ensure};

use boardbench_model::fingerprint::Fingerprint;

/// In characters. Anyone can test a guess against a published board, so a word will not do.
const SHORTEST: usize = 32;

/// The secret of a sealed set. It has no `Debug` or `Display`, so that no message can show it.
pub struct Secret {
    key: Fingerprint,
    /// The set's file, after which its boards are named.
    pub file: String,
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

    /// The secret seed of a sealed set's board. It is from 1 to 2⁶³ − 1, which every contest's
    /// generator takes.
    pub fn seed(&self, generator: &str, number: u64) -> u64 {
        let mut seeds = self.words(generator, number).map(|word| word >> 1);
        seeds.find(|&seed| seed > 0).expect("an endless stream")
    }

    /// SHA-256 in counter mode. Published fingerprints depend on it, so it never changes.
    pub fn words(&self, generator: &str, number: u64) -> impl Iterator<Item = u64> + use<> {
        let key = Fingerprint::of([&self.key.0[..], generator.as_bytes(), &number.to_le_bytes()]);
        (0u64..).flat_map(move |counter| {
            let block = Fingerprint::of([&key.0[..], &counter.to_le_bytes()]).0;
            [0, 1, 2, 3].map(|index| u64::from_le_bytes(block.as_chunks().0[index]))
        })
    }
}
