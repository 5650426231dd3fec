//! The games that a command can play. To find a game runs none of its programs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::grid::{self, Grid};
use super::programs::ProgramGame;
use super::{Game, built_in};
use boardbench_model::board::Board;
use boardbench_model::game::{GameInfo, GameKind};
use boardbench_model::real_path::RealPath;
use boardbench_model::record::Played;
use boardbench_model::text::{Text, wording};
use boardbench_model::transcript::Transcript;
use boardbench_package::folder::{GAME_FILE, entries, file_name};

#[derive(Clone)]
pub struct Registry {
    games: Vec<Arc<Game>>,
    /// The folders among the plugins whose `game.toml` is wrong, each with why.
    broken: Vec<(String, String)>,
    /// The game that the user means: that of `--game`, or else of `./game.toml`.
    chosen: Option<Arc<Game>>,
}

impl Registry {
    pub fn built_in() -> Self {
        Self {
            games: built_in::all(),
            broken: Vec::new(),
            chosen: None,
        }
    }

    /// The built-in games, `./game.toml`, and each `NAME/game.toml` among the plugins. `passed` has the
    /// names of the variables that `--pass-env` gives to their programs.
    pub fn discover(plugins: &Path, passed: &[String]) -> Result<Self> {
        let mut registry = Self::built_in();
        // A boardbench that runs as a contained program can read no game.
        if boardbench_sandbox::is_contained() {
            return Ok(registry);
        }
        let here = Path::new(GAME_FILE);
        if here.is_file() {
            registry.chosen = Some(registry.add(ProgramGame::read(here, false, passed)?)?);
        }
        for folder in entries(plugins)? {
            let file = folder.join(GAME_FILE);
            if file.is_file() && file.real_path().ok() != here.real_path().ok() {
                match ProgramGame::read(&file, true, passed) {
                    Ok(game) => drop(registry.add(game)?),
                    Err(error) => registry
                        .broken
                        .push((file_name(&folder), format!("{error:#}"))),
                }
            }
        }
        Ok(registry)
    }

    pub fn add(&mut self, game: ProgramGame) -> Result<Arc<Game>> {
        if let Ok(rival) = self.find(&game.settings.name) {
            let file = rival
                .programs()
                .map(|other| other.file.display().to_string());
            bail!(
                "{}: the name {} is taken by {}; give one of them another name",
                game.file.display(),
                rival.name(),
                file.unwrap_or("a built-in game".to_owned())
            );
        }
        let game = Arc::new(Game::Programs(Box::new(game)));
        self.games.push(game.clone());
        Ok(game)
    }

    /// The same games, with another as the one that the user means.
    pub fn choosing(mut self, name: Option<&str>) -> Result<Self> {
        if let Some(name) = name {
            self.chosen = Some(self.find(name)?.clone());
        }
        Ok(self)
    }

    /// The game that is played unless the boards are of another, and that board files belong to.
    pub fn chosen(&self) -> Option<&Arc<Game>> {
        self.chosen.as_ref()
    }

    /// The game of `./game.toml`.
    pub fn here(&self) -> Option<&ProgramGame> {
        let mut games = self.games.iter().filter_map(|game| game.programs());
        games.find(|game| game.file == Path::new(GAME_FILE))
    }

    /// The games that lists and hints name. A contest's folder has no use for the built-in ones.
    pub fn offered(&self) -> impl Iterator<Item = &Arc<Game>> {
        let is_contest = self.here().is_some();
        let games = self.games.iter();
        games.filter(move |game| !is_contest || game.programs().is_some())
    }

    /// Why a game that only a solver has named is not played.
    pub fn advice_to_name(game: &str) -> String {
        format!("the programs of {game} run only if you name that game; add --game {game}")
    }

    pub fn all(&self) -> &[Arc<Game>] {
        &self.games
    }

    /// What is wrong with each `game.toml` that gave no game.
    pub fn problems(&self) -> impl Iterator<Item = &str> {
        self.broken.iter().map(|(_, problem)| problem.as_str())
    }

    /// What is wrong with the `game.toml` in the folder of a name, if anything is.
    pub fn problem_of(&self, name: &str) -> Option<&str> {
        let found = self
            .broken
            .iter()
            .find(|(folder, _)| folder.eq_ignore_ascii_case(name));
        found.map(|(_, problem)| problem.as_str())
    }

    /// The game with this name, in any case.
    pub fn find(&self, name: &str) -> Result<&Arc<Game>> {
        let mut games = self.games.iter();
        let found = games.find(|game| game.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| match self.problem_of(name) {
            Some(problem) => anyhow!("{problem}"),
            None => {
                let hint = wording::suggest(name, self.offered().map(|game| game.name()));
                anyhow!("there is no game '{name}': {hint}")
            }
        })
    }

    /// The user's own copy of the game of some stored plays.
    pub fn copy_of(&self, stored: &GameInfo) -> Result<&Arc<Game>> {
        let lacking = || format!("the game {stored} is not here");
        let found = self.find(&stored.name).with_context(lacking)?;
        let own = found.info();
        ensure!(
            (own.version, own.goal) == (stored.version, stored.goal),
            "{}: only {own} is",
            lacking()
        );
        Ok(found)
    }

    /// The real paths that are some game's, and that no solver may read.
    pub fn private_paths(&self) -> impl Iterator<Item = PathBuf> + '_ {
        let games = self.games.iter().filter_map(|game| game.programs());
        games.flat_map(ProgramGame::private_paths)
    }

    /// A board as its game's rules see it.
    pub fn grid(&self, board: &Board) -> Result<Grid> {
        Grid::of(self.find(&board.id.game.name)?, board)
    }

    /// An answer as a contest program prints it.
    pub fn answer(&self, game: &GameInfo, transcript: Transcript) -> Result<Vec<u8>> {
        let built_in = (game.kind() == GameKind::BuiltIn).then(|| self.find(&game.name));
        Ok(match built_in.transpose()?.and_then(|game| game.rules()) {
            Some(rules) => grid::answer::write(rules, &transcript.moves()).into_bytes(),
            None => transcript.answer,
        })
    }

    /// Reads a board file whose content tells its game.
    pub fn recognise(&self, file: &Text) -> Result<Grid> {
        let rules = self.games.iter().filter_map(|game| game.rules());
        let chosen = self.chosen.as_ref().and_then(|game| game.rules());
        grid::file::recognise(
            chosen.map_or_else(|| rules.collect(), |only| vec![only]),
            file,
        )
    }

    pub fn board(&self, name: String, set: &str, grid: &Grid) -> Result<Board> {
        let game = self.find(grid.rules.name())?;
        game.board(name, set, grid.layout.input().into())
    }

    /// How a stored play differs from what its game makes of it, if it does. Without the game at
    /// that version, only the board's hash is checked.
    pub fn disagreement(&self, played: &Played) -> Result<Option<String>> {
        let Board {
            id,
            bytes,
            reference,
        } = &played.board;
        let (game, hash) = match id.game.hash_of(bytes, reference.as_deref()) {
            Some(hash) => (self.copy_of(&id.game).ok(), hash),
            None => {
                let game = self.copy_of(&id.game)?;
                (Some(game), game.hash(bytes)?)
            }
        };
        ensure!(
            hash == id.hash,
            "the board {} does not match its hash",
            id.name
        );
        game.map_or(Ok(None), |game| game.disagreement(played))
    }
}
