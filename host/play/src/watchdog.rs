//! Watches one solver's process, whatever the game: its log, its memory and a request to stop.

use std::io::Read;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardbench_games::counters::CounterReader;
use boardbench_games::programs::Scratch;
use boardbench_model::conditions::Conditions;
use boardbench_model::transcript::MAX_ANSWER;
use boardbench_sandbox::{self as sandbox, Activity, Event, Exit, Memory, Process};

use crate::capped_log::CappedLog;
use crate::debug_mode::Debugging;
use crate::stall::Stall;
use crate::verdict::{EndedProcess, Stop};
use boardbench_package::language;

/// How often memory, the deadline and a request to stop are checked.
const TICK: Duration = Duration::from_millis(20);
/// A scheduler that ends a job signals its processes one by one. A solver that was killed from
/// outside is blamed only if the host is still wanted after this long.
const SIGNAL_SPREAD: Duration = Duration::from_millis(50);
/// How long a solver may take to exit, uncharged, once its play is decided.
const EXIT_GRACE: Duration = Duration::from_millis(250);
/// [`EXIT_GRACE`] grows by the time that the solver has waited for its core, up to this much.
const MOST_QUEUED: Duration = Duration::from_secs(2);

/// A running solver, and what has been seen of it so far.
pub struct Watchdog<'a> {
    pub process: Process<'a>,
    /// The first reason that was given to stop the process.
    pub stop: Option<Stop>,
    /// Set once the process is gone and all its output has been delivered.
    pub exit: Option<Exit>,
    pub stall: Stall<'a>,
    pub debugging: Option<Debugging<'a>>,
    /// How long after its start the process is sent SIGTERM, if at all.
    pub sigterm_after: Option<Duration>,
    /// The folder of the files that it takes, unless they lie in its scratch folder.
    pub files_folder: Option<Scratch>,
    has_sent_sigterm: bool,
    /// Whether its answer is in a file, so that its stdout is a part of its log.
    is_answer_in_file: bool,
    memory_limit: u64,
    cancelled: &'a dyn Fn() -> bool,
    log: CappedLog,
    counters: CounterReader,
    peak_memory: Memory,
    /// When the process was given [`Stop::Answered`], until it is killed.
    answered_at: Option<Instant>,
    next_tick: Instant,
    has_polled_since_tick_was_due: bool,
}

/// What a solver's process has done that may matter to its game.
pub enum News {
    /// The solver wrote this part of its answer.
    Output(Vec<u8>),
    /// Its time is due to be checked.
    Tick,
    /// The solver wrote to its log, or exited.
    Other,
}

impl<'a> Watchdog<'a> {
    pub fn new(
        process: Process<'a>,
        stall: Stall<'a>,
        log: CappedLog,
        conditions: &Conditions,
        cancelled: &'a dyn Fn() -> bool,
        debugging: Option<Debugging<'a>>,
    ) -> Self {
        Self {
            process,
            stop: None,
            exit: None,
            stall,
            debugging,
            sigterm_after: None,
            files_folder: None,
            has_sent_sigterm: false,
            is_answer_in_file: false,
            memory_limit: conditions.memory_limit,
            cancelled,
            log,
            counters: CounterReader::default(),
            peak_memory: Memory::default(),
            answered_at: None,
            next_tick: Instant::now() + TICK.min(conditions.time_limit / 10),
            has_polled_since_tick_was_due: false,
        }
    }

    /// Makes the answer what the process leaves in a file. [`Self::follow`] delivers it at the end.
    pub fn take_answer_from(&mut self, file: PathBuf) {
        self.is_answer_in_file = true;
        self.process.keep_file(file);
    }

    /// Whether the process has neither exited nor been told to stop.
    pub fn is_running(&self) -> bool {
        self.exit.is_none() && self.stop.is_none()
    }

    /// The next thing that the process has done, if any. This never blocks. Output that is waiting
    /// is read before a limit is checked, so that an answer that came in time counts.
    pub fn poll(&mut self) -> Result<Option<News>> {
        let is_tick_due = Instant::now() >= self.next_tick;
        if is_tick_due && std::mem::replace(&mut self.has_polled_since_tick_was_due, true) {
            return Ok(Some(self.tick()));
        }
        let event = self.process.poll()?;
        if event.is_some() {
            self.stall.note_life();
        }
        match event {
            Some(Event::Output(bytes)) if self.is_answer_in_file => self.take_log(&bytes),
            Some(Event::Output(bytes)) if self.stop.is_none() => {
                return Ok(Some(News::Output(bytes)));
            }
            Some(Event::Output(_)) => {}
            Some(Event::Log(bytes)) => self.take_log(&bytes),
            Some(Event::Exited(exit)) => self.exit = Some(exit),
            None if is_tick_due => {}
            None => return Ok(None),
        }
        Ok(Some(News::Other))
    }

