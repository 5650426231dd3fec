//! Divides the time of a dialogue between the solver and the judge, which share a core.
//!
//! A silence that the solver ends is the solver's. One that the judge ends is free, since the
//! solver may have been waiting all along; if it was not, its processor time shows that.

use std::time::{Duration, Instant};

use boardbench_sandbox::Usage;

/// The time that each side of a dialogue has taken so far.
pub struct Clock {
    /// When either side last wrote.
    last_spoken: Instant,
    solvers_time: Duration,
    judges_time: Duration,
    has_judge_spoken_last: bool,
    /// The highest figures that have been seen for the solver's threads.
    usage: Usage,
}

impl Clock {
    /// A clock for a solver that `started` after the judge had taken `judges_time`.
    pub fn new(started: Instant, judges_time: Duration) -> Self {
        Self {
            last_spoken: started,
            solvers_time: Duration::ZERO,
            judges_time,
            has_judge_spoken_last: false,
            usage: Usage::default(),
        }
    }

    /// Charges the solver for the silence that it has just ended.
    pub fn solver_spoke(&mut self, now: Instant) {
        self.solvers_time += self.silence(now);
        self.last_spoken = now;
        self.has_judge_spoken_last = false;
    }

    /// Charges the judge for the silence that it has just ended.
    pub fn judge_spoke(&mut self, now: Instant) {
        self.judges_time += self.silence(now);
        self.last_spoken = now;
        self.has_judge_spoken_last = true;
    }

    /// Takes a new sample of the solver's usage. It can be lower than before, once a thread exits.
    pub fn note(&mut self, usage: Usage) {
        self.usage.cpu_time = self.usage.cpu_time.max(usage.cpu_time);
        self.usage.queued = self.usage.queued.max(usage.queued);
    }

    /// The time since either side wrote, which neither has been charged for yet.
    pub fn silence(&self, now: Instant) -> Duration {
        now - self.last_spoken
    }

    pub fn has_judge_spoken_last(&self) -> bool {
        self.has_judge_spoken_last
    }

    pub fn judges_time(&self) -> Duration {
        self.judges_time
    }

    /// What the solver is charged, if `silence` is its own too. The time for which the judge kept
    /// it from the core comes off: no more than the solver has queued, or than the judge has run.
    pub fn charge(&self, silence: Duration, judges_cpu_time: Duration) -> Duration {
        let kept_waiting = self.usage.queued.min(judges_cpu_time);
        let wall = (self.solvers_time + silence).saturating_sub(kept_waiting);
        wall.max(self.usage.cpu_time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solver_pays_for_its_own_silences_or_its_processor_time() {
        let start = Instant::now();
        let ms = Duration::from_millis;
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
