//! One version of a solver, ready to play.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use boardbench_model::archive::Archive;
use boardbench_model::entrant::SolverKind;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::{Failure, Outcome, Verdict};
use boardbench_model::params::Params;
use boardbench_model::real_path::RealPath;
use boardbench_package::mentions::{Mentions, UnlistedFiles};
use boardbench_package::{Outside, PrivateCopy};
use boardbench_play::{Code, HiddenPaths};
use boardbench_sandbox::containment_shortcoming;
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::origin::Origin;

/// How much of the end of a log is searched for the name of a missing file, in bytes.
const LOG_TAIL: usize = 2000;

/// One version of a solver, with its parameters.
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
    pub origin: Origin,
    /// Whether it was taken from the store as an earlier version.
    pub is_earlier: bool,
    pub params: Params,
    /// The files that it reads outside its copy, as they were hashed.
    pub outside: Outside,
    /// `None` for a built-in solver, for one that cannot play, and on a cluster's node.
    #[serde(skip)]
    pub(crate) files: Option<Arc<SolverFiles>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Source {
    Ready(Code),
    /// The solver is known to fail before any play, as when it does not compile.
    Broken(Failure),
    /// An earlier version whose plays are stored, but which cannot play, for this reason.
    Gone(String),
}

/// A solver's content, and the copy of it that plays.
pub(crate) struct SolverFiles {
    pub draft: Draft,
    pub copy: PrivateCopy,
    pub mentions: Mentions,
    pub unlisted: UnlistedFiles,
}

impl Solver {
    pub(crate) fn new(name: &str, origin: Origin, hash: Fingerprint, source: Source) -> Self {
        Self {
            name: name.to_owned(),
            shown_name: name.to_owned(),
            game: None,
            hash,
            source,
            origin,
            is_earlier: false,
            params: Params::new(),
            outside: Outside::default(),
            files: None,
        }
    }

    pub(crate) fn broken(name: &str, origin: Origin, failure: Failure) -> Self {
        let hash = Fingerprint::of([failure.to_string()]);
        Self::new(name, origin, hash, Source::Broken(failure))
    }

    pub fn plays(&self, game: &str) -> bool {
        let own = self.game.as_ref();
        own.is_none_or(|own| own.eq_ignore_ascii_case(game))
    }

    pub fn is_entry(&self) -> bool {
        self.origin.kind() == SolverKind::Entry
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

    /// The places of its files, in order.
    pub fn file_places(&self) -> impl Iterator<Item = &Path> {
        let packages = self.files.iter().map(|files| &files.draft.package);
        packages.flat_map(|package| package.files.keys().map(PathBuf::as_path))
    }

    /// The library of a plugin that has no other file. The store keeps it apart from archives.
    pub fn lone_library(&self) -> Option<Vec<u8>> {
        self.files.as_ref()?.draft.lone_library()
    }

    /// The files that play, for the store. `None` if it has none, or only a library.
    pub fn archive(&self) -> Result<Option<Archive>> {
        let files = self
            .files
            .as_ref()
            .filter(|_| self.lone_library().is_none());
        files
            .map(|files| files.draft.archive(Some(files.copy.folder())))
            .transpose()
    }

    /// The real paths of the user's files that its command names.
    pub fn named_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files
            .iter()
            .flat_map(|files| &files.draft.surroundings.named)
    }

    /// The paths in its copy of the files whose originals are `hidden` in this run: boards that lie
    /// among them, a game's source that its build read, and another solver's script beside its own.
    pub fn hidden_in_copy(&self, hidden: &HiddenPaths) -> Vec<PathBuf> {
        let Some(SolverFiles { draft, copy, .. }) =
            self.files.as_deref().filter(|_| !self.is_entry())
        else {
            return Vec::new();
        };
        let folder = &draft.package.folder;
        let own: BTreeSet<&Path> = self
            .named_files()
            .chain([folder])
            .map(PathBuf::as_path)
            .collect();
        let mut paths = Vec::new();
        for place in draft.package.files.keys() {
            let original = boardbench_package::place::normalise(&folder.join(place));
            let is_own_library = draft.launch.library.as_deref() == place.to_str();
            if !is_own_library && hidden.closes(&original.real_path().unwrap_or(original), &own) {
                paths.push(copy.folder().join(place));
            }
        }
        paths
    }

    /// Copies what it has written beside itself into `target`, and returns the number of files.
    pub fn save_written(&self, target: &Path) -> Result<usize> {
        self.files
            .as_ref()
            .map_or(Ok(0), |files| files.copy.save_written(target))
    }

    /// The same solver for a cluster's nodes, with a duplicate of its copy in `root`. That is made
    /// unless it exists.
    pub fn duplicated_in(&self, root: &Path) -> Result<Self> {
        let mut solver = self.clone();
        if let (Some(files), Source::Ready(code)) = (&self.files, &mut solver.source) {
            if !root.exists() {
                files.copy.duplicate(root)?;
            }
            code.relocate(files.copy.root(), root);
        }
        Ok(solver)
    }

    /// The folder that holds all of its copy.
    pub fn copy_root(&self) -> Option<&Path> {
        Some(self.files.as_ref()?.copy.root())
    }

    /// Adds advice to a failed play, if the solver's command or a file that is missing from its
    /// private copy may be the cause.
    pub fn explain(&self, outcome: &mut Outcome, log: &str) {
        if let Err(failure) = &mut outcome.result
            && let Some(advice) = self.advice(failure, log)
        {
            failure.advice = Some(advice);
        }
    }

    fn advice(&self, failure: &Failure, log: &str) -> Option<String> {
        let SolverFiles {
            draft,
            mentions,
            unlisted,
            ..
        } = self.files.as_deref()?;
        let is_cut_short = matches!(
            failure.verdict,
            Verdict::Crash | Verdict::Timeout | Verdict::MemoryLimit
        );
        if let Some(command) = draft.surroundings.building_command.filter(|_| is_cut_short) {
            return Some(command.advice());
        }
        if let Some(reason) = containment_shortcoming(log)
            .filter(|_| is_cut_short || failure.verdict == Verdict::LoadError)
        {
            return Some(reason.to_owned());
        }
        let may_lack_a_file = !matches!(
            failure.verdict,
            Verdict::Timeout | Verdict::MemoryLimit | Verdict::JudgeError
        );
        if self.is_entry() || self.is_earlier || !may_lack_a_file {
            return None;
        }
        let tail = &log[log.floor_char_boundary(log.len().saturating_sub(LOG_TAIL))..];
        let words = format!(
            "{}\n{}\n{tail}",
            failure.sentence(),
            failure.words.as_deref().unwrap_or_default()
        );
        let named = unlisted.named_in(&words);
        let suspected = || {
            mentions
                .unlisted_files
                .first()
                .filter(|_| failure.advice.is_none())
        };
        Some(self.advice_for_unlisted(named.as_ref().or_else(suspected)?))
    }

    /// What to do about a file that lies in the solver's folder, but is not in its list.
    pub(crate) fn advice_for_unlisted(&self, file: &str) -> String {
        let cure = match &self.origin {
            Origin::Manifest(path) => format!("add it to `files` in {}", path.display()),
            Origin::Library(_) | Origin::SourceFolder(_) => {
                "keep the plugin and its files in one folder, as plugins/NAME/NAME.so, or open the \
                 file with --allow-read"
                    .to_owned()
            }
            _ => "add it to `files` in a solver.toml, or open it with --allow-read".to_owned(),
        };
        format!(
            "{file} is not among its files, so the copy that plays lacks it: if it is read, {cure}"
        )
    }
}
