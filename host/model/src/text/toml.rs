//! TOML as people save it: under a title, with keys in any case, and with Windows paths.

use std::ops::Range;

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use toml::Value;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{MAX_TOML, Text, is_blank};
use crate::text::wording;

/// How deep arrays and tables may lie in one another.
const MAX_NESTING: usize = 8;

impl Text {
    /// Reads the file as TOML. Valid TOML keeps its meaning, but for the case of its keys.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        ensure!(
            self.content.len() as u64 <= MAX_TOML,
            super::too_large(&self.name, MAX_TOML)
        );
        let mended = self.mend(&self.without_prose::<T>())?;
        toml::from_str(&mended).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let cause = wording::excerpt(error.message(), 200);
            self.error_at_offset(offset, format!("{cause}{}", hint(&mended, offset)))
        })
    }

    /// Blanks the title and any code fence. Here and in `mend` every byte keeps its offset, so
    /// that errors point into the file as it is.
    fn without_prose<T: DeserializeOwned>(&self) -> String {
        let titles = self.titles("setting", resembles_setting::<T>).len();
        let first = self.lines().nth(titles).map_or(usize::MAX, |it| it.number);
        let last = self.content.trim_end().lines().count();
        let mut kept = String::with_capacity(self.content.len());
        for (line, number) in self.content.split_inclusive('\n').zip(1..) {
            let is_prose = number < first || (number == last && line.trim() == "```");
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            match is_prose {
                true => kept.extend(line.bytes().map(blank)),
                false => kept.push_str(line),
            }
        }
        kept
    }

    fn mend(&self, source: &str) -> Result<String> {
        let mut mended = source.to_owned();
        let mut replace = |span: Range<usize>, with: &str| mended.replace_range(span, with);
        let (mut depth, mut dots, mut is_key, mut has_tables) = (0usize, 0, true, false);
        for token in Source::new(source).lex() {
            let span = token.span().start()..token.span().end();
            let (start, text) = (span.start, &source[span.clone()]);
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
                TokenKind::Equals => (is_key, dots) = (false, 0),
                TokenKind::Newline => (is_key, dots) = (depth == 0, 0),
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
        Ok(mended)
    }

    /// A name or a path in an unknown code page would be silently changed.
    fn check_encoding(&self, span: Range<usize>) -> Result<()> {
        let text = self.content.get(span.clone()).unwrap_or_default();
        match text.find(char::REPLACEMENT_CHARACTER) {
            Some(at) if self.is_lossy && text.starts_with(['"', '\'']) => Err(self
                .error_at_offset(
                    span.start + at,
                    "this character is not in UTF-8; save the file as UTF-8",
                )),
            _ => Ok(()),
        }
    }
}

/// A line with an `=`, a table's header, or a setting that lacks just its `=`.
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

/// Web pages and word processors put other spaces in.
fn with_plain_spaces(text: &str) -> String {
    let plain = |character: char| match is_blank(character) {
        true => " ".repeat(character.len_utf8()),
        false => character.into(),
    };
    text.chars().map(plain).collect()
}

/// The inside of a `"…"` in which some backslash starts no escape, so that all are meant as such.
fn windows_path(quoted: &str) -> Option<&str> {
    let inside = quoted.strip_prefix('"')?.strip_suffix('"')?;
    let is_plain = inside.contains('\\') && !inside.contains(['"', '\'']);
    (is_plain && toml::de::DeValue::parse(quoted).is_err()).then_some(inside)
}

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
