//! Pipe ends that never block.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::io::{Errno, ioctl_fionbio};

/// How long a pipe is waited for after its process's end. On Unix all that it wrote is already
/// there.
pub const PIPE_CLOSE_TIMEOUT: Duration = Duration::ZERO;

/// The size of one read, which is as much as a pipe holds.
const BUFFER: usize = 64 << 10;

/// Creates a pipe, and returns its reading end and its writing end.
pub fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

/// The reading end of a pipe.
pub struct Reader(Option<File>);

impl Reader {
    /// Takes over the pipe, to be read by the calling thread.
    pub fn new(pipe: File) -> io::Result<Self> {
        ioctl_fionbio(&pipe, true)?;
        Ok(Self(Some(pipe)))
    }

    /// Returns some of the bytes that have arrived, or `None` if none have.
    pub fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Some(pipe) = &self.0 else {
            return Ok(None);
        };
        match rustix::io::read(pipe, &mut [MaybeUninit::uninit(); BUFFER]) {
            Ok(([], _)) => self.0 = None,
            Ok((bytes, _)) => return Ok(Some(bytes.to_vec())),
            Err(Errno::AGAIN) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(None)
    }

    /// Whether a read has met the pipe's end.
    pub fn has_ended(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn poll_fd(&self) -> Option<PollFd<'_>> {
        Some(PollFd::new(self.0.as_ref()?, PollFlags::IN))
    }
}

/// The writing end of a pipe. The host must ignore SIGPIPE, as Rust programs do.
pub struct Writer {
    pipe: Option<File>,
    queued: VecDeque<u8>,
    is_closed: bool,
}

impl Writer {
    /// Takes over the pipe.
    pub fn new(pipe: File) -> io::Result<Self> {
        ioctl_fionbio(&pipe, true)?;
        Ok(Self {
            pipe: Some(pipe),
            queued: VecDeque::new(),
            is_closed: false,
        })
    }

    /// Writes bytes, and queues those that the pipe has no room for. They are dropped if the pipe
    /// is closed or has no reader.
    pub fn write(&mut self, bytes: &[u8]) {
        if !self.is_closed {
            self.queued.extend(bytes);
            self.flush();
        }
    }

    /// Writes as many of the queued bytes as the pipe has room for. Call it after each wait.
    pub fn flush(&mut self) {
        while let Some(pipe) = self.pipe.as_mut().filter(|_| !self.queued.is_empty()) {
            match pipe.write(self.queued.as_slices().0) {
                Ok(length) => drop(self.queued.drain(..length)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                Err(_) => {
                    self.queued = VecDeque::new();
                    self.is_closed = true;
                }
            }
        }
        self.pipe.take_if(|_| self.is_closed);
    }

    /// Closes the pipe once all the queued bytes have been written.
    pub fn close(&mut self) {
        self.is_closed = true;
        self.flush();
    }

    pub(super) fn inode(&self) -> Option<u64> {
        Some(self.pipe.as_ref()?.metadata().ok()?.ino())
    }

    pub(super) fn poll_fd(&self) -> Option<PollFd<'_>> {
        let pipe = self.pipe.as_ref().filter(|_| !self.queued.is_empty())?;
        Some(PollFd::new(pipe, PollFlags::OUT))
    }
}
