//! Waits on several keepers and pipes at once. An interactive game does this twice for each round
//! trip.

use std::io;
use std::time::Duration;

use rustix::event::{PollFd, Timespec, poll};
use rustix::io::retry_on_intr;

use super::{Backend, Reader, Writer};

/// The initial capacity, which is enough for two processes and a relay.
const USUAL_FILES: usize = 12;

/// The descriptors for one `poll`, in two groups whose readiness is reported separately.
pub struct WaitSet<'a> {
    files: Vec<PollFd<'a>>,
    first_group_length: usize,
}

impl<'a> WaitSet<'a> {
    pub fn new() -> Self {
        Self {
            files: Vec::with_capacity(USUAL_FILES),
            first_group_length: 0,
        }
    }

    pub fn add_backend(&mut self, backend: &'a Backend) {
        self.files.push(backend.poll_fd());
    }

    pub fn add_reader(&mut self, reader: &'a Reader) {
        self.files.extend(reader.poll_fd());
    }

    pub fn add_writer(&mut self, writer: &'a Writer) {
        self.files.extend(writer.poll_fd());
    }

    /// Ends the first group: what is added from now on is in the second.
    pub fn end_first_group(&mut self) {
        self.first_group_length = self.files.len();
    }

    /// Sleeps until a descriptor is ready, or for `timeout`. Returns whether each group has one
    /// ready.
    pub fn wait(mut self, timeout: Duration) -> io::Result<[bool; 2]> {
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        retry_on_intr(|| poll(&mut self.files, Some(&timeout)))?;
        let parts = <[_; 2]>::from(self.files.split_at(self.first_group_length));
        Ok(parts.map(|part| part.iter().any(|file| !file.revents().is_empty())))
    }
}
