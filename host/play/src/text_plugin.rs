//! Lets a plugin play a game made of programs, through `BOARDBENCH_SAY` and `BOARDBENCH_LISTEN`.

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

use boardbench_plugin_api::View;
use boardbench_plugin_api::abi::{
    BOARDBENCH_FINISH, BOARDBENCH_GIVE_UP, BOARDBENCH_LISTEN, BOARDBENCH_PANIC, BOARDBENCH_SAY,
    BoardbenchMove,
};

use super::assembly;
use super::caller::LoadedPlugin;
use super::job::Job;
use super::verdict;
use boardbench_model::cause::Cause;
use boardbench_model::outcome::Failure;

/// The host's clock also covers the worker's start and end, so the plugin is told of less time.
const OWN_TIME: Duration = Duration::from_millis(5);

/// A plugin's input and answer. An error means that the judge wants no more.
pub trait Streams {
    /// Adds `text` to the answer.
    fn say(&mut self, text: &[u8]) -> io::Result<()>;

    /// Adds a line to `heard`, and returns its length: 0 at the input's end.
    fn listen(&mut self, heard: &mut Vec<u8>) -> io::Result<usize>;
}

impl<R: BufRead, W: Write> Streams for (R, W) {
    fn say(&mut self, text: &[u8]) -> io::Result<()> {
        self.1.write_all(text)
    }

    fn listen(&mut self, heard: &mut Vec<u8>) -> io::Result<usize> {
        self.0.read_until(b'\n', heard)
    }
}

/// Calls the plugin until it neither says nor listens. Returns that last answer and its message.
/// With `has_board`, all of the input is there from the start.
pub fn play(
    plugin: LoadedPlugin,
    job: &Job,
    has_board: bool,
    streams: &mut impl Streams,
) -> (BoardbenchMove, Vec<u8>) {
    let started = Instant::now();
    let mut waited = Duration::ZERO;
    let mut heard = Vec::new();
    let mut caller = plugin.caller;
    while has_board && streams.listen(&mut heard).is_ok_and(|length| length > 0) {}
    let mut calls = 0;
    loop {
        let spent = plugin.load_time + OWN_TIME + started.elapsed() - waited;
        // The NUL is for the C library's functions, and is not counted.
        heard.push(0);
        let text = &heard[..heard.len() - 1];
        let view = View::new(text.len(), 1, text, &[]);
        let left = job.time_limit.saturating_sub(spent);
        let answer = caller.call(view, calls, left).answer;
        heard.pop();
        calls = (calls + 1).min(u32::MAX as usize);
        // On one core the judge may take its turn as soon as it has been written to.
        let paused = Instant::now();
        let passed = match answer.action {
            BOARDBENCH_SAY => streams.say(caller.message()),
            BOARDBENCH_LISTEN => streams.listen(&mut heard).map(drop),
            _ => return (answer, caller.message().to_vec()),
        };
        if passed.is_err() {
            let action = BOARDBENCH_FINISH;
            return (BoardbenchMove { action, ..answer }, Vec::new());
        }
        if !has_board {
            waited += paused.elapsed();
        }
    }
}

/// The failure that the last answer of [`play`] and its message stand for, if any.
pub fn fault(answer: BoardbenchMove, message: String) -> Option<Failure> {
    let at_move = None;
    let cause = match answer.action {
        BOARDBENCH_FINISH => return None,
        BOARDBENCH_GIVE_UP => Cause::GaveUp { at_move, message },
        BOARDBENCH_PANIC => verdict::cause_of_panic(at_move, message),
        assembly::THREW => verdict::cause_of_exception(at_move, message),
        action => Cause::UnknownAction { at_move, action },
    };
    Some(cause.into())
}
