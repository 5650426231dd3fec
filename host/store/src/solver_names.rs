//! The names by which a stored solver is found, which are those by which `run` finds it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::Store;
use boardbench_model::entrant::{ENTRY_PREFIX, SolverKind, Version};

impl Store {
    /// The stored name of the one solver that has this name, or else that was run by this path, or
    /// whose file or folder has this name. Any other argument comes back as it is.
    pub fn solver_name(&self, argument: &str) -> Result<String> {
        if !self.versions(Some(argument))?.is_empty() {
            return Ok(argument.to_owned());
        }
        let stored = self.versions(None)?;
        let wanted = path(argument);
        let is_meant = |version: &&Version| {
            let file = path(&version.selector);
            let folder = file.parent().filter(|_| file.ends_with("solver.toml"));
            let own = folder.unwrap_or(file);
            let names = [own.file_name(), own.file_stem()];
            [file, own].contains(&wanted)
                || (version.kind != SolverKind::Command
                    && names.contains(&Some(wanted.as_os_str())))
        };
        let meant = stored.iter().map(|stored| &stored.version).filter(is_meant);
        let mut names: BTreeSet<&str> = meant.map(|version| &*version.name).collect();
        let only = names.pop_first().filter(|_| names.is_empty());
        Ok(only.unwrap_or(argument).to_owned())
    }
}

fn path(argument: &str) -> &Path {
    let path = Path::new(argument.strip_prefix(ENTRY_PREFIX).unwrap_or(argument));
    path.strip_prefix(".").unwrap_or(path)
}
