//! What the host asks for, as plain data.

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
    /// Like a call, with one more file before the others: the pipe for its output.
    Filter(&'a [u8], &'a [&'a File]),
}

/// A program, and how to start it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommandLine {
    /// Its path.
    pub executable: OsString,
    /// Those after its own name.
    pub arguments: Vec<String>,
    /// Its working directory.
    pub folder: OsString,
    /// Set over the host's own, in this order.
    pub variables: Vec<(String, String)>,
}

impl CommandLine {
    /// The same program, to start with no sandbox.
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

/// What a process reads.
#[derive(Clone, Copy)]
pub enum Stdin<'a> {
    /// It ends at once.
    Nothing,
    /// This file, from its present position.
    File(&'a File),
    /// What the host writes to the process's `input`.
    Pipe,
}

/// What a contained process may use, beside a scratch folder that is its `TMPDIR`. Paths are real,
/// and each stands for all that is below it. Only Linux enforces them.
#[derive(Debug, Default)]
pub struct Containment {
    /// What it may read and run.
    pub readable: BTreeSet<PathBuf>,
    /// Where it may read only names.
    pub listable: BTreeSet<PathBuf>,
    /// In bytes. It caps the space that one call reserves on Linux, and allocations far past it on
    /// Windows. The limit itself is for the host to hold against what it measures.
    pub memory_limit: u64,
}
