//! Turns the argument of `--boards` into a set.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::generator::Generator;
use super::set::BoardSet;
use super::{folder, seeds, set_file};
use crate::games::{Game, Registry};
use crate::model::board::Board;
use crate::text::is_toml;
use crate::text::wording;

/// Where sets are found by name.
pub const FOLDER: &str = "boards";
/// A generator's name alone means its first seeds.
const BOARDS_IN_A_NAMED_SET: u64 = 20;

/// A file, a folder, or a name with or without `:SEEDS`.
pub fn find(argument: &str, games: &Registry) -> Result<BoardSet> {
    let path = Path::new(argument);
    if argument == "-" || (path.exists() && generator(argument, games).is_none()) {
        return from_path(path, games);
    }
    if path.exists() {
        log::warn!(
            "{argument} means the set of that name; write ./{argument} for the file or folder"
        );
    }
    let (name, range) = match argument.rsplit_once(':') {
        Some((name, range)) if !range.contains(['/', '\\']) => (name, Some(range)),
        _ => (argument, None),
    };
    let seeds = range.map(seeds::parse).transpose();
    let seeds = seeds.with_context(|| format!("bad seeds in {argument}"))?;
    let files = [
        PathBuf::from(name),
        Path::new(FOLDER).join(format!("{name}.toml")),
    ];
    let file = files.iter().find(|path| is_toml(path) && path.is_file());
    let mut set = match (generator(name, games), file, seeds) {
        // A board's name means the same board whatever files are here.
        (Some(generator), _, Some(seeds)) => generated(generator, &seeds),
        (_, Some(file), seeds) => set_file::read(file, seeds.as_deref(), games),
        (Some(generator), None, None) => generated(generator, &first(BOARDS_IN_A_NAMED_SET)),
        _ if Path::new(name).exists() => bail!("{name} is no set with seeds; name it alone"),
        _ if argument.contains(['/', '\\', '.']) => bail!("{name}: no such file or folder"),
        _ => bail!(
            "there is no board set '{name}': {}",
            wording::suggest(name, names(games))
        ),
    }?;
    set.has_chosen_seeds = range.is_some();
    Ok(set)
}

/// The short set that a game's solvers play when no boards are named.
pub fn practice(game: &Arc<dyn Game>) -> Result<BoardSet> {
    let practice = game.practice();
    let mut set = generated(Generator::new(game, practice.size), &first(practice.boards))?;
    set.time_limit = practice.time_limit;
    Ok(set)
}

/// The bundled sets, then those in `boards/`.
pub fn names(games: &Registry) -> Vec<String> {
    let mut names = Vec::new();
    for game in games.all() {
        let sizes = game.set_sizes().iter();
        names.extend(sizes.map(|&size| Generator::new(game, size).name()));
    }
    for path in folder::files_in(Path::new(FOLDER)).unwrap_or_default() {
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if is_toml(&path) && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

fn first(count: u64) -> Vec<u64> {
    (1..=count).collect()
}

fn generator(name: &str, games: &Registry) -> Option<Generator> {
    if let Ok(game) = games.find(name) {
        return Some(Generator::new(game, game.practice().size));
    }
    let (game, size) = name.rsplit_once('-')?;
    Some(Generator::new(
        games.find(game).ok()?,
        Some(size.parse().ok()?),
    ))
}

fn generated(generator: Generator, seeds: &[u64]) -> Result<BoardSet> {
    let mut set = BoardSet::new(generator.name());
    set.add_seeds(&generator.into(), seeds)?;
    Ok(set)
}

fn from_path(path: &Path, games: &Registry) -> Result<BoardSet> {
    if is_toml(path) {
        return set_file::read(path, None, games);
    }
    // A file belongs with the others in its folder, however many of them were named.
    let folder = if path.is_dir() {
        Some(path)
    } else {
        path.parent()
    };
    let parts = folder.into_iter().flat_map(Path::components);
    let name: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
    let name = Some(name.as_os_str())
        .filter(|it| !it.is_empty())
        .unwrap_or(OsStr::new("board files"));
    let mut set = BoardSet::new(name.to_string_lossy());
    set.add_path(path, games)?;
    Ok(set)
}

/// The single board that an argument names.
pub fn find_one(argument: &str, games: &Registry) -> Result<Board> {
    let set = find(argument, games)?;
    let first = set.board(0)?;
    ensure!(
        set.len() == 1,
        "{argument} has {} boards; name one, such as {}",
        set.len(),
        first.id.name
    );
    Ok(first)
}
