//! Finds solvers, and fixes each one's content for the length of a run.

pub mod archive;
mod argument;
mod build;
mod catalog;
mod dlls;
pub mod entries;
mod files;
pub mod init;
pub mod library;
mod library_cache;
pub mod manifest;
mod packed;
mod program;
mod recipe;
pub mod scaffold;
mod scan;
mod select;
mod source_folder;

use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub use argument::{PREFIX, bracketed};
pub use build::{SourceWatcher, build, cargo_program};
pub use catalog::{Candidate, Catalog, Origin};
pub use library_cache::LibraryCache;
pub use select::select;

use boardbench_model::archive::Archive;
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::ENTRY_PREFIX;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Failure;
use boardbench_model::params::Params;
use boardbench_package::pinned::Pinned;
use boardbench_play::Code;

/// The longest name that a solver may give itself, in bytes, as in the ABI.
pub const MAX_NAME: usize = 63;

/// One version of a solver, with its parameters, ready to play.
#[derive(Clone, Serialize, Deserialize)]
pub struct Solver {
    /// Its name in the store.
    pub name: String,
    /// Its name in this run, which may add its file to tell it from a namesake.
    pub shown_name: String,
    /// `None` for a bare command, which plays any game, and for a file too broken to say.
    pub game: Option<String>,
    pub hash: Fingerprint,
    pub source: Source,
    /// The argument that selects it.
    pub selector: String,
    /// Whether it was taken from the store as an earlier version.
    pub is_earlier: bool,
    pub params: Params,
    /// A program runs from the user's own files. These say what they were when hashed.
    files: Vec<Pinned>,
    #[serde(skip)]
    program: Option<files::Program>,
    #[serde(skip)]
    recipe: Option<recipe::Recipe>,
    /// What an earlier program was laid out from. It runs in a temporary folder.
    #[serde(skip)]
    kept: Option<Arc<Archive>>,
    /// Held until the run ends, if it may write among its own files.
    #[serde(skip)]
    _written: Option<Arc<files::WrittenFiles>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Source {
    Ready(Code),
    /// It is known to fail before any play.
    Broken(Failure),
    /// An earlier version whose plays are stored, but which cannot play, for this reason.
    Gone(String),
}

impl Solver {
    fn new(name: String, selector: String, hash: Fingerprint, source: Source) -> Self {
        Self {
            shown_name: name.clone(),
            name,
            game: None,
            hash,
            source,
            selector,
            is_earlier: false,
            params: Params::new(),
            files: Vec::new(),
            program: None,
            recipe: None,
            kept: None,
            _written: None,
        }
    }

    pub fn plays(&self, game: &str) -> bool {
        (self.game.as_ref()).is_none_or(|own| own.eq_ignore_ascii_case(game))
    }

    pub fn is_entry(&self) -> bool {
        self.selector.starts_with(ENTRY_PREFIX)
    }

    /// Whether it has code to run, and so is neither broken nor gone.
    pub fn is_ready(&self) -> bool {
        matches!(self.source, Source::Ready(_))
    }

    /// What a worker is to run.
    pub fn code(&self) -> Result<&Code> {
        match &self.source {
            Source::Ready(code) => Ok(code),
            Source::Broken(failure) => bail!("{}: {}", self.name, failure),
            Source::Gone(why) => bail!("that version of {} cannot play: {why}", self.name),
        }
    }

    /// Call before it plays. Uncontained, a program may write its own data files, and plays on.
    pub fn prepare_for(&mut self, conditions: &Conditions) {
        let is_contained = conditions.sandbox.is_some() && cfg!(target_os = "linux");
        if let Some(program) = self.program.take().filter(|_| !is_contained) {
            let before = self.files.clone();
            self.files.retain(|file| !file.may_be_output);
            self._written = Some(Arc::new(files::WrittenFiles { program, before }));
        }
    }

    /// Why a program can play no more, if one of its files is no longer as it was hashed.
    pub fn change(&self) -> Option<String> {
        let file = self
            .files
            .iter()
            .find(|it| !it.is_compiled && it.has_changed())?
            .file
            .display();
        Some(format!(
            "{file} has changed, so its other games are left out"
        ))
    }
}
