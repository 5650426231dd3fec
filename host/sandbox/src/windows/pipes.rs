//! Pipe ends that never block. Windows cannot wait on several anonymous pipes at once, so each has
//! a thread, which unparks the thread that created it.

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

/// How long a pipe may stay open after its process's end. Only an escaped child holds it longer.
pub const PIPE_CLOSE_TIMEOUT: Duration = Duration::from_secs(10);

/// The capacity of a pipe, and the size of one read.
const BUFFER: usize = 64 << 10;
/// How many reads may wait for the host, which bounds memory under a flood.
const BACKLOG: usize = 4;

/// The reading end of a pipe.
pub struct Reader(Option<Receiver<Vec<u8>>>);

impl Reader {
    /// Takes over the pipe, to be read by the calling thread. Its helper runs on the same core.
    pub fn new(mut pipe: File) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(BACKLOG);
        let owner = thread::current();
        // SAFETY: the call takes no pointer.
        let core = unsafe { GetCurrentProcessorNumber() };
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

    /// Returns some of the bytes that have arrived, or `None` if none have.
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

    /// Queues bytes for the pipe. They are dropped if the pipe is closed or has no reader.
    pub fn write(&mut self, bytes: &[u8]) {
        if let Some(sender) = self.0.as_ref().filter(|_| !bytes.is_empty()) {
            let _ = sender.send(bytes.to_vec());
        }
    }

    /// Does nothing on Windows, where a thread writes the queued bytes.
    pub fn flush(&mut self) {}

    /// Closes the pipe once all the queued bytes have been written.
    pub fn close(&mut self) {
        self.0 = None;
    }
}

/// Creates a pipe, and returns its reading end and its writing end.
pub fn pipe() -> io::Result<(File, File)> {
    let mut reader = null_mut();
    let mut writer = null_mut();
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

/// Whether the writing end is closed. A read of 0 bytes may also come from a write of 0 bytes.
fn is_closed(pipe: &File) -> bool {
    let none = null_mut();
    // SAFETY: the handle is open, and nothing is asked for.
    unsafe { PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, none, none, none) == 0 }
}
