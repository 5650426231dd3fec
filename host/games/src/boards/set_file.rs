//! A board set written as TOML.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::generator::Generator;
use super::secret::Secret;
use super::set::BoardSet;
use crate::Registry;
use crate::programs::options::parse_options;
use boardbench_model::conditions::parse_time_limit;
use boardbench_model::game::FailureRule;
use boardbench_model::real_path::RealPath;
use boardbench_model::seeds;
use boardbench_model::text::{self, Text, as_typed};

/// The length of the longest name of a set, in characters.
const MAX_NAME: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetFile {
    name: Option<Spanned<Value>>,
    game: Option<Spanned<Value>>,
    size: Option<Spanned<Value>>,
    options: Option<Spanned<Value>>,
    seeds: Option<Spanned<Value>>,
    secret: Option<Spanned<Value>>,
    files: Option<Spanned<Value>>,
    time_limit: Option<Spanned<Value>>,
    failure: Option<Spanned<Value>>,
}

/// Reads a set. `chosen` seeds replace the boards that it lists.
pub fn read(path: &Path, chosen: Option<&[u64]>, games: &Registry) -> Result<BoardSet> {
    let file = Text::read(path, text::MAX_TOML)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (mut set, files, games) = parse(&file, &stem, chosen, games)?;
    set.sources.push(path.to_owned());
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut seen = HashSet::new();
    for listed in files.get_ref() {
        let member = text::listed_path(folder, listed);
        if seen.insert(member.real_path().unwrap_or_else(|_| member.clone())) {
            set.add_path(&member, &games).map_err(at(&file, &files))?;
        }
    }
    ensure!(
        !set.is_empty(),
        "{}: the set has no boards; give it seeds or files",
        file.name()
    );
    if let Some(rule) = set.failure {
        for game in set.games() {
            let checked = rule.check(game.goal, game.measure);
            checked.with_context(|| format!("{}: in {}", file.name(), game.name))?;
        }
    }
    Ok(if chosen.is_none() {
        set.into_whole()
    } else {
        set
    })
}

/// The set with its generated boards, the paths that it lists, and the games with the one
/// chosen that those are boards of.
pub fn parse(
    file: &Text,
    default_name: &str,
    chosen: Option<&[u64]>,
    games: &Registry,
) -> Result<(BoardSet, Spanned<Vec<String>>, Registry)> {
    let written: SetFile = file.toml()?;
    let name = setting(file, &written.name, parse_name)?;
    let mut set = BoardSet::new(name.as_deref().unwrap_or(default_name));
    set.time_limit = setting(file, &written.time_limit, parse_time_limit)?;
    let secret = setting(file, &written.secret, |text| Secret::new(text, file.name()))?;
    let secret = secret.map(Arc::new);
    let game = setting(file, &written.game, |name| games.find(name))?;
    set.failure = setting(file, &written.failure, |text| {
        let rule = FailureRule::parse(text)?;
        game.map_or(Ok(rule), |game| {
            rule.check(game.info().goal, game.info().measure)
        })
    })?;
    let size = setting(file, &written.size, |size| {
        let game = game.context("a size needs a game: add a line game = \"NAME\"")?;
        let size = size.parse().ok().context("a size is a whole number")?;
        game.check(&crate::sized(Some(size)), [1; 2]).map(|()| size)
    })?;
    let mut options = crate::sized(size);
    setting(file, &written.options, |given| {
        let game = game.context("options need a game: add a line game = \"NAME\"")?;
        options.extend(parse_options(given)?);
        game.check(&options, [1; 2])
    })?;
    let mut add = |seeds: &[u64]| {
        let game = game.context("seeds need a game: add a line game = \"NAME\"")?;
        let generator = Generator {
            game: game.clone(),
            options: options.clone(),
            secret: secret.clone(),
        };
        set.add_seeds(&generator.into(), seeds)
    };
    let of_files = game.filter(|game| game.programs().is_some() || games.chosen().is_some());
    let games = games.clone().choosing(of_files.map(|game| game.name()))?;
    let mut files = Spanned::new(0..0, Vec::new());
    if let Some(seeds) = chosen {
        add(seeds).with_context(|| file.name().to_owned())?;
        return Ok((set, files, games));
    }
    setting(file, &written.seeds, |seeds| add(&seeds::parse(seeds)?))?;
    if let Some(listed) = &written.files {
        let paths = paths(listed.get_ref()).map_err(at(file, listed))?;
        files = Spanned::new(listed.span(), paths);
    }
    Ok((set, files, games))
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
