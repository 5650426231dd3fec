//! Splits and joins a program's command line, and finds the files that it names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use boardbench_model::text::wording;

pub const UNCLOSED_QUOTE: &str = "the command has a quote that is never closed";

pub fn executable(program: &str, folder: &Path) -> Result<PathBuf> {
    let on_path = which::which_in(program, std::env::var_os("PATH"), folder).ok();
    on_path
        .or_else(|| Some(folder.join(program)).filter(|beside| beside.is_file()))
        .with_context(|| format!("there is no program '{program}' here or on the PATH"))
}

pub fn split(line: &str) -> Option<Vec<String>> {
    match cfg!(windows) {
        // There a backslash is part of a path, in quotes or not. No line holds a NUL.
        true => {
            let words = shlex::split(&line.replace('\\', "\0"))?;
            Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
        }
        false => shlex::split(line),
    }
}

/// The line that [`split`] takes apart into these words.
pub fn join(words: impl Iterator<Item = String>) -> String {
    let line = wording::command_line(words);
    match cfg!(windows) {
        true => line.replace(r"'\''", r#"'"'"'"#),
        false => line,
    }
}

/// A line is run directly, unless this says that it needs a shell.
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
    Ok(match needs_shell(line, &words) {
        true => in_shell(line),
        false => (first.clone(), arguments.to_vec()),
    })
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

/// The words that are files, with those inside `--model=FILE`, `sh -c '…'` and class paths, but
/// not one that the command writes to.
pub fn named_files(words: &[String], folder: &Path) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    look_through(words, folder.to_owned(), true, &mut files);
    files
}

fn look_through(
    words: &[String],
    mut folder: PathBuf,
    look_inside: bool,
    files: &mut BTreeSet<PathBuf>,
) {
    let before = std::iter::once("").chain(words.iter().map(String::as_str));
    for (before, word) in before.zip(words) {
        if before == "cd" {
            folder = locate(word.trim_end_matches(';'), &folder);
        }
        if before.ends_with('>') || before == "tee" {
            continue;
        }
        let pieces = word.split(['=', ':', ';', '|', '&', '<', '(', ')']);
        let module = word.replace('.', "/");
        let implied = match before {
            "-m" => vec![format!("{module}.py"), format!("{module}/__main__.py")],
            _ => vec![format!("{module}.class")],
        };
        let paths = [word.as_str()]
            .into_iter()
            .chain(implied.iter().map(String::as_str))
            .chain(pieces)
            .map(|it| locate(it, &folder));
        files.extend(paths.filter(|path| path.is_file() && !path.starts_with("/proc")));
        if look_inside && word.contains(' ') {
            look_through(
                &split(word).unwrap_or_default(),
                folder.clone(),
                false,
                files,
            );
        }
    }
}

/// A word as a path, with a leading `~` or variable replaced as a shell would.
fn locate(word: &str, folder: &Path) -> PathBuf {
    let (first, rest) = word.split_once('/').unwrap_or((word, ""));
    let variable = if first == "~" {
        Some("HOME")
    } else {
        first.strip_prefix('$')
    };
    let start = match variable.map(|name| name.trim_matches(['{', '}'])) {
        Some("PWD") => Some(folder.into()),
        Some(name) if !name.is_empty() && !name.contains(['=', '\0']) => std::env::var_os(name),
        _ => None,
    };
    match start {
        Some(start) if rest.is_empty() => folder.join(start),
        Some(start) => folder.join(start).join(rest),
        None => folder.join(word),
    }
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
