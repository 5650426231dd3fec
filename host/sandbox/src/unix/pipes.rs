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

/// How long a pipe is waited for after its process's end: all that it wrote is there already.
pub const SLOWEST_PIPE: Duration = Duration::ZERO;

/// As much as a pipe holds.
const BUFFER: usize = 64 << 10;

/// The reading end, then the writing end.
pub fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

/// The reading end of a pipe.
pub struct Reader(Option<File>);

impl Reader {
    /// For use on the calling thread.
    pub fn new(pipe: File) -> io::Result<Self> {
        ioctl_fionbio(&pipe, true)?;
        Ok(Self(Some(pipe)))
    }

    /// Some of what has arrived, if anything has.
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

    pub(super) fn awaited(&self) -> Option<PollFd<'_>> {
        Some(PollFd::new(self.0.as_ref()?, PollFlags::IN))
    }
}

/// The writing end of a pipe. The host must ignore SIGPIPE, as Rust programs do.
pub struct Writer {
    pipe: Option<File>,
    kept: VecDeque<u8>,
    is_closed: bool,
}

impl Writer {
    /// Takes over the pipe.
    pub fn new(pipe: File) -> io::Result<Self> {
        ioctl_fionbio(&pipe, true)?;
        Ok(Self {
            pipe: Some(pipe),
            kept: VecDeque::new(),
            is_closed: false,
        })
    }

    /// Keeps what the pipe has no room for. Once it is closed or has no reader, bytes are dropped.
    pub fn write(&mut self, bytes: &[u8]) {
        if !self.is_closed {
            self.kept.extend(bytes);
            self.flush();
        }
    }

    /// Call after each wait, to pass on what was kept.
    pub fn flush(&mut self) {
        while let Some(pipe) = self.pipe.as_mut().filter(|_| !self.kept.is_empty()) {
            match pipe.write(self.kept.as_slices().0) {
                Ok(length) => drop(self.kept.drain(..length)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                Err(_) => (self.kept, self.is_closed) = (VecDeque::new(), true),
            }
        }
        self.pipe.take_if(|_| self.is_closed);
    }

    /// Ends the pipe after all that has been written.
    pub fn close(&mut self) {
        self.is_closed = true;
        self.flush();
    }

    pub(super) fn inode(&self) -> Option<u64> {
        Some(self.pipe.as_ref()?.metadata().ok()?.ino())
    }

    pub(super) fn awaited(&self) -> Option<PollFd<'_>> {
        let pipe = self.pipe.as_ref().filter(|_| !self.kept.is_empty())?;
        Some(PollFd::new(pipe, PollFlags::OUT))
    }
}
