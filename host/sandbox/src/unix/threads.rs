//! Asks Linux what some processes' threads are doing.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use libc::*;
use rustix::process::Pid;

use crate::activity::{Activity, Usage};

/// The numbers of `poll`, `select`, `epoll_wait` and `pause`, which newer architectures lack.
#[cfg(target_arch = "x86_64")]
const LEGACY_CALLS: [c_long; 4] = [SYS_poll, SYS_select, SYS_epoll_wait, SYS_pause];
#[cfg(not(target_arch = "x86_64"))]
const LEGACY_CALLS: [c_long; 4] = [c_long::MAX; 4];

/// Each thread's folder in `/proc`, and whether it is the process's main thread.
pub fn threads(process: Pid) -> impl Iterator<Item = (PathBuf, bool)> {
    let id = process.as_raw_nonzero().to_string();
    let listed = fs::read_dir(format!("/proc/{id}/task"))
        .into_iter()
        .flatten();
    listed
        .flatten()
        .map(move |entry| (entry.path(), entry.file_name() == *id))
}

/// What the processes are doing, going by the system call that each thread is in. `pipe` is the
/// inode of the pipe whose readers count. `None` where the kernel does not show system calls.
pub fn activity(processes: &[Pid], pipe: Option<u64>) -> Option<Activity> {
    fs::exists("/proc/thread-self/syscall")
        .ok()?
        .then_some(())?;
    let mut activity = Activity::default();
    for (thread, is_main) in processes.iter().copied().flat_map(threads) {
        // `running`, or the call's number and its arguments. A thread that has gone has neither.
        let line = fs::read_to_string(thread.join("syscall")).unwrap_or_default();
        let mut words = line.split_whitespace();
        let call: Option<c_long> = words.next().map(|word| word.parse().unwrap_or(-1));
        let hexadecimal = |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok();
        let arguments: Vec<u64> = words.map_while(hexadecimal).collect();
        let Some(call) = call.filter(|_| arguments != [0, 0]) else {
            continue;
        };
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(0);
        let is_pipe = || {
            let file = fs::metadata(thread.join(format!("fd/{}", argument(0))));
            file.is_ok_and(|file| Some(file.ino()) == pipe)
        };
        let is_main_in = |calls: &[c_long]| is_main && calls.contains(&call);
        let [poll, select, epoll_wait, pause] = LEGACY_CALLS;
        // With a limit on its time, `epoll` is also how event loops sleep.
        let polls = (is_main_in(&[poll, SYS_ppoll]) && argument(1) > 0)
            || (is_main_in(&[select, SYS_pselect6]) && argument(0) > 0)
            || (is_main_in(&[epoll_wait, SYS_epoll_pwait]) && (argument(3) as i32) < 0);
        activity.runs |= call == -1;
        activity.reads |= polls || ([SYS_read, SYS_readv, SYS_splice].contains(&call) && is_pipe());
        activity.sleeps |= !polls
            && is_main_in(&[
                SYS_nanosleep,
                SYS_clock_nanosleep,
                pause,
                select,
                SYS_pselect6,
            ]);
        let awaits_child = is_main_in(&[SYS_wait4, SYS_waitid, SYS_rt_sigsuspend]);
        activity.processes_at_work += usize::from(is_main && !awaits_child);
    }
    Some(activity)
}

/// The total time that the processes' living threads have run, and have queued for a core.
pub fn usage(processes: &[Pid]) -> Usage {
    let mut usage = Usage::default();
    for (thread, _) in processes.iter().copied().flat_map(threads) {
        let line = fs::read_to_string(thread.join("schedstat")).unwrap_or_default();
        let mut times = line
            .split(' ')
            .flat_map(str::parse)
            .map(Duration::from_nanos);
        usage.cpu_time += times.next().unwrap_or_default();
        usage.queued += times.next().unwrap_or_default();
    }
    usage
}
