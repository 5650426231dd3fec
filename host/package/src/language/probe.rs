//! Asks an installed tool whether it can do something, since its name does not show that: `g++` may be
//! Clang, `python3` a stub that opens a shop, and `dotnet` a runtime with no compiler.

use std::collections::BTreeMap;
use std::io::{self, Seek, Write};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

/// A quick call that succeeds, and prints something, only if the tool is fit for use.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub arguments: &'static str,
    pub stdin: &'static str,
}

impl Probe {
    pub(super) const fn with_arguments(arguments: &'static str) -> Self {
        Self {
            arguments,
            stdin: "",
        }
    }

    /// Whether the call succeeds after the words of `command`. Each is made once in the host's life.
    pub(super) fn passes(self, command: &[String]) -> bool {
        type Call = (Vec<String>, &'static str);
        static ANSWERS: Mutex<BTreeMap<Call, bool>> = Mutex::new(BTreeMap::new());

        let mut words = command.to_vec();
        words.extend(self.arguments.split(' ').map(str::to_owned));
        let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
        *answers
            .entry((words, self.stdin))
            .or_insert_with_key(|(words, stdin)| call(words, stdin).unwrap_or(false))
    }
}

fn call(words: &[String], stdin: &str) -> io::Result<bool> {
    let mut input = tempfile::tempfile()?;
    input.write_all(stdin.as_bytes())?;
    input.rewind()?;
    let program = which::which(&words[0]).map_err(io::Error::other)?;
    let mut command = Command::new(program);
    let output = command.args(&words[1..]).stdin(input).output()?;
    Ok(output.status.success() && !output.stdout.is_empty())
}
