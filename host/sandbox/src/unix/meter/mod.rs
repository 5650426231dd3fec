//! Measures the memory of a keeper's processes on Linux. That is done on their own core, so it must
//! take next to nothing from them, however large they are and however many files they have.
//!
//! A sample reads each process's counters, and goes on counting files where the last one stopped.
//! The counters give a floor and a ceiling, since processes may share pages and map their files.
//! Only a walk through all their pages gives the size between, so that is made when the ceiling
//! passes the limit, and otherwise when enough time has gone by to pay for it.

mod files;
mod pages;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::{descendants, kernel};
use crate::memory::{Bulk, Memory};
use files::{Count, Files};
use pages::Glance;

/// After a sample, the next waits for this many times the processor time that it took.
const REST: u32 = 150;
const LONGEST_REST: Duration = Duration::from_secs(2);
/// The names that one sample looks at.
const NAMES_IN_A_SAMPLE: usize = 32;
/// A walk that only refines the peak waits this long for each MiB: a few hundred times its cost.
const WAIT_PER_MIB: Duration = Duration::from_millis(4);
/// It waits this many times longer if the ceiling is no higher than the floor.
const WAIT_IF_IDLE: u32 = 8;
/// A floor this close to the ceiling is not worth refining.
const CLOSE_ENOUGH: u64 = 4 << 20;
/// No rest is kept once the machine has lost this much free space, or the limit if that is more.
const SURGE: u64 = 256 << 20;

