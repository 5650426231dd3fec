//! The verdicts that the watchdog gives, whatever the game.

use std::time::Duration;

use boardbench_sandbox::{Bulk, Exit, ExitReason, MOST_SCRATCH_FILES};

use super::last_words;
use boardbench_model::conditions::Conditions;
use boardbench_model::numbers::Numbers;
use boardbench_model::outcome::{Failure, Verdict};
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
        when: &str,
        conditions: &Conditions,
    ) -> Result<(), Failure> {
        if self.exit.memory().is_past(conditions.memory_limit) {
            return Err(Verdict::MemoryLimit.because(self.excess(when, conditions.memory_limit)));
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

    /// Which limit on memory was passed, and by what.
    fn excess(&self, when: &str, limit: u64) -> String {
        let part = match self.exit.bulk {
            Bulk::TooManyFiles => {
                return format!(
                    "had too many files in its scratch folder {when}; the limit is {},000 files",
                    MOST_SCRATCH_FILES / 1000
                );
            }
            Bulk::HiddenFiles => {
                return format!(
                    "had a folder in its scratch folder {when} that is closed or too deep, so \
                     that its files cannot be measured"
                );
            }
            Bulk::Files => ", most of it in scratch files",
            Bulk::Stack => ", most of it stack",
            // A stack may fill between two samples.
            Bulk::Resident if self.has_died_as_of_a_full_stack() => ", probably as stack",
            Bulk::Resident => "",
        };
        let (used, limit) = (
            self.exit.peak_memory.div_ceil(1 << 20),
            wording::exact_memory(limit),
        );
        format!("used {used} MiB {when}{part}; the limit is {limit}")
    }

    fn has_died_as_of_a_full_stack(&self) -> bool {
        self.exit.reason.is_bad_access() || last_words::is_out_of_stack(&self.log)
    }

    /// The failure of a solver that ended when it should not have, or not as it should have.
    pub fn crash(&self, when: &str) -> Failure {
        let reason = self.exit.reason;
        let (verdict, words) = match last_words::refused_allocation(&self.log) {
            Some(line) if reason != ExitReason::Code(0) => (Verdict::MemoryLimit, Some(line)),
            _ => (Verdict::Crash, last_words::cause(&self.log)),
        };
        let failure = verdict.because(format!("{reason} {when}"));
        failure.with_words(words.map(|line| wording::excerpt(&line, 200)))
    }
}

/// That of a plugin which says that it has caught a panic or an exception.
pub fn of_panic(message: &str) -> Verdict {
    match last_words::is_out_of_memory(message) {
        true => Verdict::MemoryLimit,
        false => Verdict::Crash,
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
            observed.excess("", 64 << 20).contains("as stack")
        };
        let logs = [
            "thread 'main' (7) has overflowed its stack\nfatal runtime error: stack overflow\n",
            "SUMMARY: AddressSanitizer: stack-overflow a.c:3 in descend\n==7==ABORTING\n",
            "the stack has 3 items\n",
        ];
        assert_eq!(logs.map(names_stack), [true, true, false]);
    }
}
