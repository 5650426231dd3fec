//! A debugger stays with the process that it started, and lets that one's children go. So under
//! one, this process becomes the program, and a child referees it through a socket.

use std::fs::{self, File};
use std::io::{self, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};

/// Only Linux says.
pub fn is_attached() -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let tracer = status.lines().find_map(|it| it.strip_prefix("TracerPid:"));
    tracer.is_some_and(|it| it.trim() != "0")
}

/// Returns only if the program cannot be started, with why.
pub fn become_program(
    mut program: Command,
    input: Option<File>,
    mut referee: Command,
) -> Result<io::Error> {
    let (own, referees) = UnixStream::pair()?;
    // In a group of its own, it outlives the Ctrl-C that pauses the program.
    referee.stdin(OwnedFd::from(referees)).process_group(0);
    referee.spawn().context("cannot start a referee")?;
    match input {
        Some(file) => program.stdin(file),
        None => program.stdin(OwnedFd::from(own.try_clone()?)),
    };
    Ok(program.stdout(OwnedFd::from(own)).exec())
}

/// In the referee: the program's input, and its output.
pub fn parents_streams() -> Result<(Input, UnixStream)> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    Ok((Input(socket.try_clone()?), socket))
}

/// To drop it ends the input, and leaves the output open.
pub struct Input(UnixStream);

impl Write for Input {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Write);
    }
}
