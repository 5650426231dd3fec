//! Works out what one solver may read. Landlock can only open a whole tree, so a tree that holds
//! something private is opened piece by piece.

mod program_files;
mod runtimes;

use std::collections::BTreeSet;
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::hidden::HiddenPaths;
use super::job::Code;

/// Real paths, each with all that is below it.
#[derive(Default)]
pub struct Access {
    pub readable: BTreeSet<PathBuf>,
    /// Only names can be read here.
    pub listable: BTreeSet<PathBuf>,
}

/// The paths to leave out of a tree.
pub type Hidden<'a> = [&'a BTreeSet<PathBuf>];

impl Access {
    /// `temporary` holds the copies of all libraries, and the other cores' scratch folders.
    pub fn of(code: &Code, allowed: &[PathBuf], closed: &HiddenPaths, temporary: &Path) -> Self {
        let temporary = BTreeSet::from([temporary.to_owned()]);
        let hidden = [
            &temporary,
            &closed.data,
            &closed.solvers,
            &closed.program_files,
        ];
        let mut access = Self::default();
        let project = BTreeSet::from_iter(runtimes::project_among_them());
        let with_project = [&hidden[..], &[&project]].concat();
        for path in runtimes::COMMON.iter() {
            access.open(path, &with_project);
        }
        for path in allowed {
            access.open_named(path, &hidden);
        }
        match code {
            Code::BuiltIn(_) => {}
            Code::Library(copy) => access.readable.extend(copy.canonicalize()),
            Code::Program(command) => program_files::open(&mut access, command, closed, &hidden),
        }
        // Every play pays for each rule, so none is kept that another covers.
        let all = std::mem::take(&mut access.readable);
        let is_covered = |path: &Path| path.ancestors().skip(1).any(|above| all.contains(above));
        access.readable = all.iter().filter(|it| !is_covered(it)).cloned().collect();
        access
    }

    /// Opens a path, unless it is hidden itself.
    pub fn open(&mut self, path: &Path, hidden: &Hidden<'_>) {
        if !hidden.iter().any(|paths| paths.contains(path)) {
            self.open_named(path, hidden);
        }
    }

    /// Opens a path, without what is hidden below it.
    pub fn open_named(&mut self, path: &Path, hidden: &Hidden<'_>) {
        if path.ancestors().any(|above| self.readable.contains(above)) {
            return;
        }
        // In the order of paths, what is below one comes straight after it.
        let after = (Bound::Excluded(path), Bound::Unbounded);
        let mut next = (hidden.iter()).filter_map(|paths| paths.range::<Path, _>(after).next());
        if !next.any(|next| next.starts_with(path)) {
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
