//! The verdicts that the watchdog gives, whatever the game.

use std::time::Duration;

use boardbench_sandbox::{Bulk, Exit, ExitReason, MOST_SCRATCH_FILES};

use super::last_words;
use boardbench_games::ending;
use boardbench_model::cause::{Cause, MemoryUse, Progress};
use boardbench_model::conditions::Conditions;
use boardbench_model::numbers::Numbers;
use boardbench_model::outcome::Failure;
use boardbench_model::text::wording;

/// Whether a process may go on, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Continue,
    /// The play is decided.
    Done,
    /// The same, but the process may first end by itself, so that its log is whole.
    Answered,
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
        progress: Progress,
        conditions: &Conditions,
    ) -> Result<(), Failure> {
        if self.exit.memory().is_past(conditions.memory_limit) {
            return Err(self.excess(progress, conditions.memory_limit).into());
        }
        own.map_or(Ok(()), Err)?;
        if time > conditions.time_limit || matches!(self.stopped, Decision::Overdue(_)) {
            return Err(Cause::OverTime {
                used: time,
                limit: conditions.time_limit,
                progress,
            }
            .into());
        }
        Ok(())
    }

    /// Which limit on memory was passed, and by what.
    fn excess(&self, progress: Progress, limit: u64) -> Cause {
        let mostly = match self.exit.bulk {
            Bulk::TooManyFiles => {
                return Cause::TooManyFiles {
                    limit: MOST_SCRATCH_FILES as u64,
                    progress,
                };
            }
            Bulk::HiddenFiles => return Cause::UnmeasurableFiles { progress },
            Bulk::Files => MemoryUse::ScratchFiles,
            Bulk::Stack => MemoryUse::Stack,
            // A stack may fill between two samples.
            Bulk::Resident if self.has_died_as_of_a_full_stack() => MemoryUse::ProbablyStack,
            Bulk::Resident => MemoryUse::Heap,
        };
        Cause::OverMemory {
            used: self.exit.peak_memory,
            limit,
            mostly,
            progress,
        }
    }

    fn has_died_as_of_a_full_stack(&self) -> bool {
        self.exit.reason.is_bad_access() || last_words::is_out_of_stack(&self.log)
    }

    /// The failure of a solver that ended when it should not have, or not as it should have.
    pub fn crash(&self, progress: Progress) -> Failure {
        let ending = ending::of(self.exit.reason);
        let (cause, words) = match last_words::refused_allocation(&self.log) {
            Some(line) if self.exit.reason != ExitReason::Code(0) => {
                (Cause::AllocationFailed { ending, progress }, Some(line))
            }
            _ => (
                Cause::of_crash(ending, progress),
                last_words::cause(&self.log),
            ),
        };
        Failure::from(cause).with_words(words.map(|line| wording::excerpt(&line, 200)))
    }
}

/// The cause for a plugin which says that it has caught a panic or an exception.
pub fn of_panic(at_move: Option<usize>, message: String) -> Cause {
    if last_words::is_out_of_memory(&message) {
        Cause::PanickedOutOfMemory { at_move, message }
    } else {
        Cause::Panicked { at_move, message }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_that_no_sample_saw_is_known_by_its_runtimes_last_words() {
        let names_stack = |log: &str| {
            let observed = Observed {
                exit: Exit::default(),
                stopped: Decision::Continue,
                log: log.to_owned(),
                counters: Numbers::new(),
            };
            observed
                .excess(Progress::Loading, 64 << 20)
                .to_string()
                .contains("as stack")
        };
        let logs = [
            "thread 'main' (7) has overflowed its stack\nfatal runtime error: stack overflow\n",
            "SUMMARY: AddressSanitizer: stack-overflow a.c:3 in descend\n==7==ABORTING\n",
            "the stack has 3 items\n",
        ];
        assert_eq!(logs.map(names_stack), [true, true, false]);
    }
}
