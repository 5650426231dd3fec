//! What a command asks to be played, as plain data.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use boardbench_games::GameLimits;
use boardbench_model::conditions::Conditions;
use boardbench_model::params::{self, ParamList};
use boardbench_model::real_path::RealPath;
use boardbench_solvers::Solver;

/// What boards are to be played under.
#[derive(Clone)]
pub struct Rules {
    /// `None` leaves the limit to the set or the game.
    pub time_limit: Option<Duration>,
    /// In bytes. `None` leaves the limit to the game.
    pub memory_limit: Option<u64>,
    /// The number from which solvers' seeds are derived.
    pub seed: u64,
    /// Settings for the solvers. Each combination of their values plays as a solver of its own.
    pub params: Vec<ParamList>,
    pub is_contained: bool,
    /// The files and folders that solvers may read beyond their own.
    pub allow_read: Vec<PathBuf>,
    /// The names of the variables that solvers get beyond the usual ones.
    pub passed: Vec<String>,
}

/// Which stored plays a run takes in place of playing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reuse {
    /// Every stored play that may be reused.
    #[default]
    All,
    /// Only the stored plays that were solved.
    Solved,
    Nothing,
}

/// The solvers and boards of a run.
#[derive(Clone, Default)]
pub struct RunRequest {
    /// Solver arguments. With none and no entries, all the solvers that are found play.
    pub solvers: Vec<String>,
    /// A folder in which each file or folder is one entry.
    pub entries: Option<PathBuf>,
    /// Arguments of `--boards`. With none, each game's practice set is played.
    pub boards: Vec<String>,
    /// Whether the user has named the game, which is then played even if no solver says that it plays it.
    pub is_game_named: bool,
    pub rules: Rules,
    /// How often each board is played, each time with the next seed. `None` for once.
    pub runs: Option<NonZeroUsize>,
    /// How many games are played at once. `None` for one on each core.
    pub jobs: Option<usize>,
    pub reuse: Reuse,
    /// Whether the games go into a temporary store, and the results folder is left as it is.
    pub is_unsaved: bool,
    /// The time that an entry's build may take, if not the usual.
    pub build_time_limit: Option<Duration>,
}

impl Default for Rules {
    fn default() -> Self {
        let usual = Conditions::default();
        Self {
            time_limit: None,
            memory_limit: None,
            seed: usual.seed,
            params: Vec::new(),
            is_contained: true,
            allow_read: Vec::new(),
            passed: Vec::new(),
        }
    }
}

impl Rules {
    /// The `usual` conditions with the rules' limits. Where the rules have none, those that a set or a
    /// game has `stated` count.
    pub(crate) fn with_limits(&self, usual: &Conditions, stated: GameLimits) -> Conditions {
        let time_limit = self.time_limit.or(stated.time);
        let memory_limit = self.memory_limit.or(stated.memory);
        Conditions {
            time_limit: time_limit.unwrap_or(usual.time_limit),
            memory_limit: memory_limit.unwrap_or(usual.memory_limit),
            ..usual.clone()
        }
    }

    /// The real paths of `allow_read`, in order and each once.
    pub fn opened(&self) -> Result<Vec<PathBuf>> {
        let resolve = |path: &PathBuf| {
            path.real_path()
                .with_context(|| format!("--allow-read {}", path.display()))
        };
        let mut opened = self
            .allow_read
            .iter()
            .map(resolve)
            .collect::<Result<Vec<_>>>()?;
        opened.sort();
        opened.dedup();
        Ok(opened)
    }

    /// The conditions of a play under these rules, before what lies outside the copies has been hashed.
    pub fn conditions(&self) -> Result<Conditions> {
        let mut passed = self.passed.clone();
        passed.sort();
        passed.dedup();
        Ok(Conditions {
            seed: self.seed,
            time_limit: self.time_limit.unwrap_or(Conditions::default().time_limit),
            memory_limit: self
                .memory_limit
                .unwrap_or(Conditions::default().memory_limit),
            sandbox: self.is_contained.then_some(self.opened()?),
            passed,
            outside: None,
        })
    }

    /// Each solver with each combination of parameters, once. A solver's own parameters win.
    pub fn with_params(&self, solvers: Vec<Solver>) -> Result<Vec<Solver>> {
        let combinations = params::combinations(&self.params)?;
        let mut all: Vec<Solver> = Vec::new();
        for solver in solvers {
            for combination in &combinations {
                let mut new = solver.clone();
                new.params = combination.clone().into_iter().chain(new.params).collect();
                let key = (&new.name, new.hash, &new.params);
                if all
                    .iter()
                    .all(|known| (&known.name, known.hash, &known.params) != key)
                {
                    all.push(new);
                }
            }
        }
        Ok(all)
    }
}
