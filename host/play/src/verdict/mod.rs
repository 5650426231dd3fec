//! Decides the verdict of a play from what was observed of the solver, its answer and its judge.
//!
//! Every way of playing fills in an [`Observation`] and calls [`decide`], which does no I/O.

#[cfg(test)]
mod tests;

use std::time::Duration;

use boardbench_games::counters;
use boardbench_games::ending;
use boardbench_games::programs::{Judge, Ruling};
use boardbench_model::cause::{Cause, FailureNote, MemoryUse, SolverProgress};
use boardbench_model::conditions::Conditions;
use boardbench_model::numbers::Numbers;
use boardbench_model::outcome::{Failure, Outcome, Verdict};
use boardbench_model::text::wording;
use boardbench_sandbox::{Bulk, Exit, ExitReason, MOST_SCRATCH_FILES};

use crate::last_words;

/// The most characters of a solver's log that a failure quotes.
const LONGEST_QUOTE: usize = 200;

/// Everything that the verdict of a play depends on, apart from its limits.
#[derive(Clone)]
pub struct Observation {
    pub process: EndedProcess,
    /// The time that the solver is charged.
    pub time: Duration,
    pub answer: AnswerFacts,
    pub judge: JudgeFacts,
}

/// What the watchdog saw of a solver's process, once that is gone.
#[derive(Clone)]
pub struct EndedProcess {
    pub exit: Exit,
    /// Why the host stopped it. `None` if it ended by itself.
    pub stop: Option<Stop>,
    /// Whether the SIGTERM that the host sent at the time limit ended it, perhaps after its answer.
    pub has_obeyed_sigterm: bool,
    pub log: String,
    pub long_log: Option<Vec<u8>>,
    pub counters: Numbers,
}

/// Why the host stops a solver's process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Nothing more that it does can change the verdict, so it is killed at once.
    Unwanted,
    /// Its answer is complete or refused. It gets a moment to exit, so that its log is whole.
    Answered,
    /// The solver has taken this long, which is past its time limit.
    Overdue(Duration),
    OverMemory,
    /// The user or the run no longer wants the play, which then has no verdict.
    Cancelled,
}

/// What the host can tell from a solver's answer, without the judge's ruling on all of it.
#[derive(Clone)]
pub struct AnswerFacts {
    pub progress: SolverProgress,
    /// What ended the answer early: an illegal move, its length, or a plugin's report that it
    /// could not be loaded, gave up or panicked.
    pub fault: Option<Failure>,
    /// Whether `fault` is in a last line that has no newline.
    pub is_fault_in_unended_line: bool,
    /// Whether a plugin's process ended before the plugin had said that it was done.
    pub is_cut_short: bool,
    /// What the answer lacked when the solver ended, if the host can tell.
    pub missing: Option<FailureNote>,
}

/// What the game's judge, or the referee of a built-in game, made of an answer.
#[derive(Clone, Default)]
pub struct JudgeFacts {
    /// `None` if the judge was not asked, or if a built-in game is not over.
    pub ruling: Option<Ruling>,
    /// Whether the judge stopped listening by its own choice, and not because the solver had gone.
    pub has_hung_up: bool,
    /// Whether the game fails a solver whose answer is accepted, if the solver then ends badly.
    pub heeds_exit: bool,
    /// How long after its time limit the game still takes an answer, if it has a grace period.
    pub grace: Option<Duration>,
    /// Whether the solver was waiting for more input, and ended on being told that there is none.
    pub has_solver_ended_at_eof: bool,
}

