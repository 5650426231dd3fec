//! Reads a judge's ruling out of its exit status, its files and what it prints, in flat memory.

use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::Once;

use anyhow::{Result, anyhow, ensure};
use regex_lite::Regex;

use crate::counters::CounterReader;
use boardbench_model::cause::Cause;
use boardbench_model::game::Goal;
use boardbench_model::numbers::Numbers;
use boardbench_model::outcome::Failure;
use boardbench_model::text::wording;

/// The line that gives a score, unless `game.toml` has `score_pattern`.
pub const SCORE_PATTERN: &str = r"Score\s*=\s*(\S+)";
/// The line that refuses an answer, unless `game.toml` has `invalid_pattern`.
pub const INVALID_PATTERN: &str = r"Invalid\s*=\s*(.*)";

/// The score of an answer that is accepted with none.
const FULL_MARKS: f64 = 1.0;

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
    pub statuses: StatusRules,
    /// The files in the feedback folder that may hold the score, in place of a printed line.
    pub score_files: Vec<String>,
    /// The files in the feedback folder that may say why an answer is rejected.
    pub reason_files: Vec<String>,
}

/// What a judge's exit statuses mean. With none listed, only what it prints counts.
#[derive(Default)]
pub struct StatusRules {
    /// The answer is legal, and has full marks unless a score is given.
    pub accepting: Vec<i32>,
    /// The answer is legal, and a score must be given.
    pub scoring: Vec<i32>,
    pub rejecting: Vec<i32>,
}

impl StatusRules {
    /// Whether a judge that exits with this status has failed, whatever it has printed.
    fn is_unexpected(&self, status: i32) -> bool {
        let lists = [&self.accepting, &self.scoring, &self.rejecting];
        let is_exhaustive = !self.accepting.is_empty() || !self.scoring.is_empty();
        is_exhaustive && !lists.iter().any(|list| list.contains(&status))
    }

    /// Whether an answer needs no score to be legal, if the judge exits with this status.
    fn needs_no_score(&self, status: i32) -> bool {
        self.accepting.contains(&status) && !self.scoring.contains(&status)
    }
}

/// What a judge has left behind on exiting, apart from what it printed.
#[derive(Default)]
pub struct JudgeExit {
    /// The key of `game.toml` that names the judge.
    pub judge: String,
    pub status: i32,
    /// The text of its score file, if it wrote one.
    pub score: Option<String>,
    /// The text of its reason file, if it wrote one.
    pub reason: Option<String>,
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
    counters: CounterReader,
}

