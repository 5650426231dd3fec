//! Each solver's containment on one core, worked out once and kept while it holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use boardbench_model::conditions::Conditions;
use boardbench_package::build::toolchain;
use boardbench_sandbox::Containment;

use crate::hidden::HiddenPaths;
use crate::job::Code;

pub struct Containments {
    hidden: HiddenPaths,
    known: Vec<KnownContainment>,
}

struct KnownContainment {
    code: Code,
    /// The paths that it opens by name, each with its inode. A rule holds for a file and not for a
    /// name, so it must be made again if an editor has replaced the file.
    named: Vec<(PathBuf, Option<u64>)>,
    containment: Arc<Containment>,
}

impl Containments {
    /// `temporary` holds the scratch folders of all cores, so it is hidden too.
    pub fn new(hidden: &HiddenPaths, temporary: &Path) -> Self {
        let mut hidden = hidden.clone();
        hidden.hide(temporary);
        Self {
            hidden,
            known: Vec::new(),
        }
    }

    /// The containment of a solver, or `None` if solvers play uncontained.
    pub fn of(&mut self, code: &Code, conditions: &Conditions) -> Option<Arc<Containment>> {
        let allowed = conditions.sandbox.as_deref()?;
        let own = code.command().map_or(&[][..], |command| &command.readable);
        let named: Vec<_> = allowed
            .iter()
            .chain(own)
            .map(|path| (path.clone(), inode(path)))
            .collect();
        self.known.retain(|known| {
            known.containment.memory_limit == conditions.memory_limit
                && (known.code != *code || known.named == named)
        });
        if let Some(known) = self.known.iter().find(|known| known.code == *code) {
            return Some(known.containment.clone());
        }
        let containment = Arc::new(Containment {
            memory_limit: conditions.memory_limit,
            starts_programs: matches!(code, Code::Assembly(_)),
            ..read_only(Some(code), allowed, &self.hidden)
        });
        self.known.push(KnownContainment {
            code: code.clone(),
            named,
            containment: containment.clone(),
        });
        Some(containment)
    }
}

/// The containment of somebody else's build, or `None` if solvers play uncontained. It may write in
/// `folder`, and read compilers' files and what every solver may.
pub fn build_containment(
    hidden: &HiddenPaths,
    conditions: &Conditions,
    folder: &Path,
    memory_limit: u64,
) -> Option<Arc<Containment>> {
    let mut allowed = conditions.sandbox.clone()?;
    allowed.extend(toolchain::support_folders());
    Some(Arc::new(Containment {
        writable: Some(folder.to_owned()),
        memory_limit,
        ..read_only(None, &allowed, hidden)
    }))
}

/// A containment that opens `allowed`, the system's files and those of `code`.
#[cfg(target_os = "linux")]
fn read_only(code: Option<&Code>, allowed: &[PathBuf], hidden: &HiddenPaths) -> Containment {
    let access = crate::access::Access::of(code, allowed, hidden);
    Containment {
        readable: access.readable,
        listable: access.listable,
        ..Containment::default()
    }
}

/// Other systems restrict no paths.
#[cfg(not(target_os = "linux"))]
fn read_only(_code: Option<&Code>, _allowed: &[PathBuf], _hidden: &HiddenPaths) -> Containment {
    Containment::default()
}

#[cfg(unix)]
fn inode(path: &Path) -> Option<u64> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|metadata| metadata.ino())
}

#[cfg(windows)]
fn inode(_path: &Path) -> Option<u64> {
    None
}
