//! What Linux says of one process's pages: at a glance, or after a walk through them all.

use std::collections::HashSet;
use std::fs;

use rustix::param::page_size;
use rustix::process::Pid;

/// What costs the same however large the process is. All sizes are in bytes.
#[derive(Clone, Copy, Default)]
pub struct Glance {
    pub resident: u64,
    /// The part of that which is neither a file's nor mapped as shared.
    pub anonymous: u64,
    /// A page for each of its page faults, by which a shared page becomes its own.
    pub faulted: u64,
    /// Its parent, if it is still a fork of that, and so may share anonymous pages.
    pub forked_from: Option<Pid>,
}

fn read(process: Pid, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{}/{file}", process.as_raw_nonzero())).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// `None` once the process is gone.
pub fn glance(process: Pid) -> Option<Glance> {
    const FORKED_WITHOUT_EXEC: u64 = 0x40;
    let field = |line: &str, index| line.split_whitespace().nth(index)?.parse::<u64>().ok();
    let (sizes, status) = (read(process, "statm")?, read(process, "stat")?);
    // The process's name, in parentheses, may hold anything.
    let status = status.rsplit_once(')')?.1;
    let (parent, flags, faults) = (field(status, 1)?, field(status, 6)?, field(status, 7)?);
    let (resident, shared, page) = (field(&sizes, 1)?, field(&sizes, 2)?, page_size() as u64);
    Some(Glance {
        resident: resident * page,
        anonymous: resident.saturating_sub(shared) * page,
        faulted: faults * page,
        forked_from: Pid::from_raw(parent as i32).filter(|_| flags & FORKED_WITHOUT_EXEC != 0),
    })
}

/// The size in a line such as `Pss:  12 kB`.
fn size_after(name: &str, line: &str) -> Option<u64> {
    let number = line.strip_prefix(name)?.split_whitespace().next()?;
    Some(number.parse::<u64>().ok()? << 10)
}

pub fn stack(process: Pid) -> u64 {
    let status = read(process, "status").unwrap_or_default();
    let size = status.lines().find_map(|line| size_after("VmStk:", line));
    size.unwrap_or(0)
}

/// Its resident bytes, with each shared page divided among those that share it, and without the
/// pages of the files that are `counted`, by inode.
pub fn share(process: Pid, counted: &HashSet<u64>) -> Option<u64> {
    let (mut total, mut is_counted, mut share) = (0, false, 0);
    for line in read(process, "smaps")?.lines() {
        if !line.starts_with(|first: char| first.is_ascii_uppercase()) {
            let inode = line.split_whitespace().nth(4);
            is_counted = inode.is_some_and(|it| it.parse().is_ok_and(|it| counted.contains(&it)));
        } else if let Some(size) = size_after("Pss:", line) {
            share = size;
        } else if let Some(copied) = size_after("Anonymous:", line) {
            total += if is_counted { copied.min(share) } else { share };
        }
    }
    Some(total)
}

/// Whether two processes have one address space, as between `vfork` and `exec`.
pub fn are_one(first: Pid, second: Pid) -> bool {
    const ADDRESS_SPACE: usize = 1;
    let [first, second] = [first, second].map(|it| it.as_raw_nonzero().get() as usize);
    // SAFETY: this comparison takes no pointer.
    unsafe { libc::syscall(libc::SYS_kcmp, first, second, ADDRESS_SPACE, 0usize, 0usize) == 0 }
}
