//! What the host asks a new process to run, and what that process may use, as plain data.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use serde::{Deserialize, Serialize};

/// What a process runs.
#[derive(Clone, Copy)]
pub enum Invocation<'a> {
    /// A program. Its stdout is its output, and its stderr its log.
    Command(&'a CommandLine),
    /// The function that the host gave to `serve`, with these bytes and up to eight files. Both
    /// stdout and stderr are its log.
    Call(&'a [u8], &'a [&'a File]),
    /// Like `Call`, but the function gets one more file, before the others: the pipe for its
    /// output.
    Filter(&'a [u8], &'a [&'a File]),
}

/// A program, and how to start it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommandLine {
    /// The path of the program.
    pub executable: OsString,
    /// The arguments after the program's name.
    pub arguments: Vec<String>,
    /// The working directory.
    pub folder: OsString,
    /// Environment variables that are set on top of the host's own, in this order.
    pub variables: Vec<(String, String)>,
}

impl CommandLine {
    /// A [`Command`] that starts this program with no sandbox.
    pub fn to_command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.current_dir(&self.folder);
        command.envs(self.variables.iter().map(|(name, value)| (name, value)));
        // `cmd` reads its line by rules of its own, so a line for it goes as it was typed.
        #[cfg(windows)]
        if let [flag, line] = &self.arguments[..]
            && let Some(stem) = std::path::Path::new(&self.executable).file_stem()
            && flag == "/C"
            && stem.eq_ignore_ascii_case("cmd")
        {
            use std::os::windows::process::CommandExt;
            command.raw_arg(format!("/D /S /C \"{line}\""));
            return command;
        }
        command.args(&self.arguments);
        command
    }
}

/// What a process gets as its stdin.
#[derive(Clone, Copy)]
pub enum Stdin<'a> {
    /// An empty stream.
    Nothing,
    /// This file, from its current position.
    File(&'a File),
    /// A pipe that the host writes to through [`Process::input`](crate::Process::input).
    Pipe,
}

/// What a contained process may use, beside a scratch folder that is its `TMPDIR`. Paths must be
/// canonical, and each stands for all that is below it. Only Linux enforces them.
#[derive(Debug, Default)]
pub struct Containment {
    /// The files and folders that the process may read and execute.
    pub readable: BTreeSet<PathBuf>,
    /// The folders whose names the process may list, without reading the files.
    pub listable: BTreeSet<PathBuf>,
    /// A folder that the process may write to. Unlike the scratch folder, it is not emptied
    /// afterwards.
    pub writable: Option<PathBuf>,
    /// Whether an [`Invocation::Call`] or an [`Invocation::Filter`] starts programs, each of which must
    /// then be able to read its own `/proc/self`.
    pub starts_programs: bool,
    /// The memory limit in bytes. The sandbox only refuses a larger `fallocate` on Linux, and
    /// allocations far past it on Windows. The host enforces the limit on the memory that it
    /// measures.
    pub memory_limit: u64,
}
