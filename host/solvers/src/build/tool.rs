//! Runs a compiler and reads what it has to say.

use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result};

use boardbench_model::outcome::Failure;
use boardbench_model::text::wording;

/// The first errors are the useful ones, and a C++ template can give megabytes.
const MOST_CHARACTERS: usize = 8000;

/// The output of a command that must succeed. Its warnings are passed on.
pub fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = output(command)?;
    let words = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        // Some compilers, such as .NET's, speak on stdout.
        let words = words + String::from_utf8_lossy(&output.stdout);
        return Err(match words.trim() {
            "" => refusal(&format!("the compiler failed ({})", output.status)),
            words => refusal(words),
        });
    }
    pass_on(&words);
    Ok(output.stdout)
}

/// Every build of a solver starts here.
pub fn output(command: &mut Command) -> Result<Output> {
    let output = command.stdin(Stdio::null()).output();
    output.with_context(|| format!("cannot run {}", command.get_program().display()))
}

pub fn refusal(words: &str) -> anyhow::Error {
    let words = wording::excerpt(words.trim(), MOST_CHARACTERS);
    Failure::to_compile().with_words(Some(words)).into()
}

pub fn pass_on(warnings: &str) {
    if !warnings.trim().is_empty() {
        log::info!("{}", wording::excerpt(warnings.trim(), MOST_CHARACTERS));
    }
}
