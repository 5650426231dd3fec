//! Reads a judge's ruling out of what it prints, in flat memory.

use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::Once;

use anyhow::{Result, anyhow, ensure};
use regex_lite::Regex;

use boardbench_model::cause::Cause;
use boardbench_model::game::Goal;
use boardbench_model::outcome::Failure;
use boardbench_model::text::wording;

/// The line that gives a score, unless `game.toml` has `score_pattern`.
pub const SCORE_PATTERN: &str = r"Score\s*=\s*(\S+)";
/// The line that refuses an answer, unless `game.toml` has `invalid_pattern`.
pub const INVALID_PATTERN: &str = r"Invalid\s*=\s*(.*)";

/// The most bytes of a line that are read. The rest is dropped.
const LONGEST_LINE: usize = 4096;
/// How many of a stream's last lines a failure quotes.
const LINES_QUOTED: usize = 4;
/// How many characters of each line a failure quotes.
const LONGEST_QUOTE: usize = 200;

/// One of a judge's two outputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// Where a game's judge prints its ruling, and what that looks like.
pub struct RulingFormat {
    /// The stream that holds the ruling, or `None` if both may.
    pub stream: Option<Stream>,
    pub score: Regex,
    pub invalid: Regex,
    /// The score that stands for an invalid answer.
    pub invalid_score: Option<f64>,
    pub goal: Goal,
}

/// Compiles a user's regular expression so that it must match a whole line.
pub fn pattern(written: &str) -> Result<Regex> {
    Regex::new(written).map_err(|error| anyhow!("this is no regular expression: {error}"))?;
    Ok(Regex::new(&format!("^(?:{written})$"))?)
}

/// Like [`pattern`], for an expression that must have a group around the score.
pub fn score_pattern(written: &str) -> Result<Regex> {
    let pattern = pattern(written)?;
    ensure!(
        pattern.captures_len() > 1,
        r"the pattern needs a group around the number, as in 'Cost: (\S+)'"
    );
    Ok(pattern)
}

/// A line that is a ruling, with the score or the reason as the judge wrote it.
enum Ruled {
    Score(String),
    Invalid(String),
}

/// What is kept of one stream.
#[derive(Default)]
struct Lines {
    unended: Vec<u8>,
    /// The last few lines that are no ruling.
    last: VecDeque<String>,
}

/// Finds the last ruling in a judge's output, which it is given piece by piece.
pub struct RulingReader<'a> {
    format: &'a RulingFormat,
    streams: [Lines; 2],
    last: Option<Ruled>,
}

impl<'a> RulingReader<'a> {
    pub fn new(format: &'a RulingFormat) -> Self {
        Self {
            format,
            streams: Default::default(),
            last: None,
        }
    }

