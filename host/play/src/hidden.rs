//! What a contained solver must not read, even inside a folder that is otherwise open to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use boardbench_model::real_path::RealPath;

/// Results, boards, secrets, games and other solvers. All its paths are real: absolute, and without
/// links. Only `--allow-read` opens one, by naming it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HiddenPaths {
    paths: BTreeSet<PathBuf>,
}

impl HiddenPaths {
    /// Hides a file or folder, which need not exist yet.
    pub fn hide(&mut self, path: &Path) {
        let future_path = || {
            let parent = Path::new(".").join(path.parent()?).real_path().ok()?;
            Some(parent.join(path.file_name()?))
        };
        self.paths
            .extend(path.real_path().ok().or_else(future_path));
    }

    pub fn paths(&self) -> &BTreeSet<PathBuf> {
        &self.paths
    }

    /// Whether a solver's file is hidden, or lies in a hidden folder. The search goes up from the file,
    /// and ends at any path that is the solver's `own` or holds one of those.
    pub fn closes(&self, file: &Path, own: &BTreeSet<&Path>) -> bool {
        let is_foreign = |path: &&Path| !own.iter().any(|own| own.starts_with(path));
        let mut foreign = file.ancestors().take_while(is_foreign);
        foreign.any(|path| self.paths.contains(path))
    }

    /// Hides in a duplicate of a folder what is hidden in the folder itself.
    pub fn hide_in_duplicate(&mut self, folder: &Path, duplicate: &Path) {
        let inside = self.paths.iter().flat_map(|path| path.strip_prefix(folder));
        let duplicates: Vec<PathBuf> = inside.map(|rest| duplicate.join(rest)).collect();
        self.paths.extend(duplicates);
    }
}
