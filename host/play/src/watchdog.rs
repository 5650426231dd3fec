//! Watches one solver's process, whatever the game: its log, its memory and a request to stop.

use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_sandbox::{self as sandbox, Event, Exit, Memory, Process};

use super::capped_log::CappedLog;
use super::counters::CounterReader;
use super::runtime_limits;
use super::stall::Stall;
use super::verdict::{Decision, Observed};
use boardbench_model::conditions::Conditions;

/// How often memory, the deadline and a request to stop are checked.
const TICK: Duration = Duration::from_millis(20);
/// A scheduler that ends a job signals its processes one by one. A solver that was killed from
/// outside is blamed only if the host is still wanted after this long.
const SIGNAL_SPREAD: Duration = Duration::from_millis(50);
/// How long a solver may go on, uncharged, once its play is decided. The time that it has spent
/// waiting for its core is added, up to the second figure.
const GRACE: Duration = Duration::from_millis(250);
const MOST_QUEUED: Duration = Duration::from_secs(2);

pub struct Watchdog<'a> {
    pub process: Process<'a>,
    pub stopped: Decision,
    pub exit: Option<Exit>,
    pub stall: Stall<'a>,
    memory_limit: u64,
    cancelled: &'a dyn Fn() -> bool,
    log: CappedLog,
    peak_memory: Memory,
    /// Since when a process that has answered is waited for.
    answered: Option<Instant>,
    counters: CounterReader,
    next_tick: Instant,
    has_polled_when_due: bool,
}

/// What a process has done that may matter to its game.
pub enum News {
    Output(Vec<u8>),
    /// Its time is due to be checked.
    Tick,
    /// Something else, or its exit.
    Other,
}

impl<'a> Watchdog<'a> {
    pub fn new(
        process: Process<'a>,
        stall: Stall<'a>,
        conditions: &Conditions,
        cancelled: &'a dyn Fn() -> bool,
    ) -> Self {
        Self {
            process,
            stopped: Decision::Continue,
            exit: None,
            stall,
            memory_limit: conditions.memory_limit,
            cancelled,
            log: CappedLog::default(),
            peak_memory: Memory::default(),
            answered: None,
            counters: CounterReader::default(),
            next_tick: Instant::now() + TICK.min(conditions.time_limit / 10),
            has_polled_when_due: false,
        }
    }

    /// This never blocks. What woke the host is read before any limit is checked.
    pub fn poll(&mut self) -> Result<Option<News>> {
        let is_due = Instant::now() >= self.next_tick;
        if is_due && std::mem::replace(&mut self.has_polled_when_due, true) {
            return Ok(Some(self.tick()));
        }
        let event = self.process.poll()?;
        if event.is_some() {
            self.stall.note_life();
        }
        match event {
            Some(Event::Output(bytes)) if self.stopped == Decision::Continue => {
                return Ok(Some(News::Output(bytes)));
            }
            Some(Event::Output(_)) => {}
            Some(Event::Log(bytes)) => {
                self.log.push(&bytes);
                self.counters.push(&bytes);
            }
            Some(Event::Exited(exit)) => self.exit = Some(exit),
            None if is_due => {}
            None => return Ok(None),
        }
        Ok(Some(News::Other))
    }

    fn tick(&mut self) -> News {
        (self.next_tick, self.has_polled_when_due) = (Instant::now() + TICK, false);
        self.stall.tick(&self.process);
        if self.stopped != Decision::Continue && self.answered.is_none() {
            return News::Other;
        }
        self.peak_memory = self
            .peak_memory
            .peak(self.process.memory(self.memory_limit));
        let is_over_memory = self.peak_memory.is_past(self.memory_limit);
        if let Some(answered) = self.answered {
            if is_over_memory || (self.cancelled)() || self.has_had_grace(answered) {
                self.answered = None;
                self.process.stop();
            }
        } else if (self.cancelled)() {
            self.decide(Decision::Cancelled);
        } else if is_over_memory {
            self.decide(Decision::OverMemory);
        } else {
            return News::Tick;
        }
        News::Other
    }

    /// The first decision other than to continue ends the process.
    pub fn decide(&mut self, decision: Decision) {
        if self.stopped == Decision::Continue && decision != Decision::Continue {
            if matches!(decision, Decision::Overdue(time) if self.stall.spares(&self.process, time))
            {
                return;
            }
            self.stall.close(&self.process);
            self.stopped = decision;
            match decision {
                Decision::Answered => self.answered = Some(Instant::now()),
                _ => self.process.stop(),
            }
        }
    }

    /// Whether a solver whose play was decided `since` has had its time to end by itself.
    pub fn has_had_grace(&self, since: Instant) -> bool {
        let waited = since.elapsed();
        waited > GRACE && waited > GRACE + self.process.usage().queued.min(MOST_QUEUED)
    }

    pub fn until_tick(&self) -> Duration {
        self.next_tick.saturating_duration_since(Instant::now())
    }

    /// Follows the process to its end. `decide` hears of its output and of each tick.
    pub fn follow(mut self, mut decide: impl FnMut(News) -> Result<Decision>) -> Result<Observed> {
        let mut exit = loop {
            if let Some(exit) = self.exit {
                break exit;
            }
            match self.poll()? {
                Some(News::Other) => {}
                Some(news) => self.decide(decide(news)?),
                None => sandbox::wait(&[&self.process], &[], &[], self.until_tick())?,
            }
        };
        (self.stall).conclude(&self.process, &exit, self.stopped != Decision::Continue);
        if self.stopped == Decision::Continue && exit.reason.is_from_outside() {
            std::thread::sleep(SIGNAL_SPREAD);
        }
        exit.include(self.peak_memory);
        Ok(Observed {
            exit,
            stopped: self.stopped,
            log: runtime_limits::without_notices(&self.log.into_text()),
            counters: self.counters.finish(),
        })
    }
}
