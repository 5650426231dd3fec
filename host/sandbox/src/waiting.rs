//! Measures how long other work has kept a process from its core.
//!
//! The kernel's count of each thread's time in the run queue will not do: threads also queue behind
//! their own siblings, and the count is lost when a thread ends. So this takes the time for which
//! the process wanted the core, less the time for which it had it. That is sampled, and is capped
//! by a second figure that is about zero on an idle machine: the time that the core gave to other
//! work.

use std::time::{Duration, Instant};

use crate::process::Process;
use crate::system::load;

/// Samples are at least the process's age divided by this apart, so that they cost it very little.
const SAMPLE_SPACING: u32 = 50;

/// Measures one process's wait for its core. Use it on the thread that started the process.
pub struct Waiting {
    last_sample: Instant,
    /// For how long the process has been running or ready to run, going by the samples.
    wanted: Duration,
    /// Whether the process is known to have run since the last sample.
    has_run: bool,
    /// The core's idle time plus this thread's CPU time, at the first sample. A process that ends
    /// before that sample pays for no measuring.
    baseline: Option<Duration>,
    /// For how long the core has been busy, but not with this thread.
    busy: Duration,
    /// The CPU time of processes that belong to the same play, such as the judge. It is not counted
    /// as other work.
    pub excused: Duration,
}

impl Waiting {
    /// Starts to measure, from the moment at which `process` started.
    pub fn new(process: &Process<'_>) -> Self {
        Self {
            last_sample: process.started,
            wanted: Duration::ZERO,
            has_run: false,
            baseline: None,
            busy: Duration::ZERO,
            excused: Duration::ZERO,
        }
    }

    /// Records that the process has run, as its output or its exit shows.
    pub fn note_life(&mut self) {
        self.has_run = true;
    }

    /// Takes a sample if one is due. Call it every few milliseconds.
    pub fn look(&mut self, process: &Process<'_>) {
        if self.last_sample.elapsed() < process.started.elapsed() / SAMPLE_SPACING {
            return;
        }
        self.sample(process);
    }

    /// The first value of `baseline`. Up to now, the core is taken to have been idle whenever the
    /// process did not want it.
    fn first_baseline(&self, process: &Process<'_>) -> Option<Duration> {
        let unwanted = (self.last_sample - process.started).saturating_sub(self.wanted);
        Some(load::idle_and_own_time()?.saturating_sub(unwanted))
    }

    fn sample(&mut self, process: &Process<'_>) {
        let now = Instant::now();
        if std::mem::take(&mut self.has_run) || process.wants_core() {
            self.wanted += now - self.last_sample;
        }
        self.last_sample = now;
        self.baseline = self.baseline.or_else(|| self.first_baseline(process));
    }

    /// Takes a sample and updates the core's busy time. Call it before [`Self::total`].
    pub fn settle(&mut self, process: &Process<'_>) {
        self.sample(process);
        if let Some((now, before)) = load::idle_and_own_time().zip(self.baseline) {
            let age = self.last_sample - process.started;
            self.busy = age.saturating_sub(now.saturating_sub(before));
        }
    }

    /// How long other work has kept the process from its core, given the CPU time that the process
    /// has had. Zero where the system does not say.
    pub fn total(&self, cpu_time: Duration) -> Duration {
        let contested = self.wanted.min(self.busy.saturating_sub(self.excused));
        contested.saturating_sub(cpu_time)
    }

    /// The [`total`](Self::total) so far, for a process that is still running.
    pub fn so_far(&mut self, process: &Process<'_>) -> Duration {
        self.settle(process);
        self.total(process.cpu_time())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The total wait for these figures. All are in milliseconds.
    fn total([wanted, busy, excused, cpu_time]: [u64; 4]) -> u128 {
        let waiting = Waiting {
            last_sample: Instant::now(),
            wanted: Duration::from_millis(wanted),
            has_run: false,
            baseline: None,
            busy: Duration::from_millis(busy),
            excused: Duration::from_millis(excused),
        };
        waiting.total(Duration::from_millis(cpu_time)).as_millis()
    }

    #[test]
    fn only_other_work_on_a_wanted_core_counts_as_waiting() {
        let beside_other_work = [900, 900, 0, 100];
        let asleep = [2, 900, 0, 2];
        let beside_its_judge = [900, 900, 800, 100];
        let chatting = [900, 100, 0, 100];
        assert_eq!(total(beside_other_work), 800);
        assert_eq!([asleep, beside_its_judge, chatting].map(total), [0; 3]);
    }
}
