//! Makes a .NET assembly act as a plugin. The worker starts a runtime with `Runner.cs`, which loads the
//! assembly, and passes each of its own calls on to that.
//!
//! A request goes to the runner's stdin, in 32-bit little-endian numbers. In a built-in game it is
//! the width, the length of the cells and the cells (or -1 if they have not changed), then the count of
//! the game's numbers and those. In a game made of programs it is the length of the new input, and that.
//!
//! A reply comes on the runner's stdout: the line `@boardbench KIND NANOSECONDS LENGTH`, and that many
//! bytes of text. Any other line there, such as a runtime's report of a crash, is a part of the log.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use boardbench_games::grid::Rules;
use boardbench_model::transcript::MAX_ANSWER;
use boardbench_plugin_api::View;
use boardbench_plugin_api::abi::{
    BOARDBENCH_FINISH, BOARDBENCH_GIVE_UP, BOARDBENCH_LISTEN, BOARDBENCH_PLAY, BOARDBENCH_SAY,
    BoardbenchMove,
};

use crate::caller::{Caller, TimedAnswer};
use crate::job::{Command, Job};

/// The files that a runtime needs beside one another to play an assembly. It is given the first.
pub const RUNNER_FILES: [(&str, &[u8]); 2] = [
    ("runner.dll", include_bytes!("runner.dll")),
    (
        "runner.runtimeconfig.json",
        include_bytes!("runner.runtimeconfig.json"),
    ),
];

/// An action that the ABI does not have: `Move` returned the message, which is not a move.
pub(crate) const UNREADABLE: i32 = i32::from_be_bytes(*b"NET?");
/// An action that the ABI does not have: `Move` threw the exception in the message.
pub(crate) const THREW: i32 = i32::from_be_bytes(*b"NET!");

/// The longest piece of a stray line that is held in memory.
const MAX_LINE: u64 = 64 << 10;

/// A runtime that has loaded a solver's assembly.
pub(crate) struct AssemblyCaller {
    runtime: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    /// `None` in a game made of programs.
    rules: Option<&'static dyn Rules>,
    /// The cells that the runner has been sent last, in a built-in game.
    sent_cells: Vec<u8>,
    /// How many bytes of its input the runner has been sent, in a game made of programs.
    sent_length: usize,
    message: Vec<u8>,
}

struct RunnerReply {
    kind: String,
    time: Duration,
    text: Vec<u8>,
}

impl AssemblyCaller {
    /// Starts the runtime, and waits until it has found `Move`. None of the solver's code runs yet.
    pub fn start(job: &Job, command: &Command, rules: Option<&'static dyn Rules>) -> Result<Self> {
        let runtime_name = command.executable.display();
        let mut runtime = job
            .command_line(command)
            .to_command()
            .arg(if rules.is_some() { "grid" } else { "text" })
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {runtime_name}"))?;
        let mut caller = Self {
            requests: runtime.stdin.take().expect("it is piped"),
            replies: BufReader::new(runtime.stdout.take().expect("it is piped")),
            runtime,
            rules,
            sent_cells: Vec::new(),
            sent_length: 0,
            message: Vec::new(),
        };
        match caller.read_reply() {
            Ok(reply) if reply.kind == "ready" => Ok(caller),
            Ok(reply) => bail!("{}", String::from_utf8_lossy(&reply.text).trim()),
            Err(_) => bail!(
                "{runtime_name} ended before it had loaded the assembly ({}); its log may say why",
                caller.runtime.wait()?
            ),
        }
    }

    fn send(&mut self, view: View<'_>) -> io::Result<()> {
        let number = |number: usize| (number as i32).to_le_bytes();
        let mut request = Vec::new();
        if self.rules.is_none() {
            let unsent = &view.cells[self.sent_length..];
            self.sent_length = view.cells.len();
            request.extend(number(unsent.len()));
            request.extend(unsent);
            return self.requests.write_all(&request);
        }
        request.extend(number(view.width));
        if self.sent_cells == view.cells {
            request.extend((-1i32).to_le_bytes());
        } else {
            view.cells.clone_into(&mut self.sent_cells);
            request.extend(number(view.cells.len()));
            request.extend(view.cells);
        }
        request.extend(number(view.numbers.len()));
        for &value in view.numbers {
            let value = i32::try_from(value).map_err(io::Error::other)?;
            request.extend(value.to_le_bytes());
        }
        self.requests.write_all(&request)
    }

    /// The runner's next reply. An error means that the runtime has ended.
    fn read_reply(&mut self) -> io::Result<RunnerReply> {
        loop {
            let mut line = Vec::new();
            let mut limited = (&mut self.replies).take(MAX_LINE);
            if limited.read_until(b'\n', &mut line)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            if let Some((kind, time, length)) = parse_header(&line) {
                let mut text = Vec::new();
                let mut limited = (&mut self.replies).take(length.min(MAX_ANSWER as u64));
                limited.read_to_end(&mut text)?;
                return Ok(RunnerReply { kind, time, text });
            }
            if line != b"\n" {
                io::stderr().write_all(&line)?;
            }
        }
    }

    /// What a plugin would have returned in place of this reply. Its text becomes the message.
    fn answer_of(&mut self, reply: RunnerReply) -> BoardbenchMove {
        self.message = reply.text;
        let mut answer = BoardbenchMove {
            action: 0,
            operation: 0,
            arguments: [0; 6],
        };
        answer.action = match (reply.kind.as_str(), self.rules) {
            ("returned", _) if self.message.is_empty() => BOARDBENCH_FINISH,
            ("returned", Some(rules)) => {
                match rules.read_move(&String::from_utf8_lossy(&self.message)) {
                    Ok(step) => {
                        answer.operation = step.operation;
                        answer.arguments = step.arguments;
                        BOARDBENCH_PLAY
                    }
                    Err(_) => UNREADABLE,
                }
            }
            ("returned", None) => {
                if !self.message.ends_with(b"\n") {
                    self.message.push(b'\n');
                }
                BOARDBENCH_SAY
            }
            ("listen", None) => BOARDBENCH_LISTEN,
            ("null", _) => {
                self.message = b"Move returned null".into();
                BOARDBENCH_GIVE_UP
            }
            _ => THREW,
        };
        answer
    }
}

impl Caller for AssemblyCaller {
    /// If the runtime dies, this process ends in the same way, as it would with a native plugin.
    fn call(&mut self, view: View<'_>, _moves_made: usize, _left: Duration) -> TimedAnswer {
        // A runtime that can no longer be written to may still have left its last words.
        let _ = self.send(view);
        match self.read_reply() {
            Ok(reply) => TimedAnswer {
                time: reply.time,
                answer: self.answer_of(reply),
            },
            Err(_) => match self.runtime.wait() {
                Ok(status) => boardbench_sandbox::exit_like(status),
                Err(_) => std::process::abort(),
            },
        }
    }

    fn message(&self) -> &[u8] {
        &self.message
    }
}

impl Drop for AssemblyCaller {
    fn drop(&mut self) {
        let _ = self.runtime.kill().and_then(|()| self.runtime.wait());
    }
}

/// The kind, the time and the text's length in the first line of a reply.
fn parse_header(line: &[u8]) -> Option<(String, Duration, u64)> {
    let fields = str::from_utf8(line.strip_prefix(b"@boardbench ")?).ok()?;
    let mut fields = fields.split_whitespace();
    let kind = fields.next()?.to_owned();
    let time = Duration::from_nanos(fields.next()?.parse().ok()?);
    Some((kind, time, fields.next()?.parse().ok()?))
}
