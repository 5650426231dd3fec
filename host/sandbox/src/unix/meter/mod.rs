//! Measures the memory of a keeper's processes on Linux. That is done on their own core, so it must
//! take next to nothing from them, however large they are and however many files they have.
//!
//! A sample reads each process's counters, and goes on counting files where the last one stopped.
//! The counters give only a floor and a ceiling, since processes may share pages and map their
//! files. The exact size takes a walk through all their pages, which is slow. So a walk is made
//! when the ceiling passes the limit, and otherwise only when enough time has gone by since the
//! last.

mod files;
mod pages;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::{descendants, kernel};
use crate::memory::{Bulk, Memory};
use files::{Count, Files};
use pages::Counters;

/// After a sample, the next waits for this many times the processor time that it took.
const PAUSE_FACTOR: u32 = 150;
const MAX_PAUSE: Duration = Duration::from_secs(2);
/// The most directory entries that one sample examines.
const ENTRIES_PER_SAMPLE: usize = 32;
/// The time between walks that only refine the peak, for each resident MiB. It is a few hundred
/// times the cost of a walk.
const WAIT_PER_MIB: Duration = Duration::from_millis(4);
/// The factor on that time while the ceiling is close to the floor, so that a walk can add little.
const IDLE_WAIT_FACTOR: u32 = 8;
/// A floor this close to the ceiling is not worth refining.
const CLOSE_ENOUGH: u64 = 4 << 20;
/// If the machine loses this much free memory and disk, or the limit if that is more, the processes
/// are measured at once.
const SURGE: u64 = 256 << 20;

/// Measures the memory of one process and all that it starts.
pub struct Meter {
    scratch: Option<PathBuf>,
    /// The result of the last complete count of files.
    files: Files,
    /// The count that is in progress.
    count: Option<Count>,
    counters: HashMap<Pid, Counters>,
    /// The most that can be resident beside the files.
    ceiling: u64,
    next_sample: Instant,
    last_walk: Instant,
    /// The earliest time at which a ceiling past the limit causes another walk.
    next_limit_check: Instant,
    /// The most that the machine had free since the last surge.
    most_free: u64,
}

impl Meter {
    pub fn new(scratch: Option<&Path>) -> Self {
        let now = Instant::now();
        Self {
            scratch: scratch.map(Path::to_owned),
            files: Files::default(),
            count: None,
            counters: HashMap::new(),
            ceiling: 0,
            next_sample: now,
            last_walk: now,
            next_limit_check: now,
            most_free: 0,
        }
    }

    /// Samples the memory of the keeper's descendants. The result is never more than is in use, and
    /// is zero if no sample is due.
    pub fn measure(&mut self, keeper: Pid, limit: u64) -> Memory {
        let has_surged = self.has_surged(limit);
        if !has_surged && Instant::now() < self.next_sample {
            return Memory::default();
        }
        let ((), pause) = with_pause(|| self.sample(&descendants(keeper)));
        self.next_sample = Instant::now() + pause;
        let mut memory = self.estimate(limit, false);
        // A count in pieces is out of date, and may add up files that never were there together.
        if has_surged || memory.is_past(limit) {
            self.files = self.new_count().map(Count::finish).unwrap_or_default();
            self.sample(&descendants(keeper));
            memory = self.estimate(limit, true);
        }
        let is_stack = |&process: &Pid| pages::stack_size(process) > memory.bytes / 2;
        if memory.bytes > limit && self.counters.keys().any(is_stack) {
            memory.bulk = Bulk::Stack;
        }
        memory
    }

    /// What the processes have left in the scratch folder.
    pub fn left_behind(&mut self) -> Memory {
        self.count = None;
        self.counters.clear();
        self.new_count()
            .map_or_else(Memory::default, |count| count.finish().memory())
    }

    fn has_surged(&mut self, limit: u64) -> bool {
        let (_, memory) = kernel::total_and_free_memory();
        let disk = self
            .scratch
            .as_ref()
            .and_then(|folder| rustix::fs::statvfs(folder).ok());
        let free = memory
            .saturating_add(disk.map_or(0, |disk| disk.f_bfree.saturating_mul(disk.f_frsize)));
        let has_surged = self.most_free.saturating_sub(free) > limit.max(SURGE);
        if has_surged || free > self.most_free {
            self.most_free = free;
        }
        has_surged
    }

    fn new_count(&self) -> Option<Count> {
        let processes = self.counters.keys().copied().collect();
        Some(Count::new(self.scratch.as_ref()?, processes))
    }

