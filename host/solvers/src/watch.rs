//! Notices saves. It polls, which works on every file system and with every editor's way to save.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use boardbench_package::{FileStamp, folder};
use boardbench_sandbox::interrupt;

use super::build;
use super::catalog::Catalog;
use super::origin::Origin;
use super::preparer::Preparer;
use super::recipe::Recipe;
use super::solver::Solver;

const POLL_INTERVAL: Duration = Duration::from_millis(150);

type Stamps = BTreeMap<PathBuf, FileStamp>;

/// Follows the files of a run's solvers and games, from one round of `--watch` to the next.
pub struct SourceWatcher {
    preparer: Preparer,
    origins: Vec<Origin>,
    /// The files of games, and those that solvers may read outside their copies.
    other_files: Vec<PathBuf>,
    /// The files as they were when the round was prepared.
    seen: Stamps,
    /// Whether a file was saved while the round was being prepared, too late to be part of it.
    is_outdated: bool,
}

impl SourceWatcher {
    pub fn new(catalog: &Catalog) -> Self {
        Self {
            preparer: Preparer::new(catalog),
            origins: Vec::new(),
            other_files: Vec::new(),
            seen: Stamps::new(),
            is_outdated: false,
        }
    }

    /// Follows these solvers from now on. Their preparation began at `started`.
    pub fn follow(&mut self, solvers: &[Solver], other_files: Vec<PathBuf>, started: SystemTime) {
        self.origins = solvers.iter().map(|solver| solver.origin.clone()).collect();
        self.other_files = other_files;
        self.follow_as_before();
        let is_new = |path: &PathBuf| {
            self.seen
                .get(path)
                .is_some_and(|stamp| stamp.changed > started)
        };
        let is_outdated = |solver: &Solver| match &solver.files {
            Some(files) => files.draft.package.files.values().any(|file| {
                let path = file.path().filter(|path| is_new(&path.to_path_buf()));
                path.is_some_and(|path| {
                    boardbench_package::Hashes::default().of(path) != Some(file.hash)
                })
            }),
            // A failed build has hashed nothing, so any source that is newer may be a later save.
            None => self
                .files_of(&solver.origin)
                .iter()
                .any(|path| is_new(path) && boardbench_package::language::is_build_source(path)),
        };
        self.is_outdated = solvers.iter().any(is_outdated) || self.other_files.iter().any(is_new);
    }

    /// Goes on with the same solvers, after a round that could not be prepared.
    pub fn follow_as_before(&mut self) {
        self.seen = self.look();
        self.is_outdated = false;
    }

    /// Whether any file has been saved since the round was prepared.
    pub fn has_changed(&self) -> bool {
        self.is_outdated || self.look() != self.seen
    }

    /// Returns once a file has changed and all have come to rest, or the user interrupts.
    pub fn wait(&self) {
        let mut last = self.seen.clone();
        while !interrupt::requested() {
            std::thread::sleep(POLL_INTERVAL);
            let now = self.look();
            if (self.is_outdated || now != self.seen) && now == last {
                break;
            }
            last = now;
        }
    }

    fn look(&self) -> Stamps {
        // A library that is dropped among the plugins is a new solver.
        let mut files = folder::entries(&self.preparer.plugins).unwrap_or_default();
        files.extend(self.other_files.iter().cloned());
        files.extend(self.origins.iter().flat_map(|origin| self.files_of(origin)));
        // A folder's time changes with each of an editor's swap files.
        files.retain(|file| file.is_file());
        let stamped = files
            .into_iter()
            .map(|file| Some((file.clone(), FileStamp::of(&file).ok()?)));
        stamped.flatten().collect()
    }

    /// A solver's files as its rules list them now, so that a new one counts as a change.
    fn files_of(&self, origin: &Origin) -> Vec<PathBuf> {
        let preparer = &self.preparer;
        let of_program = |recipe: Result<Recipe>| build::program_files(preparer, &recipe?);
        let listed = match origin {
            Origin::Manifest(path) | Origin::SourceFile(path) => {
                of_program(Recipe::read(path, &preparer.plugins))
            }
            Origin::Command(line) => of_program(Recipe::typed(line)),
            Origin::SourceFolder(folder) => build::source_folder_files(preparer, folder),
            Origin::Library(path) => {
                super::plugin::list_beside(path).map(|list| list.files.into_values().collect())
            }
            Origin::BuiltIn(_) | Origin::Entry(_) | Origin::Stored { .. } => Ok(Vec::new()),
        };
        let mut files = listed.unwrap_or_default();
        files.extend(origin.path().map(PathBuf::from));
        files
    }
}