/// The score of a play, or its failure. Where several things went wrong, the failure is the one
/// that explains the others, which is the first of:
///
/// 1. too much memory;
/// 2. a fault in the answer, unless it came late;
/// 3. too much time, or an end by SIGTERM without a legal answer;
/// 4. a crash that the judge's ruling does not override;
/// 5. the judge's refusal or error.
pub fn decide(observed: &Observation, limits: &Conditions) -> Result<f64, Failure> {
    if observed.process.exit.memory().is_past(limits.memory_limit) {
        return Err(observed.excess_of_memory(limits.memory_limit).into());
    }
    let is_late = observed.is_past(limits.time_limit) || observed.was_cut_off_by_sigterm();
    if let Some(fault) = observed.fault_that_counts(is_late) {
        return Err(fault.clone());
    }
    if is_late {
        return Err(observed.timeout(limits.time_limit));
    }
    let judge = &observed.judge;
    let Some(ruling) = &judge.ruling else {
        return Err(observed.crash());
    };
    let would_crash_count = match ruling {
        Ok(_) => judge.heeds_exit && !(judge.has_hung_up && judge.has_solver_ended_at_eof),
        // A judge that was still listening refused the answer because the solver had died.
        Err(_) => !judge.has_hung_up,
    };
    if would_crash_count && observed.has_crashed() {
        return Err(observed.crash());
    }
    ruling.clone()
}

/// Whether a play that has no ruling yet would be `ok` if the judge accepted its answer. If not,
/// the judge need not be asked.
pub fn depends_on_ruling(observed: &Observation, limits: &Conditions) -> bool {
    let mut accepted = observed.clone();
    accepted.judge.ruling = Some(Ok(0.0));
    decide(&accepted, limits).is_ok()
}

/// The cause for a plugin that reports a panic or an exception with this message.
pub fn cause_of_panic(at_move: Option<usize>, message: String) -> Cause {
    if last_words::is_out_of_memory(&message) {
        Cause::PanickedOutOfMemory { at_move, message }
    } else {
        Cause::Panicked { at_move, message }
    }
}

/// The cause for an assembly whose `Move` has thrown the exception in this message.
pub fn cause_of_exception(at_move: Option<usize>, message: String) -> Cause {
    if last_words::starts_out_of_memory_report(&message) {
        Cause::PanickedOutOfMemory { at_move, message }
    } else {
        Cause::Threw { at_move, message }
    }
}

impl Observation {
    /// The verdict under these limits, with the play's figures.
    pub fn outcome(&self, limits: &Conditions) -> Outcome {
        Outcome {
            result: decide(self, limits),
            time: self.time,
            cpu_time: self.process.exit.cpu_time,
            waited: Duration::ZERO,
            peak_memory: self.process.exit.peak_memory,
            move_count: match self.answer.progress {
                SolverProgress::Loading => 0,
                SolverProgress::Moves(count) | SolverProgress::Lines(count) => count,
            },
        }
    }

    /// Whether the solver took longer than `limit` and the game's grace period.
    fn is_past(&self, limit: Duration) -> bool {
        self.time > limit.saturating_add(self.judge.grace.unwrap_or_default())
            || matches!(self.process.stop, Some(Stop::Overdue(_)))
    }

    /// Whether the SIGTERM at the limit ended the solver before it had given a legal answer.
    fn was_cut_off_by_sigterm(&self) -> bool {
        let is_refused = |ruling: &Ruling| {
            let failure = ruling.as_ref().err();
            failure.is_some_and(|failure| failure.verdict == Verdict::IllegalMove)
        };
        let is_empty = self.answer.progress == SolverProgress::Lines(0);
        self.process.has_obeyed_sigterm
            && (is_empty || self.judge.ruling.as_ref().is_some_and(is_refused))
    }

    fn has_exited_with_zero(&self) -> bool {
        self.process.exit.reason == ExitReason::Code(0)
    }

    /// Whether the solver ended by itself, and not as it should have.
    fn has_crashed(&self) -> bool {
        let is_own_end = self.process.stop.is_none() && !self.process.has_obeyed_sigterm;
        is_own_end && (!self.has_exited_with_zero() || self.answer.is_cut_short)
    }

    fn fault_that_counts(&self, is_late: bool) -> Option<&Failure> {
        let fault = self.answer.fault.as_ref()?;
        // Half a line from a program that died while writing it is no illegal move.
        if self.answer.is_fault_in_unended_line && !self.has_exited_with_zero() {
            return None;
        }
        // The time ran out before a late move was made. A plugin that broke down broke down anyway.
        let is_about_moves = matches!(
            fault.verdict,
            Verdict::IllegalMove | Verdict::MoveLimit | Verdict::GaveUp
        );
        (!is_late || !is_about_moves).then_some(fault)
    }

