//! What the host and a keeper say to each other, over a socket.

use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use crate::play::os::{Exit, Status};

/// Start a worker. The job, log and journal come with it.
pub const START_PLUGIN: u8 = b'P';
/// Start a worker. The job, log, stdin and stdout come with it.
pub const START_PROGRAM: u8 = b'X';
/// Start a program. Its log, stdin and stdout come with it, and its command follows.
#[cfg(target_os = "linux")]
pub const START_DIRECTLY: u8 = b'D';
/// Contain all later workers. The memory limit follows, and an error number or 0 comes back.
/// From then on a ruleset may come with each start.
pub const CONTAIN: u8 = b'C';
/// End the worker now, if there is one.
pub const STOP: u8 = b'S';
/// The host is done, and will tidy up itself.
pub const QUIT: u8 = b'Q';

/// Bits that no capital letter has. They say that an order's last file is a ruleset, and that the
/// worker adds `/proc/self` to it.
const WITH_RULESET: u8 = 0x80;
const WITH_PROC_SELF: u8 = 0x20;

const MAX_FILES: usize = 5;

/// What a worker enters before any of the solver's code runs.
pub struct Ruleset<Descriptor> {
    pub descriptor: Descriptor,
    pub adds_proc_self: bool,
}

pub struct Order {
    pub kind: u8,
    pub files: Vec<OwnedFd>,
    pub ruleset: Option<Ruleset<OwnedFd>>,
}

/// `message` is the kind of start, and what follows it.
pub fn send_start<'a>(
    socket: &UnixStream,
    mut message: Vec<u8>,
    mut files: Vec<BorrowedFd<'a>>,
    ruleset: Option<Ruleset<BorrowedFd<'a>>>,
) -> io::Result<()> {
    if let Some(ruleset) = ruleset {
        message[0] |= WITH_RULESET | (u8::from(ruleset.adds_proc_self) * WITH_PROC_SELF);
        files.push(ruleset.descriptor);
    }
    send(socket, &message, &files)
}

pub fn send_order(socket: &UnixStream, order: u8) -> io::Result<()> {
    send(socket, &[order], &[])
}

/// Sends an order and what follows it at once, so that the keeper wakes only once.
fn send(socket: &UnixStream, message: &[u8], files: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut rights = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        rights.push(SendAncillaryMessage::ScmRights(files));
    }
    let sent = retry_on_intr(|| {
        sendmsg(
            socket,
            &[IoSlice::new(message)],
            &mut rights,
            SendFlags::empty(),
        )
    })?;
    (&mut &*socket).write_all(&message[sent..])
}

/// `None` if the host is gone.
pub fn receive_order(socket: &UnixStream) -> Option<Order> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut rights = RecvAncillaryBuffer::new(&mut space);
    let mut order = [0];
    #[cfg(target_os = "linux")]
    let flags = RecvFlags::CMSG_CLOEXEC;
    #[cfg(not(target_os = "linux"))]
    let flags = RecvFlags::empty();
    let received = retry_on_intr(|| {
        recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut order)],
            &mut rights,
            flags,
        )
    });
    if received.ok()?.bytes == 0 {
        return None;
    }
    let mut files = Vec::new();
    for message in rights.drain() {
        if let RecvAncillaryMessage::ScmRights(attached) = message {
            files.extend(attached);
        }
    }
    if flags.is_empty() {
        let close_on_exec = |file| fcntl_setfd(file, FdFlags::CLOEXEC);
        files.iter().try_for_each(close_on_exec).ok()?;
    }
    let ruleset = match order[0] & WITH_RULESET {
        0 => None,
        _ => Some(Ruleset {
            descriptor: files.pop()?,
            adds_proc_self: order[0] & WITH_PROC_SELF != 0,
        }),
    };
    Some(Order {
        kind: order[0] & !(WITH_RULESET | WITH_PROC_SELF),
        files,
        ruleset,
    })
}

/// A keeper's one reply to each start, unless it has an error to give.
pub enum Reply {
    Ended(Exit),
    /// A direct start failed. A forked worker either does better or says why.
    NotStarted,
}

pub type ReplyBytes = [u8; 32];

pub fn encode_reply(reply: &io::Result<Reply>) -> ReplyBytes {
    let words = match reply {
        Ok(Reply::NotStarted) => [4, 0, 0, 0],
        Ok(Reply::Ended(exit)) => {
            let (kind, number) = match exit.status {
                Status::Code(code) => (0, code),
                Status::Fault(signal) => (1, signal),
                Status::Unwatched => (2, 0),
            };
            [
                kind,
                number as u64,
                exit.cpu_time.as_nanos() as u64,
                exit.peak_memory,
            ]
        }
        Err(error) => [3, error.raw_os_error().unwrap_or(libc::EIO) as u64, 0, 0],
    };
    std::array::from_fn(|index| words[index / 8].to_le_bytes()[index % 8])
}

pub fn decode_reply(reply: &ReplyBytes) -> io::Result<Reply> {
    let [kind, number, nanoseconds, peak_memory] =
        std::array::from_fn(|index| u64::from_le_bytes(reply.as_chunks().0[index]));
    let status = match kind {
        0 => Status::Code(number as i32),
        1 => Status::Fault(number as i32),
        2 => Status::Unwatched,
        4 => return Ok(Reply::NotStarted),
        _ => return Err(io::Error::from_raw_os_error(number as i32)),
    };
    Ok(Reply::Ended(Exit {
        status,
        cpu_time: Duration::from_nanos(nanoseconds),
        peak_memory,
    }))
}
