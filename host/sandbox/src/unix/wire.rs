//! The protocol between the host and a keeper: messages of a fixed length, with files attached.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::BorrowedFd;
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::exit::Exit;

const MESSAGE_LENGTH: usize = 64;
/// The most files in a message: a call's eight, and its instructions, stdin, log and ruleset.
const MAX_FILES: usize = 12;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Contain all later processes.
    Contain { memory_limit: u64 },
    /// Start a process. The attached files are the child's own, then its log, then any ruleset.
    Start { has_ruleset: bool, is_program: bool },
    /// End the process now, if there is one.
    Stop,
    /// Exit. The host is done, and will remove the temporary folder itself.
    Quit,
}

/// The keeper's reply to `Start`, or with an empty [`Exit`] to `Contain`. An error is an `errno`.
pub type Reply = Result<Exit, i32>;

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut bytes = [0; MESSAGE_LENGTH];
    postcard::to_slice(message, &mut bytes).map_err(io::Error::other)?;
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut rights = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() && !rights.push(SendAncillaryMessage::ScmRights(files)) {
        return Err(io::Error::other("too many files"));
    }
    let parts = [IoSlice::new(&bytes)];
    let sent = retry_on_intr(|| sendmsg(socket, &parts, &mut rights, SendFlags::empty()))?;
    socket.write_all(&bytes[sent..])
}

/// Waits for a message and its files. An error means that the other side is gone.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<File>)> {
    let mut bytes = [0; MESSAGE_LENGTH];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut rights = RecvAncillaryBuffer::new(&mut space);
    let mut parts = [IoSliceMut::new(&mut bytes)];
    let received = retry_on_intr(|| recvmsg(socket, &mut parts, &mut rights, RecvFlags::empty()))?;
    socket.read_exact(&mut bytes[received.bytes..])?;
    let mut files = Vec::new();
    for message in rights.drain() {
        if let RecvAncillaryMessage::ScmRights(attached) = message {
            files.extend(attached.map(File::from));
        }
    }
    // Only a keeper gets files, and it has no other thread to start a program meanwhile.
    for file in &files {
        rustix::io::fcntl_setfd(file, rustix::io::FdFlags::CLOEXEC)?;
    }
    let message = postcard::from_bytes(&bytes).map_err(io::Error::other)?;
    Ok((message, files))
}
