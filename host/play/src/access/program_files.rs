//! Opens a program's list of files, without those that are closed in this run.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Access, Hidden, runtimes};
use crate::hidden::{HiddenPaths, own_folder};
use crate::job::Command;

pub fn open(access: &mut Access, command: &Command, closed: &HiddenPaths, hidden: &Hidden<'_>) {
    let folder = &command.folder.canonicalize().unwrap_or_default();
    access.readable.extend(runtimes::version_files(folder));
    let own = command.manifest.as_deref().and_then(own_folder);
    let is_own = |real: &Path| own.as_ref().is_some_and(|own| real.starts_with(own));
    let is_hidden = |real: &Path| hidden.iter().any(|paths| paths.contains(real));
    let is_anothers = |real: &Path| {
        let is_in = |folder: &PathBuf| real.starts_with(folder);
        (real.ancestors()).any(|it| closed.solvers.contains(it) && it != folder)
            || (closed.plugins.as_ref().is_some_and(is_in) && !is_in(folder))
    };

    // The folders of the code that it starts. The rest of the list is open only below them.
    let mut bases = Vec::from_iter(own.clone());
    let named = command.named.iter().map(|it| (it, true));
    for (called, is_named) in named.chain(command.launched.iter().map(|it| (it, false))) {
        let Ok(real) = called.canonicalize() else {
            continue;
        };
        let is_closed = match is_named {
            true => {
                closed.data.contains(&real) || (command.manifest.is_some() && is_anothers(&real))
            }
            false => {
                real != *folder && (is_anothers(&real) || (is_hidden(&real) && !is_own(&real)))
            }
        };
        if is_closed {
            continue;
        }
        if real.is_dir() {
            bases.push(real);
            continue;
        }
        if !closed.data.contains(&real) {
            access.open_named(&real, &[]);
        }
        let parts = runtimes::installations(called).into_iter();
        (parts.filter(|it| !is_anothers(it))).for_each(|it| access.open(&it, hidden));
        bases.extend(real.parent().map(Path::to_owned));
    }

    let named: Vec<PathBuf> = command.named.iter().flat_map(fs::canonicalize).collect();
    let others = closed.program_files.iter().filter(|it| !named.contains(it));
    let others_folders: Vec<&Path> = others.filter_map(|it| it.parent()).collect();
    let is_closed = |between: &Path| match is_own(between) {
        true => closed.data.contains(between) || closed.solvers.contains(between),
        false => {
            is_hidden(between)
                || between.join("solver.toml").exists()
                || (others_folders.contains(&between) && !between.join("__init__.py").exists())
        }
    };
    for real in &command.reached {
        let base = (real.ancestors()).find(|above| bases.iter().any(|base| base == above));
        // Among the plugins, a file beside a program need not be its own.
        if let Some(base) = base.filter(|base| closed.plugins.as_deref() != Some(base))
            && !real.ancestors().take_while(|it| *it != base).any(is_closed)
        {
            access.open_named(real, hidden);
        }
    }
    // Interpreters find a module by listing its folder.
    (access.listable).extend(bases.into_iter().filter(|it| !it.starts_with("/usr")));
}
