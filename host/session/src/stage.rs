//! What surrounds solvers while they play: what is hidden from them, and what they can read outside
//! their copies.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use boardbench_games::boards::{self, BoardSet};
use boardbench_model::conditions::Conditions;
use boardbench_model::real_path::RealPath;
use boardbench_package::folder::own_folder;
use boardbench_package::{Cache, Outside};
use boardbench_play::HiddenPaths;
use boardbench_solvers::{Catalog, EntryBuilds, Origin, Preparer, Solver};
use boardbench_store::{self as store, DEFAULT_OUT};

use crate::request::Rules;

pub struct Stage {
    /// The conditions of each play, with the hash of `outside`. A set may have another time limit.
    pub conditions: Conditions,
    /// Results, boards, games and the solvers among the plugins.
    pub hidden: HiddenPaths,
    pub outside: Outside,
    /// The real paths of `--allow-read`.
    allowed: Vec<PathBuf>,
    cache: Cache,
}

impl Stage {
    /// The surroundings of the solvers of a catalog, whose results go into the folder `out`.
    pub fn new(catalog: &Catalog, out: &Path, rules: &Rules) -> Result<Self> {
        let cache = catalog.cache().clone();
        let mut hidden = HiddenPaths::default();
        for folder in [out, Path::new(DEFAULT_OUT)] {
            hide_results(&mut hidden, folder);
        }
        hidden.hide(cache.root());
        hidden.hide(Path::new(boards::FOLDER));
        hidden.hide(&catalog.folder);
        for path in catalog.games.private_paths() {
            hidden.hide(&path);
        }
        for candidate in &catalog.candidates {
            hide_origin(&mut hidden, &candidate.origin);
        }
        let mut stage = Self {
            conditions: rules.conditions()?,
            hidden,
            outside: Outside::default(),
            allowed: rules.opened()?,
            cache,
        };
        stage.survey()?;
        Ok(stage)
    }

    /// Hides the files from which some sets come, and the folders that those lie in.
    pub fn hide_boards(&mut self, sets: &[BoardSet]) {
        let files = sets.iter().flat_map(|set| &set.sources);
        let folders: BTreeSet<PathBuf> =
            files.clone().map(|file| file.with_file_name("")).collect();
        for path in files.chain(&folders) {
            self.hidden.hide(path);
        }
    }

    /// Hashes what solvers can read outside their copies, as it is now.
    pub fn survey(&mut self) -> Result<()> {
        let here = Path::new(".").real_path()?;
        let mut hashes = self.cache.folder_for(&here, "outside")?.hashes();
        let passed = &self.conditions.passed;
        self.outside = Outside::survey(&self.allowed, passed, self.hidden.paths(), &mut hashes)?;
        self.conditions.outside = self.outside.hash();
        for path in &self.outside.closed {
            self.hidden.hide(path);
        }
        Ok(())
    }

    /// What builds and copies solvers for these surroundings.
    pub fn preparer(&self, catalog: &Catalog) -> Preparer {
        let mut preparer = Preparer::new(catalog);
        preparer.is_contained = self.conditions.sandbox.is_some();
        preparer.opened = self.outside.opened.clone();
        preparer.passed = self.conditions.passed.clone();
        preparer.entry_builds = EntryBuilds {
            hidden: self.hidden.clone(),
            conditions: self.conditions.clone(),
            time_limit: None,
        };
        preparer
    }
}

/// Adds to `hidden` what the solvers of one run must not read of each other: their originals, and the
/// files in one's copy that are another's.
pub fn with_solvers_hidden(hidden: &HiddenPaths, solvers: &[Solver]) -> HiddenPaths {
    let mut hidden = hidden.clone();
    for solver in solvers {
        hide_origin(&mut hidden, &solver.origin);
        for file in solver.named_files() {
            hidden.hide(file);
        }
    }
    let in_copies: Vec<PathBuf> = solvers
        .iter()
        .flat_map(|solver| solver.hidden_in_copy(&hidden))
        .collect();
    for path in in_copies {
        hidden.hide(&path);
    }
    hidden
}

/// `--allow-read` may name a results folder, so what it holds is hidden by name too.
fn hide_results(hidden: &mut HiddenPaths, folder: &Path) {
    hidden.hide(folder);
    hidden.hide(&folder.join("report.html"));
    for ending in ["", "-wal", "-shm", "-journal"] {
        let mut file = store::file_in(folder).into_os_string();
        file.push(ending);
        hidden.hide(file.as_ref());
    }
}

/// Hides a library, a TOML file with any folder of its own, or the whole folder of entries.
fn hide_origin(hidden: &mut HiddenPaths, origin: &Origin) {
    match (origin, origin.path()) {
        (Origin::Entry(path), _) => hidden.hide(&Path::new(".").join(path).with_file_name("")),
        (_, Some(path)) => hidden.hide(own_folder(path).as_deref().unwrap_or(path)),
        (_, None) => {}
    }
}
