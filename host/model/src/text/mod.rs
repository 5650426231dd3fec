//! Users' text files as people save them: encodings, line ends, comments, titles and size limits.
//! No other module is lenient about these.

pub mod figures;
mod title;
mod toml;
pub mod wording;

use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, IntoInnerError, Read, Write};
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

pub use self::toml::as_typed;
pub use title::count_titles;

/// The largest board file.
pub const MAX_FILE: u64 = 4 << 20;
/// The largest TOML file. Parsing one can take over a hundred times its size.
pub const MAX_TOML: u64 = 512 << 10;

/// A decoded file with `\n` line ends, and its name for errors.
pub struct Text {
    name: String,
    content: String,
    /// Whether bytes in an unknown encoding were replaced, which does no harm in a comment.
    is_lossy: bool,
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
        Self::decode(path.display().to_string(), &read_bytes(path, limit)?)
    }

    /// Decodes UTF-8, or UTF-16 as PowerShell writes it.
    pub fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        let encoding = match bytes {
            [0xFF, 0xFE, ..] | [1..=255, 0, ..] => UTF_16LE,
            [0xFE, 0xFF, ..] | [0, 1..=255, ..] => UTF_16BE,
            _ => UTF_8,
        };
        // A Unix tool may have added a one-byte newline. Any other odd byte is a cut.
        let is_odd = encoding != UTF_8 && bytes.len() % 2 == 1;
        let bytes = bytes
            .strip_suffix(b"\n")
            .filter(|_| is_odd)
            .unwrap_or(bytes);
        let (content, is_lossy) = encoding.decode_without_bom_handling(bytes);
        let content = content.trim_start_matches('\u{feff}');
        // `copy a + b` ends its result with Ctrl-Z.
        let content = content.trim_end_matches('\u{1a}');
        let text = Self {
            name,
            content: content.replace("\r\n", "\n").replace('\r', "\n"),
            is_lossy,
        };
        match text.content.find('\0') {
            Some(offset) => Err(text.error_at_offset(
                offset,
                "a NUL character: this is not a text file in UTF-8 or UTF-16 throughout",
            )),
            None => Ok(text),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn content(&self) -> &str {
        &self.content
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
        anyhow!("{}: {cause}", self.place(offset))
    }

    /// `FILE:LINE:COLUMN` of a byte offset.
    pub fn place(&self, offset: usize) -> String {
        let before = &self.content[..self.content.floor_char_boundary(offset)];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!(
            "{}:{}:{column}",
            self.name,
            before.matches('\n').count() + 1
        )
    }
}

/// A file of at most `limit` bytes, as it is. `-` is stdin.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    // Room for most files, which one call then reads.
    let mut bytes = Vec::with_capacity(16 << 10);
    let read = if name == "-" {
        std::io::stdin().take(limit + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
    };
    read.with_context(|| format!("cannot read {name}"))?;
    if bytes.len() as u64 > limit {
        bail!(too_large(&name, limit));
    }
    Ok(bytes)
}

/// Replaces a file in one step, so that a reader sees the old content or the new, never a part.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file_with(path, |out| Ok(out.write_all(bytes)?))
}

/// Like [`replace_file`], for content that is too large to be held in memory first.
pub fn replace_file_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let replace = || {
        let mut out = BufWriter::new(draft_beside(path, &[])?);
        write(&mut out)?;
        out.into_inner()
            .map_err(IntoInnerError::into_error)?
            .persist(path)?;
        anyhow::Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Makes a new file in one step, so that it is whole or missing. It never replaces a file.
pub fn create_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let created =
        draft_beside(path, bytes).and_then(|draft| Ok(draft.persist_noclobber(path).map(drop)?));
    created.with_context(|| format!("cannot write {}", path.display()))
}

fn draft_beside(path: &Path, bytes: &[u8]) -> std::io::Result<tempfile::NamedTempFile> {
    // A usual temporary file would be its owner's alone.
    let mut draft =
        tempfile::Builder::new().make_in(path.with_file_name(""), |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    Ok(draft)
}

fn too_large(name: &str, limit: u64) -> String {
    let limit = wording::exact_memory(limit);
    format!("{name}: the file is over the limit of {limit}")
}

/// A line without its comment, unless nothing is left. A `#` that touches a cell is no comment:
/// taking it for one would silently shorten the row.
pub fn content_of(line: &str) -> Option<&str> {
    let starts_comment = |&index: &usize| {
        let before = line[..index].chars().next_back();
        before.is_none_or(|character| is_separator(character) || character == ')')
    };
    let mut marks = line.match_indices('#').map(|(index, _)| index);
    let content = &line[..marks.find(starts_comment).unwrap_or(line.len())];
    let rest = content.trim_start_matches(is_separator);
    (!rest.is_empty() && !rest.starts_with("//") && !rest.starts_with("```")).then_some(content)
}

/// Whether a character shows nothing. Joining files leaves byte-order marks inside them.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// Whether a character only stands between cells or numbers.
pub fn is_separator(character: char) -> bool {
    is_blank(character) || matches!(character, ',' | ';' | '"' | '，' | '；')
}

/// The words of a line.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The number that a line holds, if it holds nothing else.
pub fn lone_number(text: &str) -> Option<usize> {
    let mut words = words(text);
    let number = words.next()?.parse().ok();
    number.filter(|_| words.next().is_none())
}

/// Where a path in a TOML file leads, from that file's folder.
pub fn listed_path(folder: &Path, listed: &str) -> PathBuf {
    let listed = from_windows(folder, listed).unwrap_or_else(|| listed.to_owned());
    match folder.join(listed) {
        // Only on the command line is this stdin.
        path if path == Path::new("-") => Path::new(".").join(path),
        path => path,
    }
}

/// The path that was meant, if this one leads nowhere until it is read as Windows writes paths.
/// In `"boards\new.txt"` TOML has by now taken `\n` for a newline.
pub fn from_windows(folder: &Path, written: &str) -> Option<String> {
    let restore = |character| match character {
        '\\' => MAIN_SEPARATOR_STR.to_owned(),
        _ => match "\u{8}\t\n\u{c}\r\u{1b}".find(character) {
            Some(index) => format!("{MAIN_SEPARATOR_STR}{}", &"btnfre"[index..=index]),
            None => character.into(),
        },
    };
    let meant: String = written.chars().map(restore).collect();
    let is_meant = meant != written && !folder.join(written).exists();
    (is_meant && folder.join(&meant).exists()).then_some(meant)
}

pub fn is_toml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}
