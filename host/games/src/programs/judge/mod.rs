//! One call of a game's judge, of any of the three kinds: what it says, and how it rules.

mod printed;
mod start;

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardbench_model::cause::Cause;
use boardbench_model::numbers::Numbers;
use boardbench_model::outcome::Failure;
use boardbench_model::transcript::MAX_ANSWER;
use boardbench_sandbox::{
    self as sandbox, Event, Exit, ExitReason, Process, Reader, Relay, Writer,
};

use super::ProgramGame;
use super::deadline::Deadline;
use super::ruling::{JudgeExit, RulingReader, Stream};
use super::run::{MOST_PRINTED, TICK};
use super::settings::JudgeKind;
use crate::ending;
use printed::PrintedOutput;

/// How much of a file with a score or a reason is read, in bytes.
const LONGEST_FEEDBACK: u64 = 4096;
/// How often a tester is looked at while its relay waits to be released.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// A judge's score for an answer, or why there is none.
pub type Ruling = Result<f64, Failure>;

/// What an interactive judge has done, as its solver would notice it.
pub enum Heard {
    /// The judge wants the solver to start.
    Start,
    /// The judge wrote this to the solver.
    Reply(Vec<u8>),
    /// The judge closed the solver's input.
    NoMore,
    /// The judge has exited, or has killed the relay that it took for the solver.
    HangUp,
    /// The judge did something that is not for the solver, such as printing its ruling.
    Aside,
}

/// A judge's running process.
pub struct Judge<'a> {
    game: &'a ProgramGame,
    process: Process<'a>,
    deadline: Deadline,
    /// The program that a tester starts in place of the solver. Dropping it lets it exit.
    relay: Option<Relay>,
    /// Set once the tester has started the relay.
    relay_streams: Option<RelayStreams>,
    phase: Phase,
    has_answer_ended: bool,
    printed: PrintedOutput,
    /// The bytes that it has sent the solver.
    replied: usize,
    exit: Option<Exit>,
    /// Why the host stopped it, if it did.
    fault: Option<Cause>,
    /// Set once [`Self::ruling`] has read it.
    ruling: Option<Ruling>,
    /// What it printed as `name = number`. Set with the ruling.
    counters: Numbers,
    /// The folder in which it may leave its score and its reason.
    feedback: PathBuf,
}

/// The pipes that a tester takes for the solver's stdin and stdout.
struct RelayStreams {
    replies: Reader,
    answer: Writer,
}

/// The last of [`Heard::Start`], [`Heard::NoMore`] and [`Heard::HangUp`] that has been reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Starting,
    Talking,
    Silent,
    HungUp,
}

impl<'a> Judge<'a> {
    fn new(
        game: &'a ProgramGame,
        process: Process<'a>,
        relay: Option<Relay>,
        feedback: PathBuf,
    ) -> Self {
        Self {
            game,
            deadline: Deadline::new(&process, game.settings.deadline),
            process,
            relay,
            relay_streams: None,
            phase: Phase::Starting,
            has_answer_ended: false,
            printed: PrintedOutput::new(),
            replied: 0,
            exit: None,
            fault: None,
            ruling: None,
            counters: Numbers::new(),
            feedback,
        }
    }

    fn kind(&self) -> JudgeKind {
        self.game.settings.kind
    }

    fn name(&self) -> String {
        self.kind().name().to_owned()
    }

