//! A solver as the store and the rankings know it.

use std::path::Path;
use std::str::FromStr;
use std::time::SystemTime;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::params::{self, Params};

/// How the selector starts of what somebody else has handed in. Its path follows.
pub const ENTRY_PREFIX: &str = "entry:";

/// What kind of thing a solver is, as far as the store and the rankings must know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SolverKind {
    /// One of the user's own files, or a built-in solver.
    File,
    /// A command that was typed after `exec:`.
    Command,
    /// Something that somebody else has handed in.
    Entry,
}

impl SolverKind {
    /// The word for it in the store.
    pub fn name(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Command => "command",
            Self::Entry => "entry",
        }
    }
}

impl FromStr for SolverKind {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "file" => Ok(Self::File),
            "command" => Ok(Self::Command),
            "entry" => Ok(Self::Entry),
            _ => bail!("'{name}' is no kind of solver"),
        }
    }
}

/// One build of a solver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    pub name: String,
    pub hash: Fingerprint,
    /// Counts the versions of this name in one store, from 1.
    pub number: u32,
    pub tags: Vec<String>,
    pub kind: SolverKind,
    /// The argument of `run` that selected it when it was current.
    pub selector: String,
    pub first_run: SystemTime,
}

impl Version {
    /// What follows the `@` wherever the version is shown: its first tag, or else its number.
    pub fn suffix(&self) -> String {
        let tag = self.tags.first().cloned();
        tag.unwrap_or_else(|| self.number.to_string())
    }

    /// `NAME@VERSION`, as it is shown and typed.
    pub fn label(&self) -> String {
        format!("{}@{}", self.name, self.suffix())
    }

    pub fn is_entry(&self) -> bool {
        self.kind == SolverKind::Entry
    }

    /// Where an entry lay when it was last played. `None` for any other solver.
    pub fn entry_path(&self) -> Option<&Path> {
        let path = self.selector.strip_prefix(ENTRY_PREFIX);
        path.filter(|_| self.is_entry()).map(Path::new)
    }
}

/// A version with its parameters: one row of a ranking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    /// Tells it from the others that it is shown with. See [`label`].
    pub label: String,
    pub version: Version,
    /// Whether the version has to be named, since the solver's name alone means another.
    pub is_earlier: bool,
    pub params: Params,
}

impl Entrant {
    /// The label with the version in it, even if that is the present one.
    pub fn versioned_label(&self) -> String {
        if self.is_earlier {
            return self.label.clone();
        }
        let rest = self.label.strip_prefix(&self.version.name);
        self.version.label() + rest.unwrap_or_default()
    }
}

/// Labels each entrant `NAME`, adding `@VERSION` to an earlier version, and `[KEY=VALUE]` for
/// the parameters in which entrants of one name differ.
pub fn label(entrants: &mut [Entrant]) {
    for index in 0..entrants.len() {
        let Entrant {
            version,
            params,
            is_earlier,
            ..
        } = &entrants[index];
        let mut label = if *is_earlier {
            version.label()
        } else {
            version.name.clone()
        };
        let namesakes = entrants
            .iter()
            .filter(|other| other.version.name == version.name);
        let differs = |&(key, value): &(&String, &String)| {
            namesakes
                .clone()
                .any(|other| other.params.get(key) != Some(value))
        };
        let differences = params::write(params.iter().filter(differs));
        if !differences.is_empty() {
            label += &format!("[{differences}]");
        }
        entrants[index].label = label;
    }
}
