//! Waits on several processes and pipes at once. Each has a thread that unparks the waiting thread
//! when something happens, so none needs to be registered here.

use std::io;
use std::marker::PhantomData;
use std::time::Duration;

use super::{Backend, Reader, Writer};

pub struct WaitSet<'a>(PhantomData<&'a Backend>);

impl<'a> WaitSet<'a> {
    pub fn new() -> Self {
        Self(PhantomData)
    }

    pub fn add_backend(&mut self, _: &'a Backend) {}

    pub fn add_reader(&mut self, _: &'a Reader) {}

    pub fn add_writer(&mut self, _: &'a Writer) {}

    pub fn end_first_group(&mut self) {}

    /// Sleeps until woken, or for `timeout`. It reports both parts as ready, since it cannot tell.
    pub fn wait(self, timeout: Duration) -> io::Result<[bool; 2]> {
        std::thread::park_timeout(timeout);
        Ok([true; 2])
    }
}
