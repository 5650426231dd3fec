//! The watchdog: it starts a worker, holds it to the limits and gives the verdict.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::capped_log::Log;
use super::hidden::HiddenPaths;
use super::job::{Code, Job, Refusal};
use super::os::{Attachment, Bounds, Event, Exit, Launcher, Status};
use super::plugin::PluginSource;
use super::program::ProgramSource;
use crate::games::grid::Grid;
use crate::games::grid::referee::Referee;
use crate::model::board::BoardId;
use crate::model::conditions::Conditions;
use crate::model::outcome::{Failure, Outcome, Transcript, Verdict};
use crate::model::params::Params;
use crate::text::wording;

/// How often memory, the deadline and a request to stop are checked.
const TICK: Duration = Duration::from_millis(20);
/// A scheduler that ends a job signals its processes one by one. A worker that was killed from
/// outside is blamed only if the host is still wanted after this long.
const SIGNAL_SPREAD: Duration = Duration::from_millis(50);
/// What runtimes print when an allocation is refused outright, so that memory never grows.
const OUT_OF_MEMORY: [&str; 4] = [
    "memory allocation of",
    "std::bad_alloc",
    "MemoryError",
    "Cannot allocate memory",
];

const UNSTARTED: &str =
    "check that it is executable, and that its first line names an interpreter and has no CR";
const CONTAINED: &str =
    "it is contained: --allow-read PATH opens a file to it, and it can write in $TMPDIR";

/// Where a game's moves come from: a plugin's journal or a program's output.
pub(super) trait MoveSource {
    fn attachment(&self) -> Attachment;

    /// Takes what the solver wrote to an output of its own, and says whether that is enough.
    fn output(&mut self, _referee: &mut Referee, _bytes: &[u8]) -> Decision {
        Decision::Continue
    }

    /// Called every [`TICK`].
    fn tick(&mut self, referee: &mut Referee) -> Result<Decision>;

    /// Passes the last moves to the referee once the worker is gone. Gives the time to charge,
    /// and a failure that the moves or the worker's own words show.
    fn conclude(&mut self, referee: &mut Referee, exit: &Exit) -> Result<Conclusion>;
}

pub(super) struct Conclusion {
    pub time: Duration,
    pub failure: Option<Failure>,
    /// Whether the solver's code was still being loaded.
    pub loading: bool,
}

/// Whether a worker may go on, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decision {
    Continue,
    /// The game is decided.
    Done,
    /// The wall clock has passed the deadline, after this long.
    Overdue(Duration),
    OverMemory,
    Cancelled,
}

/// One core, on which games are played one after another.
pub struct Supervisor {
    launcher: Launcher,
    private: Arc<HiddenPaths>,
}

/// What the supervisor saw of a worker's life.
pub(super) struct Watched {
    pub exit: Exit,
    pub stopped: Decision,
    pub log: String,
    pub refusal: Option<Refusal>,
}

impl Supervisor {
    /// Pins the calling thread too, so that a solver's output is never read at the expense of
    /// another game. `temporary` is removed if the host dies.
    pub fn new(core: usize, temporary: &Path, private: Arc<HiddenPaths>) -> Result<Self> {
        let launcher = Launcher::new(core, temporary).context("cannot start a worker")?;
        Ok(Self { launcher, private })
    }

