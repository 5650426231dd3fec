//! Turns a contest program's command line into a solver.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use super::catalog::MANIFEST;
use super::pinned::Pinned;
use super::{Solver, Source, build, named_files};
use crate::model::fingerprint::Fingerprint;
use crate::play::{Code, Command};
use crate::text::wording;

/// What opens a solver argument that is a command.
pub const PREFIX: &str = "exec:";

pub const UNCLOSED_QUOTE: &str = "the command has a quote that is never closed";

/// A solver that runs `line` beside its TOML file, or else here. Its hash covers the line and the
/// files that it names.
pub fn solver(
    name: String,
    selector: String,
    line: &str,
    manifest: Option<&Path>,
) -> Result<Solver> {
    let manifest = manifest.map(path::absolute).transpose()?;
    let folder = match &manifest {
        Some(file) => file.with_file_name(""),
        None => path::absolute(".")?,
    };
    let mut command = Command {
        manifest,
        ..command(line, &folder)?
    };
    let mut files = command.files.clone();
    if command
        .manifest
        .as_ref()
        .is_some_and(|it| it.ends_with(MANIFEST))
    {
        // A script imports the modules in its folder without naming them.
        let modules = build::source_files(&folder, &["py"]).into_iter();
        files.extend(modules.filter(|it| !command.files.contains(it)));
    }
    files.extend(named_files::reached_from(
        &files,
        &command.arguments,
        &folder,
    ));
    command.reached = files[command.files.len()..].to_vec();
    let files = files
        .into_iter()
        .map(Pinned::as_it_is)
        .collect::<Result<Vec<_>>>()?;
    let hashes = files.iter().map(|file| file.hash);
    let parts: Vec<_> = [Fingerprint::of([line])]
        .into_iter()
        .chain(hashes)
        .map(|it| it.0)
        .collect();
    let source = Source::Ready(Code::Program(command));
    Ok(Solver {
        files,
        ..Solver::new(name, selector, Fingerprint::of(parts), source)
    })
}

/// A line is split into words and run directly, unless it needs a shell.
fn command(line: &str, folder: &Path) -> Result<Command> {
    let words = split(line).context(UNCLOSED_QUOTE)?;
    let first = words.first().context("the command is empty")?;
    let is_assignment = first
        .split_once('=')
        .is_some_and(|(name, _)| !name.contains('/'));
    let is_part_of_cmd = ["call", "cd", "echo", "set", "type"].contains(&&*first.to_lowercase());
    let needs_shell = is_assignment || has_shell_syntax(line) || (cfg!(windows) && is_part_of_cmd);
    let (program, arguments) = match needs_shell {
        true if cfg!(windows) => ("cmd", vec!["/C".to_owned(), line.to_owned()]),
        true => ("sh", vec!["-c".to_owned(), line.to_owned()]),
        false => (first.as_str(), words[1..].to_vec()),
    };
    let executable = executable(program, folder)?;
    let mut files = named_files::in_command(&words, folder);
    if !files.contains(&executable) {
        files.push(executable.clone());
    }
    Ok(Command {
        executable,
        arguments,
        folder: folder.to_owned(),
        files,
        reached: Vec::new(),
        manifest: None,
    })
}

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
