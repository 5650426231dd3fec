//! One sleep on several keepers and pipes. A dialogue has two for each round trip.

use std::io;
use std::time::Duration;

use rustix::event::{PollFd, Timespec, poll};
use rustix::io::retry_on_intr;

use super::{Backend, Reader, Writer};

/// Enough for two processes and a relay.
const USUAL_FILES: usize = 12;

/// In two parts.
pub struct Awaited<'a> {
    files: Vec<PollFd<'a>>,
    in_first_part: usize,
}

impl<'a> Awaited<'a> {
    pub fn new() -> Self {
        Self {
            files: Vec::with_capacity(USUAL_FILES),
            in_first_part: 0,
        }
    }

    pub fn add_backend(&mut self, backend: &'a Backend) {
        self.files.push(backend.awaited());
    }

    pub fn add_reader(&mut self, reader: &'a Reader) {
        self.files.extend(reader.awaited());
    }

    pub fn add_writer(&mut self, writer: &'a Writer) {
        self.files.extend(writer.awaited());
    }

    pub fn end_first_part(&mut self) {
        self.in_first_part = self.files.len();
    }

    /// Says of each part whether it has news.
    pub fn wait(mut self, patience: Duration) -> io::Result<[bool; 2]> {
        let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
        retry_on_intr(|| poll(&mut self.files, Some(&timeout)))?;
        let parts = <[_; 2]>::from(self.files.split_at(self.in_first_part));
        Ok(parts.map(|part| part.iter().any(|it| !it.revents().is_empty())))
    }
}
