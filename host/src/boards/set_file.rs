//! A board set written as TOML.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{BoardSet, Generator, lookup, seeds};
use crate::games;
use crate::text::{self, Text};

const MAX_TIME_LIMIT: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetFile {
    name: Option<String>,
    game: Option<Spanned<String>>,
    size: Option<Spanned<usize>>,
    seeds: Option<Spanned<Value>>,
    #[serde(default)]
    files: Vec<Spanned<PathBuf>>,
    time_limit: Option<Spanned<Value>>,
}

/// Reads a set. `chosen` seeds replace the boards that it lists.
pub fn read(path: &Path, chosen: Option<&[u64]>) -> Result<BoardSet> {
    let file = Text::read(path, text::MAX_FILE)?;
    let written: SetFile = file.toml()?;
    let at = |offset| {
        let file = &file;
        move |error: anyhow::Error| file.error_at_offset(offset, format!("{error:#}"))
    };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut set = BoardSet::new(written.name.unwrap_or_else(|| stem.into_owned()));
    if let Some(limit) = &written.time_limit {
        let parsed = parse_time_limit(&as_typed(limit.get_ref()));
        set.time_limit = Some(parsed.map_err(at(limit.span().start))?);
    }
    let game = (written.game.as_ref())
        .map(|name| games::find(name.get_ref().trim()).map_err(at(name.span().start)))
        .transpose()?;

    let seeds_at = written.seeds.as_ref().map_or(0, |seeds| seeds.span().start);
    let listed = (written.seeds.as_ref())
        .map(|seeds| seeds::parse(&as_typed(seeds.get_ref())).map_err(at(seeds_at)))
        .transpose()?;
    if let Some(seeds) = chosen.or(listed.as_deref()) {
        let game = game.context("seeds need a game: add a line game = \"NAME\"");
        let generator = Generator {
            game: game.map_err(at(seeds_at))?,
            size: written.size.as_ref().map(|size| *size.get_ref()),
        };
        if let Some(size) = &written.size {
            generator.board(1, "").map_err(at(size.span().start))?;
        }
        set.add_seeds(generator, seeds).map_err(at(seeds_at))?;
    }
    for listed in written.files.iter().filter(|_| chosen.is_none()) {
        let member = path.parent().unwrap_or(path).join(listed.get_ref());
        lookup::add_path(&mut set, &member).map_err(at(listed.span().start))?;
    }
    if set.len() == 0 {
        bail!(
            "{}: the set has no boards; give it seeds or files",
            file.name()
        );
    }
    Ok(set)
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
        Err(_) => humantime::parse_duration(text).ok(),
    };
    let limit = limit.context("a time limit is written like 10s or 500ms")?;
    ensure!(
        (Duration::from_millis(1)..=MAX_TIME_LIMIT).contains(&limit),
        "a time limit is from 1ms to 24h"
    );
    Ok(limit)
}
