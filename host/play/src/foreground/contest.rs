//! A game made of programs in the foreground. Its judge runs as ever, but is given all the time
//! that the solver takes.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::program::RunningProgram;
use crate::job::Job;
use crate::{load, text_plugin};
use boardbench_games::programs::{Heard, Judge, JudgeKind, ProgramGame, Ruling};
use boardbench_model::board::Board;
use boardbench_model::outcome::{Failure, Outcome, Verdict};
use boardbench_model::transcript::{Transcript, count_lines};

/// How often the side that is not expected to speak is looked at.
const GLANCE: Duration = Duration::from_millis(1);

/// With no `program`, the job is a plugin's.
pub fn play(
    job: &Job,
    program: Option<RunningProgram>,
    game: &ProgramGame,
    board: &Board,
) -> Result<Outcome> {
    if game.settings.kind == JudgeKind::Judge {
        return play_at(
            Conversation::new(None, &board.bytes),
            job,
            program,
            game,
            board,
        );
    }
    game.with_judge(board, &[], |mut judge| {
        let is_wanted = judge.await_start(&|| false)?;
        let mut table = Conversation::new(Some(judge), &[]);
        table.has_hung_up = !is_wanted;
        play_at(table, job, program, game, board)
    })
}

fn play_at(
    mut table: Conversation<'_>,
    job: &Job,
    program: Option<RunningProgram>,
    game: &ProgramGame,
    board: &Board,
) -> Result<Outcome> {
    let started = Instant::now();
    let (own_ending, child) = match program {
        Some(program) => (Ok(()), table.follow(program)?),
        None => (call_plugin(job, &mut table), None),
    };
    let (time, answer) = (started.elapsed(), &table.transcript.answer);
    let (settings, never) = (&game.settings, &|| false);
    let ruling = match (own_ending, table.judge) {
        (Err(failure), _) => Some(Err(failure)),
        _ if table.transcript.is_full() => Some(Err(Transcript::too_long())),
        (Ok(()), Some(judge)) => judge.finish(&[], settings.deadline, never)?,
        (Ok(()), None) => game.rule(board, answer, never)?,
    };
    let mut ruling = ruling.expect("nothing cancels it");
    if let Some(child) = child {
        let is_cut_off = table.has_hung_up || table.transcript.is_full();
        ruling = with_exit(ruling, child, is_cut_off, settings.heeds_exit_status)?;
    }
    Ok(super::outcome(ruling, time, count_lines(answer)))
}

/// Unless it was refused, a program runs to its own end, where a profiler writes its results.
fn with_exit(ruling: Ruling, mut child: Child, is_cut_off: bool, heeds: bool) -> Result<Ruling> {
    if is_cut_off && ruling.is_err() {
        child.kill()?;
    }
    let status = child.wait()?;
    let has_crashed = !status.success() && !is_cut_off && (heeds || ruling.is_err());
    Ok(match has_crashed {
        true => Err(Verdict::Crash.because(format!("it ended with {status}"))),
        false => ruling,
    })
}

fn call_plugin(job: &Job, table: &mut Conversation<'_>) -> Result<(), Failure> {
    let loaded = load::load(&job.code).map_err(Failure::to_load)?;
    let (last, message) = text_plugin::play(loaded, job, table.judge.is_none(), table);
    text_plugin::ending(last, &String::from_utf8_lossy(&message))
}

/// What lies between the solver and the judge.
struct Conversation<'a> {
    /// `None` if it rules afterwards.
    judge: Option<Judge<'a>>,
    unread: VecDeque<u8>,
    has_input_ended: bool,
    has_hung_up: bool,
    transcript: Transcript,
}

impl<'a> Conversation<'a> {
    fn new(judge: Option<Judge<'a>>, input: &[u8]) -> Self {
        Self {
            has_input_ended: judge.is_none(),
            judge,
            unread: input.to_vec().into(),
            has_hung_up: false,
            transcript: Transcript::default(),
        }
    }

    /// Takes what the judge has done, or else waits for at most `patience`.
    fn hear_judge(&mut self, patience: Duration) -> Result<()> {
        let Some(judge) = &mut self.judge else {
            return Ok(());
        };
        match judge.poll()? {
            Some(Heard::Reply(bytes)) => self.unread.extend(bytes),
            Some(Heard::NoMore) => self.has_input_ended = true,
            Some(Heard::HangUp) => self.has_hung_up = true,
            Some(_) => {}
            None => judge.wait(patience)?,
        }
        Ok(())
    }

    fn hear_solver(&mut self, bytes: &[u8]) {
        self.judge.iter_mut().for_each(|judge| judge.tell(bytes));
        self.transcript.add_answer(bytes);
    }

    fn is_closed(&self) -> bool {
        self.has_hung_up || self.transcript.is_full()
    }

    /// Carries words until the program's output ends or the judge hangs up.
    fn follow(&mut self, program: RunningProgram) -> Result<Option<Child>> {
        let (mut input, output) = (program.input.map(feed), drain(program.output));
        let mut is_judges_turn = self.judge.is_some();
        while !self.is_closed() {
            // The wait is for the side whose turn it is, so that each is heard at once.
            let (for_judge, for_solver) = match is_judges_turn {
                true => (GLANCE, Duration::ZERO),
                false => (Duration::ZERO, GLANCE),
            };
            self.hear_judge(for_judge)?;
            if !self.unread.is_empty() {
                let bytes = Vec::from(std::mem::take(&mut self.unread));
                input.as_ref().map(|input| input.send(bytes));
                is_judges_turn = false;
            }
            input.take_if(|_| self.has_input_ended);
            match output.recv_timeout(for_solver) {
                Ok(bytes) => {
                    self.hear_solver(&bytes);
                    is_judges_turn = self.judge.is_some();
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(program.child)
    }
}

/// Writes on a thread of its own, since a program may not be reading.
fn feed(mut input: Box<dyn Write + Send>) -> Sender<Vec<u8>> {
    let (sender, pieces) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || pieces.iter().try_for_each(|it| input.write_all(&it)));
    sender
}

/// Reads on a thread of its own, to the end, even once nobody listens.
fn drain(mut output: Box<dyn Read + Send>) -> Receiver<Vec<u8>> {
    let (sender, pieces) = mpsc::sync_channel(1);
    let mut buffer = vec![0; 64 << 10];
    thread::spawn(move || {
        while let Ok(length @ 1..) = output.read(&mut buffer) {
            let _ = sender.send(buffer[..length].to_vec());
        }
    });
    pieces
}

impl text_plugin::Streams for Conversation<'_> {
    fn say(&mut self, text: &[u8]) -> io::Result<()> {
        self.hear_solver(text);
        self.hear_judge(Duration::ZERO).map_err(io::Error::other)?;
        match self.is_closed() {
            true => Err(io::ErrorKind::BrokenPipe.into()),
            false => Ok(()),
        }
    }

    fn listen(&mut self, heard: &mut Vec<u8>) -> io::Result<usize> {
        let mut length = self.unread.read_until(b'\n', heard)?;
        while !(length > 0 && heard.ends_with(b"\n") || self.has_input_ended || self.has_hung_up) {
            self.hear_judge(GLANCE).map_err(io::Error::other)?;
            length += self.unread.read_until(b'\n', heard)?;
        }
        if length == 0 {
            self.say(&[])?;
        }
        Ok(length)
    }
}
