//! A board or an answer as a web page lists it: the text to show, and how a reader gets its exact
//! bytes.

use serde::Serialize;

use crate::{Report, folder_flags};
use boardbench_model::params;
use boardbench_model::record::Record;
use boardbench_model::text::wording::{self, plain};
use boardbench_model::transcript::count_lines;

/// How many bytes are shown from each end of a text that is too long for the page.
const EXCERPT_BYTES: usize = 4 << 10;

/// Which of a play's two files a listing holds.
#[derive(Clone, Copy)]
pub enum Part {
    Board,
    Answer,
}

impl Part {
    /// The value of `replay --format` that prints this part.
    pub fn name(self) -> &'static str {
        match self {
            Self::Board => "board",
            Self::Answer => "answer",
        }
    }
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Listing {
    /// The text with its control characters escaped, and without its middle if it is too long.
    pub shown: String,
    /// The number of lines in the whole text.
    pub lines: usize,
    #[serde(flatten)]
    pub original: Original,
}

/// Where the exact bytes of a listing are.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "original", rename_all = "lowercase")]
pub enum Original {
    /// The text that the page shows for the board or answer is its exact bytes.
    Shown,
    /// The page holds the exact text apart, since it has characters that are shown otherwise.
    Held { exact: String },
    /// The page lacks the exact bytes. `reason` is a sentence, and `command` writes them to a file.
    Stored {
        reason: &'static str,
        command: String,
    },
}

impl Listing {
    /// The reason for which an interactive game's board may be [absent](Self::absent).
    pub const SECRET: &str = "It holds what the solver was not shown, so it is not in this page.";

    /// Lists `bytes` whole if there are at most `most_bytes`, and otherwise only their two ends.
    /// `command` is offered wherever a Copy button could not give the exact bytes.
    pub fn new(bytes: &[u8], most_bytes: usize, command: String) -> Self {
        let lines = count_lines(bytes);
        if bytes.len() > most_bytes.max(2 * EXCERPT_BYTES) {
            let reason = "It is too long for this page.";
            return Self {
                shown: excerpt(bytes, EXCERPT_BYTES),
                lines,
                original: Original::Stored { reason, command },
            };
        }
        let shown = displayable(bytes);
        let original = match str::from_utf8(bytes) {
            Ok(text) if text == shown => Original::Shown,
            Ok(text) if !text.contains('\0') => Original::Held {
                exact: text.to_owned(),
            },
            _ => Original::Stored {
                reason: "It has bytes that a clipboard cannot hold.",
                command,
            },
        };
        Self {
            shown,
            lines,
            original,
        }
    }

    /// Stands for a text of which the page shows nothing. `reason` is a sentence that says why.
    pub fn absent(reason: &'static str, command: String) -> Self {
        Self {
            shown: String::new(),
            lines: 0,
            original: Original::Stored { reason, command },
        }
    }
}

/// The shell command that writes a stored play's board or answer to a file, byte for byte.
pub fn export_command(report: &Report<'_>, play: &Record, part: Part) -> String {
    let version = &play.entrant.version;
    let mut words = vec!["boardbench".to_owned(), "replay".to_owned()];
    if report.judged_by.is_some() {
        // No solver played. The "solver" is named after the file that held the answer.
        words.extend(["--moves".into(), version.name.clone()]);
        words.push(play.board.name.clone());
    } else {
        let mut solver = format!("{}@{}", version.name, version.number);
        if !play.entrant.params.is_empty() {
            solver += &format!("[{}]", params::write(&play.entrant.params));
        }
        words.extend([solver, play.board.name.clone()]);
        words.extend(super::choosing_flags(&play.conditions));
    }
    words.extend(folder_flags(report.plugins, report.out));
    let command = plain(&wording::command_line(words));
    format!("{command} --format {0} > {0}.txt", part.name())
}

/// `bytes` as text for a page. Tabs and line ends stay, and other control characters are escaped.
pub fn displayable(bytes: &[u8]) -> String {
    wording::plain_block(&String::from_utf8_lossy(bytes))
}

/// Like [`displayable`], but keeps at most `bytes_at_each_end` from each end of `bytes`, in whole
/// lines if there are any, and says how much lies between.
pub fn excerpt(bytes: &[u8], bytes_at_each_end: usize) -> String {
    if bytes.len() <= 2 * bytes_at_each_end {
        return displayable(bytes);
    }
    let is_line_end = |&byte: &u8| byte == b'\n';
    let mut head = &bytes[..bytes_at_each_end];
    if let Some(end) = head.iter().rposition(is_line_end) {
        head = &head[..end];
    }
    let mut tail = &bytes[bytes.len() - bytes_at_each_end..];
    if let Some(end) = tail[..tail.len() - 1].iter().position(is_line_end) {
        tail = &tail[end + 1..];
    }
    let middle = wording::count(bytes.len() - head.len() - tail.len(), "byte");
    format!(
        "{}\n… {middle} left out …\n{}",
        displayable(head),
        displayable(tail)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(bytes: &[u8]) -> Listing {
        Listing::new(bytes, 20_000, "the command".into())
    }

    #[test]
    fn plain_text_is_held_once() {
        let text = "\n1\té <b>\n\n  no line end ";
        let listing = listing(text.as_bytes());
        assert_eq!(listing.shown, text);
        assert_eq!(listing.original, Original::Shown);
    }

    #[test]
    fn text_that_is_shown_escaped_is_also_held_exactly() {
        let text = "a\r\n\x1b[2J\r";
        let listing = listing(text.as_bytes());
        assert_eq!(listing.shown, "a\n\\u{1b}[2J\\r");
        assert_eq!(listing.original, Original::Held { exact: text.into() });
    }

    #[test]
    fn what_cannot_be_copied_exactly_gets_the_command() {
        for bytes in [&b"\xff\n"[..], b"a\0b", &[b'1'; 20_001]] {
            assert!(matches!(listing(bytes).original, Original::Stored { .. }));
        }
    }

    #[test]
    fn an_excerpt_keeps_whole_lines_where_it_can() {
        assert_eq!(
            excerpt(b"one\ntwo\nthree\nfour\nfive\n", 7),
            "one\n… 16 bytes left out …\nfive\n"
        );
        assert_eq!(excerpt(b"abcdefgh\n", 3), "abc\n… 3 bytes left out …\ngh\n");
    }
}