    fn take_log(&mut self, bytes: &[u8]) {
        self.log.push(bytes);
        self.counters.push(bytes);
        if let Some(debugging) = self.debugging {
            (debugging.show_log)(bytes);
        }
    }

    fn tick(&mut self) -> News {
        self.next_tick = Instant::now() + TICK;
        self.has_polled_since_tick_was_due = false;
        self.stall.tick(&self.process);
        if self.stop.is_some() && self.answered_at.is_none() {
            return News::Other;
        }
        let memory = self.process.memory(self.memory_limit);
        self.peak_memory = self.peak_memory.peak(memory);
        let is_over_memory = self.peak_memory.is_past(self.memory_limit);
        if let Some(answered_at) = self.answered_at {
            // A program that is being debugged runs to its end, where a profiler writes its results.
            let is_overstaying = self.debugging.is_none() && self.has_had_grace(answered_at);
            if is_over_memory || is_overstaying || (self.cancelled)() {
                self.answered_at = None;
                self.process.stop();
            }
        } else if (self.cancelled)() {
            self.request_stop(Stop::Cancelled);
        } else if is_over_memory {
            self.request_stop(Stop::OverMemory);
        } else {
            self.send_sigterm_if_due();
            return News::Tick;
        }
        News::Other
    }

    fn send_sigterm_if_due(&mut self) {
        let elapsed = self.process.started.elapsed();
        if self.sigterm_after.take_if(|due| elapsed >= *due).is_some() {
            self.has_sent_sigterm = true;
            self.process.send_sigterm();
        }
    }

    /// Stops the process, unless it has been stopped already, or is overdue only because other
    /// work has kept it from its core.
    pub fn request_stop(&mut self, stop: Stop) {
        if self.stop.is_some() {
            return;
        }
        if matches!(stop, Stop::Overdue(time) if self.stall.spares(&self.process, time)) {
            return;
        }
        self.stall.close(&self.process);
        self.stop = Some(stop);
        if stop == Stop::Answered {
            self.answered_at = Some(Instant::now());
        } else {
            self.process.stop();
        }
    }

    /// Whether the process has had long enough to exit, counting from `since`.
    pub fn has_had_grace(&self, since: Instant) -> bool {
        let waited = since.elapsed();
        waited > EXIT_GRACE && waited > EXIT_GRACE + self.process.usage().queued.min(MOST_QUEUED)
    }

    /// What the solver is doing, and whether it reads its stdin. `None` if the system does not say.
    pub fn activity(&self) -> Option<Activity> {
        match self
            .debugging
            .and_then(|debugging| debugging.debugged_parent)
        {
            // The process is only a stand-in, whose own waiting says nothing about the program.
            Some(_) => Some(Activity::default()),
            None => self.process.activity(self.process.input.as_ref()),
        }
    }

    /// The time until the limits are next checked.
    pub fn until_tick(&self) -> Duration {
        self.next_tick.saturating_duration_since(Instant::now())
    }

    /// Follows the process to its end. `listen` hears of its output and of each tick, and may
    /// return a reason to stop it.
    pub fn follow(
        mut self,
        mut listen: impl FnMut(News) -> Result<Option<Stop>>,
    ) -> Result<EndedProcess> {
        let mut exit = loop {
            if let Some(exit) = self.exit {
                break exit;
            }
            match self.poll()? {
                Some(News::Other) => {}
                Some(news) => {
                    if let Some(stop) = listen(news)? {
                        self.request_stop(stop);
                    }
                }
                None => sandbox::wait(&[&self.process], &[], &[], self.until_tick())?,
            }
        };
        if let Some(file) = self.process.take_kept_file() {
            let mut answer = Vec::new();
            let read = file.take(MAX_ANSWER as u64).read_to_end(&mut answer);
            read.context("cannot read the solver's answer")?;
            // There is no process left to stop.
            listen(News::Output(answer))?;
        }
        let has_obeyed_sigterm = self.has_sent_sigterm && exit.reason.is_of_sigterm();
        let was_stopped = self.stop.is_some() || has_obeyed_sigterm;
        self.stall.conclude(&self.process, &exit, was_stopped);
        if !was_stopped && exit.reason.is_from_outside() {
            std::thread::sleep(SIGNAL_SPREAD);
        }
        exit.include(self.peak_memory);
        let log = self.log.finish();
        Ok(EndedProcess {
            exit,
            stop: self.stop,
            has_obeyed_sigterm,
            log: language::without_notices(&log.text),
            long_log: log.long,
            counters: self.counters.finish(),
        })
    }

    /// Waits for a process that has exited or has been stopped to be gone.
    pub fn finish(self) -> Result<EndedProcess> {
        self.follow(|_| Ok(None))
    }
}
