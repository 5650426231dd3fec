//! What a solver is to play. A worker gets it as bytes, and a program as variables.

use std::path::{Path, PathBuf};
use std::time::Duration;

use boardbench_sandbox::CommandLine;
use serde::{Deserialize, Serialize};

use boardbench_games::grid::Layout;
use boardbench_model::board::BoardId;
use boardbench_model::conditions::Conditions;
use boardbench_model::params::{self, Params};
use boardbench_package::{environment, language};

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
    /// The absolute path of a library, in the private copy of its folder.
    Library(PathBuf),
    /// A contest program.
    Program(Command),
    /// A .NET assembly, as the command that starts its runtime with our runner.
    Assembly(Command),
}

/// How a contest program is started in its private copy.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    pub executable: PathBuf,
    pub arguments: Vec<String>,
    /// Its working directory, which is in the copy.
    pub folder: PathBuf,
    /// The folder that holds all of the copy.
    pub copy: PathBuf,
    /// The installed commands that it starts. It may read their installations.
    pub tools: Vec<PathBuf>,
    /// The other real paths that it may read: installed packages, and files that are hashed where they lie.
    pub readable: Vec<PathBuf>,
    /// The names of the variables that its `env` key asks for.
    pub variables: Vec<String>,
    /// The variables that it gets with values of the host's choosing.
    pub fixed_variables: Vec<(String, String)>,
}

impl Code {
    /// The folder that holds all of its private copy. A built-in solver has none.
    pub fn copy(&self) -> Option<&Path> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Library(path) => path.parent(),
            Self::Program(command) | Self::Assembly(command) => Some(&command.copy),
        }
    }

    /// The program that is started for it: a contest program, or an assembly's runtime.
    pub fn command(&self) -> Option<&Command> {
        match self {
            Self::BuiltIn(_) | Self::Library(_) => None,
            Self::Program(command) | Self::Assembly(command) => Some(command),
        }
    }

    /// Makes it play from a duplicate of its copy. `from` and `to` are the roots of the two.
    pub fn relocate(&mut self, from: &Path, to: &Path) {
        let relocate = |path: &mut PathBuf| {
            if let Ok(rest) = path.strip_prefix(from) {
                *path = to.components().chain(rest.components()).collect();
            }
        };
        match self {
            Self::BuiltIn(_) => {}
            Self::Library(path) => relocate(path),
            Self::Program(command) | Self::Assembly(command) => {
                relocate(&mut command.executable);
                relocate(&mut command.folder);
                relocate(&mut command.copy);
                for argument in &mut command.arguments {
                    *argument = argument.replace(&*from.to_string_lossy(), &to.to_string_lossy());
                }
            }
        }
    }
}

impl Job {
    pub fn new(code: &Code, params: &Params, board: &BoardId, conditions: &Conditions) -> Self {
        Self {
            code: code.clone(),
            game: board.game.name.clone(),
            seed: conditions.solver_seed(board),
            time_limit: conditions.time_limit,
            memory_limit: conditions.memory_limit,
            params: params.clone(),
        }
    }

    /// How a contest program is started for this job. Of two variables with one name, the later wins.
    pub fn command_line(&self, command: &Command) -> CommandLine {
        let mut variables = environment::as_text(environment::asked_for(&command.variables));
        variables.extend(command.fixed_variables.iter().cloned());
        variables.extend(language::heap_variables(self.memory_limit));
        for (key, value) in &self.params {
            variables.push((params::variable_name(key), value.clone()));
        }
        variables.extend(self.params.clone());
        let own = [
            ("BOARDBENCH_PARAMS", params::write(&self.params)),
            ("BOARDBENCH_GAME", self.game.clone()),
            ("BOARDBENCH_SEED", self.seed.to_string()),
            (
                "BOARDBENCH_TIME_LIMIT_MS",
                self.time_limit.as_millis().to_string(),
            ),
            (
                "BOARDBENCH_MEMORY_LIMIT_MIB",
                (self.memory_limit >> 20).to_string(),
            ),
        ];
        variables.extend(own.map(|(name, value)| (name.to_owned(), value)));
        CommandLine {
            executable: command.executable.clone().into(),
            arguments: command.arguments.clone(),
            folder: command.folder.clone().into(),
            variables,
        }
    }
}