    fn sample(&mut self, processes: &[Pid]) {
        let counters = processes
            .iter()
            .filter_map(|&process| Some((process, pages::counters(process)?)));
        let counters: HashMap<_, _> = counters.collect();
        let growth = counters.iter().map(|(process, now)| {
            // A fork starts with its parent's pages.
            let parent = now.forked_from.and_then(|parent| counters.get(&parent));
            let (resident, faulted) = match self.counters.get(process) {
                Some(before) => (before.resident, before.faulted),
                None => (parent.map_or(0, |parent| parent.resident), 0),
            };
            (now.resident.saturating_sub(resident)).max(now.faulted.saturating_sub(faulted))
        });
        let sum = counters.values().map(|process| process.resident).sum();
        self.ceiling = (self.ceiling + growth.sum::<u64>()).min(sum);
        self.counters = counters;

        self.count = self.count.take().or_else(|| self.new_count());
        if let Some(files) = self
            .count
            .as_mut()
            .and_then(|count| count.advance(ENTRIES_PER_SAMPLE))
        {
            self.files = files;
            self.count = None;
        }
    }

    /// The least memory that can be in use: it assumes that every page that may be shared is.
    fn floor(&self) -> u64 {
        let all = || self.counters.values();
        let started_anew = all().filter(|process| process.forked_from.is_none());
        let apart = started_anew.map(|process| process.anonymous).sum();
        let anonymous = all().map(|process| process.anonymous).fold(apart, u64::max);
        let mapped = all().map(|process| process.resident - process.anonymous);
        anonymous + mapped.fold(self.files.bytes, u64::max)
    }

    /// The memory in use. That is the cheap lower bound of [`Self::floor`], unless the processes may be
    /// past `limit` or an exact figure is due: then [`Self::walk`] counts their pages one by one.
    fn estimate(&mut self, limit: u64, is_urgent: bool) -> Memory {
        let mut bytes = self.floor();
        let stored = self.files.bytes;
        let sum: u64 = self.counters.values().map(|process| process.resident).sum();
        let may_exceed_limit = if is_urgent {
            sum + stored > limit
        } else {
            self.ceiling + stored > limit && Instant::now() >= self.next_limit_check
        };
        let is_idle = self.ceiling + stored <= bytes + CLOSE_ENOUGH;
        let wait = WAIT_PER_MIB * (sum >> 20) as u32 * if is_idle { IDLE_WAIT_FACTOR } else { 1 };
        let is_walk_due = self.last_walk.elapsed() > wait;
        if bytes <= limit
            && (may_exceed_limit || (is_walk_due && sum + stored > bytes + CLOSE_ENOUGH))
        {
            let (resident, pause) = with_pause(|| self.walk());
            self.ceiling = resident;
            self.last_walk = Instant::now();
            self.next_limit_check = self.last_walk + pause;
            bytes = bytes.max(resident + stored);
        }
        let bulk = self
            .files
            .incomplete
            .or((stored > bytes / 2).then_some(Bulk::Files));
        let bulk = bulk.unwrap_or_default();
        Memory { bytes, bulk }
    }

    /// The exact resident bytes, not counting the pages of counted files, by a walk through all
    /// pages.
    fn walk(&self) -> u64 {
        let counted = self.files.inodes().collect();
        let share = |(&process, counters): (&Pid, &Counters)| {
            let is_parent = |parent| pages::have_one_address_space(parent, process);
            if counters.forked_from.is_some_and(is_parent) {
                return 0;
            }
            // A process that hides its pages is charged for all of them.
            pages::proportional_size(process, &counted).unwrap_or(u64::MAX)
        };
        let resident =
            |(&process, _)| pages::counters(process).map_or(0, |counters| counters.resident);
        sum_of_shares(self.counters.iter(), share, resident)
    }
}

/// Sums the processes' shares of their pages. One that ends during the walk leaves its share to
/// those that are asked after it, so each share is capped by what its process holds at the end.
fn sum_of_shares<P: Copy>(
    processes: impl Iterator<Item = P>,
    share: impl Fn(P) -> u64,
    resident: impl Fn(P) -> u64,
) -> u64 {
    let shares: Vec<_> = processes.map(|process| (process, share(process))).collect();
    let held = |&(process, share): &(P, u64)| share.min(resident(process));
    shares.iter().map(held).sum()
}

/// Runs `work`, and returns its result and how long to pause before measuring again.
fn with_pause<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = kernel::own_cpu_time();
    let result = work();
    let pause = kernel::own_cpu_time().saturating_sub(started) * PAUSE_FACTOR;
    (result, pause.min(MAX_PAUSE))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn sharers_that_end_in_mid_walk_leave_their_pages_counted_once() {
        // Four processes share 120 pages. The first `ending` of them end once they are asked.
        for ending in 0..4 {
            let gone = Cell::new(0);
            let share = |process| {
                let sharers = 4 - gone.replace(ending.min(process + 1));
                120 / sharers
            };
            let resident = |process| if process < gone.get() { 0 } else { 120 };
            assert_eq!(sum_of_shares(0..4, share, resident), 120);
        }
    }
}
