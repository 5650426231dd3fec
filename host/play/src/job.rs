//! What a solver is to play. A worker gets it as bytes, and a program as variables.

use std::path::PathBuf;
use std::time::Duration;

use boardbench_sandbox::CommandLine;
use serde::{Deserialize, Serialize};

use super::runtime_limits;
use boardbench_games::grid::Layout;
use boardbench_model::board::BoardId;
use boardbench_model::conditions::Conditions;
use boardbench_model::params::{self, Params};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub code: Code,
    pub game: String,
    pub seed: u64,
    pub time_limit: Duration,
    pub memory_limit: u64,
    pub params: Params,
}

/// What a plugin is shown first. A worker gets it after its job.
#[derive(Serialize, Deserialize)]
pub enum Opening {
    Grid(Layout),
    /// All of its stdin.
    Board,
    /// Nothing, until it listens.
    Dialogue,
    /// Nothing at all: it is only loaded.
    Nothing,
    /// There is no plugin: the worker stands in for a program that runs under a debugger.
    StandIn {
        program: CommandLine,
        stack_limit: u64,
    },
}

/// What a solver runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Code {
    /// A solver in the host's own executable, by name.
    BuiltIn(String),
    /// The absolute path of a library.
    Library(PathBuf),
    /// A contest program.
    Program(Command),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    pub executable: PathBuf,
    pub arguments: Vec<String>,
    /// Its working directory.
    pub folder: PathBuf,
    /// The files that the command names. They are closed to other solvers.
    pub named: Vec<PathBuf>,
    /// What its shell scripts start, its class path, and the entries of its `files` key.
    pub launched: Vec<PathBuf>,
    /// The real paths of all its files, and of its build folders and installed packages.
    pub reached: Vec<PathBuf>,
    /// The TOML file that gave the command, unless the user typed it.
    pub manifest: Option<PathBuf>,
}

impl Job {
    pub fn new((code, params): (&Code, &Params), board: &BoardId, conditions: &Conditions) -> Self {
        Self {
            code: code.clone(),
            game: board.game.name.clone(),
            seed: conditions.solver_seed(board),
            time_limit: conditions.time_limit,
            memory_limit: conditions.memory_limit,
            params: params.clone(),
        }
    }

    /// How a contest program is started for this job.
    pub fn command_line(&self, command: &Command) -> CommandLine {
        let renamed =
            (self.params.iter()).map(|(key, it)| (params::variable_name(key), it.clone()));
        let limit = self.time_limit.as_millis();
        let own = [
            ("BOARDBENCH_PARAMS", params::write(&self.params)),
            ("BOARDBENCH_GAME", self.game.clone()),
            ("BOARDBENCH_SEED", self.seed.to_string()),
            ("BOARDBENCH_TIME_LIMIT_MS", limit.to_string()),
            (
                "BOARDBENCH_MEMORY_LIMIT_MIB",
                (self.memory_limit >> 20).to_string(),
            ),
        ];
        let own = own.map(|(name, value)| (name.to_owned(), value));
        CommandLine {
            executable: command.executable.clone().into(),
            arguments: command.arguments.clone(),
            folder: command.folder.clone().into(),
            variables: (runtime_limits::variables(self.memory_limit).into_iter())
                .chain(renamed)
                .chain(self.params.clone())
                .chain(own)
                .collect(),
        }
    }
}
