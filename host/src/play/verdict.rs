//! The verdicts that the watchdog gives, whatever the game.

use std::time::Duration;

use boardbench_sandbox::{Exit, ExitReason};

use crate::model::conditions::Conditions;
use crate::model::numbers::Numbers;
use crate::model::outcome::{Failure, Verdict};
use crate::text::wording;

/// What runtimes print when an allocation is refused outright, so that memory never grows.
const OUT_OF_MEMORY: [&str; 4] = [
    "memory allocation of",
    "std::bad_alloc",
    "MemoryError",
    "Cannot allocate memory",
];

const CONTAINED: &str =
    "it is contained: --allow-read PATH opens a file to it, and it can write in $TMPDIR";

/// Whether a process may go on, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Continue,
    /// The play is decided.
    Done,
    /// The wall clock has passed the deadline, after this long.
    Overdue(Duration),
    OverMemory,
    Cancelled,
}

/// What the watchdog saw of a process's life.
pub struct Observed {
    pub exit: Exit,
    pub stopped: Decision,
    pub log: String,
    pub counters: Numbers,
}

impl Observed {
    /// Where several things went wrong, the verdict names the one that explains the others. `own`
    /// is a failure that the solver's moves or words show, and `when` says how far it got.
    pub fn within_limits(
        &self,
        own: Option<Failure>,
        time: Duration,
        when: &str,
        conditions: &Conditions,
    ) -> Result<(), Failure> {
        if self.exit.peak_memory > conditions.memory_limit {
            let used = self.exit.peak_memory >> 20;
            let limit = wording::exact_memory(conditions.memory_limit);
            let cause = format!("used {used} MiB {when}; the limit is {limit}");
            return Err(Verdict::MemoryLimit.because(cause));
        }
        own.map_or(Ok(()), Err)?;
        if time > conditions.time_limit || matches!(self.stopped, Decision::Overdue(_)) {
            let (used, limit) = (
                wording::time(time),
                wording::exact_time(conditions.time_limit),
            );
            let cause = format!("used {used} {when}; the limit is {limit}");
            return Err(Verdict::Timeout.because(cause));
        }
        Ok(())
    }

    /// The failure of a solver that ended when it should not have, or not as it should have.
    pub fn crash(&self, when: &str) -> Failure {
        let lines = self.log.lines().rev().map(str::trim);
        let mut last_lines = lines.filter(|line| !line.is_empty());
        let is_refusal = |line: &&str| OUT_OF_MEMORY.iter().any(|words| line.contains(words));
        let refusal = (last_lines.clone().take(200).enumerate())
            // Only Rust's message may be followed by a long backtrace.
            .find(|(age, line)| {
                is_refusal(line) && (*age < 3 || line.starts_with(OUT_OF_MEMORY[0]))
            })
            .map(|(_, line)| line);
        let reason = self.exit.reason;
        let (verdict, words) = match refusal {
            Some(line) if reason != ExitReason::Code(0) => (Verdict::MemoryLimit, Some(line)),
            _ => (Verdict::Crash, last_lines.next()),
        };
        let failure = verdict.because(format!("{reason} {when}"));
        failure.with_words(words.map(|line| wording::excerpt(line, 120)))
    }
}

/// A solver that stumbles on its containment looks like one with a bug.
pub fn with_advice(failure: Failure, conditions: &Conditions) -> Failure {
    let detail = failure.to_string();
    let refusals = ["Permission denied", "Operation not permitted"];
    let was_refused = refusals.iter().any(|it| detail.contains(it));
    match was_refused && conditions.sandbox.is_some() && failure.verdict != Verdict::JudgeError {
        true => failure.with_advice(CONTAINED),
        false => failure,
    }
}
