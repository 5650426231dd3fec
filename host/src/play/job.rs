//! The first half of the protocol: the file that tells a worker what to play.
//!
//! The worker may append a [`Refusal`]. It closes the file before any of the solver's code runs,
//! so no solver can fake a failure of the host.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::os;
use crate::games::grid::Grid;
use crate::games::grid::Layout;
use crate::model::board::BoardId;
use crate::model::conditions::Conditions;
use crate::model::params::Params;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub code: Code,
    pub game: String,
    pub layout: Layout,
    pub seed: u64,
    pub time_limit: Duration,
    pub params: Params,
}

/// What a worker runs.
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

/// Why a worker never got to the solver's code.
#[derive(Debug, Serialize, Deserialize)]
pub enum Refusal {
    /// The fault is the host's or the machine's.
    Host(String),
    /// The program cannot be started.
    Program(String),
}

impl Job {
    pub fn new(
        (code, params): (&Code, &Params),
        (board, grid): (&BoardId, &Grid),
        conditions: &Conditions,
    ) -> Self {
        Self {
            code: code.clone(),
            game: board.game.name.clone(),
            layout: grid.layout.clone(),
            seed: conditions.solver_seed(board),
            time_limit: conditions.time_limit,
            params: params.clone(),
        }
    }

    pub fn to_file(&self) -> io::Result<JobFile> {
        let bytes = postcard::to_stdvec(self).map_err(io::Error::other)?;
        Ok(JobFile {
            file: os::file_holding(&bytes)?,
            job_length: bytes.len() as u64,
        })
    }

    pub fn from_file(mut file: &File) -> Result<Self> {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(postcard::from_bytes(&bytes)?)
    }
}

/// The host's side of the file.
pub struct JobFile {
    pub file: File,
    job_length: u64,
}

impl JobFile {
    /// Call once the worker is gone.
    pub fn refusal(&mut self) -> io::Result<Option<Refusal>> {
        if self.file.metadata()?.len() == self.job_length {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        self.file.seek(SeekFrom::Start(self.job_length))?;
        self.file.read_to_end(&mut bytes)?;
        Ok(postcard::from_bytes(&bytes).ok())
    }
}

impl Refusal {
    pub fn append_to(&self, mut file: &File) -> Result<()> {
        file.seek(SeekFrom::End(0))?;
        Ok(file.write_all(&postcard::to_stdvec(self)?)?)
    }
}
