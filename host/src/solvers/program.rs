//! Turns a contest program's command line into a solver.

use std::path::{self, Path};

use anyhow::{Context, Result};

use super::files::{FileList, Program};
use super::{Solver, Source};
use crate::files::command_line::{UNCLOSED_QUOTE, executable, in_shell, needs_shell, split};
use crate::files::launchers;
use crate::files::tree::FilesKey;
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
    let (first, arguments) = words.split_first().context("the command is empty")?;
    let (first, arguments) = match needs_shell(line, &words) {
        true => in_shell(line),
        false => (first.clone(), arguments.to_vec()),
    };
    // On Windows a real path has a prefix that `cmd` refuses.
    let start = path::absolute(folder)?;
    let program = Program {
        executable: executable(&first, &start)?,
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
    if let Some(launcher) = launchers::find(&command.executable, &command.arguments, &command.named)
    {
        log::warn!("{name}: {}", launcher.advice());
    }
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
