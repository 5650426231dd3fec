//! Contest programs: `exec:COMMAND`, and the TOML files that give one a name and a game.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::Spanned;

use super::catalog::MANIFEST;
use super::{MAX_NAME, Solver, Source, build, named_files};
use crate::fingerprint::Fingerprint;
use crate::games::{self, Game};
use crate::text::{self, Text};
use crate::wording;
use crate::worker::{Code, Command};

/// What opens a solver argument that is a command.
pub const PREFIX: &str = "exec:";

const UNCLOSED_QUOTE: &str = "the command has a quote that is never closed";

/// A file's size and time of change.
pub type Stamp = Option<(u64, SystemTime)>;

/// One of a program's files, with the content that its version has.
#[derive(Clone)]
pub struct Pinned {
    pub file: PathBuf,
    pub hash: Fingerprint,
    /// The stamp with which the file was seen to have that content.
    stamp: Stamp,
}

/// A solver's TOML file.
pub struct Manifest {
    pub name: String,
    pub game: &'static dyn Game,
    pub command: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Option<Spanned<String>>,
    game: Spanned<String>,
    command: Spanned<WrittenCommand>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "command is a string, or an array of strings")]
enum WrittenCommand {
    Line(String),
    Words(Vec<String>),
}

/// Whether a TOML file is meant as a solver, even if it has mistakes.
pub fn is_manifest(path: &Path) -> bool {
    let names_a_solver = |file: Text| {
        let mut keys = file
            .lines()
            .filter_map(|line| Some(line.text.split_once(['=', ':'])?.0.trim()));
        keys.any(|key| {
            ["game", "command"]
                .iter()
                .any(|known| key.trim_matches(['"', '\'']).eq_ignore_ascii_case(known))
        })
    };
    text::is_toml(path) && Text::read(path, text::MAX_FILE).is_ok_and(names_a_solver)
}

pub fn read_manifest(path: &Path, default_name: &str) -> Result<Manifest> {
    let file = Text::read(path, text::MAX_TOML)?;
    parse_manifest(&file, default_name, &path.with_file_name(""))
}

/// `folder` is where the file is.
pub fn parse_manifest(file: &Text, default_name: &str, folder: &Path) -> Result<Manifest> {
    let Written {
        name,
        game,
        command,
    } = file.toml()?;
    let name = match name {
        Some(name) if !(1..=MAX_NAME).contains(&name.get_ref().trim().len()) => {
            let cause = format!("a solver's name has 1 to {MAX_NAME} bytes");
            return Err(file.error_at_offset(name.span().start, cause));
        }
        Some(name) => name.get_ref().trim().to_owned(),
        None => default_name.to_owned(),
    };
    let found = games::find(game.get_ref().trim());
    let game = found.map_err(|error| file.error_at_offset(game.span().start, error))?;
    let line = match command.get_ref() {
        WrittenCommand::Line(line) => with_native_paths(line, folder),
        WrittenCommand::Words(words) => join(
            words
                .iter()
                .map(|word| text::from_windows(folder, word).unwrap_or_else(|| word.clone())),
        ),
    };
    let at_command = |cause| file.error_at_offset(command.span().start, cause);
    match split(&line) {
        _ if line.contains('\0') => Err(at_command("a command cannot hold a NUL character")),
        None => Err(at_command(UNCLOSED_QUOTE)),
        Some(words) if words.is_empty() => Err(at_command("the command is empty")),
        Some(_) => Ok(Manifest {
            name,
            game,
            command: line,
        }),
    }
}

/// Respells the words, and the parts in quotes, that are Windows paths of files in `folder`.
fn with_native_paths(line: &str, folder: &Path) -> String {
    let respell = |piece: &str, ends: &[char]| {
        let path = piece.trim_end_matches(ends);
        // A lone backslash or newline is the shell's, not a path to the root.
        let native = text::from_windows(folder, path).filter(|_| path.len() > 2);
        native.map(|native| native + &piece[path.len()..])
    };
    let by_words = |part: &str| -> String {
        let words = part.split_inclusive(' ');
        let ends = [' ', '"', '\''];
        words
            .map(|word| respell(word, &ends).unwrap_or_else(|| word.to_owned()))
            .collect()
    };
    let parts = line.split_inclusive(['"', '\'']);
    parts
        .map(|part| respell(part, &['"', '\'']).unwrap_or_else(|| by_words(part)))
        .collect()
}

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

impl Pinned {
    fn as_it_is(file: PathBuf) -> Result<Self> {
        let stamp = stamp(&file);
        let hash = Fingerprint::of_file(&file)
            .with_context(|| format!("cannot read {}", file.display()))?;
        Ok(Self { file, hash, stamp })
    }

    pub fn expecting(file: PathBuf, hash: Fingerprint) -> Self {
        let found = Self::as_it_is(file.clone())
            .ok()
            .filter(|it| it.hash == hash);
        found.unwrap_or(Self {
            file,
            hash,
            stamp: None,
        })
    }

    /// Its present stamp, if that is not the one with which it was hashed.
    pub fn new_stamp(&self) -> Option<Stamp> {
        Some(stamp(&self.file)).filter(|now| now.is_none() || *now != self.stamp)
    }

    /// Reads the file again only if its stamp differs.
    pub fn has_changed(&self) -> bool {
        self.new_stamp().is_some() && Fingerprint::of_file(&self.file).ok() != Some(self.hash)
    }
}

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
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
fn join(words: impl Iterator<Item = String>) -> String {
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
