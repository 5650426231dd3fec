//! Turns the argument of `--boards` into a set.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::generator::Generator;
use super::set::BoardSet;
use super::set_file;
use crate::board_files;
use crate::programs::ProgramGame;
use crate::programs::options::parse_options;
use crate::{Game, Registry};
use boardbench_model::board::{Board, BoardNames};
use boardbench_model::seeds;
use boardbench_model::text::is_toml;
use boardbench_model::text::wording;
use boardbench_package::folder::GAME_FILE;

/// Where sets are found by name.
pub const FOLDER: &str = "boards";
/// A generator's name alone means its first seeds.
const BOARDS_IN_A_NAMED_SET: u64 = 20;

/// The set that an argument means: a file, a folder, a pattern, or a name with or without `:SEEDS`.
pub fn find(argument: &str, games: &Registry) -> Result<BoardSet> {
    let argument = &*in_full(argument, games);
    let path = Path::new(argument);
    let is_path = path.exists() || board_files::is_pattern(path);
    if argument == "-" || (is_path && generator(argument, games)?.is_none()) {
        return from_path(path, games);
    }
    // A game's own folder is not meant as a folder of boards.
    if path.exists() && !path.join(GAME_FILE).exists() {
        log::warn!(
            "{argument} means the set of that name; write ./{argument} for the file or folder"
        );
    }
    let (name, range) = match argument.rsplit_once(':') {
        Some((name, range)) if !range.contains(['/', '\\', ']']) => (name, Some(range)),
        _ => (argument, None),
    };
    let seeds = range.map(seeds::parse).transpose();
    let seeds = seeds.with_context(|| format!("bad seeds in {argument}"))?;
    let files = [
        PathBuf::from(name),
        Path::new(FOLDER).join(format!("{name}.toml")),
    ];
    let file = files.iter().find(|path| is_toml(path) && path.is_file());
    let mut set = match (generator(name, games)?, file, seeds) {
        // A board's name means the same board whatever files are here.
        (Some(generator), _, Some(seeds)) => generated(generator, &seeds),
        (_, Some(file), seeds) => set_file::read(file, seeds.as_deref(), games),
        (Some(generator), None, None) => usual(generator),
        _ if Path::new(name).exists() => bail!("{name} is no set with seeds; name it alone"),
        _ if argument.contains(['/', '\\', '.']) => bail!("{name}: no such file or folder"),
        _ if are_bare_seeds(argument) => {
            bail!("{argument} names no game; write GAME:{argument}, or add --game")
        }
        _ => bail!(
            "there is no board set '{name}': {}",
            wording::suggest(name, names(games))
        ),
    }?;
    set.has_chosen_seeds = range.is_some();
    Ok(set)
}

/// An argument with the chosen game's name before any bare seeds, so that `8` becomes `tour:8`. A
/// file or a set that is called by a number keeps its meaning.
pub fn in_full<'a>(argument: &'a str, games: &Registry) -> Cow<'a, str> {
    let set_file = Path::new(FOLDER).join(format!("{argument}.toml"));
    let is_taken =
        || Path::new(argument).exists() || set_file.exists() || games.find(argument).is_ok();
    match games.chosen() {
        Some(game) if are_bare_seeds(argument) && !is_taken() => {
            format!("{}:{argument}", game.name()).into()
        }
        _ => argument.into(),
    }
}

fn are_bare_seeds(argument: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let is_part = |character: char| is_digit(character) || "-–—, ".contains(character);
    argument.starts_with(is_digit) && argument.chars().all(is_part)
}

/// The short set that a game's solvers play when no boards are named.
pub fn practice(game: &Arc<Game>) -> Result<BoardSet> {
    let practice = game.practice();
    let programs = game
        .programs()
        .filter(|programs| programs.settings.seeds.is_none());
    let mut set = BoardSet::new(game.name());
    match programs.and_then(ProgramGame::fixed_boards) {
        Some(fixed) => set.add_files(game, game.board_files(&fixed)?)?,
        None => set = generated(Generator::new(game, practice.options), &practice.seeds)?,
    }
    set.time_limit = practice.time_limit;
    // A built-in game's practice seeds never change, and `boards/` may list more under their name.
    Ok(if game.programs().is_some() {
        set.into_whole()
    } else {
        set
    })
}

/// The set that a generator's name alone means.
fn usual(generator: Generator) -> Result<BoardSet> {
    match generator.game.programs() {
        None => {
            let seeds: Vec<u64> = (1..=BOARDS_IN_A_NAMED_SET).collect();
            generated(generator, &seeds)
        }
        Some(_) if generator.options.is_empty() => practice(&generator.game),
        Some(_) => {
            let seeds = generator.game.practice().seeds;
            Ok(generated(generator, &seeds)?.into_whole())
        }
    }
}

/// The names of the offered games' usual sets, then of those in `boards/`.
pub fn names(games: &Registry) -> Vec<String> {
    let mut names = Vec::new();
    for game in games.offered() {
        names.extend(
            game.usual_sets()
                .iter()
                .map(|options| game.set_name(options)),
        );
    }
    for path in board_files::files_in(Path::new(FOLDER)).unwrap_or_default() {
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

/// `GAME`, `GAME-SIZE` or `GAME[KEY=VALUE,…]`, if the name is one of those.
pub fn generator(name: &str, games: &Registry) -> Result<Option<Generator>> {
    let bracketed = name.strip_suffix(']').and_then(|rest| rest.split_once('['));
    let (bare, options) = bracketed.unwrap_or((name, ""));
    match games.find(bare) {
        Ok(game) => {
            let given = parse_options(options).with_context(|| format!("in {name}"))?;
            let options = game.practice().options.into_iter().chain(given).collect();
            return Ok(Some(Generator::new(game, options)));
        }
        Err(error) if games.problem_of(bare).is_some() => return Err(error),
        Err(_) => {}
    }
    let sized = name.rsplit_once('-').and_then(|(game, size)| {
        let game = games
            .find(game)
            .ok()
            .filter(|game| game.rules().is_some())?;
        Some(Generator::new(game, crate::sized(Some(size.parse().ok()?))))
    });
    Ok(sized)
}

/// The boards of some seeds, in the set whose own boards are the game's practice seeds.
fn generated(generator: Generator, seeds: &[u64]) -> Result<BoardSet> {
    let mut set = BoardSet::new(generator.name());
    set.add_seeds(&generator.into(), seeds)?;
    if let Some((generator, _)) = set.seed(0) {
        let mut own = BoardNames::default();
        own.add_seeds(&generator.prefix(), &generator.game.practice().seeds);
        set.own = Some(own.into());
    }
    Ok(set)
}

fn from_path(path: &Path, games: &Registry) -> Result<BoardSet> {
    if is_toml(path) && !board_files::is_pattern(path) {
        return set_file::read(path, None, games);
    }
    // A file belongs with the others in its folder, however many of them were named.
    let folder = if path.is_dir() {
        Some(path)
    } else if board_files::is_pattern(path) {
        Some(board_files::start_of(path))
    } else {
        path.parent()
    };
    let parts = folder.into_iter().flat_map(Path::components);
    let name: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
    let name = Some(name.as_os_str())
        .filter(|name| !name.is_empty())
        .unwrap_or(OsStr::new("board files"));
    let mut set = BoardSet::new(name.to_string_lossy());
    set.add_path(path, games)?;
    Ok(if path.is_dir() { set.into_whole() } else { set })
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
