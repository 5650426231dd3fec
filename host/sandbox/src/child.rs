//! The start of a new process. It is handed some files: its instructions, then its stdin if it has
//! one, then a program's stdout or a call's own files.
//!
//! If it cannot start, it appends an [`Error`] to its instructions. It closes that file before any
//! untrusted code runs, so none can fake a failure of the machine.

use std::fs::File;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use crate::exit::Error;
use crate::invocation::CommandLine;

/// The host's function for an [`Invocation::Call`](crate::Invocation::Call), in two stages.
///
/// The first gets the call's bytes and files, and returns the second. An error in the first counts
/// as the host's failure, so only the second may run untrusted code. The process ends after it.
pub type Function = fn(&[u8], Vec<File>) -> io::Result<Box<dyn FnOnce()>>;

/// What a new process is to run. The host serialises this into the process's first file.
#[derive(Serialize, Deserialize)]
pub struct Instructions<'a> {
    pub has_stdin: bool,
    /// The program to run, or `None` for a call.
    pub command: Option<CommandLine>,
    /// The argument of a call. It is empty for a program.
    pub bytes: &'a [u8],
}

/// Runs in a new process: reads the instructions from the first of `files`, and carries them out.
/// `enter` does the system's own part of the setup, such as entering the containment.
pub fn run(files: Vec<File>, function: Function, enter: impl FnOnce() -> Result<(), Error>) {
    let mut files = files.into_iter();
    let Some(mut instructions) = files.next() else {
        return;
    };
    let mut bytes = Vec::new();
    let prepare = || {
        instructions.read_to_end(&mut bytes)?;
        enter()?;
        let request: Instructions<'_> = postcard::from_bytes(&bytes).map_err(io::Error::other)?;
        let stdin = request.has_stdin.then(|| files.next()).flatten();
        stdin.map_or(Ok(()), replace_stdin)?;
        let Some(command) = request.command else {
            return Ok(function(request.bytes, files.collect())?);
        };
        let stdout = files.next().expect("a program gets a stdout");
        Err(Error::Program(exec_program(command, stdout).to_string()))
    };
    match prepare() {
        Ok(second_stage) => {
            drop((instructions, bytes));
            second_stage();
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

/// Replaces this process by the program. Returns only if the program cannot be started.
#[cfg(unix)]
fn exec_program(mut program: CommandLine, stdout: File) -> io::Error {
    // A `Command` would copy all the other variables too, and a fork pays for each page it writes.
    for (name, value) in std::mem::take(&mut program.variables) {
        // SAFETY: a keeper's child has one thread.
        unsafe { std::env::set_var(name, value) };
    }
    std::os::unix::process::CommandExt::exec(program.to_command().stdout(stdout))
}

/// Runs the program and exits with its status, since Windows has no `exec`. Returns only if the
/// program cannot be started.
#[cfg(windows)]
fn exec_program(program: CommandLine, stdout: File) -> io::Error {
    match program.to_command().stdout(stdout).status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
