//! Asks Linux who wants a core, and who has had it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use rustix::process::{Pid, getpid};
use rustix::thread::sched_getcpu;

use super::kernel::{children, own_cpu_time};
use super::threads::{threads, usage};

/// The fields of a `stat` file from the state on. The name before them may hold any bytes.
fn fields(file: &Path) -> Vec<String> {
    let stat = fs::read(file).unwrap_or_default();
    let rest = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    let rest = String::from_utf8_lossy(rest);
    rest.split_whitespace().take(15).map(Into::into).collect()
}

fn sum_of_ticks(fields: &[impl AsRef<str>]) -> Duration {
    let ticks = fields
        .iter()
        .flat_map(|field| field.as_ref().parse::<u64>());
    Duration::from_millis(ticks.sum::<u64>() * 1000 / rustix::param::clock_ticks_per_second())
}

/// Whether some thread is on a core, or waits for one.
pub fn wants_core(processes: &[Pid]) -> bool {
    let mut all = processes.iter().rev().copied().flat_map(threads);
    all.any(|(thread, _)| {
        fields(&thread.join("stat"))
            .first()
            .is_some_and(|state| state == "R")
    })
}

/// The CPU time of these processes, including their threads and children that have ended, whose
/// time is known only in clock ticks.
pub fn cpu_time(processes: &[Pid]) -> Duration {
    let time_of = |&process: &Pid| {
        let fields = fields(format!("/proc/{}/stat", process.as_raw_nonzero()).as_ref());
        let time = |first: usize| fields.get(first..first + 2).map(sum_of_ticks);
        let own = time(11).unwrap_or_default();
        let children = time(13).unwrap_or_default();
        own.max(usage(&[process]).cpu_time) + children
    };
    processes.iter().map(time_of).sum()
}

/// The idle time of the calling thread's core, plus that thread's processor time.
pub fn idle_and_own_time() -> Option<Duration> {
    let name = format!("cpu{} ", sched_getcpu());
    let lines = BufReader::new(File::open("/proc/stat").ok()?).lines();
    let line = lines
        .map_while(Result::ok)
        .find(|line| line.starts_with(&name))?;
    // A core that waits for a disk is idle too.
    let columns: Vec<&str> = line.split_whitespace().collect();
    let idle = sum_of_ticks(columns.get(4..6)?);
    Some(idle + own_cpu_time())
}

/// How long the threads of the host and of its keepers have queued for a core.
pub fn host_queued() -> Duration {
    let mut processes = children(getpid());
    processes.push(getpid());
    usage(&processes).queued
}
