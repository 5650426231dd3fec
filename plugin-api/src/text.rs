//! The safe trait for a game made of programs, whose boards and answers are text.
//!
//! A solver reads input and writes answers sequentially, as a contest program does. This one plays
//! a game that sends a count and that many numbers, and wants each of them doubled. It makes no
//! difference whether the numbers come all at once or each after the answer to the last.
//!
//! ```
//! use boardbench_plugin_api::text::{Ending, Judge, TextSolver};
//! use boardbench_plugin_api::{Setup, export_text_solver};
//!
//! struct Doubler;
//!
//! impl TextSolver for Doubler {
//!     const NAME: &'static str = "doubler";
//!     const GAME: &'static str = "doubling";
//!
//!     async fn play(setup: &Setup, judge: &mut Judge) -> Ending {
//!         let factor: i64 = setup.param("factor")?.unwrap_or(2);
//!         let count: usize = judge.read().await?;
//!         for _ in 0..count {
//!             let number: i64 = judge.read().await?;
//!             judge.say(factor * number);
//!         }
//!         Ok(())
//!     }
//! }
//!
//! export_text_solver!(Doubler);
//! # fn main() {}
//! ```
//!
//! `.await` marks where the plugin may return to the host for more input. There is no runtime and
//! no other thread, so await nothing but the [`Judge`].

use std::cell::RefCell;
use std::collections::VecDeque;
use std::error::Error;
use std::fmt::Display;
use std::io::BufRead;
use std::pin::Pin;
use std::rc::Rc;
use std::str::FromStr;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use crate::{Setup, Turn};

/// A solver for a game made of programs, under any kind of judge.
pub trait TextSolver: 'static {
    /// The solver's name in reports, at most 63 bytes.
    const NAME: &'static str;
    /// The name of the game that it plays.
    const GAME: &'static str;

    /// Plays one board, in a process of its own. Write it as an `async fn`.
    fn play(setup: &Setup, judge: &mut Judge) -> impl Future<Output = Ending>;
}

/// The result of [`TextSolver::play`]. `Ok` means that the answer is complete. On an error the
/// solver gives up, with the error's text as the reason.
pub type Ending = Result<(), Box<dyn Error>>;

/// The other side of the game: where the input comes from, and where the answer goes.
pub struct Judge(Rc<RefCell<Streams>>);

/// The input and output buffers that a [`Judge`] shares with its [`Conversation`].
struct Streams {
    unread: VecDeque<u8>,
    has_input_ended: bool,
    unsent: VecDeque<u8>,
    turn: Turn,
}

impl Judge {
    /// Reads the next whitespace-separated word of the input and parses it as a `T`.
    pub async fn read<T: FromStr<Err: Display>>(&mut self) -> Result<T, Box<dyn Error>> {
        let is_blank = u8::is_ascii_whitespace;
        loop {
            if !self.has_input().await {
                return Err("the input ended where a word was expected".into());
            }
            let unread = &mut self.0.borrow_mut().unread;
            unread.drain(..unread.iter().take_while(|byte| is_blank(byte)).count());
            let length = unread.iter().take_while(|byte| !is_blank(byte)).count();
            if length == 0 {
                continue;
            }
            let word: Vec<u8> = unread.drain(..length).collect();
            // After a line's last word, `line` gives the next line.
            let mut blanks = unread.iter().take_while(|byte| is_blank(byte));
            if let Some(end) = blanks.position(|&byte| byte == b'\n') {
                unread.drain(..=end);
            }
            let word = String::from_utf8_lossy(&word);
            let unreadable = |error| format!("cannot read '{word}' from the input: {error}").into();
            return word.parse().map_err(unreadable);
        }
    }

    /// Reads the next line, or what [`read`](Self::read) has left of the current one, without its
    /// line ending. Returns `None` at the end of the input.
    pub async fn line(&mut self) -> Option<String> {
        if !self.has_input().await {
            return None;
        }
        let mut line = Vec::new();
        let unread = &mut self.0.borrow_mut().unread;
        unread.read_until(b'\n', &mut line).ok()?;
        let line = String::from_utf8_lossy(&line);
        Some(line.trim_end_matches(['\r', '\n']).to_owned())
    }

    /// Adds text of any length, and a newline, to the answer. It is sent before the solver next
    /// waits for input, or when it ends.
    pub fn say(&mut self, line: impl Display) {
        let line = format!("{line}\n");
        self.0.borrow_mut().unsent.extend(line.as_bytes());
    }

    /// What is left of the board's time limit at this moment. Time spent waiting for the judge
    /// does not count against it.
    pub fn time_left(&self) -> Duration {
        self.0.borrow().turn.time_left()
    }

    /// Waits until there is a whole line to read. Returns false if the input has ended.
    async fn has_input(&self) -> bool {
        std::future::poll_fn(|_| {
            let streams = self.0.borrow();
            if !streams.unread.is_empty() {
                Poll::Ready(true)
            } else if streams.has_input_ended {
                Poll::Ready(false)
            } else {
                Poll::Pending
            }
        })
        .await
    }
}