    pub fn process(&self) -> &Process<'a> {
        &self.process
    }

    /// The processor time that the judge has used, or zero where the system does not say.
    pub fn cpu_time(&self) -> Duration {
        self.process.cpu_time()
    }

    /// The next thing that the judge has done, if any. This never blocks. All its replies come
    /// before its hang-up.
    pub fn poll(&mut self) -> Result<Option<Heard>> {
        if self.phase == Phase::Starting && self.wants_solver()? {
            return Ok(self.reach(Phase::Talking, Heard::Start));
        }
        if let Some(streams) = &mut self.relay_streams {
            streams.answer.flush();
            if let Some(bytes) = streams.replies.read()? {
                return Ok(Some(self.reply(bytes)));
            }
        }
        if let Some(heard) = self.poll_process()? {
            return Ok(Some(heard));
        }
        self.release_relay_if_done();
        let is_relay_killed = self.relay.as_mut().map_or(Ok(false), Relay::is_gone)?;
        if self.exit.is_some() || self.fault.is_some() || is_relay_killed {
            return Ok(self.reach(Phase::HungUp, Heard::HangUp));
        }
        let is_silent = match &self.relay_streams {
            Some(streams) => streams.replies.has_ended(),
            None => self.kind() == JudgeKind::Interactor && self.process.has_output_ended(),
        };
        if is_silent {
            return Ok(self.reach(Phase::Silent, Heard::NoMore));
        }
        Ok(None)
    }

    /// An interactor wants the solver at once, and a tester when it starts the relay.
    fn wants_solver(&mut self) -> Result<bool> {
        let Some(relay) = &mut self.relay else {
            return Ok(self.kind() == JudgeKind::Interactor);
        };
        self.relay_streams = relay
            .accept()?
            .map(|(replies, answer)| RelayStreams { replies, answer });
        Ok(self.relay_streams.is_some())
    }

    /// Lets the relay exit after the solver, but only once the tester has come to rest: Java's
    /// testers fail if they cannot write all of the input.
    fn release_relay_if_done(&mut self) {
        let is_done = self.has_answer_ended && self.relay_streams.is_some() && self.relay.is_some();
        if is_done
            && !self
                .process
                .activity(None)
                .is_some_and(|tester| tester.runs)
        {
            self.relay = None;
        }
    }

    fn poll_process(&mut self) -> Result<Option<Heard>> {
        if self.exit.is_some() {
            return Ok(None);
        }
        let event = self.process.poll();
        match event.map_err(|error| self.game.judges_error(error))? {
            None => return Ok(None),
            Some(Event::Output(bytes)) if self.kind() == JudgeKind::Interactor => {
                return Ok(Some(self.reply(bytes)));
            }
            Some(Event::Output(bytes)) => self.keep_printed(Stream::Stdout, &bytes)?,
            Some(Event::Log(bytes)) => self.keep_printed(Stream::Stderr, &bytes)?,
            Some(Event::Exited(exit)) => self.exit = Some(exit),
        }
        Ok(Some(Heard::Aside))
    }

    fn keep_printed(&mut self, stream: Stream, bytes: &[u8]) -> Result<()> {
        if self.printed.size() + bytes.len() > MOST_PRINTED {
            self.stop(Cause::JudgePrintedTooMuch {
                judge: self.name(),
                limit: MOST_PRINTED,
            });
            return Ok(());
        }
        let kept = self.printed.push(stream, bytes);
        kept.context("cannot keep the judge's output in the temporary folder")
    }

    /// Returns `heard` if the judge has not been in this phase yet.
    fn reach(&mut self, phase: Phase, heard: Heard) -> Option<Heard> {
        (self.phase < phase).then(|| {
            self.phase = phase;
            heard
        })
    }

    fn reply(&mut self, bytes: Vec<u8>) -> Heard {
        self.replied += bytes.len();
        if self.replied <= MAX_ANSWER {
            return Heard::Reply(bytes);
        }
        self.stop(Cause::JudgeRepliedTooMuch {
            judge: self.name(),
            limit: MAX_ANSWER,
        });
        Heard::Aside
    }

    /// Waits until the judge wants the solver. False if it ends or is late first, or if `cancelled`
    /// says so.
    pub fn await_start(&mut self, cancelled: &dyn Fn() -> bool) -> Result<bool> {
        while !cancelled() {
            match self.poll()? {
                Some(Heard::Start) => return Ok(true),
                Some(Heard::HangUp) => break,
                Some(_) => {}
                None => self.wait(TICK)?,
            }
            let taken = self.process.started.elapsed();
            self.stop_if_late(taken.saturating_sub(self.game.settings.deadline));
        }
        Ok(false)
    }

    /// Stops the judge if it is `overdue` by more than other work has kept it from its core. Call
    /// at each tick, with zero if it is not overdue.
    pub fn stop_if_late(&mut self, overdue: Duration) {
        if self.exit.is_none() && self.deadline.is_missed(&self.process, overdue) {
            self.stop(Cause::JudgeOverTime {
                judge: self.name(),
                deadline: self.game.settings.deadline,
            });
        }
    }

    fn stop(&mut self, fault: Cause) {
        if self.fault.is_none() {
            self.fault = Some(fault);
            self.process.stop();
        }
    }

    fn answer_pipe(&mut self) -> Option<&mut Writer> {
        match &mut self.relay_streams {
            Some(streams) => Some(&mut streams.answer),
            None => self.process.input.as_mut(),
        }
    }

    /// Passes a piece of the solver's answer to an interactive judge.
    pub fn tell(&mut self, bytes: &[u8]) {
        if let Some(pipe) = self.answer_pipe() {
            pipe.write(bytes);
        }
    }

    /// Shows an interactive judge that the solver has gone.
    pub fn end_answer(&mut self) {
        self.has_answer_ended = true;
        if let Some(pipe) = self.answer_pipe() {
            pipe.close();
        }
    }

    /// Whether the judge can do nothing until the solver writes or exits. `None` if the system does
    /// not say.
    pub fn awaits_solver(&self) -> Option<bool> {
        let relayed = self.relay_streams.as_ref().map(|streams| &streams.answer);
        let activity = self
            .process
            .activity(relayed.or(self.process.input.as_ref()))?;
        let awaits_relay = relayed.is_some() && activity.processes_at_work == 1;
        let waits = !activity.runs && !activity.sleeps && (activity.reads || awaits_relay);
        // Poll the pipes after reading the process's state, or a reply sent in between is missed.
        let has_news = || matches!(self.wait_beside(None, Duration::ZERO), Ok([_, true]));
        Some(waits && !has_news())
    }

    /// Sleeps until the judge may have done something, or for at most `timeout`.
    pub fn wait(&self, timeout: Duration) -> Result<()> {
        self.wait_beside(None, timeout).map(drop)
    }

    /// Sleeps until the solver or the judge may have done something, or for at most `timeout`.
    /// Returns whether the solver has news, and whether the judge has.
    pub fn wait_beside(
        &self,
        solver: Option<&Process<'_>>,
        mut timeout: Duration,
    ) -> Result<[bool; 2]> {
        if self.has_answer_ended && self.relay.is_some() {
            timeout = timeout.min(POLL_INTERVAL);
        }
        let replies = self.relay_streams.iter().map(|streams| &streams.replies);
        let readers = replies.chain(self.relay.as_ref().map(Relay::news));
        let writers = self.relay_streams.iter().map(|streams| &streams.answer);
        let judge = [&self.process];
        Ok(sandbox::wait_for_which(
            solver, &judge, readers, writers, timeout,
        )?)
    }

    /// Waits for the ruling for at most `time_left`, or returns `None` if `cancelled` says so. A
    /// judge that has not asked for the solver yet is told `answer` when it does.
    pub fn finish(
        &mut self,
        answer: &[u8],
        time_left: Duration,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Ruling>> {
        let due = Instant::now() + time_left;
        if self.phase > Phase::Starting {
            self.end_answer();
        }
        while self.exit.is_none() {
            match self.poll()? {
                Some(Heard::Start) => {
                    self.tell(answer);
                    self.end_answer();
                }
                Some(_) => {}
                None => self.wait(TICK)?,
            }
            if cancelled() {
                return Ok(None);
            }
            self.stop_if_late(due.elapsed());
        }
        self.ruling()
    }

    /// The judge's ruling, or `None` while [`Self::poll`] has not seen it exit.
    pub fn ruling(&mut self) -> Result<Option<Ruling>> {
        if let (None, Some(exit)) = (&self.ruling, self.exit) {
            let ruling = self.read_ruling(exit.reason);
            self.ruling = Some(ruling.context("cannot read the judge's output again")?);
        }
        Ok(self.ruling.clone())
    }

    /// The judge's counters, which are none until it has ruled.
    pub fn counters(&self) -> &Numbers {
        &self.counters
    }

    /// The start of the first of some files that the judge has written in its feedback folder.
    fn read_feedback(&self, names: &[String]) -> io::Result<Option<String>> {
        let mut paths = names.iter().map(|name| self.feedback.join(name));
        let Some(path) = paths.find(|path| path.is_file()) else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        File::open(path)?
            .take(LONGEST_FEEDBACK)
            .read_to_end(&mut bytes)?;
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn read_ruling(&mut self, reason: ExitReason) -> Result<Ruling> {
        let format = &self.game.settings.ruling;
        let mut reader = RulingReader::new(format);
        let judge = self.name();
        let ending = ending::of(reason);
        let has_skipped_solver = self.kind() == JudgeKind::Tester && self.relay_streams.is_none();
        let cause = match (&self.fault, reason) {
            (Some(fault), _) => fault.clone(),
            (None, _) if has_skipped_solver => Cause::SolverNeverStarted { ending },
            (None, ExitReason::Code(status)) => {
                self.printed.feed_all(&mut reader)?;
                self.counters = reader.take_counters();
                let reason = self.read_feedback(&format.reason_files)?;
                return Ok(reader.finish(JudgeExit {
                    judge,
                    status,
                    score: self.read_feedback(&format.score_files)?,
                    reason: reason.filter(|reason| !reason.trim().is_empty()),
                }));
            }
            // A score that it had printed by then may have been a provisional one.
            (None, _) => Cause::JudgeDied { judge, ending },
        };
        self.printed.feed_tail(&mut reader)?;
        Ok(Err(reader.error(cause)))
    }
}
