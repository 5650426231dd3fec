//! What Linux says of one process's pages: from its counters, or from a walk through them all.

use std::collections::HashSet;
use std::fs;

use rustix::param::page_size;
use rustix::process::Pid;

/// A process's memory counters, which are cheap to read however large it is. Sizes are in bytes.
#[derive(Clone, Copy, Default)]
pub struct Counters {
    pub resident: u64,
    /// The part of `resident` that is neither a file's nor mapped as shared.
    pub anonymous: u64,
    /// The size of a page for each page fault. A fault is how a shared page becomes the process's
    /// own.
    pub faulted: u64,
    /// The parent, if the process has forked without an `exec`, and so may share anonymous pages.
    pub forked_from: Option<Pid>,
}

fn read(process: Pid, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{}/{file}", process.as_raw_nonzero())).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Reads a process's counters, or returns `None` once it is gone.
pub fn counters(process: Pid) -> Option<Counters> {
    const FORKED_WITHOUT_EXEC: u64 = 0x40;
    let field = |line: &str, index| line.split_whitespace().nth(index)?.parse::<u64>().ok();
    let sizes = read(process, "statm")?;
    let status = read(process, "stat")?;
    // The process's name, in parentheses, may hold anything.
    let status = status.rsplit_once(')')?.1;
    let parent = field(status, 1)?;
    let flags = field(status, 6)?;
    let faults = field(status, 7)?;
    let resident = field(&sizes, 1)?;
    let shared = field(&sizes, 2)?;
    let page = page_size() as u64;
    Some(Counters {
        resident: resident * page,
        anonymous: resident.saturating_sub(shared) * page,
        faulted: faults * page,
        forked_from: Pid::from_raw(parent as i32).filter(|_| flags & FORKED_WITHOUT_EXEC != 0),
    })
}

/// The size in bytes in a line such as `Pss:  12 kB`, if the line starts with `name`.
fn size_after(name: &str, line: &str) -> Option<u64> {
    let number = line.strip_prefix(name)?.split_whitespace().next()?;
    Some(number.parse::<u64>().ok()? << 10)
}

/// The size of the main thread's stack, in bytes.
pub fn stack_size(process: Pid) -> u64 {
    let status = read(process, "status").unwrap_or_default();
    let size = status.lines().find_map(|line| size_after("VmStk:", line));
    size.unwrap_or(0)
}

/// A process's resident bytes, with each shared page divided among those that share it (its PSS).
/// The pages of the files whose inodes are in `counted` are left out.
pub fn proportional_size(process: Pid, counted: &HashSet<u64>) -> Option<u64> {
    let mut total = 0;
    let mut is_counted = false;
    let mut share = 0;
    for line in read(process, "smaps")?.lines() {
        if !line.starts_with(|first: char| first.is_ascii_uppercase()) {
            let inode = line.split_whitespace().nth(4);
            let inode = inode.and_then(|number| number.parse().ok());
            is_counted = inode.is_some_and(|inode| counted.contains(&inode));
        } else if let Some(size) = size_after("Pss:", line) {
            share = size;
        } else if let Some(copied) = size_after("Anonymous:", line) {
            total += if is_counted { copied.min(share) } else { share };
        }
    }
    Some(total)
}

/// Whether two processes have one address space, as between `vfork` and `exec`.
pub fn have_one_address_space(first: Pid, second: Pid) -> bool {
    const ADDRESS_SPACE: usize = 1;
    let [first, second] = [first, second].map(|process| process.as_raw_nonzero().get() as usize);
    // SAFETY: this comparison takes no pointer.
    unsafe { libc::syscall(libc::SYS_kcmp, first, second, ADDRESS_SPACE, 0usize, 0usize) == 0 }
}
