//! One sleep on several processes and pipes. Whatever has news wakes the thread that made it, so
//! nothing need be listed.

use std::io;
use std::marker::PhantomData;
use std::time::Duration;

use super::{Backend, Reader, Writer};

pub struct Awaited<'a>(PhantomData<&'a Backend>);

impl<'a> Awaited<'a> {
    pub fn new() -> Self {
        Self(PhantomData)
    }

    pub fn add_backend(&mut self, _: &'a Backend) {}

    pub fn add_reader(&mut self, _: &'a Reader) {}

    pub fn add_writer(&mut self, _: &'a Writer) {}

    pub fn end_first_part(&mut self) {}

    /// Either part may have news.
    pub fn wait(self, patience: Duration) -> io::Result<[bool; 2]> {
        std::thread::park_timeout(patience);
        Ok([true; 2])
    }
}
