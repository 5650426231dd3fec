//! Divides the time of a dialogue between the solver and the judge, which share a core.
//!
//! A silence that the solver ends is the solver's. One that the judge ends is free, since the
//! solver may have been waiting all along; if it was not, its processor time shows that.

use std::time::{Duration, Instant};

use boardbench_sandbox::Usage;

pub struct Clock {
    /// When either last spoke.
    since: Instant,
    solvers: Duration,
    judges: Duration,
    pub has_judge_spoken_last: bool,
    /// The most that has been seen of the solver's threads.
    usage: Usage,
}

impl Clock {
    /// `judges` is what the judge took before the solver started.
    pub fn new(started: Instant, judges: Duration) -> Self {
        Self {
            since: started,
            solvers: Duration::ZERO,
            judges,
            has_judge_spoken_last: false,
            usage: Usage::default(),
        }
    }

    pub fn solver_spoke(&mut self, now: Instant) {
        self.solvers += now - std::mem::replace(&mut self.since, now);
        self.has_judge_spoken_last = false;
    }

    pub fn judge_spoke(&mut self, now: Instant) {
        self.judges += now - std::mem::replace(&mut self.since, now);
        self.has_judge_spoken_last = true;
    }

    pub fn note(&mut self, usage: Usage) {
        self.usage.cpu_time = self.usage.cpu_time.max(usage.cpu_time);
        self.usage.queued = self.usage.queued.max(usage.queued);
    }

    /// The time since either spoke, which is nobody's yet.
    pub fn silence(&self, now: Instant) -> Duration {
        now - self.since
    }

    pub fn judges_time(&self) -> Duration {
        self.judges
    }

    /// What the solver is charged, if `silence` is its own too. The time for which the judge kept
    /// it from the core comes off: no more than the solver has queued, or than the judge has run.
    pub fn charge(&self, silence: Duration, judges_cpu_time: Duration) -> Duration {
        let kept_waiting = self.usage.queued.min(judges_cpu_time);
        let wall = (self.solvers + silence).saturating_sub(kept_waiting);
        wall.max(self.usage.cpu_time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solver_pays_for_its_own_silences_or_its_processor_time() {
        let (start, ms) = (Instant::now(), Duration::from_millis);
        let mut clock = Clock::new(start, ms(300));
        clock.judge_spoke(start + ms(1000));
        clock.solver_spoke(start + ms(1040));
        clock.solver_spoke(start + ms(1100));
        clock.judge_spoke(start + ms(2100));
        assert_eq!(clock.charge(Duration::ZERO, ms(30)), ms(100));
        assert_eq!(clock.judges_time(), ms(2300));

        let note = |clock: &mut Clock, cpu_time, queued| clock.note(Usage { cpu_time, queued });
        note(&mut clock, ms(10), ms(50));
        assert_eq!(clock.charge(Duration::ZERO, ms(30)), ms(70));
        assert_eq!(clock.charge(ms(5), ms(900)), ms(55));
        note(&mut clock, ms(800), ms(0));
        assert_eq!(clock.charge(Duration::ZERO, ms(900)), ms(800));
    }
}
