//! TOML as people save it: under a title, with keys in any case, and with Windows paths.

use std::ops::Range;

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use toml::Value;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{MAX_TOML, Text, is_blank};
use crate::text::wording;

/// The deepest nesting of arrays and tables that is accepted.
const MAX_NESTING: usize = 8;

impl Text {
    /// Parses the file as TOML. Valid TOML keeps its meaning, except that keys may be in any case.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        ensure!(
            self.content.len() as u64 <= MAX_TOML,
            super::too_large(&self.name, MAX_TOML)
        );
        let normalised = self.normalise(&self.without_prose::<T>())?;
        toml::from_str(&normalised).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let cause = wording::excerpt(error.message(), 200);
            self.error_at_offset(offset, format!("{cause}{}", hint(&normalised, offset)))
        })
    }

    /// The file with its title and any code fence replaced by spaces. Here and in `normalise` every
    /// byte keeps its offset, so that errors point into the file as it is.
    fn without_prose<T: DeserializeOwned>(&self) -> String {
        let titles = self.titles("setting", resembles_setting::<T>).len();
        let first = self
            .lines()
            .nth(titles)
            .map_or(usize::MAX, |line| line.number);
        let last = self.content.trim_end().lines().count();
        let mut kept = String::with_capacity(self.content.len());
        for (line, number) in self.content.split_inclusive('\n').zip(1..) {
            let is_prose = number < first || (number == last && line.trim() == "```");
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            if is_prose {
                kept.extend(line.bytes().map(blank));
            } else {
                kept.push_str(line);
            }
        }
        kept
    }

    /// Rewrites what people type as valid TOML: top-level keys in lower case with `_`, plain
    /// spaces, and Windows paths as literal strings. It also refuses nesting that is too deep.
    fn normalise(&self, source: &str) -> Result<String> {
        let mut normalised = source.to_owned();
        let mut replace = |span: Range<usize>, with: &str| normalised.replace_range(span, with);
        let mut depth = 0usize;
        let mut dots = 0;
        let mut is_key = true;
        let mut has_tables = false;
        for token in Source::new(source).lex() {
            let span = token.span().start()..token.span().end();
            let start = span.start;
            let text = &source[span.clone()];
            if token.kind() != TokenKind::Comment {
                self.check_encoding(span.clone())?;
            }
            match token.kind() {
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                    has_tables |= is_key;
                    depth += 1;
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    depth = depth.saturating_sub(1);
                }
                TokenKind::Dot => dots += 1,
                TokenKind::Comma => dots = 0,
                TokenKind::Equals => {
                    is_key = false;
                    dots = 0;
                }
                TokenKind::Newline => {
                    is_key = depth == 0;
                    dots = 0;
                }
                TokenKind::Atom if is_key && !has_tables && dots == 0 => {
                    let key = text.to_ascii_lowercase().replace('-', "_");
                    replace(span, &with_plain_spaces(&key));
                }
                TokenKind::Atom => replace(span, &with_plain_spaces(text)),
                TokenKind::BasicString => {
                    if let Some(path) = windows_path(text) {
                        replace(span, &format!("'{path}'"));
                    }
                }
                _ => {}
            }
            if depth + dots > MAX_NESTING {
                let cause = format!("arrays and tables nest at most {MAX_NESTING} deep");
                return Err(self.error_at_offset(start, cause));
            }
        }
        Ok(normalised)
    }

    /// Refuses a string whose bytes were not UTF-8. A name or a path in an unknown code page would
    /// otherwise be changed silently.
    fn check_encoding(&self, span: Range<usize>) -> Result<()> {
        let text = self.content.get(span.clone()).unwrap_or_default();
        match text.find(char::REPLACEMENT_CHARACTER) {
            Some(index) if self.is_lossy && text.starts_with(['"', '\'']) => Err(self
                .error_at_offset(
                    span.start + index,
                    "this character is not in UTF-8; save the file as UTF-8",
                )),
            _ => Ok(()),
        }
    }
}

/// Whether a line is TOML and not a title: it has an `=`, is a table's header, or is a setting of
/// `T` that lacks only its `=`.
fn resembles_setting<T: DeserializeOwned>(line: &str) -> bool {
    let line = line.trim();
    let is_key = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let (word, rest) = line.split_at(line.find(|c| !is_key(c)).unwrap_or(line.len()));
    let setting = format!("'{}' = 0", word.to_ascii_lowercase().replace('-', "_"));
    let is_unknown = toml::from_str::<T>(&setting)
        .is_err_and(|error| error.message().starts_with("unknown field"));
    let rest = rest.trim_start();
    let has_value = rest.starts_with([':', '"', '\'', '[']) || !rest.contains(' ');
    line.contains('=') || line.starts_with('[') || (has_value && !is_unknown)
}

/// Replaces each unusual space, as web pages and word processors insert, by plain ones of the same
/// length in bytes.
fn with_plain_spaces(text: &str) -> String {
    let plain = |character: char| {
        if is_blank(character) {
            " ".repeat(character.len_utf8())
        } else {
            character.into()
        }
    };
    text.chars().map(plain).collect()
}

/// The inside of a `"…"` string that is a Windows path, going by a backslash that starts no valid
/// escape. All its backslashes are then meant literally.
fn windows_path(quoted: &str) -> Option<&str> {
    let inside = quoted.strip_prefix('"')?.strip_suffix('"')?;
    let is_plain = inside.contains('\\') && !inside.contains(['"', '\'']);
    (is_plain && toml::de::DeValue::parse(quoted).is_err()).then_some(inside)
}

/// Advice to append to an error at `offset`, or "" if the line shows no common mistake.
fn hint(source: &str, offset: usize) -> &'static str {
    let before = &source[..source.floor_char_boundary(offset)];
    let from_line = &source[before.rfind('\n').map_or(0, |end| end + 1)..];
    let line = from_line.lines().next().unwrap_or_default();
    if line.contains(['“', '”', '„', '‘', '’']) && !line.contains(['"', '\'']) {
        "; use straight quotes"
    } else if line.contains('\\') && toml::de::DeTable::parse(line).is_err() {
        "; write a path with / between its folders"
    } else {
        ""
    }
}

/// A value as it would be typed on the command line.
pub fn as_typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_typed).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
