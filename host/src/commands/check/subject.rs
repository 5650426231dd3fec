//! Whether the argument of `check` means a solver or a game.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::commands::options::Plugins;
use boardbench_games::Registry;
use boardbench_games::programs::ProgramGame;
use boardbench_model::real_path::RealPath;
use boardbench_package::folder::GAME_FILE;

/// Works out what `check` is to check. Returns the argument if it names a solver. Otherwise it
/// returns `None`, and the registry has the game as its chosen one. A name that both have means the
/// solver.
pub fn find<'a>(
    argument: Option<&'a str>,
    games: Registry,
    plugins: &Plugins,
) -> Result<(Option<&'a str>, Registry)> {
    let games = match argument {
        None => games,
        Some(path) if Path::new(path).ends_with(GAME_FILE) => {
            choosing_file(games, path.as_ref(), plugins)?
        }
        Some(name) => {
            let is_game = games.find(name).is_ok() || games.problem_of(name).is_some();
            let file = Path::new(name).join(GAME_FILE);
            if !(is_game || file.is_file()) || is_solver(name, &games, plugins)? {
                return Ok((argument, games));
            }
            if is_game {
                games.choosing(argument)?
            } else {
                choosing_file(games, &file, plugins)?
            }
        }
    };
    let game = games.chosen();
    let game = game.context("name a solver or a game to check, since there is no ./game.toml")?;
    if game.programs().is_none() {
        bail!("{} is a built-in game; name a solver to check", game.name());
    }
    Ok((None, games))
}

fn is_solver(name: &str, games: &Registry, plugins: &Plugins) -> Result<bool> {
    let catalog = plugins.catalog(games)?;
    let is_unbuilt = catalog.unbuilt_named(name).is_some();
    Ok(is_unbuilt || Path::new(name).is_file() || !catalog.named(name).is_empty())
}

/// The registry with the game of this `game.toml` as its chosen one. The game is added if it is
/// new.
fn choosing_file(mut games: Registry, file: &Path, plugins: &Plugins) -> Result<Registry> {
    ensure!(file.is_file(), "{}: no such file", file.display());
    let real = file.real_path().ok();
    let mut known = games.all().iter().filter_map(|game| game.programs());
    let name = match known.find(|game| game.file.real_path().ok() == real) {
        Some(game) => game.settings.name.clone(),
        None => games
            .add(ProgramGame::read(file, false, &plugins.pass_env)?)?
            .name()
            .to_owned(),
    };
    games.choosing(Some(&name))
}
