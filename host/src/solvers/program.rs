//! Turns a contest program's command line into a solver.

use std::path::{self, Path};

use anyhow::{Context, Result};

use super::command_line::{UNCLOSED_QUOTE, executable, has_shell_syntax, split};
use super::files::{FileList, FilesKey, Program};
use super::{Solver, Source};
use crate::model::fingerprint::Fingerprint;
use crate::play::{Code, Command};

/// A solver that runs `line` beside its TOML file, or else here. Its hash covers the line, and the
/// names and content of its files.
pub fn solver(
    name: String,
    selector: String,
    line: &str,
    manifest: Option<&Path>,
    key: Option<FilesKey>,
) -> Result<Solver> {
    let manifest = manifest.map(path::absolute).transpose()?;
    let folder = manifest.as_deref().and_then(Path::parent);
    let folder = folder.unwrap_or(".".as_ref());
    let words = split(line).context(UNCLOSED_QUOTE)?;
    let (first, arguments) = invocation(line, &words)?;
    // On Windows a real path has a prefix that `cmd` refuses.
    let start = path::absolute(folder)?;
    let program = Program {
        executable: executable(first, &start)?,
        folder: folder.canonicalize()?,
        words,
        manifest,
        key,
    };
    let mut command = Command {
        executable: program.executable.clone(),
        arguments,
        folder: start,
        manifest: program.manifest.clone(),
        ..Command::default()
    };
    let files = FileList::of(&program)?.pin(&mut command)?;
    let mut parts: Vec<_> = files.iter().map(|file| file.identity().0).collect();
    parts.sort_unstable();
    parts.insert(0, Fingerprint::of([line]).0);
    let source = Source::Ready(Code::Program(command));
    Ok(Solver {
        files,
        program: Some(program),
        ..Solver::new(name, selector, Fingerprint::of(parts), source)
    })
}

/// The program to start, and its arguments. A line is run directly, unless it needs a shell.
fn invocation<'a>(line: &str, words: &'a [String]) -> Result<(&'a str, Vec<String>)> {
    let first = words.first().context("the command is empty")?;
    let is_assignment = first
        .split_once('=')
        .is_some_and(|(name, _)| !name.contains('/'));
    let is_part_of_cmd = ["call", "cd", "echo", "set", "type"].contains(&&*first.to_lowercase());
    let needs_shell = is_assignment || has_shell_syntax(line) || (cfg!(windows) && is_part_of_cmd);
    Ok(match needs_shell {
        true if cfg!(windows) => ("cmd", vec!["/C".to_owned(), line.to_owned()]),
        true => ("sh", vec!["-c".to_owned(), line.to_owned()]),
        false => (first, words[1..].to_vec()),
    })
}