    /// Takes the next piece of a stream, which may start or end in mid-line.
    pub fn feed(&mut self, stream: Stream, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let rest = bytes;
            let piece = &rest[..bytes.skip_until(b'\n').unwrap_or(rest.len())];
            let line = &mut self.streams[stream as usize].unended;
            line.extend_from_slice(&piece[..piece.len().min(LONGEST_LINE - line.len())]);
            if piece.ends_with(b"\n") {
                self.end_line(stream);
            }
        }
    }

    fn rules_on(&self, stream: Stream) -> bool {
        self.format.stream.is_none_or(|wanted| wanted == stream)
    }

    fn end_line(&mut self, stream: Stream) {
        let bytes = std::mem::take(&mut self.streams[stream as usize].unended);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim();
        if line.is_empty() {
            return;
        }
        // The first group that matched, or else the whole line.
        let caught = |pattern: &Regex| {
            let groups = pattern.captures(line)?;
            let first = groups.iter().skip(1).flatten().next();
            Some(first.map_or(line, |group| group.as_str()).to_owned())
        };
        let ruled = self.rules_on(stream).then(|| {
            let invalid = caught(&self.format.invalid).map(Ruled::Invalid);
            invalid.or_else(|| caught(&self.format.score).map(Ruled::Score))
        });
        if let Some(ruled) = ruled.flatten() {
            self.last = Some(ruled);
            return;
        }
        let last = &mut self.streams[stream as usize].last;
        if last.len() == LINES_QUOTED {
            last.pop_front();
        }
        last.push_back(line.to_owned());
    }

    /// The last lines of a stream that are no ruling, joined into one, if there are any.
    fn quote(&self, stream: Stream) -> Option<String> {
        let lines = &self.streams[stream as usize].last;
        let excerpts: Vec<String> = lines
            .iter()
            .map(|line| wording::excerpt(line, LONGEST_QUOTE))
            .collect();
        (!excerpts.is_empty()).then(|| excerpts.join("; "))
    }

    /// The failure with this cause, quoting the judge's last lines.
    pub fn error(mut self, cause: Cause) -> Failure {
        self.end_lines();
        let words = self.quote(Stream::Stderr).or(self.quote(Stream::Stdout));
        Failure::from(cause).with_words(words)
    }

    fn end_lines(&mut self) {
        self.end_line(Stream::Stdout);
        self.end_line(Stream::Stderr);
    }

    /// The ruling, once all output has been fed. `no_ruling` is the cause to give if there is none.
    pub fn finish(mut self, no_ruling: Cause) -> Result<f64, Failure> {
        self.end_lines();
        let illegal = |reason: &str| {
            let reason = wording::excerpt(reason.trim(), 2 * LONGEST_QUOTE);
            Failure::from(Cause::Rejected { reason })
        };
        let written = match self.last.take() {
            None => return Err(self.error(no_ruling)),
            Some(Ruled::Invalid(reason)) => return Err(illegal(&reason)),
            Some(Ruled::Score(written)) => written,
        };
        let Some(score) = written.parse().ok().filter(|score: &f64| score.is_finite()) else {
            let written = wording::excerpt(&written, 40);
            return Err(self.error(Cause::UnreadableScore { written }));
        };
        if is_rounded(&written, score) {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                log::warn!(
                    "the judge gave the score {}, which counts as {score:.0}: whole numbers beyond \
                     2^53 are rounded to about 16 digits, so close scores may tie",
                    wording::excerpt(&written, 40)
                );
            });
        }
        if Some(score) != self.format.invalid_score {
            return Ok(score);
        }
        let streams = [Stream::Stdout, Stream::Stderr].into_iter();
        let mut reasons = streams
            .filter(|&stream| self.rules_on(stream))
            .filter_map(|stream| self.quote(stream));
        match reasons.next() {
            Some(reason) => Err(illegal(&reason)),
            // A legal answer may earn 0, and where higher is better that cannot win.
            None if score == 0.0 && self.format.goal == Goal::Higher => Ok(score),
            None => Err(Cause::InvalidScore { score }.into()),
        }
    }
}

/// Whether a score was written as a whole number that a float cannot hold exactly.
fn is_rounded(written: &str, score: f64) -> bool {
    written
        .parse()
        .is_ok_and(|whole: i128| whole != score as i128)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(goal: Goal, invalid_score: Option<f64>, stdout: &str) -> String {
        let format = RulingFormat {
            stream: Some(Stream::Stdout),
            score: score_pattern(SCORE_PATTERN).unwrap(),
            invalid: pattern(INVALID_PATTERN).unwrap(),
            invalid_score,
            goal,
        };
        let results = [1, usize::MAX].map(|piece| {
            let mut reader = RulingReader::new(&format);
            for bytes in stdout.as_bytes().chunks(piece) {
                reader.feed(Stream::Stdout, bytes);
            }
            reader.feed(Stream::Stderr, b"Score = 99\n");
            match reader.finish(Cause::NoRuling {
                judge: "judge".into(),
                status: 0,
            }) {
                Ok(score) => score.to_string(),
                Err(failure) => format!("{}: {}", failure.verdict, failure.cause),
            }
        });
        assert_eq!(results[0], results[1]);
        results[0].clone()
    }

    #[test]
    fn the_last_whole_ruling_on_its_stream_counts() {
        for (printed, expected) in [
            ("Score = 1\r\nScore = 1.2345678E7\nbye", "12345678"),
            ("Score=9007199254740991", "9007199254740991"),
            ("Score = 1\nInvalid = too far\n", "illegal-move: too far"),
            (
                "bad token: Score = 5\n",
                "judge-error: the judge exited with status 0 and gave no ruling",
            ),
            (
                "Score = NaN",
                "judge-error: the judge gave the score 'NaN', which is no number",
            ),
            (
                "Score = inf",
                "judge-error: the judge gave the score 'inf', which is no number",
            ),
        ] {
            assert_eq!(read(Goal::Lower, None, printed), expected);
        }
    }

    #[test]
    fn the_score_that_means_invalid_never_wins() {
        let no_reason =
            |score| format!("illegal-move: the judge gave {score}, which means invalid");
        assert_eq!(
            read(Goal::Lower, Some(0.0), "off\nScore = 0"),
            "illegal-move: off"
        );
        assert_eq!(
            read(Goal::Higher, Some(0.0), "Score = 0\noff"),
            "illegal-move: off"
        );
        assert_eq!(read(Goal::Lower, Some(0.0), "Score = 0"), no_reason(0));
        assert_eq!(
            read(Goal::Higher, Some(-1.0), "Score = -1.0"),
            no_reason(-1)
        );
        assert_eq!(read(Goal::Higher, Some(0.0), "Score = 0"), "0");
    }
}
