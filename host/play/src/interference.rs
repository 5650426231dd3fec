//! What the machine did to a play, which its solver must not be blamed for.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::job::Code;
use boardbench_model::cause::{FailureNote, ProcessEnding};
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::{Outcome, Verdict};

/// The unit in which Linux counts a core's idle time. A shorter wait cannot be told from none.
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// A wait that may have changed the play of any solver, however little it computed.
const LONG_WAIT: Duration = Duration::from_millis(100);
/// A disk with less room than this is full.
const LEAST_ROOM: u64 = 64 << 10;
/// What the system, and a shell that passes it on, call a write that found no room.
const NO_ROOM: [&str; 4] = [
    "No space left on device",
    "File too large",
    "File size limit exceeded",
    "SIGXFSZ",
];
/// What the system and runtimes say when the user has all the processes that are allowed.
const NO_PROCESSES: [&str; 5] = [
    "resource temporarily unavailable",
    "cannot fork",
    "can't start new thread",
    "unable to create native thread",
    "failed to create new os thread",
];

/// What the watchdog saw of the machine during one play.
#[derive(Clone, Copy, Default)]
pub struct Interference {
    /// For how long other work kept the solver from its core.
    pub waited: Duration,
    /// Whether the solver or its keeper was killed, and not by the watchdog.
    pub was_killed: bool,
    /// The bytes that the temporary folder could still take at the solver's end.
    pub room: Option<u64>,
}

/// Whether an error or a log says that no process could be started.
pub fn lacks_processes(words: &str) -> bool {
    let words = words.to_lowercase();
    NO_PROCESSES.iter().any(|phrase| words.contains(phrase))
}

/// The longest wait that excuses no timeout, since an idle machine has such waits too.
fn least_wait(limit: Duration) -> Duration {
    (limit / 100).max(Duration::from_millis(2))
}

/// The longest wait that is taken not to have changed a solved play. A solver that hardly used the
/// processor was not searching against the clock, unless a long wait kept it from starting.
fn harmless_wait(cpu_time: Duration, limit: Duration) -> Duration {
    let longest = if cpu_time < CLOCK_TICK {
        LONG_WAIT
    } else {
        CLOCK_TICK
    };
    longest.min(limit / 5)
}

/// Whether a solver that has taken `time`, past its limit, might have kept within it on a core of
/// its own.
pub fn excuses(waited: Duration, time: Duration, limit: Duration) -> bool {
    waited > least_wait(limit) && time.saturating_sub(waited) <= limit
}

impl Interference {
    /// Notes the wait in an outcome that it may have changed.
    pub fn mark(&self, outcome: &mut Outcome, limit: Duration) {
        let time = outcome.time;
        let waited = self.waited.min(time.saturating_sub(outcome.cpu_time));
        let matters = match outcome.verdict() {
            Verdict::Timeout => excuses(waited, time, limit),
            // A solver that watches the clock gives up before its time is out.
            Verdict::GaveUp => waited > limit / 10,
            Verdict::Ok => waited > time / 10 && waited > harmless_wait(outcome.cpu_time, limit),
            _ => false,
        };
        if matters {
            outcome.waited = waited;
            if let Err(failure) = &mut outcome.result {
                failure.notes.push(FailureNote::KeptWaiting(waited));
            }
        }
    }

    /// Fails if a solver may have failed for want of the room that its memory limit promises it.
    pub fn require_room(
        &self,
        (outcome, log): (&Outcome, &str),
        conditions: &Conditions,
        temporary: &Path,
    ) -> Result<()> {
        let (Some(failure), Some(room)) = (outcome.failure(), self.room) else {
            return Ok(());
        };
        let message = failure.cause.message().unwrap_or_default();
        let says = |words: &&str| log.contains(words) || message.contains(words);
        let found_no_room = NO_ROOM.iter().any(says)
            || failure.cause.ending() == Some(ProcessEnding::Signal("SIGXFSZ".into()));
        let is_short = room < LEAST_ROOM || (room < conditions.memory_limit && found_no_room);
        ensure!(
            !is_short || failure.verdict == Verdict::MemoryLimit,
            "a solver failed while the temporary folder {} was full: a file there could take only \
             {} KiB. That game has no verdict. Make room, set TMPDIR to another folder or raise \
             `ulimit -f`, and run the same command again",
            temporary.parent().unwrap_or(temporary).display(),
            room >> 10
        );
        Ok(())
    }
}

/// Fails if the run's temporary files or the solver's copy have been deleted, since then no outcome
/// can be trusted.
pub fn require_files(temporary: &Path, code: &Code) -> Result<()> {
    ensure!(
        temporary.exists(),
        "the temporary folder {} was emptied in mid-run. The games saved so far are safe: run the \
         same command again",
        temporary.display()
    );
    let copied = match code {
        Code::BuiltIn(_) => return Ok(()),
        Code::Library(path) => path,
        Code::Program(command) | Code::Assembly(command) => &command.folder,
    };
    ensure!(
        copied.exists(),
        "a solver's copy, {}, was deleted in mid-run. The games saved so far are safe: run the same \
         command again",
        copied.display()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The wait that is noted in a play with a limit of a second. Times are in milliseconds.
    fn noted(verdict: Verdict, [time, cpu_time, waited]: [u64; 3]) -> u128 {
        let mut outcome = Outcome::unplayed(verdict.because(""));
        if verdict == Verdict::Ok {
            outcome.result = Ok(0.0);
        }
        let ms = Duration::from_millis;
        outcome.time = ms(time);
        outcome.cpu_time = ms(cpu_time);
        let seen = Interference {
            waited: ms(waited),
            ..Interference::default()
        };
        seen.mark(&mut outcome, ms(1000));
        outcome.waited.as_millis()
    }

    #[test]
    fn a_wait_is_noted_only_where_it_may_have_changed_the_outcome() {
        assert_eq!(noted(Verdict::Timeout, [1020, 120, 900]), 900);
        assert_eq!(noted(Verdict::Timeout, [1020, 990, 30]), 30);
        assert_eq!(noted(Verdict::Timeout, [1320, 2, 300]), 0);
        assert_eq!(noted(Verdict::Timeout, [1900, 1010, 1000]), 0);
        assert_eq!(noted(Verdict::Timeout, [1003, 995, 5]), 0);
        assert_eq!(noted(Verdict::GaveUp, [990, 200, 790]), 790);
        assert_eq!(noted(Verdict::Ok, [900, 100, 800]), 800);
        assert_eq!(noted(Verdict::Ok, [30, 1, 29]), 0);
        assert_eq!(noted(Verdict::Ok, [40, 20, 20]), 20);
        assert_eq!(noted(Verdict::Ok, [40, 33, 7]), 0);
        assert_eq!(noted(Verdict::Ok, [400, 370, 30]), 0);
        assert_eq!(noted(Verdict::Crash, [900, 100, 800]), 0);
    }
}
