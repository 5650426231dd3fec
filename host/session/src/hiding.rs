//! Gathers what contained solvers must not read: results, boards, games and each other.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Plan, Session};
use boardbench_games::boards;
use boardbench_model::entrant::ENTRY_PREFIX;
use boardbench_play::{Code, HiddenPaths};
use boardbench_solvers::{Catalog, Source};
use boardbench_store as store;
use boardbench_store::DEFAULT_OUT;

/// What is hidden whatever the plan.
pub fn surroundings(out: &Path, plugins: &Path, catalog: &Catalog) -> HiddenPaths {
    let mut hidden = HiddenPaths::default();
    for folder in [out, Path::new(DEFAULT_OUT)] {
        hidden.hide(folder);
        hidden.hide(&folder.join("report.html"));
        for ending in ["", "-wal", "-shm", "-journal"] {
            let mut file = store::file_in(folder).into_os_string();
            file.push(ending);
            hidden.hide(file.as_ref());
        }
    }
    hidden.hide(Path::new(boards::FOLDER));
    (catalog.games.private_paths()).for_each(|path| hidden.hide(&path));
    hidden.hide_plugins(plugins);
    let files = catalog.candidates.iter().filter_map(|it| it.path());
    files.for_each(|file| hidden.hide_solver(file));
    hidden
}

impl Session {
    /// Adds a plan's boards, the folders that they lie in, and its solvers.
    pub fn hidden_in(&self, plan: &Plan) -> HiddenPaths {
        let mut hidden = self.hidden.clone();
        let files = plan.sets.iter().flat_map(|(set, _)| &set.sources);
        let folders = BTreeSet::from_iter(files.clone().map(|it| it.with_file_name("")));
        files.chain(&folders).for_each(|path| hidden.hide(path));
        let entries = plan
            .solvers
            .iter()
            .filter_map(|it| it.selector.strip_prefix(ENTRY_PREFIX));
        let folders = entries.map(|it| Path::new(".").join(it).with_file_name(""));
        for folder in BTreeSet::from_iter(folders) {
            hidden.hide_plugins(&folder);
        }
        for solver in &plan.solvers {
            // Boards that lay in a program's folder were kept with it.
            if let Some((folder, copy)) = solver.folder_and_copy() {
                hidden.hide_in_copy(folder, copy);
            }
            match &solver.source {
                Source::Ready(Code::Program(command)) => hidden.hide_program(command),
                Source::Ready(Code::BuiltIn(_)) => {}
                _ => hidden.hide_solver(Path::new(&solver.selector)),
            }
        }
        hidden
    }
}
