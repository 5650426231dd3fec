//! Plays a board again when the machine may have spoilt the play.

use std::sync::{PoisonError, RwLock};

use anyhow::Result;
use boardbench_sandbox::interrupt;

use boardbench_model::outcome::{Outcome, Verdict};
use boardbench_model::transcript::Transcript;
use boardbench_play::lacks_processes;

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
    /// `is_spoilt` says that the work lacked processes, though it gave no error.
    pub fn take<T>(
        &self,
        mut work: impl FnMut() -> Result<T>,
        is_spoilt: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let beside_others = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let done = work();
        drop(beside_others);
        let lacked = |error: &anyhow::Error| lacks_processes(&format!("{error:#}"));
        if !done.as_ref().map_or_else(lacked, is_spoilt) {
            return done;
        }
        let _alone = self.0.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

/// The play that counts. `play` gives up with `None` once the function that it is given says so.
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
    fn is_doubtful(&self) -> bool {
        self.outcome.result.is_err() && (self.was_killed || self.outcome.was_kept_waiting())
    }

    fn lacked_processes(&self) -> bool {
        let is_cut_short = ![Verdict::Ok, Verdict::MemoryLimit].contains(&self.outcome.verdict());
        let detail = || self.outcome.detail().unwrap_or_default();
        is_cut_short && (lacks_processes(&self.transcript.log) || lacks_processes(&detail()))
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