impl<'a> RulingReader<'a> {
    pub fn new(format: &'a RulingFormat) -> Self {
        Self {
            format,
            streams: Default::default(),
            last: None,
            counters: CounterReader::default(),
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
        if stream == Stream::Stderr || self.rules_on(stream) {
            self.counters.push(line.as_bytes());
            self.counters.push(b"\n");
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

    /// The judge's last lines that are no ruling, from stderr if it has any.
    fn last_words(&self) -> Option<String> {
        self.quote(Stream::Stderr).or(self.quote(Stream::Stdout))
    }

    /// The failure with this cause, quoting the judge's last lines.
    pub fn error(mut self, cause: Cause) -> Failure {
        self.end_lines();
        Failure::from(cause).with_words(self.last_words())
    }

    fn end_lines(&mut self) {
        self.end_line(Stream::Stdout);
        self.end_line(Stream::Stderr);
    }

    /// The counters that the judge has printed. Call once, when all output has been fed.
    pub fn take_counters(&mut self) -> Numbers {
        self.end_lines();
        std::mem::take(&mut self.counters).finish()
    }

    /// The ruling, once all output has been fed.
    pub fn finish(mut self, exit: JudgeExit) -> Result<f64, Failure> {
        self.end_lines();
        let JudgeExit { judge, status, .. } = exit;
        let statuses = &self.format.statuses;
        if statuses.is_unexpected(status) {
            return Err(self.error(Cause::NoRuling { judge, status }));
        }
        let printed = match self.last.take() {
            Some(Ruled::Invalid(reason)) => return Err(rejection(&reason)),
            Some(Ruled::Score(written)) => Some(written),
            None => None,
        };
        if statuses.rejecting.contains(&status) {
            return Err(match exit.reason {
                Some(reason) => rejection(&reason),
                None => {
                    let reason = self.last_words().unwrap_or_default();
                    Cause::Rejected { reason }.into()
                }
            });
        }
        let written = if self.format.score_files.is_empty() {
            printed
        } else {
            exit.score
        };
        match written {
            Some(written) => self.score(written.trim()),
            // Where lower is better, a made-up 1 could beat every real score.
            None if statuses.needs_no_score(status) && self.format.goal == Goal::Higher => {
                Ok(FULL_MARKS)
            }
            None => Err(self.error(Cause::NoRuling { judge, status })),
        }
    }

    /// The ruling of a judge that has given this score.
    fn score(self, written: &str) -> Result<f64, Failure> {
        let Some(score) = written.parse().ok().filter(|score: &f64| score.is_finite()) else {
            let written = wording::excerpt(written, 40);
            return Err(self.error(Cause::UnreadableScore { written }));
        };
        if is_rounded(written, score) {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                log::warn!(
                    "the judge gave the score {}, which counts as {score:.0}: whole numbers beyond \
                     2^53 are rounded to about 16 digits, so close scores may tie",
                    wording::excerpt(written, 40)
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
            Some(reason) => Err(rejection(&reason)),
            // A legal answer may earn 0, and where higher is better that cannot win.
            None if score == 0.0 && self.format.goal == Goal::Higher => Ok(score),
            None => Err(Cause::InvalidScore { score }.into()),
        }
    }
}

/// The failure of an answer that the judge refuses, with the start of its reason on one line.
fn rejection(reason: &str) -> Failure {
    let lines = reason
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let reason = wording::excerpt(&lines.collect::<Vec<_>>().join("; "), 2 * LONGEST_QUOTE);
    Cause::Rejected { reason }.into()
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

    fn usual_format(goal: Goal) -> RulingFormat {
        RulingFormat {
            stream: Some(Stream::Stdout),
            score: score_pattern(SCORE_PATTERN).unwrap(),
            invalid: pattern(INVALID_PATTERN).unwrap(),
            invalid_score: None,
            goal,
            statuses: StatusRules::default(),
            score_files: Vec::new(),
            reason_files: Vec::new(),
        }
    }

    fn exit(status: i32) -> JudgeExit {
        JudgeExit {
            judge: "judge".into(),
            status,
            ..JudgeExit::default()
        }
    }

    /// The score or the name of the cause.
    fn rule(format: &RulingFormat, stdout: &str, exit: JudgeExit) -> String {
        let mut reader = RulingReader::new(format);
        reader.feed(Stream::Stdout, stdout.as_bytes());
        match reader.finish(exit) {
            Ok(score) => score.to_string(),
            Err(failure) => failure.cause.name(),
        }
    }

    #[test]
    fn an_exit_status_decides_whether_a_printed_score_counts() {
        let mut format = usual_format(Goal::Higher);
        format.statuses.rejecting = vec![1];
        assert_eq!(rule(&format, "Score = 5", exit(3)), "5");
        format.statuses.accepting = vec![0];
        format.statuses.scoring = vec![7];
        for (printed, status, expected) in [
            ("ok", 0, "1"),
            ("Score = 5", 0, "5"),
            ("Score = 5", 7, "5"),
            ("ok", 7, "no-ruling"),
            ("Score = 5", 1, "rejected"),
            ("Score = 5", 3, "no-ruling"),
        ] {
            assert_eq!(rule(&format, printed, exit(status)), expected, "{status}");
        }
        format.goal = Goal::Lower;
        assert_eq!(rule(&format, "ok", exit(0)), "no-ruling");
    }

    #[test]
    fn with_a_score_file_no_printed_score_counts() {
        let mut format = usual_format(Goal::Lower);
        format.score_files = vec!["score.txt".into()];
        let wrote = |score: &str| JudgeExit {
            score: Some(score.into()),
            ..exit(0)
        };
        assert_eq!(rule(&format, "Score = 5", wrote("2.5\r\n")), "2.5");
        assert_eq!(rule(&format, "Score = 5", wrote("")), "unreadable-score");
        assert_eq!(rule(&format, "Score = 5", exit(0)), "no-ruling");
    }

    #[test]
    fn a_ruling_is_no_counter() {
        let format = usual_format(Goal::Lower);
        let mut reader = RulingReader::new(&format);
        reader.feed(Stream::Stdout, b"length = 12\nScore = 5\n");
        reader.feed(Stream::Stderr, b"turns = 3");
        let expected = [("length".to_owned(), 12.0), ("turns".to_owned(), 3.0)];
        assert_eq!(reader.take_counters(), expected);
    }

    fn read(goal: Goal, invalid_score: Option<f64>, stdout: &str) -> String {
        let format = RulingFormat {
            invalid_score,
            ..usual_format(goal)
        };
        let results = [1, usize::MAX].map(|piece| {
            let mut reader = RulingReader::new(&format);
            for bytes in stdout.as_bytes().chunks(piece) {
                reader.feed(Stream::Stdout, bytes);
            }
            reader.feed(Stream::Stderr, b"Score = 99\n");
            match reader.finish(exit(0)) {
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
