//! One call of a game's judge, of any of the three kinds.

use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardbench_sandbox::{
    self as sandbox, Event, Exit, ExitReason, Invocation, Launcher, Process, Reader, Relay, Stdin,
    Writer,
};

use super::ProgramGame;
use super::deadline::Deadline;
use super::ruling::{RulingReader, Stream};
use super::run::{Scratch, TICK, with_launcher};
use super::settings::JudgeKind;
use crate::ending;
use boardbench_model::board::Board;
use boardbench_model::cause::Cause;
use boardbench_model::outcome::Failure;
use boardbench_model::transcript::MAX_ANSWER;

/// The most that a judge may print beside its replies. A tester may repeat the whole exchange.
const MOST_PRINTED: usize = 4 * MAX_ANSWER;
/// How often a tester is looked at while its relay waits to be let go.
const GLANCE: Duration = Duration::from_millis(1);

/// A score, or why there is none.
pub type Ruling = Result<f64, Failure>;

/// What an interactive judge has done, as its solver would notice it.
pub enum Heard {
    /// The solver is wanted now.
    Start,
    Reply(Vec<u8>),
    /// The solver's input is at its end.
    NoMore,
    /// The judge has exited, or has killed what it took for the solver.
    HangUp,
    /// Something that is not for the solver.
    Aside,
}

pub struct Judge<'a> {
    game: &'a ProgramGame,
    process: Process<'a>,
    deadline: Deadline,
    /// A tester's stand-in for the solver, and that one's streams once it has been started.
    relay: Option<Relay>,
    link: Option<(Reader, Writer)>,
    phase: Phase,
    has_answer_ended: bool,
    ruling: RulingReader<'a>,
    printed: usize,
    replied: usize,
    exit: Option<Exit>,
    /// Why it was stopped.
    fault: Option<Cause>,
}

/// What has been heard so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Starting,
    Talking,
    Silent,
    HungUp,
}

impl ProgramGame {
    /// The cause is kept as text, so that nobody takes it for the solver's failure to start.
    fn cannot_start(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        let name = self.settings.kind.name();
        anyhow::anyhow!(
            "{}: cannot start the {name}: {cause:#}",
            self.keys.place(name)
        )
    }

