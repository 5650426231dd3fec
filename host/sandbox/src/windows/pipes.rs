//! Pipe ends that never block. Nothing can wait on several such pipes at once, so each has a
//! thread, which wakes the thread that made it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::ptr::{null, null_mut};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::Duration;

use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::Threading::GetCurrentProcessorNumber;

use super::{check, pin};

/// How long a pipe is waited for after its process's end. Only one that got away holds it longer.
pub const SLOWEST_PIPE: Duration = Duration::from_secs(10);

/// As much as a pipe holds.
const BUFFER: usize = 64 << 10;
/// How many reads may wait for the host, which bounds memory under a flood.
const BACKLOG: usize = 4;

/// The reading end of a pipe.
pub struct Reader(Option<Receiver<Vec<u8>>>);

impl Reader {
    /// For use on the calling thread, and on its core.
    pub fn new(mut pipe: File) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(BACKLOG);
        // SAFETY: the call takes no pointer.
        let (owner, core) = (thread::current(), unsafe { GetCurrentProcessorNumber() });
        thread::Builder::new().spawn(move || {
            pin(core as usize);
            let mut buffer = vec![0; BUFFER];
            while let Ok(length) = pipe.read(&mut buffer) {
                match length {
                    0 if is_closed(&pipe) => break,
                    0 => {}
                    _ if sender.send(buffer[..length].to_vec()).is_err() => break,
                    _ => owner.unpark(),
                }
            }
            drop(sender);
            owner.unpark();
        })?;
        Ok(Self(Some(receiver)))
    }

    /// Some of what has arrived, if anything has.
    pub fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let received = self.0.as_ref().map(Receiver::try_recv);
        if received == Some(Err(TryRecvError::Disconnected)) {
            self.0 = None;
        }
        Ok(received.and_then(Result::ok))
    }

    /// Whether a read has met the pipe's end.
    pub fn has_ended(&self) -> bool {
        self.0.is_none()
    }
}

/// The writing end of a pipe.
pub struct Writer(Option<Sender<Vec<u8>>>);

impl Writer {
    /// Takes over the pipe.
    pub fn new(mut pipe: File) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel::<Vec<u8>>();
        let write = move || receiver.iter().try_for_each(|bytes| pipe.write_all(&bytes));
        thread::Builder::new().spawn(write)?;
        Ok(Self(Some(sender)))
    }

    /// Keeps what the pipe has no room for. Once it is closed or has no reader, bytes are dropped.
    pub fn write(&mut self, bytes: &[u8]) {
        if let Some(sender) = self.0.as_ref().filter(|_| !bytes.is_empty()) {
            let _ = sender.send(bytes.to_vec());
        }
    }

    /// Call after each wait, to pass on what was kept. Here the thread does that.
    pub fn flush(&mut self) {}

    /// Ends the pipe after all that has been written.
    pub fn close(&mut self) {
        self.0 = None;
    }
}

/// The reading end, then the writing end.
pub fn pipe() -> io::Result<(File, File)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: both pointers are to live locals, and both new handles are ours.
    unsafe {
        check(CreatePipe(
            &raw mut reader,
            &raw mut writer,
            null(),
            BUFFER as u32,
        ))?;
        Ok((File::from_raw_handle(reader), File::from_raw_handle(writer)))
    }
}

/// A read of nothing is either the pipe's end or a write of nothing.
fn is_closed(pipe: &File) -> bool {
    let none = null_mut();
    // SAFETY: the handle is open, and nothing is asked for.
    unsafe { PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, none, none, none) == 0 }
}