/// What a [`TextSolver`] asks the host to do next. Each variant is one action of the ABI.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Say(Vec<u8>),
    Listen,
    Finish,
    GiveUp(String),
}

/// A running [`TextSolver`], suspended between two calls from the host.
pub(crate) struct Conversation {
    streams: Rc<RefCell<Streams>>,
    solver: Pin<Box<dyn Future<Output = Ending>>>,
    /// How many bytes of the input have been handed to the solver.
    received: usize,
    /// Whether the solver has run before. If so, a call that brings no new input means its end.
    has_started: bool,
    /// The solver's next request, which is held back until all its output has been sent.
    pending: Option<Request>,
}

impl Conversation {
    pub(crate) fn new<S: TextSolver>(setup: Setup) -> Self {
        let streams = Rc::new(RefCell::new(Streams {
            unread: VecDeque::new(),
            has_input_ended: false,
            unsent: VecDeque::new(),
            turn: Turn::new(0, Duration::ZERO),
        }));
        let mut judge = Judge(streams.clone());
        Self {
            streams,
            solver: Box::pin(async move { S::play(&setup, &mut judge).await }),
            received: 0,
            has_started: false,
            pending: None,
        }
    }

    /// Returns the solver's next request. `input` is the whole input so far, and `capacity` is the
    /// most bytes that one [`Request::Say`] may carry.
    pub(crate) fn next(&mut self, input: &[u8], turn: Turn, capacity: usize) -> Request {
        let request = match self.pending.take() {
            Some(request) => request,
            None => self.resume(input, turn),
        };
        let unsent = &mut self.streams.borrow_mut().unsent;
        let chunk: Vec<u8> = unsent.drain(..capacity.min(unsent.len())).collect();
        if chunk.contains(&0) {
            return Request::GiveUp("an answer cannot hold a NUL character".into());
        }
        if chunk.is_empty() {
            return request;
        }
        self.pending = Some(request);
        Request::Say(chunk)
    }

    /// Runs the solver until it needs more input or ends.
    fn resume(&mut self, input: &[u8], turn: Turn) -> Request {
        {
            let mut streams = self.streams.borrow_mut();
            streams.has_input_ended = self.has_started && input.len() == self.received;
            streams.unread.extend(&input[self.received..]);
            streams.turn = turn;
        }
        self.received = input.len();
        self.has_started = true;
        let context = &mut Context::from_waker(Waker::noop());
        match self.solver.as_mut().poll(context) {
            Poll::Pending => Request::Listen,
            Poll::Ready(Ok(())) => Request::Finish,
            Poll::Ready(Err(error)) => Request::GiveUp(error.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Doubles some numbers, and then repeats lines.
    struct Echo;

    impl TextSolver for Echo {
        const NAME: &'static str = "echo";
        const GAME: &'static str = "echoes";

        async fn play(_: &Setup, judge: &mut Judge) -> Ending {
            for _ in 0..judge.read().await? {
                let number: i32 = judge.read().await?;
                judge.say(2 * number);
            }
            while let Some(line) = judge.line().await {
                judge.say(format_args!("<{line}>"));
            }
            Ok(())
        }
    }

    /// Plays [`Echo`] and returns its output, with a `?` wherever it asked for input, followed by
    /// its reason if it gave up. Unless `is_whole`, the input arrives a line at a time.
    fn play(input: &str, is_whole: bool) -> String {
        let mut conversation = Conversation::new::<Echo>(Setup::new(0));
        let mut received = if is_whole { input.len() } else { 0 };
        let mut output = Vec::new();
        loop {
            let turn = Turn::new(0, Duration::ZERO);
            match conversation.next(&input.as_bytes()[..received], turn, 3) {
                Request::Say(chunk) => {
                    assert!(chunk.len() <= 3);
                    output.extend(chunk);
                }
                Request::Listen => {
                    let line = input[received..].split_inclusive('\n').next();
                    received += line.map_or(0, str::len);
                    output.push(b'?');
                }
                Request::Finish => return String::from_utf8(output).unwrap(),
                Request::GiveUp(reason) => return String::from_utf8(output).unwrap() + &reason,
            }
        }
    }

    #[test]
    fn all_is_said_before_listening_and_no_line_is_asked_for_early() {
        let input = "3 1\n\n 20 300 \r\nééé\r\n\nlast";
        assert_eq!(play(input, true), "2\n40\n600\n<ééé>\n<>\n<last>\n?");
        assert_eq!(play(input, false), "?2\n??40\n600\n?<ééé>\n?<>\n?<last>\n?");
    }

    #[test]
    fn input_that_is_short_or_unreadable_gives_up_with_the_reason() {
        let ended = "the input ended where a word was expected";
        assert_eq!(play("2 4\n", true), format!("8\n?{ended}"));
        assert_eq!(play("", false), format!("?{ended}"));
        assert!(play("1 x", true).starts_with("cannot read 'x' from the input: "));
        assert_eq!(play("0\n\0", true), "an answer cannot hold a NUL character");
    }
}
