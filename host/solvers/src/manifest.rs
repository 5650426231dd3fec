//! The TOML file that gives a contest program a name and a game.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::MAX_NAME;
use boardbench_model::text::{self, Text};
use boardbench_package::command_line::{UNCLOSED_QUOTE, join, split};
use boardbench_package::{FilesKey, environment};

/// A solver's TOML file.
pub struct Manifest {
    pub name: String,
    /// `None` for the game of `./game.toml`.
    pub game: Option<String>,
    /// Where the file names its game, as `FILE:LINE:COLUMN`.
    pub game_place: String,
    pub command: String,
    pub build: Option<String>,
    pub files: Option<FilesKey>,
    /// The variables that its `env` key names.
    pub variables: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenManifest {
    name: Option<Spanned<String>>,
    game: Option<Spanned<String>>,
    command: Spanned<WrittenCommand>,
    build: Option<Spanned<WrittenCommand>>,
    files: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    env: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command is a string, or an array of strings")]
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

pub fn read(path: &Path, default_name: &str) -> Result<Manifest> {
    let file = Text::read(path, text::MAX_TOML)?;
    parse(&file, default_name, &path.with_file_name(""))
}

/// Reads the text of a TOML file that lies in `folder`.
pub fn parse(file: &Text, default_name: &str, folder: &Path) -> Result<Manifest> {
    let WrittenManifest {
        name,
        game,
        command,
        build,
        files,
        env,
    } = file.toml()?;
    let name = match name {
        Some(name) if !(1..=MAX_NAME).contains(&name.get_ref().trim().len()) => {
            let cause = format!("a solver's name has 1 to {MAX_NAME} bytes");
            return Err(file.error_at_offset(name.span().start, cause));
        }
        Some(name) => name.get_ref().trim().to_owned(),
        None => default_name.to_owned(),
    };
    let check_variable = |name: Spanned<String>| {
        environment::check_name(name.get_ref().trim())
            .map_err(|error| file.error_at_offset(name.span().start, error))
    };
    let line = |command| line(file, command, folder);
    Ok(Manifest {
        name,
        game_place: file.place(game.as_ref().map_or(0, |game| game.span().start)),
        game: game.map(|game| game.get_ref().trim().to_owned()),
        command: line(command)?,
        build: build.map(line).transpose()?,
        files: files.map(|entries| FilesKey::new(file, entries)),
        variables: env.into_iter().map(check_variable).collect::<Result<_>>()?,
    })
}

fn line(file: &Text, command: Spanned<WrittenCommand>, folder: &Path) -> Result<String> {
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
        Some(_) => Ok(line),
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
