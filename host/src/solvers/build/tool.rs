//! Runs a compiler and reads what it has to say.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result};

use crate::model::outcome::Verdict;
use crate::text::wording;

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
    let failure = Verdict::LoadError.because("it does not compile:");
    failure.with_words(Some(words)).into()
}

pub fn pass_on(warnings: &str) {
    if !warnings.trim().is_empty() {
        log::info!("{}", wording::excerpt(warnings.trim(), MOST_CHARACTERS));
    }
}

/// The inputs in a dependency file, which cargo and C compilers write in make's syntax. Relative
/// paths start at `base`.
pub fn dependencies(file: &Path, base: &Path) -> Vec<PathBuf> {
    let rule = fs::read_to_string(file).unwrap_or_default();
    prerequisites(&rule).map(|it| base.join(it)).collect()
}

fn prerequisites(rule: &str) -> impl Iterator<Item = String> {
    let joined = rule.replace("\\\r\n", " ").replace("\\\n", " ");
    let (_, list) = joined.split_once(": ").unwrap_or_default();
    // No path holds a NUL, so it can stand in for a space that belongs to one.
    let list = list.lines().next().unwrap_or_default().replace("\\ ", "\0");
    let unescape = |it: &str| it.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    Vec::from_iter(list.split_ascii_whitespace().map(unescape)).into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_may_span_lines_and_name_paths_with_spaces_or_drives() {
        let rule = "C:\\out\\a.o: a.c /my\\ é/b\\#.h \\\n C:\\c.h\n";
        assert_eq!(
            Vec::from_iter(prerequisites(rule)),
            ["a.c", "/my é/b#.h", "C:\\c.h"]
        );
    }
}
