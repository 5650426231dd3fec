//! What only Linux offers: pinning, memory files, `/proc` and adopting orphans.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{self, Pid, Signal};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

pub use super::threads::{activity, usage};

/// The unit of `ru_maxrss`.
pub const RESIDENT_UNIT: u64 = 1024;

/// The cores that this process may use. The one that it is on comes first: the scheduler found it
/// free.
pub fn cores() -> Vec<usize> {
    let here = sched_getcpu();
    let Ok(allowed) = sched_getaffinity(None) else {
        return vec![here];
    };
    let mut cores: Vec<usize> = (0..CpuSet::MAX_CPU)
        .filter(|&core| allowed.is_set(core))
        .collect();
    cores.sort_by_key(|&core| core < here);
    cores
}

/// The lowest-numbered logical core on the same physical core as `core`.
pub fn physical_core(core: usize) -> Option<usize> {
    let list = format!("/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list");
    let list = fs::read_to_string(list).ok()?;
    list.split([',', '-', '\n']).next()?.parse().ok()
}

/// The file that a host locks to claim a core. All users share it, and nothing is left behind.
pub fn core_file(core: usize) -> Option<File> {
    File::open(format!("/sys/devices/system/cpu/cpu{core}")).ok()
}

/// Pins the calling thread, and so the processes that it starts, to a core. A refusal is ignored,
/// since it means that someone else has already chosen the core.
pub fn pin(core: usize) {
    let mut only = CpuSet::new();
    only.set(core);
    let _ = sched_setaffinity(None, &only);
}

/// The processor's name.
pub fn processor() -> Option<String> {
    let lines = BufReader::new(File::open("/proc/cpuinfo").ok()?).lines();
    let line = lines
        .map_while(Result::ok)
        .find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

pub fn anonymous_file() -> io::Result<File> {
    Ok(memfd_create("boardbench", MemfdFlags::CLOEXEC)?.into())
}

/// A path of the running executable, which holds even after a rebuild has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Makes this process the parent of every orphan below it, so that `setsid` hides nothing. And
/// when the machine runs out of memory, the kernel is to pick a process below it and not the host.
pub fn become_keeper() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
}

pub fn die_with_parent() {
    let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
}

/// Whether a process catches SIGTERM, or has blocked it in order to wait for it.
pub fn handles_sigterm(process: Pid) -> bool {
    let status = fs::read(format!("/proc/{}/status", process.as_raw_nonzero()));
    let status = String::from_utf8_lossy(&status.unwrap_or_default()).into_owned();
    let masks = status.lines().filter_map(|line| {
        line.strip_prefix("SigCgt:")
            .or(line.strip_prefix("SigBlk:"))
    });
    masks
        .filter_map(|mask| u128::from_str_radix(mask.trim(), 16).ok())
        .any(|mask| mask & (1 << (libc::SIGTERM - 1)) != 0)
}

pub fn children(parent: Pid) -> Vec<Pid> {
    static HAS_LISTS: LazyLock<bool> =
        LazyLock::new(|| fs::exists("/proc/thread-self/children").unwrap_or(false));
    if *HAS_LISTS {
        listed_children(parent)
    } else {
        scanned_children(parent)
    }
}

fn listed_children(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero()));
    let lists = threads
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let lists: Vec<String> = lists.collect();
    let numbers = lists.iter().flat_map(|list| list.split_whitespace());
    numbers
        .filter_map(|number| Pid::from_raw(number.parse().ok()?))
        .collect()
}

/// Finds children by reading every process's parent, for a kernel that keeps no lists of children.
fn scanned_children(parent: Pid) -> Vec<Pid> {
    let if_child = |entry: fs::DirEntry| {
        let process = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        // The process's name, in parentheses, may hold any bytes.
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let fields = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let its_parent = Pid::from_raw(fields.split_whitespace().nth(1)?.parse().ok()?)?;
        (its_parent == parent).then_some(process)
    };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(if_child).collect()
}

/// The machine's total and free memory, in bytes.
pub fn total_and_free_memory() -> (u64, u64) {
    // SAFETY: the structure is plain integers, and the pointer is to a live local.
    let machine = unsafe {
        let mut machine: libc::sysinfo = std::mem::zeroed();
        libc::sysinfo(&raw mut machine);
        machine
    };
    let bytes = |units: libc::c_ulong| (units as usize as u64) * u64::from(machine.mem_unit);
    (bytes(machine.totalram), bytes(machine.freeram))
}

/// The CPU time of the calling thread.
pub fn own_cpu_time() -> Duration {
    let mut time = libc::timespec::default();
    // SAFETY: the pointer is to a live local.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The largest stack limit that is safe to set. Every thread reserves that much address space, so a
/// larger one could make threads fail to start.
pub fn largest_stack() -> u64 {
    const THREADS: u64 = 64;
    const USUAL: u64 = 8 << 20;
    let (memory, _) = total_and_free_memory();
    let addresses = process::getrlimit(process::Resource::As).current;
    (memory / 4 * 3).min(addresses.map_or(u64::MAX, |limit| USUAL.max(limit / THREADS)))
}

unsafe extern "C" {
    /// The C library's `stdout`.
    #[link_name = "stdout"]
    pub static C_STDOUT: *mut libc::FILE;
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_child_is_found_with_and_without_the_kernels_lists() {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let own = process::getpid();
        let id = Pid::from_child(&child);
        assert!(children(own).contains(&id) && scanned_children(own).contains(&id));
        assert_eq!(scanned_children(id), []);
        child.wait().unwrap();
    }
}
