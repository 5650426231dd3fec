//! Lets every process of a program read its own folder in `/proc`, as sanitizers, .NET and the C
//! library do to find their stack.
//!
//! A Landlock rule needs a folder that exists, so only the first process can have one, and all of
//! `/proc` would show other processes' command lines. So seccomp notifies the keeper of each `open`
//! for reading. If the path lies in the caller's own folder, the keeper opens it and hands it over.
//! Any other call goes on to Landlock, so changing the path after the keeper read it gains nothing.

use std::fs::{self, File};
use std::mem::offset_of;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::FileExt;

use libc::*;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, ResolveFlags, openat2};

/// The `ioctl` requests that the keeper needs for this, and that the seccomp filter must allow.
pub const IOCTLS: [Ioctl; 3] = [
    SECCOMP_IOCTL_NOTIF_RECV,
    SECCOMP_IOCTL_NOTIF_SEND,
    SECCOMP_IOCTL_NOTIF_ADDFD,
];

/// The number of `open`, which newer architectures lack. Its arguments come one place before
/// those of `openat`.
#[cfg(target_arch = "x86_64")]
const OPEN: c_long = SYS_open;
#[cfg(not(target_arch = "x86_64"))]
const OPEN: c_long = -1;

/// The most bytes of a path that are read. No path in a process's own folder is longer.
const MAX_PATH_LENGTH: usize = 96;

/// Installs a seccomp filter that makes the calling process, and all that it starts, wait at each
/// `open` for reading until it is [answered](answer). Returns the listener to answer on, or `None`
/// if the kernel cannot do this or something else listens already.
pub fn listen() -> Option<OwnedFd> {
    let instruction = |code: u32, k: u32, jt, jf| sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    };
    let load = |offset: usize| instruction(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0, 0);
    let argument = |index: usize| load(offset_of!(seccomp_data, args) + 8 * index);
    let not_for_reading = (O_ACCMODE | O_CREAT | O_TRUNC | O_PATH) as u32;
    // A jump gives the number of instructions to skip if its test holds, and if not.
    let mut instructions = [
        load(offset_of!(seccomp_data, nr)),
        instruction(BPF_JMP | BPF_JEQ, SYS_openat as u32, 0, 2),
        argument(2),
        instruction(BPF_JMP | BPF_JA, 2, 0, 0),
        instruction(BPF_JMP | BPF_JEQ, OPEN as u32, 0, 3),
        argument(1),
        instruction(BPF_JMP | BPF_JSET, not_for_reading, 1, 0),
        instruction(BPF_RET, SECCOMP_RET_USER_NOTIF, 0, 0),
        instruction(BPF_RET, SECCOMP_RET_ALLOW, 0, 0),
    ];
    let program = sock_fprog {
        len: instructions.len() as u16,
        filter: instructions.as_mut_ptr(),
    };
    let mode = SECCOMP_SET_MODE_FILTER;
    let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // SAFETY: the program outlives the call, and a result that is not negative is a new descriptor.
    unsafe {
        let listener = syscall(SYS_seccomp, mode as usize, flags, &raw const program);
        (listener >= 0).then(|| OwnedFd::from_raw_fd(listener as c_int))
    }
}

/// Answers one waiting call, if there is one. Returns false once no process is left to make any.
pub fn answer(listener: BorrowedFd<'_>) -> bool {
    let mut state = [PollFd::new(&listener, PollFlags::IN)];
    let _ = poll(&mut state, Some(&Timespec::default()));
    if !state[0].revents().contains(PollFlags::IN) {
        return !state[0].revents().contains(PollFlags::HUP);
    }
    let listener = listener.as_raw_fd();
    // SAFETY: the structure is plain integers, and is the one that the request names.
    let call = unsafe {
        let mut call: seccomp_notif = std::mem::zeroed();
        (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) == 0).then_some(call)
    };
    let Some(call) = call else { return true };
    let arguments = &call.data.args[usize::from(c_long::from(call.data.nr) != OPEN)..];
    let flags = OFlags::from_bits_retain(arguments[1] as u32);
    // This fails if the caller has gone, so its id has not come to name another process meanwhile.
    let hand_over = |file: OwnedFd| {
        let added = seccomp_notif_addfd {
            id: call.id,
            flags: SECCOMP_ADDFD_FLAG_SEND as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: (flags & OFlags::CLOEXEC).bits(),
        };
        // SAFETY: the structure is the one that the request names.
        unsafe { ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &raw const added) >= 0 }
    };
    if !open_own(call.pid, arguments[0], flags).is_some_and(hand_over) {
        let response = seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: 0,
            flags: SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
        };
        // SAFETY: the structure is the one that the request names.
        unsafe { ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &raw const response) };
    }
    true
}

/// Opens the path at `address` in a thread's memory, if it lies in that thread's own folder.
fn open_own(thread: u32, address: u64, flags: OFlags) -> Option<OwnedFd> {
    let mut bytes = [0; MAX_PATH_LENGTH];
    let memory = File::open(format!("/proc/{thread}/mem")).ok()?;
    let length = memory.read_at(&mut bytes, address).ok()?;
    let path = std::ffi::CStr::from_bytes_until_nul(&bytes[..length]).ok()?;
    let path = path.to_str().ok()?.strip_prefix("/proc/")?;
    let (owner, inside) = path.split_once('/').unwrap_or((path, "."));

    let status = fs::read(format!("/proc/{thread}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let process = status
        .lines()
        .find_map(|line| line.strip_prefix("Tgid:\t"))?;
    let folder = match owner {
        "thread-self" => format!("/proc/{process}/task/{thread}"),
        _ if owner == "self" || owner == process => format!("/proc/{process}"),
        _ => return None,
    };
    let flags = OFlags::CLOEXEC | (flags & OFlags::DIRECTORY);
    // The folder's links lead to any file, and the keeper is under no ruleset.
    let bounds = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS | ResolveFlags::NO_XDEV;
    let folder = File::open(folder).ok()?;
    openat2(folder.as_fd(), inside, flags, Mode::empty(), bounds).ok()
}
