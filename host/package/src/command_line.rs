//! Splits and joins a program's command line.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use boardbench_model::text::wording;

pub const UNCLOSED_QUOTE: &str = "the command has a quote that is never closed";

/// The file that starts when a program of this name or path is called in `folder`.
pub fn executable(program: &str, folder: &Path) -> Result<PathBuf> {
    let on_path = which::which_in(program, std::env::var_os("PATH"), folder).ok();
    on_path
        .or_else(|| Some(folder.join(program)).filter(|beside| beside.is_file()))
        .with_context(|| format!("there is no program '{program}' here or on the PATH"))
}

/// The words of a line, or `None` if a quote is never closed.
pub fn split(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) {
        // There a backslash is part of a path, in quotes or not. No line holds a NUL.
        let words = shlex::split(&line.replace('\\', "\0"))?;
        return Some(words.iter().map(|word| word.replace('\0', "\\")).collect());
    }
    shlex::split(line)
}

/// The line that [`split`] takes apart into these words.
pub fn join(words: impl Iterator<Item = String>) -> String {
    let line = wording::command_line(words);
    if cfg!(windows) {
        line.replace(r"'\''", r#"'"'"'"#)
    } else {
        line
    }
}

/// Whether a line, split into these words, uses a shell's syntax. Any other is run directly.
pub fn needs_shell(line: &str, words: &[String]) -> bool {
    let first = words.first().map_or("", String::as_str);
    let is_assignment = (first.split_once('=')).is_some_and(|(name, _)| !name.contains('/'));
    let is_part_of_cmd = ["call", "cd", "echo", "set", "type"].contains(&&*first.to_lowercase());
    is_assignment || has_shell_syntax(line) || (cfg!(windows) && is_part_of_cmd)
}

/// What is started for a line: its own words, or a shell.
pub fn program_and_arguments(line: &str) -> Result<(String, Vec<String>)> {
    let words = split(line).context(UNCLOSED_QUOTE)?;
    let (first, arguments) = words.split_first().context("the command is empty")?;
    if needs_shell(line, &words) {
        return Ok(in_shell(line));
    }
    Ok((first.clone(), arguments.to_vec()))
}

/// The shell, and the arguments with which it runs a line.
pub fn in_shell(line: &str) -> (String, Vec<String>) {
    let (shell, flag) = if cfg!(windows) {
        ("cmd", "/C")
    } else {
        ("sh", "-c")
    };
    (shell.to_owned(), vec![flag.to_owned(), line.to_owned()])
}

fn has_shell_syntax(line: &str) -> bool {
    let mut quote = None;
    line.chars().any(|character| match (quote, character) {
        (None, '\'' | '"') => quote.replace(character).is_some(),
        (Some(open), _) if open == character => quote.take().is_none(),
        // `cmd` expands no patterns, and `~`, `;` and brackets are common in Windows paths.
        (None, _) if cfg!(windows) => "|&<>%".contains(character),
        (Some(open), _) => open == '"' && cfg!(unix) && matches!(character, '$' | '`'),
        (None, _) => "|&;<>()$`*?~\n".contains(character),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unquoted_operators_need_a_shell() {
        for line in ["a | b", "a && b", "a > f"] {
            assert!(has_shell_syntax(line), "{line}");
        }
        for line in ["a; b", "a \"$HOME\"", r"C:\PROGRA~1\a.exe"] {
            assert_eq!(has_shell_syntax(line), cfg!(unix), "{line}");
        }
        for line in [
            "python3 a.py --width 3",
            "sh -c 'a | b $x'",
            "a \"b; it's\"",
        ] {
            assert!(!has_shell_syntax(line), "{line}");
        }
    }
}
