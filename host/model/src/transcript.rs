//! The bulky part of a play, which stays in the store until it is needed.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::cause::Cause;
use super::numbers::Numbers;
use super::outcome::{Failure, Outcome};

/// The most bytes that a solver may send in one play, and the most that it may be sent.
pub const MAX_ANSWER: usize = 32 << 20;

/// The number of lines in an answer. The last one counts even if it has no newline.
pub fn count_lines(answer: &[u8]) -> usize {
    answer.split_inclusive(|&byte| byte == b'\n').count()
}

/// The outcome and the transcript of a play that has ended, or `None` if it was cancelled.
pub type Finished = Option<(Outcome, Transcript)>;

/// All that was said in one play: the answer, the judge's replies and the solver's log.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    /// What the solver said, byte for byte. For a built-in game it is the moves, one a line, in the
    /// game's notation; after an illegal move, that move is the last.
    pub answer: Vec<u8>,
    pub replies: Replies,
    /// The head and tail of what the solver printed.
    pub log: String,
    /// The whole log, up to a far higher cap, if the run asked for it and `log` is not all of it. A
    /// transcript from the store leaves it there.
    pub long_log: Option<Vec<u8>>,
    /// The counters that the solver printed. They are read from the whole log, and are as private
    /// as it is.
    pub counters: Numbers,
}

/// What an interactive judge told the solver.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replies {
    bytes: Vec<u8>,
    /// For each of the judge's turns, the lengths of the answer and of `bytes` when it began.
    turns: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Judge,
    Solver,
}

impl Replies {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl Transcript {
    /// About how many bytes of memory the transcript takes.
    pub fn size(&self) -> usize {
        let long_log = self.long_log.as_ref().map_or(0, Vec::len);
        self.answer.len() + self.replies.bytes().len() + self.log.len() + long_log
    }

    /// Whether the answer has reached its limit, and so is refused.
    pub fn is_full(&self) -> bool {
        self.answer.len() >= MAX_ANSWER
    }

    /// The failure of an answer that [is full](Self::is_full).
    pub fn too_long() -> Failure {
        Cause::AnswerTooLong { limit: MAX_ANSWER }.into()
    }

    /// The answer as text.
    pub fn moves(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.answer)
    }

    /// Appends as much of `bytes` to the answer as fits. Returns whether there is room for more.
    pub fn add_answer(&mut self, bytes: &[u8]) -> bool {
        let room = MAX_ANSWER - self.answer.len();
        self.answer
            .extend_from_slice(&bytes[..bytes.len().min(room)]);
        !self.is_full()
    }

    /// Appends what the judge has said, and records where in the answer it came.
    pub fn add_reply(&mut self, bytes: &[u8]) {
        let answered = self.answer.len() as u32;
        let replies = &mut self.replies;
        if replies.turns.last().is_none_or(|turn| turn.0 != answered) {
            replies.turns.push((answered, replies.bytes.len() as u32));
        }
        replies.bytes.extend_from_slice(bytes);
    }

    /// What the judge and the solver said, turn by turn, in the order in which they said it.
    pub fn exchange(&self) -> impl Iterator<Item = (Speaker, &[u8])> {
        let Replies { bytes, turns } = &self.replies;
        let end = (self.answer.len() as u32, bytes.len() as u32);
        let starts = [(0, 0)].into_iter().chain(turns.iter().copied());
        let spans = starts.zip(turns.iter().copied().chain([end]));
        let said = spans.flat_map(|(from, to)| {
            [
                (Speaker::Judge, bytes.get(from.1 as usize..to.1 as usize)),
                (
                    Speaker::Solver,
                    self.answer.get(from.0 as usize..to.0 as usize),
                ),
            ]
        });
        said.filter_map(|(speaker, said)| Some((speaker, said.filter(|bytes| !bytes.is_empty())?)))
    }
}

#[cfg(test)]
mod tests {
    use super::Speaker::{Judge, Solver};
    use super::*;

    #[test]
    fn an_exchange_comes_back_in_the_order_in_which_it_was_said() {
        let mut transcript = Transcript::default();
        transcript.answer.extend(b"hello ");
        transcript.add_reply(b"a");
        transcript.add_reply(b"b");
        transcript.answer.extend(b"there");
        transcript.add_reply(b"c");
        let expected: [(_, &[u8]); 4] = [
            (Solver, b"hello "),
            (Judge, b"ab"),
            (Solver, b"there"),
            (Judge, b"c"),
        ];
        assert_eq!(transcript.exchange().collect::<Vec<_>>(), expected);
    }
}
