//! Works out what one solver may read. Landlock can only open a whole tree, so a tree that holds
//! something private is opened piece by piece.

mod runtimes;

use std::collections::BTreeSet;
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::hidden::HiddenPaths;
use super::job::Code;

use boardbench_model::real_path::RealPath;

/// Real paths, each with all that is below it.
#[derive(Default)]
pub struct Access {
    pub readable: BTreeSet<PathBuf>,
    /// The folders that can be listed, though the files in them may be closed.
    pub listable: BTreeSet<PathBuf>,
}

/// The real paths to leave out of a tree.
type Hidden = BTreeSet<PathBuf>;

impl Access {
    /// What a solver may read: the system's files, those that are `allowed`, and its own. Without
    /// `code`, only what all solvers may.
    pub fn of(code: Option<&Code>, allowed: &[PathBuf], hidden: &HiddenPaths) -> Self {
        let hidden = hidden.paths();
        let mut access = Self::default();
        let mut with_project = hidden.clone();
        with_project.extend(runtimes::project_among_them());
        for path in runtimes::COMMON.iter() {
            access.open(path, &with_project);
        }
        for path in allowed {
            access.open_named(path, hidden);
        }
        if let Some(copy) = code
            .and_then(Code::copy)
            .and_then(|copy| copy.real_path().ok())
        {
            access.open_named(&copy, hidden);
        }
        if let Some(command) = code.and_then(Code::command) {
            for tool in &command.tools {
                let parts = runtimes::installations(tool).into_iter();
                parts
                    .chain(tool.real_path())
                    .for_each(|part| access.open(&part, hidden));
            }
            for path in &command.readable {
                access.open(path, hidden);
            }
        }
        // Every play pays for each rule, so none is kept that another covers.
        let all = std::mem::take(&mut access.readable);
        let is_covered = |path: &Path| path.ancestors().skip(1).any(|above| all.contains(above));
        access.readable = all
            .iter()
            .filter(|path| !is_covered(path))
            .cloned()
            .collect();
        access
    }

    /// Opens a path, unless it is hidden itself.
    fn open(&mut self, path: &Path, hidden: &Hidden) {
        if !hidden.contains(path) {
            self.open_named(path, hidden);
        }
    }

    /// Opens a path, without what is hidden below it.
    fn open_named(&mut self, path: &Path, hidden: &Hidden) {
        if path.ancestors().any(|above| self.readable.contains(above)) {
            return;
        }
        // In the order of paths, what is below one comes straight after it.
        let after = (Bound::Excluded(path), Bound::Unbounded);
        let next = hidden.range::<Path, _>(after).next();
        if !next.is_some_and(|next| next.starts_with(path)) {
            self.readable.insert(path.to_owned());
            return;
        }
        self.listable.insert(path.to_owned());
        for inner in entries(path) {
            self.open(&inner, hidden);
        }
    }
}

/// What a folder holds, without links: they lead to places that are judged by themselves.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let listed = fs::read_dir(folder).into_iter().flatten().flatten();
    listed
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        .map(|entry| entry.path())
}