    /// Plays one game, or returns `None` as soon as `cancelled` says so.
    pub fn play(
        &mut self,
        (code, params): (&Code, &Params),
        (board, grid): (&BoardId, &Grid),
        conditions: &Conditions,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<(Outcome, Transcript)>> {
        let bounds = conditions.sandbox.as_deref().map(|allowed| Bounds {
            code,
            allowed,
            private: &self.private,
            memory_limit: conditions.memory_limit,
        });
        (self.launcher.contain(bounds.as_ref()))
            .context("cannot contain a worker; --no-sandbox plays without containment")?;
        let job = Job::new((code, params), (board, grid), conditions);
        let mut referee = Referee::new(grid)?;
        let mut source: Box<dyn MoveSource> = match code {
            Code::Program(_) => Box::new(ProgramSource::new(grid, conditions.time_limit)),
            _ => Box::new(PluginSource::new(grid, conditions.time_limit)?),
        };
        let watched = self.watch(&job, &mut *source, &mut referee, conditions, cancelled)?;
        if watched.stopped == Decision::Continue && watched.exit.status.is_from_outside() {
            std::thread::sleep(SIGNAL_SPREAD);
        }
        let mut conclusion = source.conclude(&mut referee, &watched.exit)?;
        match &watched.refusal {
            Some(Refusal::Host(cause)) => bail!("cannot set up a worker: {cause}"),
            Some(Refusal::Program(cause)) => {
                conclusion.failure = Some(Verdict::LoadError.because(cause).with_advice(UNSTARTED));
            }
            None => {}
        }
        if let Decision::Overdue(elapsed) = watched.stopped {
            conclusion.time = conclusion.time.max(elapsed);
        }
        let outcome = Outcome {
            time: conclusion.time,
            cpu_time: watched.exit.cpu_time,
            peak_memory: watched.exit.peak_memory,
            move_count: referee.move_count(),
            result: judge(conclusion, &watched, &referee, conditions)
                .map_err(|failure| with_advice(failure, conditions)),
        };
        if watched.stopped == Decision::Cancelled || (outcome.result.is_err() && cancelled()) {
            return Ok(None);
        }
        let transcript = Transcript {
            moves: referee.into_moves(),
            log: watched.log,
        };
        Ok(Some((outcome, transcript)))
    }

    fn watch(
        &mut self,
        job: &Job,
        source: &mut dyn MoveSource,
        referee: &mut Referee,
        conditions: &Conditions,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Watched> {
        let spawned = self.launcher.spawn(job, source.attachment());
        let mut process = spawned.context("cannot start a worker")?;
        let (mut log, mut stopped, mut peak_memory) = (Log::default(), Decision::Continue, 0);
        let mut next_tick = Instant::now() + TICK;
        loop {
            let mut decision = Decision::Continue;
            let patience = next_tick.saturating_duration_since(Instant::now());
            match process.next(patience).context("cannot run a worker")? {
                Event::Log(bytes) => log.push(bytes),
                Event::Output(bytes) if stopped == Decision::Continue => {
                    decision = source.output(referee, bytes);
                }
                Event::Output(_) | Event::Quiet => {}
                Event::Exited(mut exit) => {
                    exit.peak_memory = exit.peak_memory.max(peak_memory);
                    let (log, refusal) = (log.into_text(), process.refusal()?);
                    return Ok(Watched {
                        exit,
                        stopped,
                        log,
                        refusal,
                    });
                }
            }
            if Instant::now() >= next_tick {
                next_tick = Instant::now() + TICK;
                if stopped == Decision::Continue && decision == Decision::Continue {
                    peak_memory = process.memory(conditions.memory_limit).max(peak_memory);
                    decision = if cancelled() {
                        Decision::Cancelled
                    } else if peak_memory > conditions.memory_limit {
                        Decision::OverMemory
                    } else {
                        source.tick(referee)?
                    };
                }
            }
            if decision != Decision::Continue {
                stopped = decision;
                process.stop();
            }
        }
    }
}

/// A solver that stumbles on its containment looks like one with a bug.
fn with_advice(failure: Failure, conditions: &Conditions) -> Failure {
    let detail = failure.to_string();
    let refusals = ["Permission denied", "Operation not permitted"];
    let was_refused = refusals.iter().any(|it| detail.contains(it));
    match was_refused && conditions.sandbox.is_some() && failure.advice.is_none() {
        true => failure.with_advice(CONTAINED),
        false => failure,
    }
}

/// Where several things went wrong, the verdict names the one that explains the others.
pub(super) fn judge(
    Conclusion {
        time,
        failure,
        loading,
    }: Conclusion,
    Watched {
        exit, stopped, log, ..
    }: &Watched,
    referee: &Referee,
    conditions: &Conditions,
) -> Result<f64, Failure> {
    let when = || match loading {
        true => "while loading".to_owned(),
        false => format!("after {}", wording::count(referee.move_count(), "move")),
    };
    if exit.peak_memory > conditions.memory_limit {
        let (used, limit) = (
            exit.peak_memory >> 20,
            wording::exact_memory(conditions.memory_limit),
        );
        let detail = format!("used {used} MiB {}; the limit is {limit}", when());
        return Err(Verdict::MemoryLimit.because(detail));
    }
    if let Some(failure) = failure {
        return Err(failure);
    }
    if time > conditions.time_limit || matches!(stopped, Decision::Overdue(_)) {
        let (used, limit) = (
            wording::time(time),
            wording::exact_time(conditions.time_limit),
        );
        let detail = format!("used {used} {}; the limit is {limit}", when());
        return Err(Verdict::Timeout.because(detail));
    }
    referee.score(time).unwrap_or_else(|| {
        let mut last_lines = log
            .lines()
            .rev()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let is_refusal = |line: &&str| OUT_OF_MEMORY.iter().any(|words| line.contains(words));
        let refusal = (last_lines.clone().take(200).enumerate())
            // Only Rust's message may be followed by a long backtrace.
            .find(|(age, line)| {
                is_refusal(line) && (*age < 3 || line.starts_with(OUT_OF_MEMORY[0]))
            })
            .map(|(_, line)| line);
        let (verdict, words) = match refusal {
            Some(line) if exit.status != Status::Code(0) => (Verdict::MemoryLimit, Some(line)),
            _ => (Verdict::Crash, last_lines.next()),
        };
        let failure = verdict.because(format!("{} {}", exit.status, when()));
        Err(failure.with_words(words.map(|line| wording::excerpt(line, 120))))
    })
}