/// For one process, with all that it starts.
pub struct Meter {
    scratch: Option<PathBuf>,
    /// The last complete count, and the one under way.
    files: Files,
    count: Option<Count>,
    glances: HashMap<Pid, Glance>,
    /// The most that can be resident beside the files.
    ceiling: u64,
    next_sample: Instant,
    walked: Instant,
    /// When a ceiling past the limit is next worth a walk, after one that proved too high.
    next_alarm: Instant,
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
            glances: HashMap::new(),
            ceiling: 0,
            next_sample: now,
            walked: now,
            next_alarm: now,
            most_free: 0,
        }
    }

    /// Never more than is in use, and nothing while it rests.
    pub fn measure(&mut self, keeper: Pid, limit: u64) -> Memory {
        let has_surged = self.has_surged(limit);
        if !has_surged && Instant::now() < self.next_sample {
            return Memory::default();
        }
        let ((), rest) = with_rest(|| self.sample(&descendants(keeper)));
        self.next_sample = Instant::now() + rest;
        let mut memory = self.estimate(limit, false);
        // A count in pieces is out of date, and may add up files that never were there together.
        if has_surged || memory.is_past(limit) {
            self.files = self.new_count().map(Count::finish).unwrap_or_default();
            self.sample(&descendants(keeper));
            memory = self.estimate(limit, true);
        }
        let is_stack = |&process: &Pid| pages::stack(process) > memory.bytes / 2;
        if memory.bytes > limit && self.glances.keys().any(is_stack) {
            memory.bulk = Bulk::Stack;
        }
        memory
    }

    /// What the processes have left in the scratch folder.
    pub fn left_behind(&mut self) -> Memory {
        (self.count, self.glances) = Default::default();
        (self.new_count()).map_or_else(Memory::default, |it| it.finish().memory())
    }

    fn has_surged(&mut self, limit: u64) -> bool {
        let (_, memory) = kernel::total_and_free_memory();
        let disk = (self.scratch.as_ref()).and_then(|it| rustix::fs::statvfs(it).ok());
        let free =
            memory.saturating_add(disk.map_or(0, |it| it.f_bfree.saturating_mul(it.f_frsize)));
        let has_surged = self.most_free.saturating_sub(free) > limit.max(SURGE);
        if has_surged || free > self.most_free {
            self.most_free = free;
        }
        has_surged
    }

    fn new_count(&self) -> Option<Count> {
        let processes = self.glances.keys().copied().collect();
        Some(Count::new(self.scratch.as_ref()?, processes))
    }

    fn sample(&mut self, processes: &[Pid]) {
        let glances = processes
            .iter()
            .filter_map(|&it| Some((it, pages::glance(it)?)));
        let glances: HashMap<_, _> = glances.collect();
        let growth = glances.iter().map(|(process, now)| {
            // A fork starts with its parent's pages.
            let parent = now.forked_from.and_then(|it| glances.get(&it));
            let (resident, faulted) = match self.glances.get(process) {
                Some(before) => (before.resident, before.faulted),
                None => (parent.map_or(0, |it| it.resident), 0),
            };
            (now.resident.saturating_sub(resident)).max(now.faulted.saturating_sub(faulted))
        });
        let sum = glances.values().map(|it| it.resident).sum();
        self.ceiling = (self.ceiling + growth.sum::<u64>()).min(sum);
        self.glances = glances;

        self.count = self.count.take().or_else(|| self.new_count());
        if let Some(files) = (self.count.as_mut()).and_then(|it| it.advance(NAMES_IN_A_SAMPLE)) {
            (self.files, self.count) = (files, None);
        }
    }

    /// As if every page that may be shared were.
    fn floor(&self) -> u64 {
        let all = || self.glances.values();
        let started_anew = all().filter(|it| it.forked_from.is_none());
        let apart = started_anew.map(|it| it.anonymous).sum();
        let anonymous = all().map(|it| it.anonymous).fold(apart, u64::max);
        let mapped = all().map(|it| it.resident - it.anonymous);
        anonymous + mapped.fold(self.files.bytes, u64::max)
    }

    fn estimate(&mut self, limit: u64, is_urgent: bool) -> Memory {
        let (mut bytes, stored) = (self.floor(), self.files.bytes);
        let sum: u64 = self.glances.values().map(|it| it.resident).sum();
        let is_alarming = match is_urgent {
            true => sum + stored > limit,
            false => self.ceiling + stored > limit && Instant::now() >= self.next_alarm,
        };
        let is_idle = self.ceiling + stored <= bytes + CLOSE_ENOUGH;
        let wait = WAIT_PER_MIB * (sum >> 20) as u32 * if is_idle { WAIT_IF_IDLE } else { 1 };
        let is_paid_for = self.walked.elapsed() > wait;
        if bytes <= limit && (is_alarming || (is_paid_for && sum + stored > bytes + CLOSE_ENOUGH)) {
            let (resident, rest) = with_rest(|| self.walk());
            (self.ceiling, self.walked) = (resident, Instant::now());
            self.next_alarm = self.walked + rest;
            bytes = bytes.max(resident + stored);
        }
        let bulk = (self.files.obstacle).or((stored > bytes / 2).then_some(Bulk::Files));
        let bulk = bulk.unwrap_or_default();
        Memory { bytes, bulk }
    }

    /// The resident bytes beside the files.
    fn walk(&self) -> u64 {
        let counted = self.files.inodes().collect();
        let share = |(&process, glance): (&Pid, &Glance)| {
            let is_parent = |parent| pages::are_one(parent, process);
            match glance.forked_from.is_some_and(is_parent) {
                true => 0,
                // One that hides its pages has them all to itself.
                false => pages::share(process, &counted).unwrap_or(u64::MAX),
            }
        };
        let resident = |(&process, _)| pages::glance(process).map_or(0, |it| it.resident);
        sum_of_shares(self.glances.iter(), share, resident)
    }
}

/// A process that ends in mid-walk leaves its share to those that are asked after it. So a share
/// counts only as far as its process still holds it when all have been asked.
fn sum_of_shares<P: Copy>(
    processes: impl Iterator<Item = P>,
    share: impl Fn(P) -> u64,
    resident: impl Fn(P) -> u64,
) -> u64 {
    let shares = Vec::from_iter(processes.map(|it| (it, share(it))));
    let held = |&(process, share): &(P, u64)| share.min(resident(process));
    shares.iter().map(held).sum()
}

/// Does some work, and says how long to rest after it.
fn with_rest<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let (started, result) = (kernel::own_cpu_time(), work());
    let rest = kernel::own_cpu_time().saturating_sub(started) * REST;
    (result, rest.min(LONGEST_REST))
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
