//! Plays a board again when the machine may have spoilt the play.

use std::io;
use std::sync::{PoisonError, RwLock};

use anyhow::Result;
use boardbench_games::ending::ProgramError;
use boardbench_model::outcome::{Outcome, Verdict};
use boardbench_model::transcript::Transcript;
use boardbench_play::lacks_processes;
use boardbench_sandbox::{self as sandbox, interrupt};

/// The most plays of one solver on one board. A solver may cause what looks like the machine's fault.
const MOST_ATTEMPTS: usize = 3;

/// A play that has ended.
pub struct Attempt {
    pub outcome: Outcome,
    pub transcript: Transcript,
    /// Whether the solver or its keeper was killed from outside.
    pub was_killed: bool,
}

/// All of a user's processes count against one limit, so one solver can use up those of the other
/// jobs. Work that found none left is done again while no other job works.
#[derive(Default)]
pub struct Turns(RwLock<()>);

impl Turns {
    /// Does `work` beside other threads' work, and again alone if it lacked processes. `is_spoilt`
    /// says whether a result that is no error shows such a lack.
    pub fn take<T>(
        &self,
        mut work: impl FnMut() -> Result<T>,
        is_spoilt: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let beside_others = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let done = work();
        drop(beside_others);
        if !done.as_ref().map_or_else(is_lack_of_processes, is_spoilt) {
            return done;
        }
        let _alone = self.0.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

/// Whether the host, or one of a game's programs, failed because no process could be started.
fn is_lack_of_processes(error: &anyhow::Error) -> bool {
    if let Some(ProgramError::Failed { output, .. }) = error.downcast_ref() {
        return lacks_processes(output);
    }
    matches!(error.downcast_ref(), Some(sandbox::Error::NoProcesses(_)))
        || error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::WouldBlock)
}

/// Calls `play` until the machine has not spoilt its result, or has done so too often, and returns
/// the last attempt. `play` must give up with `None` once the function that it is given says so.
pub fn settle(
    turns: &Turns,
    cancelled: &dyn Fn() -> bool,
    mut play: impl FnMut(&dyn Fn() -> bool) -> Result<Option<Attempt>>,
) -> Result<Option<Attempt>> {
    let mut attempts = 0;
    loop {
        // While the host is suspended nobody reads the solver's output, so that play is void.
        let resumptions = interrupt::resumptions();
        let is_void = || interrupt::resumptions() != resumptions;
        let played = turns.take(
            || play(&|| cancelled() || is_void()),
            |played| played.as_ref().is_some_and(Attempt::lacked_processes),
        )?;
        if is_void() && !cancelled() {
            continue;
        }
        attempts += 1;
        if attempts == MOST_ATTEMPTS || !played.as_ref().is_some_and(Attempt::is_doubtful) {
            return Ok(played);
        }
    }
}

impl Attempt {
    /// Whether the machine may have changed the outcome.
    fn is_doubtful(&self) -> bool {
        self.outcome.result.is_err() && (self.was_killed || self.outcome.was_kept_waiting())
    }

    /// Whether the solver or its judge failed, and said that it could start no process or thread.
    fn lacked_processes(&self) -> bool {
        let Some(failure) = self.outcome.failure() else {
            return false;
        };
        let said = [
            Some(&*self.transcript.log),
            failure.cause.message(),
            failure.words.as_deref(),
        ];
        failure.verdict != Verdict::MemoryLimit && said.into_iter().flatten().any(lacks_processes)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// How often a solver is played that times out, and is kept waiting in its first plays.
    fn plays(kept_waiting: usize) -> usize {
        let mut count = 0;
        let play = |_: &dyn Fn() -> bool| {
            count += 1;
            let mut outcome = Outcome::unplayed(Verdict::Timeout.because(""));
            outcome.waited = Duration::from_secs((count <= kept_waiting).into());
            Ok(Some(Attempt {
                outcome,
                transcript: Transcript::default(),
                was_killed: false,
            }))
        };
        assert!(settle(&Turns::default(), &|| false, play).is_ok());
        count
    }

    #[test]
    fn a_doubtful_timeout_is_played_again_but_not_without_end() {
        assert_eq!([0, 1, usize::MAX].map(plays), [1, 2, MOST_ATTEMPTS]);
    }
}
