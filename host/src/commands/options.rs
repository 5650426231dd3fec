//! The flags that several subcommands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;

use super::selection::Where;
use boardbench_games::Registry;
use boardbench_model::conditions::{parse_memory_limit, parse_time_limit};
use boardbench_model::params::ParamList;
use boardbench_package::environment;
use boardbench_session::{Rules, Workspace};
use boardbench_solvers::{Catalog, Consent};
use boardbench_store::DEFAULT_OUT;

pub const DEFAULT_PLUGINS: &str = "plugins";

#[derive(Args, Clone)]
pub struct Out {
    /// The folder that holds the results
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    pub out: PathBuf,
}

#[derive(Args, Clone)]
pub struct Plugins {
    /// The folder in which solvers and games are found
    #[arg(long, value_name = "DIR", default_value = DEFAULT_PLUGINS)]
    pub plugins: PathBuf,

    /// Gives this variable to solvers and to games' programs; may be repeated
    #[arg(long, value_name = "NAME", value_parser = environment::check_name)]
    pub pass_env: Vec<String>,
}

impl Plugins {
    /// The games that are here. `chosen` is that of `--game`.
    pub fn games(&self, chosen: Option<&str>) -> Result<Registry> {
        Registry::discover(&self.plugins, &self.pass_env)?.choosing(chosen)
    }

    /// For a command that reads results, which need no game to be here.
    pub fn games_if_any(&self) -> Registry {
        let found = self
            .games(None)
            .inspect_err(|error| log::warn!("{error:#}"));
        found.unwrap_or_else(|_| Registry::built_in())
    }

    /// The solvers that are here. Nothing is built.
    pub fn catalog(&self, games: &Registry) -> Result<Catalog> {
        self.require_folder()?;
        Catalog::discover(&self.plugins, games, Consent::new(false)?)
    }

    /// What a command that plays works with. `may_build` is the flag `--build`.
    pub fn workspace(&self, out: &Out, games: &Registry, may_build: bool) -> Result<Workspace> {
        self.require_folder()?;
        Workspace::open(&self.plugins, &out.out, games, may_build)
    }

    fn require_folder(&self) -> Result<()> {
        let is_found = self.plugins.is_dir() || self.unusual().is_none();
        ensure!(
            is_found,
            "--plugins {}: no such folder",
            self.plugins.display()
        );
        Ok(())
    }

    /// A command for the user to run next, with this folder.
    pub fn command_line(&self, words: &[&str]) -> String {
        let folder = self.unusual().map(Path::to_string_lossy);
        let flag = folder.iter().flat_map(|folder| ["--plugins", folder]);
        let words = ["boardbench"].iter().chain(words).copied();
        boardbench_model::text::wording::command_line(words.chain(flag))
    }

    /// The folder, if a command has to name it.
    pub fn unusual(&self) -> Option<&Path> {
        Some(&*self.plugins).filter(|&folder| folder != Path::new(DEFAULT_PLUGINS))
    }
}

/// The flags of a command that reads boards.
#[derive(Args, Clone)]
pub struct GameFlags {
    /// The game that board files belong to, and that is played if no boards are named
    /// [default: that of ./game.toml]
    #[arg(long, value_name = "NAME")]
    pub game: Option<String>,

    #[command(flatten)]
    pub plugins: Plugins,
}

impl GameFlags {
    pub fn games(&self) -> Result<Registry> {
        self.plugins.games(self.game.as_deref())
    }
}

/// What a board is played under.
#[derive(Args, Clone)]
pub struct ConditionFlags {
    /// The time that a solver has for each board [default: the set's or the game's own, or 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    pub time_limit: Option<Duration>,

    /// The resident memory that a solver may use [default: the game's own, or 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory_limit)]
    pub memory_limit: Option<u64>,

    /// Changes the seeds that solvers get; the boards stay the same
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// A setting for the solvers; KEY=A,B,C ranks each value
    #[arg(long = "param", value_name = "KEY=VALUE")]
    pub params: Vec<ParamList>,

    /// Lets solvers do all that you can do
    #[arg(long)]
    pub no_sandbox: bool,

    /// A file or folder that contained solvers may read
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
}

impl ConditionFlags {
    pub fn rules(&self, plugins: &Plugins) -> Rules {
        Rules {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            seed: self.seed,
            params: self.params.clone(),
            is_contained: !self.no_sandbox,
            allow_read: self.allow_read.clone(),
            passed: plugins.pass_env.clone(),
        }
    }
}

/// The flags of the commands that play boards and store the results.
#[derive(Args, Clone)]
pub struct PlayFlags {
    /// Seeds such as 8 or 0-99, a set's name, NAME:SEEDS, NAME[OPTION=VALUE]:SEEDS, a TOML set, a board file or a folder;
    /// may be repeated
    /// [default: each game's practice set]
    #[arg(long, value_name = "SET")]
    pub boards: Vec<String>,

    #[command(flatten)]
    pub only: Where,

    #[command(flatten)]
    pub found: GameFlags,

    /// Lets the builds of the folders in plugins/ run, from now on; your own solver is always built
    #[arg(long)]
    pub build: bool,

    /// Plays each board N times, with --seed and the seeds after it, and ranks by their mean [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    pub runs: Option<u16>,

    /// How many games are played at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,

    #[command(flatten)]
    pub rules: ConditionFlags,

    #[command(flatten)]
    pub out: Out,

    /// Plays games again even if they are stored
    #[arg(long)]
    pub fresh: bool,

    /// Plays the stored failures again, and reuses the other stored games
    #[arg(long, conflicts_with = "fresh")]
    pub retry_failed: bool,

    /// The time that an entry's build may take [default: 2m]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    pub build_time_limit: Option<Duration>,
}
