//! The one place that reads users' text files: encodings, line ends, comments and size limits.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;

use crate::wording;

/// The largest board, set or solver file.
pub const MAX_FILE: u64 = 4 << 20;

/// A decoded file with `\n` line ends, and its name for errors.
pub struct Text {
    name: String,
    content: String,
}

/// A line that is neither blank nor a comment.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

impl Text {
    /// Reads a file of at most `limit` bytes. `-` is stdin.
    pub fn read(path: &Path, limit: u64) -> Result<Self> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let read = if name == "-" {
            std::io::stdin().take(limit + 1).read_to_end(&mut bytes)
        } else {
            File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        };
        read.with_context(|| format!("cannot read {name}"))?;
        if bytes.len() as u64 > limit {
            bail!(
                "{name}: the file is over the limit of {}",
                wording::exact_memory(limit)
            );
        }
        Self::decode(name, &bytes)
    }

    /// Decodes UTF-8, or UTF-16 as PowerShell writes it.
    pub fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
            String::from_utf16_lossy(&units)
        };
        let content = match bytes {
            [0xFF, 0xFE, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
            [0xFE, 0xFF, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
            _ => String::from_utf8_lossy(bytes).into_owned(),
        };
        if content.contains('\0') {
            bail!("{name}: this is not a text file");
        }
        let content = content.trim_start_matches('\u{feff}');
        let content = content.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { name, content })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let lines = self.content.lines().zip(1..);
        lines.filter_map(|(text, number)| {
            Some(Line {
                number,
                text: content_of(text)?,
            })
        })
    }

    /// An error about a whole line.
    pub fn error(&self, line: usize, cause: impl Display) -> anyhow::Error {
        anyhow!("{}:{line}: {cause}", self.name)
    }

    /// An error about one character.
    pub fn error_at(&self, line: usize, column: usize, cause: impl Display) -> anyhow::Error {
        anyhow!("{}:{line}:{column}: {cause}", self.name)
    }

    /// An error about the character at a byte offset.
    pub fn error_at_offset(&self, offset: usize, cause: impl Display) -> anyhow::Error {
        let before = &self.content[..self.content.floor_char_boundary(offset)];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        self.error_at(before.matches('\n').count() + 1, column, cause)
    }

    /// Reads the file as TOML.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.content).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            self.error_at_offset(offset, error.message())
        })
    }
}

/// A line without its comment, unless nothing is left.
pub fn content_of(line: &str) -> Option<&str> {
    let content = line.split('#').next().unwrap_or(line);
    (!content.chars().all(is_separator)).then_some(content)
}

/// Whether a character only stands between cells or numbers.
pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

/// The words of a line.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The number that a line holds, if it holds nothing else.
pub fn lone_number(text: &str) -> Option<usize> {
    let mut words = words(text);
    let number = words.next()?.parse().ok();
    number.filter(|_| words.next().is_none())
}

pub fn is_toml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}
