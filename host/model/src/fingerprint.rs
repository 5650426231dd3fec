//! The content hashes that identify boards and solver versions.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::str::FromStr;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A SHA-256 hash. Stores are keyed by it, so the way it is computed never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint(pub [u8; 32]);

impl Fingerprint {
    /// The hash of some parts, each preceded by its length so that no two lists collide.
    pub fn of<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.as_ref().len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self(hasher.finalize().into())
    }

    /// The plain SHA-256 of some bytes, which is what [`Self::of_file`] gives for a file of them.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The plain SHA-256 of a file's bytes.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::with_capacity(64 << 10, File::open(path)?);
        let mut hasher = Sha256::new();
        while let bytes @ [_, ..] = file.fill_buf()? {
            hasher.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        Ok(Self(hasher.finalize().into()))
    }

    /// The first 64 bits.
    pub fn word(self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|index| self.0[index]))
    }

    /// Enough hex digits to tell versions apart.
    pub fn short(self) -> String {
        self.to_string()[..12].to_owned()
    }
}

impl FromStr for Fingerprint {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits: Option<Vec<u32>> = text
            .trim()
            .chars()
            .map(|digit| digit.to_digit(16))
            .collect();
        let digits = digits.filter(|digits| digits.len() == 64);
        let digits = digits.context("a fingerprint is 64 hexadecimal digits")?;
        let byte = |index: usize| (digits[2 * index] << 4 | digits[2 * index + 1]) as u8;
        Ok(Self(std::array::from_fn(byte)))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// A file's size and time of change, which tell that it was written without reading it.
pub type Stamp = Option<(u64, SystemTime)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