    /// Starts the judge, and lends it to `work`. `answer` is for the kind that is given a file.
    pub fn with_judge<T>(
        &self,
        board: &Board,
        answer: &[u8],
        work: impl FnOnce(Judge<'_>) -> Result<T>,
    ) -> Result<T> {
        self.prepare()?;
        let done = with_launcher(|launcher, scratch| {
            work(Judge::start(self, launcher, scratch, board, answer)?)
        });
        self.check_unchanged().and(done)
    }

    /// Rules on a whole answer. To an interactive judge it is said all at once, and the replies are
    /// dropped. `None` if `cancelled` says so.
    pub fn rule(
        &self,
        board: &Board,
        answer: &[u8],
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Ruling>> {
        self.with_judge(board, answer, |judge| {
            judge.finish(answer, self.settings.deadline, cancelled)
        })
    }
}

impl<'a> Judge<'a> {
    fn start(
        game: &'a ProgramGame,
        launcher: &'a mut Launcher,
        scratch: &Scratch,
        board: &Board,
        answer: &[u8],
    ) -> Result<Self> {
        let (kind, folder) = (game.settings.kind, game.working_folder(scratch));
        let (mut fillings, [board_file, answer_file]) = game.fillings(scratch, board, answer)?;
        let relay = (kind == JudgeKind::Tester).then(|| Relay::new(scratch.path()));
        let relay = relay
            .transpose()
            .context("cannot make a relay for the solver")?;
        if let Some(relay) = &relay {
            // Some testers split the command at white space, which this spelling cannot hold.
            let short = relay
                .program()
                .strip_prefix(folder)
                .map(|it| std::path::Path::new(".").join(it));
            let program = short.as_deref().unwrap_or(relay.program());
            fillings.push(("solver", vec![program.to_string_lossy().into_owned()]));
        }
        let file = match kind {
            JudgeKind::Judge => Some(File::open(answer_file)?),
            JudgeKind::Interactor => None,
            JudgeKind::Tester => Some(File::open(board_file)?),
        };
        let command = game.command(&game.settings.judge, &fillings, folder);
        let command = command.map_err(|error| game.cannot_start(error))?;
        let stdin = file.as_ref().map_or(Stdin::Pipe, Stdin::File);
        let process = launcher.start(Invocation::Command(&command), stdin, None);
        let process = process.map_err(|error| game.cannot_start(error))?;
        Ok(Self {
            game,
            deadline: Deadline::new(&process, game.settings.deadline),
            process,
            relay,
            link: None,
            phase: Phase::Starting,
            has_answer_ended: false,
            ruling: RulingReader::new(&game.settings.ruling),
            printed: 0,
            replied: 0,
            exit: None,
            fault: None,
        })
    }

    /// The next thing that it has done. This never blocks. All its replies come before its hang-up.
    pub fn poll(&mut self) -> Result<Option<Heard>> {
        let kind = self.game.settings.kind;
        if self.phase == Phase::Starting && kind != JudgeKind::Judge {
            self.link = self.relay.as_mut().map_or(Ok(None), Relay::accept)?;
            if self.link.is_some() || kind == JudgeKind::Interactor {
                return Ok(self.reach(Phase::Talking, Heard::Start));
            }
        }
        if let Some((replies, answer)) = &mut self.link {
            answer.flush();
            if let Some(bytes) = replies.read()? {
                return Ok(Some(self.reply(bytes)));
            }
        }
        if let Some(heard) = self.poll_process()? {
            return Ok(Some(heard));
        }
        let is_let_go = self.has_answer_ended && self.link.is_some() && self.relay.is_some();
        if is_let_go && !self.process.activity(None).is_some_and(|it| it.runs) {
            // Not before: Java's testers fail if they cannot write all of the input.
            self.relay = None;
        }
        let is_killed = self.relay.as_mut().map_or(Ok(false), Relay::is_gone)?;
        let is_silent = match &self.link {
            Some((replies, _)) => replies.has_ended(),
            None => kind == JudgeKind::Interactor && self.process.has_output_ended(),
        };
        Ok(
            match self.exit.is_some() || self.fault.is_some() || is_killed {
                true => self.reach(Phase::HungUp, Heard::HangUp),
                false if is_silent => self.reach(Phase::Silent, Heard::NoMore),
                false => None,
            },
        )
    }

    fn poll_process(&mut self) -> Result<Option<Heard>> {
        if self.exit.is_some() {
            return Ok(None);
        }
        let (game, kind) = (self.game, self.game.settings.kind);
        let (stream, bytes) = match self.process.poll().map_err(|it| game.cannot_start(it))? {
            None => return Ok(None),
            Some(Event::Exited(exit)) => {
                self.exit = Some(exit);
                return Ok(Some(Heard::Aside));
            }
            Some(Event::Output(bytes)) if kind == JudgeKind::Interactor => {
                return Ok(Some(self.reply(bytes)));
            }
            Some(Event::Output(bytes)) => (Stream::Stdout, bytes),
            Some(Event::Log(bytes)) => (Stream::Stderr, bytes),
        };
        self.printed += bytes.len();
        match self.printed > MOST_PRINTED {
            true => self.stop(Cause::JudgePrintedTooMuch {
                judge: self.name(),
                limit: MOST_PRINTED,
            }),
            false => self.ruling.feed(stream, &bytes),
        }
        Ok(Some(Heard::Aside))
    }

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

    fn name(&self) -> String {
        self.game.settings.kind.name().to_owned()
    }

    /// Waits until it wants the solver. False if it has ended or is late, or `cancelled` says so.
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

    /// Ends it if it is `overdue` by more than it was kept waiting. Call at each tick.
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
        let relayed = self.link.as_mut().map(|(_, answer)| answer);
        relayed.or(self.process.input.as_mut())
    }

    /// Passes on what the solver said.
    pub fn tell(&mut self, bytes: &[u8]) {
        self.answer_pipe()
            .into_iter()
            .for_each(|it| it.write(bytes));
    }

    /// The solver has gone.
    pub fn end_answer(&mut self) {
        self.has_answer_ended = true;
        self.answer_pipe().into_iter().for_each(Writer::close);
    }

    /// Whether it can do nothing until the solver speaks or exits. `None` if the system cannot say.
    pub fn awaits_solver(&self) -> Option<bool> {
        let relayed = self.link.as_ref().map(|(_, answer)| answer);
        let activity = self
            .process
            .activity(relayed.or(self.process.input.as_ref()))?;
        let awaits_relay = relayed.is_some() && activity.processes_at_work == 1;
        let waits = !activity.runs && !activity.sleeps && (activity.reads || awaits_relay);
        // It may have replied since it was last polled. Only a look after the other can show that.
        let has_news = || (self.wait_beside(None, Duration::ZERO)).is_ok_and(|it| it[1]);
        Some(waits && !has_news())
    }

    /// As far as the system says.
    pub fn cpu_time(&self) -> Duration {
        self.process.cpu_time()
    }

    pub fn process(&self) -> &Process<'a> {
        &self.process
    }

    /// Sleeps until it may have done something.
    pub fn wait(&self, patience: Duration) -> Result<()> {
        self.wait_beside(None, patience).map(drop)
    }

    /// Sleeps until the solver or the judge may have done something, and says which of the two.
    pub fn wait_beside(
        &self,
        solver: Option<&Process<'_>>,
        mut patience: Duration,
    ) -> Result<[bool; 2]> {
        if self.has_answer_ended && self.relay.is_some() {
            patience = patience.min(GLANCE);
        }
        let (replies, answer) = self.link.as_ref().map(|it| (&it.0, &it.1)).unzip();
        let readers = (replies.into_iter()).chain(self.relay.as_ref().map(Relay::news));
        let (own, writers) = ([&self.process], answer.into_iter());
        Ok(sandbox::wait_for_which(
            solver, &own, readers, writers, patience,
        )?)
    }

    /// Waits for its ruling, for at most `time_left`. A judge that has not asked for the solver
    /// yet is told `answer` when it does. `None` if `cancelled` says so.
    pub fn finish(
        mut self,
        answer: &[u8],
        time_left: Duration,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Ruling>> {
        let due = Instant::now() + time_left;
        if self.phase > Phase::Starting {
            self.end_answer();
        }
        let exit = loop {
            if let Some(exit) = self.exit {
                break exit;
            }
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
        };
        let judge = self.name();
        let ending = ending::of(exit.reason);
        Ok(Some(match (self.fault, exit.reason) {
            (Some(fault), _) => Err(self.ruling.error(fault)),
            _ if self.game.settings.kind == JudgeKind::Tester && self.link.is_none() => {
                Err(self.ruling.error(Cause::SolverNeverStarted { ending }))
            }
            (None, ExitReason::Code(status)) => {
                self.ruling.finish(Cause::NoRuling { judge, status })
            }
            // What it had printed by then may have been a score in passing.
            (None, _) => Err(self.ruling.error(Cause::JudgeDied { judge, ending })),
        }))
    }
}
