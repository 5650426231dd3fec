//! The watchdog: it starts a solver's process, holds it to the limits and gives the verdict.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardbench_sandbox::{self as sandbox, Event, Exit, ExitReason, Launcher, Process};

use super::capped_log::CappedLog;
use super::containments::Containments;
use super::hidden::HiddenPaths;
use super::job::{Code, Job};
use super::plugin::PluginSource;
use super::program::ProgramSource;
use super::source::{Conclusion, Decision, MoveSource};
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

/// One core, on which one play follows another.
pub struct Supervisor {
    launcher: Launcher,
    containments: Containments,
}

/// What the supervisor saw of a process's life.
pub(super) struct Observed {
    pub exit: Exit,
    pub stopped: Decision,
    pub log: String,
}

impl Supervisor {
    /// Pins the calling thread too, so that a solver's output is never read at the expense of
    /// another play. `temporary` is removed if the host dies.
    pub fn new(core: usize, temporary: &Path, hidden: Arc<HiddenPaths>) -> Result<Self> {
        let launcher = Launcher::new(core, temporary).context("cannot start a worker")?;
        let containments = Containments::new(hidden, temporary).context("cannot start a worker")?;
        Ok(Self {
            launcher,
            containments,
        })
    }

    /// Plays one board, or returns `None` as soon as `cancelled` says so.
    pub fn play(
        &mut self,
        (code, params): (&Code, &Params),
        (board, grid): (&BoardId, &Grid),
        conditions: &Conditions,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<(Outcome, Transcript)>> {
        let containment = self.containments.of(code, conditions);
        let job = Job::new((code, params), (board, grid), conditions);
        let mut referee = Referee::new(grid)?;
        let mut source: Box<dyn MoveSource> = match code {
            Code::Program(command) => Box::new(ProgramSource::new(grid, &job, command)),
            _ => Box::new(PluginSource::new(grid, conditions.time_limit)?),
        };
        let process = source.start(&mut self.launcher, &job, containment.as_ref());
        let watched = process.map_err(Into::into).and_then(|process| {
            let limit = conditions.memory_limit;
            watch(process, &mut *source, &mut referee, limit, cancelled)
        });
        let watched = match watched {
            Ok(watched) => watched,
            Err(error) => {
                let failure = failure_to_start(error, code)?;
                return Ok(Some((Outcome::unplayed(failure), Transcript::default())));
            }
        };
        if watched.stopped == Decision::Continue && watched.exit.reason.is_from_outside() {
            std::thread::sleep(SIGNAL_SPREAD);
        }
        let mut conclusion = source.conclude(&mut referee, &watched.exit)?;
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
}

fn watch(
    mut process: Process<'_>,
    source: &mut dyn MoveSource,
    referee: &mut Referee,
    memory_limit: u64,
    cancelled: &dyn Fn() -> bool,
) -> Result<Observed> {
    let (mut log, mut stopped, mut peak_memory) = (CappedLog::default(), Decision::Continue, 0);
    let mut next_tick = Instant::now() + TICK;
    loop {
        let mut decision = Decision::Continue;
        match process.poll()? {
            Some(Event::Log(bytes)) => log.push(&bytes),
            Some(Event::Output(bytes)) if stopped == Decision::Continue => {
                decision = source.output(referee, &bytes);
            }
            Some(Event::Output(_)) => {}
            Some(Event::Exited(mut exit)) => {
                exit.peak_memory = exit.peak_memory.max(peak_memory);
                let log = log.into_text();
                return Ok(Observed { exit, stopped, log });
            }
            None if Instant::now() < next_tick => {
                let patience = next_tick.saturating_duration_since(Instant::now());
                sandbox::wait(&[&process], &[], &[], patience)?;
                // What woke it is read before any limit is checked.
                continue;
            }
            None => {}
        }
        if Instant::now() >= next_tick {
            next_tick = Instant::now() + TICK;
            if stopped == Decision::Continue && decision == Decision::Continue {
                peak_memory = process.memory(memory_limit).max(peak_memory);
                decision = if cancelled() {
                    Decision::Cancelled
                } else if peak_memory > memory_limit {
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

/// A program that cannot be started is the solver's failure. Any other error ends the run.
fn failure_to_start(error: anyhow::Error, code: &Code) -> Result<Failure> {
    match (error.downcast_ref(), code) {
        (Some(sandbox::Error::Program(cause)), Code::Program(command)) => {
            let cause = format!("cannot start {}: {cause}", command.executable.display());
            Ok(Verdict::LoadError.because(cause).with_advice(UNSTARTED))
        }
        (Some(sandbox::Error::Containment(_)), _) => {
            Err(error.context("cannot contain a worker; --no-sandbox plays without containment"))
        }
        _ => Err(error.context("cannot run a worker")),
    }
}

/// A solver that stumbles on its containment looks like one with a bug.
fn with_advice(failure: Failure, conditions: &Conditions) -> Failure {
    let detail = failure.to_string();
    let refusals = ["Permission denied", "Operation not permitted"];
    let was_refused = refusals.iter().any(|it| detail.contains(it));
    match was_refused && conditions.sandbox.is_some() {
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
    Observed { exit, stopped, log }: &Observed,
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
            Some(line) if exit.reason != ExitReason::Code(0) => (Verdict::MemoryLimit, Some(line)),
            _ => (Verdict::Crash, last_lines.next()),
        };
        let failure = verdict.because(format!("{} {}", exit.reason, when()));
        Err(failure.with_words(words.map(|line| wording::excerpt(line, 120))))
    })
}
