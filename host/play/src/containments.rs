//! Each solver's containment on one core, worked out once and kept while it holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use boardbench_sandbox::Containment;

use super::hidden::HiddenPaths;
use super::job::Code;
use boardbench_model::conditions::Conditions;

/// The paths that a containment opens by name. A rule holds for a file and not a name, so each
/// has its inode.
type Basis = Vec<(PathBuf, Option<u64>)>;

#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub struct Containments {
    hidden: Arc<HiddenPaths>,
    /// Its real path.
    temporary: PathBuf,
    known: Vec<(Code, Basis, Arc<Containment>)>,
}

impl Containments {
    pub fn new(hidden: Arc<HiddenPaths>, temporary: &Path) -> std::io::Result<Self> {
        Ok(Self {
            hidden,
            temporary: temporary.canonicalize()?,
            known: Vec::new(),
        })
    }

    /// `None` if solvers play uncontained.
    pub fn of(&mut self, code: &Code, conditions: &Conditions) -> Option<Arc<Containment>> {
        let (allowed, memory_limit) = (conditions.sandbox.as_deref()?, conditions.memory_limit);
        let own = match code {
            Code::Program(command) => &command.reached[..],
            _ => &[],
        };
        let basis = Basis::from_iter(allowed.iter().chain(own).map(|it| (it.clone(), inode(it))));
        (self.known)
            .retain(|it| it.2.memory_limit == memory_limit && (it.0 != *code || it.1 == basis));
        if let Some((.., known)) = self.known.iter().find(|it| it.0 == *code) {
            return Some(known.clone());
        }
        #[cfg(target_os = "linux")]
        let access = super::access::Access::of(code, allowed, &self.hidden, &self.temporary);
        #[cfg(not(target_os = "linux"))]
        let access = Containment::default();
        let containment = Arc::new(Containment {
            readable: access.readable,
            listable: access.listable,
            writable: None,
            memory_limit,
        });
        self.known.push((code.clone(), basis, containment.clone()));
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
