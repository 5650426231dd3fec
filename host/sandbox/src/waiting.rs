//! Measures how long other work has kept a process from its core.
//!
//! The kernel's count of each thread's time in the queue will not do: threads also queue behind
//! their own siblings, and the count goes with a thread. So this takes the time for which the
//! process wanted the core, less the time for which it had it. That is sampled, and is held to a
//! second figure that is about zero on an idle machine: the time that the core gave to strangers.

use std::time::{Duration, Instant};

use crate::process::Process;
use crate::system::load;

/// Looks are at least this part of the process's age apart, so that they cost it next to nothing.
const SPACING: u32 = 50;

/// For use on the thread that started the process.
pub struct Waiting {
    last_look: Instant,
    wanted: Duration,
    /// Whether it is known to have run since the last look.
    has_run: bool,
    /// The core's idle time plus this thread's processor time, at the first look. A process that ends
    /// before that pays for no measuring.
    baseline: Option<Duration>,
    /// For how long the core has been busy, but not with this thread.
    busy: Duration,
    /// The processor time of others that are no strangers, such as the process's partner.
    pub excused: Duration,
}

impl Waiting {
    /// It counts from the process's start.
    pub fn new(process: &Process<'_>) -> Self {
        Self {
            last_look: process.started,
            wanted: Duration::ZERO,
            has_run: false,
            baseline: None,
            busy: Duration::ZERO,
            excused: Duration::ZERO,
        }
    }

    /// Call when the process has shown a sign of life, such as output or its exit.
    pub fn note_life(&mut self) {
        self.has_run = true;
    }

    /// Call every few milliseconds.
    pub fn look(&mut self, process: &Process<'_>) {
        if self.last_look.elapsed() < process.started.elapsed() / SPACING {
            return;
        }
        self.sample(process);
    }

    /// So far the core is taken to have been idle whenever the process did not want it.
    fn first_baseline(&self, process: &Process<'_>) -> Option<Duration> {
        let unwanted = (self.last_look - process.started).saturating_sub(self.wanted);
        Some(load::idle_and_own_time()?.saturating_sub(unwanted))
    }

    fn sample(&mut self, process: &Process<'_>) {
        let now = Instant::now();
        if std::mem::take(&mut self.has_run) || process.wants_core() {
            self.wanted += now - self.last_look;
        }
        self.last_look = now;
        self.baseline = self.baseline.or_else(|| self.first_baseline(process));
    }

    /// Brings the figures up to this moment. Call before [`Self::total`].
    pub fn settle(&mut self, process: &Process<'_>) {
        self.sample(process);
        if let Some((now, before)) = load::idle_and_own_time().zip(self.baseline) {
            let age = self.last_look - process.started;
            self.busy = age.saturating_sub(now.saturating_sub(before));
        }
    }

    /// Given the processor time that the process has had. Zero where the system does not say.
    pub fn total(&self, cpu_time: Duration) -> Duration {
        let contested = self.wanted.min(self.busy.saturating_sub(self.excused));
        contested.saturating_sub(cpu_time)
    }

    /// The total of a process that still runs.
    pub fn so_far(&mut self, process: &Process<'_>) -> Duration {
        self.settle(process);
        self.total(process.cpu_time())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All in milliseconds.
    fn total([wanted, busy, excused, cpu_time]: [u64; 4]) -> u128 {
        let waiting = Waiting {
            last_look: Instant::now(),
            wanted: Duration::from_millis(wanted),
            has_run: false,
            baseline: None,
            busy: Duration::from_millis(busy),
            excused: Duration::from_millis(excused),
        };
        waiting.total(Duration::from_millis(cpu_time)).as_millis()
    }

    #[test]
    fn only_a_stranger_on_a_core_that_is_wanted_makes_a_wait() {
        let (beside_strangers, asleep) = ([900, 900, 0, 100], [2, 900, 0, 2]);
        let (beside_its_judge, chatting) = ([900, 900, 800, 100], [900, 100, 0, 100]);
        assert_eq!(total(beside_strangers), 800);
        assert_eq!([asleep, beside_its_judge, chatting].map(total), [0; 3]);
    }
}
