//! Each solver's containment on one core, worked out once and kept while it holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use boardbench_sandbox::Containment;

use super::hidden::HiddenPaths;
use super::job::Code;
use crate::model::conditions::Conditions;

#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub struct Containments {
    hidden: Arc<HiddenPaths>,
    /// Its real path.
    temporary: PathBuf,
    /// The memory limit and the allowed paths that `known` is for. A rule holds for a file and not
    /// a name, so each path has its inode.
    made_for: (u64, Vec<(PathBuf, Option<u64>)>),
    known: Vec<(Code, Arc<Containment>)>,
}

impl Containments {
    pub fn new(hidden: Arc<HiddenPaths>, temporary: &Path) -> std::io::Result<Self> {
        Ok(Self {
            hidden,
            temporary: temporary.canonicalize()?,
            made_for: Default::default(),
            known: Vec::new(),
        })
    }

    /// `None` if solvers play uncontained.
    pub fn of(&mut self, code: &Code, conditions: &Conditions) -> Option<Arc<Containment>> {
        let (allowed, memory_limit) = (conditions.sandbox.as_deref()?, conditions.memory_limit);
        let inodes = allowed.iter().map(|path| (path.clone(), inode(path)));
        let wanted = (memory_limit, inodes.collect());
        if wanted != self.made_for {
            (self.made_for, self.known) = (wanted, Vec::new());
        }
        if let Some((_, known)) = self.known.iter().find(|(it, _)| it == code) {
            return Some(known.clone());
        }
        #[cfg(target_os = "linux")]
        let access = super::access::Access::of(code, allowed, &self.hidden, &self.temporary);
        #[cfg(not(target_os = "linux"))]
        let access = Containment::default();
        let containment = Arc::new(Containment {
            readable: access.readable,
            listable: access.listable,
            memory_limit,
        });
        self.known.push((code.clone(), containment.clone()));
        Some(containment)
    }
}

fn inode(path: &Path) -> Option<u64> {
    #[cfg(unix)]
    let number = |metadata| Some(std::os::unix::fs::MetadataExt::ino(&metadata));
    #[cfg(windows)]
    let number = |_| None;
    path.metadata().ok().and_then(number)
}