    fn excess_of_memory(&self, limit: u64) -> Cause {
        let EndedProcess { exit, log, .. } = &self.process;
        let progress = self.answer.progress;
        let mostly = match exit.bulk {
            Bulk::TooManyFiles => {
                let limit = MOST_SCRATCH_FILES as u64;
                return Cause::TooManyFiles { limit, progress };
            }
            Bulk::HiddenFiles => return Cause::UnmeasurableFiles { progress },
            Bulk::Files => MemoryUse::ScratchFiles,
            Bulk::Stack => MemoryUse::Stack,
            // A stack can fill between two samples of the memory.
            Bulk::Resident if exit.reason.is_bad_access() || last_words::is_out_of_stack(log) => {
                MemoryUse::ProbablyStack
            }
            Bulk::Resident => MemoryUse::Heap,
        };
        Cause::OverMemory {
            used: exit.peak_memory,
            limit,
            mostly,
            progress,
        }
    }

    fn timeout(&self, limit: Duration) -> Failure {
        let cause = Cause::OverTime {
            used: self.time,
            limit,
            progress: self.answer.progress,
        };
        let note = match self.judge.ruling {
            Some(Ok(_)) if self.judge.has_hung_up && self.judge.heeds_exit => {
                Some(FailureNote::NoExit)
            }
            Some(Ok(score)) => Some(FailureNote::LateScore(score)),
            _ => self.answer.missing.clone(),
        };
        let note_of_grace = self.judge.grace.map(|grace| {
            if self.is_past(limit) {
                FailureNote::OutlivedGrace(grace)
            } else {
                FailureNote::DiedOfSigterm
            }
        });
        Failure::from(cause)
            .with_note(note_of_grace)
            .with_note(note)
    }

    /// The failure of a solver that ended too early or badly. It is a `memory-limit` if the
    /// solver's log blames an allocation.
    fn crash(&self) -> Failure {
        let log = &self.process.log;
        let ending = ending::of(self.process.exit.reason);
        let progress = self.answer.progress;
        let (failure, words) = if self.has_exited_with_zero() {
            // Its author may think that it has answered.
            let failure = Failure::from(Cause::EarlyExit { progress });
            let missing = self.answer.missing.clone();
            (failure.with_note(missing), last_words::fault(log))
        } else if let Some(line) = last_words::failed_allocation(log) {
            (
                Cause::AllocationFailed { ending, progress }.into(),
                Some(line),
            )
        } else {
            (
                Cause::of_crash(ending, progress).into(),
                last_words::fault(log),
            )
        };
        failure.with_words(words.map(|line| wording::excerpt(&line, LONGEST_QUOTE)))
    }
}

impl EndedProcess {
    /// A process that exited with status 0, and used and printed nothing.
    pub fn clean() -> Self {
        Self {
            exit: Exit {
                reason: ExitReason::Code(0),
                ..Exit::default()
            },
            stop: None,
            has_obeyed_sigterm: false,
            log: String::new(),
            long_log: None,
            counters: Numbers::new(),
        }
    }

    /// Adds what a judge that has ruled has counted to the solver's own counters.
    pub fn add_counters_of(&mut self, judge: &Judge<'_>) {
        self.counters = counters::combine(std::mem::take(&mut self.counters), judge.counters());
    }

    pub fn is_cancelled(&self) -> bool {
        self.stop == Some(Stop::Cancelled)
    }
}

impl AnswerFacts {
    /// An answer that got this far, and in which nothing is known to be wrong.
    pub fn new(progress: SolverProgress) -> Self {
        Self {
            progress,
            fault: None,
            is_fault_in_unended_line: false,
            is_cut_short: false,
            missing: None,
        }
    }
}

impl JudgeFacts {
    /// The facts of a built-in game, whose referee rules as soon as the game is over and does not
    /// care how the solver exits afterwards.
    pub fn of_referee(ruling: Option<Ruling>) -> Self {
        Self {
            has_hung_up: ruling.is_some(),
            ruling,
            ..Self::default()
        }
    }
}
