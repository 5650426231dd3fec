//! Gathers what contained solvers must not read: results, boards and each other.

use std::path::Path;

use super::Plan;
use crate::solvers::{Catalog, Source};
use crate::store::DEFAULT_OUT;
use crate::worker::{Code, Private};
use crate::{boards, store};

/// What is private whichever games are played.
pub fn surroundings(out: &Path, plugins: &Path, catalog: &Catalog) -> Private {
    let mut private = Private::default();
    for folder in [out, Path::new(DEFAULT_OUT)] {
        private.hide(folder);
        private.hide(&folder.join("report.html"));
        for ending in ["", "-wal", "-shm", "-journal"] {
            let mut file = store::file_in(folder).into_os_string();
            file.push(ending);
            private.hide(file.as_ref());
        }
    }
    private.hide(Path::new(boards::FOLDER));
    private.hide_plugins(plugins);
    let files = catalog.candidates.iter().filter_map(|it| it.path());
    files.for_each(|file| private.hide_solver(file));
    private
}

/// Adds a plan's boards, the folders that they lie in, and its solvers.
pub fn with_plan(mut private: Private, plan: &Plan) -> Private {
    let files = plan.sets.iter().flat_map(|(set, _)| &set.sources);
    private.hide_with_folders(files.map(AsRef::as_ref));
    for solver in &plan.solvers {
        match &solver.source {
            Source::Ready(Code::Program(command)) => private.hide_program(command),
            Source::Ready(Code::BuiltIn(_)) => {}
            _ => private.hide_solver(Path::new(&solver.selector)),
        }
    }
    private
}
