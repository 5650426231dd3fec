//! A board set written as TOML.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::generator::Generator;
use super::secret::Secret;
use super::seeds;
use super::set::BoardSet;
use crate::games::Registry;
use crate::text::{self, Text};

/// In characters.
const MAX_NAME: usize = 100;
const MAX_TIME_LIMIT: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetFile {
    name: Option<Spanned<Value>>,
    game: Option<Spanned<Value>>,
    size: Option<Spanned<Value>>,
    seeds: Option<Spanned<Value>>,
    secret: Option<Spanned<Value>>,
    files: Option<Spanned<Value>>,
    time_limit: Option<Spanned<Value>>,
}

/// Reads a set. `chosen` seeds replace the boards that it lists.
pub fn read(path: &Path, chosen: Option<&[u64]>, games: &Registry) -> Result<BoardSet> {
    let file = Text::read(path, text::MAX_TOML)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (mut set, files) = parse(&file, &stem, chosen, games)?;
    set.sources.push(path.to_owned());
    let (folder, mut seen) = (path.with_file_name(""), HashSet::new());
    for listed in files.get_ref() {
        let member = text::listed_path(&folder, listed);
        if seen.insert(member.canonicalize().unwrap_or_else(|_| member.clone())) {
            set.add_path(&member, games).map_err(at(&file, &files))?;
        }
    }
    ensure!(
        set.len() > 0,
        "{}: the set has no boards; give it seeds or files",
        file.name()
    );
    Ok(set)
}

/// The set with its generated boards, and the paths that it lists.
pub fn parse(
    file: &Text,
    default_name: &str,
    chosen: Option<&[u64]>,
    games: &Registry,
) -> Result<(BoardSet, Spanned<Vec<String>>)> {
    let written: SetFile = file.toml()?;
    let name = setting(file, &written.name, parse_name)?;
    let mut set = BoardSet::new(name.as_deref().unwrap_or(default_name));
    set.time_limit = setting(file, &written.time_limit, parse_time_limit)?;
    let secret = setting(file, &written.secret, |text| Secret::new(text, file.name()))?;
    let secret = secret.map(Arc::new);
    let game = setting(file, &written.game, |name| games.find(name))?;
    let size = setting(file, &written.size, |size| {
        let game = game.context("a size needs a game: add a line game = \"NAME\"")?;
        let size = size.parse().ok().context("a size is a whole number")?;
        Generator::new(game, Some(size)).board(1, "").map(|_| size)
    })?;
    let mut add = |seeds: &[u64]| {
        let game = game.context("seeds need a game: add a line game = \"NAME\"")?;
        let (game, secret) = (game.clone(), secret.clone());
        set.add_seeds(&Generator { game, size, secret }.into(), seeds)
    };
    let mut files = Spanned::new(0..0, Vec::new());
    if let Some(seeds) = chosen {
        add(seeds).with_context(|| file.name().to_owned())?;
        return Ok((set, files));
    }
    setting(file, &written.seeds, |seeds| add(&seeds::parse(seeds)?))?;
    if let Some(listed) = &written.files {
        let paths = paths(listed.get_ref()).map_err(at(file, listed))?;
        files = Spanned::new(listed.span(), paths);
    }
    Ok((set, files))
}

/// Reads a value that may be missing, with or without quotes around it.
fn setting<T>(
    file: &Text,
    written: &Option<Spanned<Value>>,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    let parsed = written.as_ref().map(|value| {
        let typed = as_typed(value.get_ref());
        parse(typed.trim()).map_err(at(file, value))
    });
    parsed.transpose()
}

fn at<T>(file: &Text, value: &Spanned<T>) -> impl Fn(anyhow::Error) -> anyhow::Error {
    move |error| file.error_at_offset(value.span().start, format!("{error:#}"))
}

fn parse_name(name: &str) -> Result<String> {
    ensure!(
        (1..=MAX_NAME).contains(&name.chars().count()),
        "a set's name has 1 to {MAX_NAME} characters"
    );
    Ok(name.to_owned())
}

fn paths(value: &Value) -> Result<Vec<String>> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let path = |item: &Value| match item.as_str() {
        Some(path) if !path.trim().is_empty() => Ok(path.to_owned()),
        _ => Err(anyhow!(
            "files are paths in quotes: files = [\"a.txt\", \"b.txt\"]"
        )),
    };
    items.iter().map(path).collect()
}

/// A value as it would be typed on the command line.
fn as_typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_typed).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// Reads `10s`, `500ms` or a number of seconds.
pub fn parse_time_limit(text: &str) -> Result<Duration> {
    let limit = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    let limit = limit.context("a time limit is written like 10s or 500ms")?;
    ensure!(
        (Duration::from_millis(1)..=MAX_TIME_LIMIT).contains(&limit),
        "a time limit is from 1ms to 24h"
    );
    Ok(limit)
}
