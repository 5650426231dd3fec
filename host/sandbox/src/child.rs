//! What a new process does with the files that it is handed: its instructions, then any stdin,
//! then a program's stdout or a call's own files.
//!
//! If it cannot start, it appends an [`Error`] to its instructions. It closes that file before any
//! untrusted code runs, so none can fake a failure of the machine.

use std::fs::File;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use crate::exit::Error;
use crate::invocation::CommandLine;

/// Gets a call ready from its bytes and files, and returns the rest of it. An error is the host's
/// own, so only the rest may run untrusted code. The process ends when that returns.
pub type Function = fn(&[u8], Vec<File>) -> io::Result<Box<dyn FnOnce()>>;

#[derive(Serialize, Deserialize)]
pub struct Instructions<'a> {
    pub has_stdin: bool,
    /// `None` for a call.
    pub command: Option<CommandLine>,
    /// A call's.
    pub bytes: &'a [u8],
}

/// `enter` is the system's own part of the start.
pub fn run(files: Vec<File>, function: Function, enter: impl FnOnce() -> Result<(), Error>) {
    let mut files = files.into_iter();
    let Some(mut instructions) = files.next() else {
        return;
    };
    let mut bytes = Vec::new();
    let prepare = || {
        instructions.read_to_end(&mut bytes)?;
        enter()?;
        let asked: Instructions<'_> = postcard::from_bytes(&bytes).map_err(io::Error::other)?;
        let stdin = asked.has_stdin.then(|| files.next()).flatten();
        stdin.map_or(Ok(()), replace_stdin)?;
        let Some(command) = asked.command else {
            return Ok(function(asked.bytes, files.collect())?);
        };
        let stdout = files.next().expect("a program gets a stdout");
        Err(Error::Program(become_program(command, stdout).to_string()))
    };
    match prepare() {
        Ok(rest) => {
            drop((instructions, bytes));
            rest();
        }
        // If even this fails, the host still sees a process that ended early.
        Err(error) => drop(postcard::to_io::<Error, _>(&error, instructions)),
    }
}

#[cfg(unix)]
fn replace_stdin(file: File) -> io::Result<()> {
    Ok(rustix::stdio::dup2_stdin(file)?)
}

#[cfg(windows)]
fn replace_stdin(file: File) -> io::Result<()> {
    use std::os::windows::io::IntoRawHandle;
    use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, SetStdHandle};
    // SAFETY: the handle stays open for the rest of the process's life.
    match unsafe { SetStdHandle(STD_INPUT_HANDLE, file.into_raw_handle()) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Returns only if the program cannot be started.
#[cfg(unix)]
fn become_program(mut program: CommandLine, stdout: File) -> io::Error {
    // A `Command` would copy all the other variables too, and a fork pays for each page it writes.
    for (name, value) in std::mem::take(&mut program.variables) {
        // SAFETY: a keeper's child has one thread.
        unsafe { std::env::set_var(name, value) };
    }
    std::os::unix::process::CommandExt::exec(program.to_command().stdout(stdout))
}

/// No process can turn into another here, so this one waits, and ends as the program did.
#[cfg(windows)]
fn become_program(program: CommandLine, stdout: File) -> io::Error {
    match program.to_command().stdout(stdout).status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
