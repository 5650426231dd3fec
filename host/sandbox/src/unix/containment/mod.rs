//! Containment on Linux. Whatever can be is done once: a keeper gives up its privileges and most
//! system calls for all its children, and the host keeps a Landlock ruleset for each
//! [`Containment`], which a child only has to enter.

mod filter;
pub mod proc_self;
mod ruleset;
mod scratch;

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use rustix::process::{self, Pid};
use rustix::thread::{self, CapabilitySet};

pub use ruleset::enter;
use ruleset::{Rulesets, Support};
use scratch::Scratch;

use crate::SCRATCH_VARIABLE;
use crate::invocation::Containment;

/// The host's side of one keeper's containment.
pub struct Enforcement {
    scratch: Scratch,
    rulesets: Rulesets,
    /// What the keeper was set up for.
    pub memory_limit: u64,
}

impl Enforcement {
    pub fn new(temporary: &Path, keeper: Pid, memory_limit: u64) -> io::Result<Self> {
        static WARNING: Once = Once::new();
        WARNING.call_once(|| {
            let gaps = gaps(Support::here(), filter::is_supported());
            gaps.into_iter().for_each(|it| log::warn!("{it}"));
        });
        Ok(Self {
            scratch: Scratch::create(scratch_folder(temporary, keeper))?,
            rulesets: Rulesets::default(),
            memory_limit,
        })
    }

    /// For one process to [`enter`]; `None` if the kernel has no Landlock.
    pub fn ruleset(&mut self, of: &Arc<Containment>) -> io::Result<Option<BorrowedFd<'_>>> {
        (Support::here() != Support::None)
            .then(|| self.rulesets.lend(of, &self.scratch.folder))
            .transpose()
    }

    pub fn scratch(&self) -> Option<&Path> {
        Some(&self.scratch.folder)
    }

    /// Empties the scratch folder after a process.
    pub fn clear(&self) -> io::Result<()> {
        self.scratch.empty()
    }
}

fn scratch_folder(temporary: &Path, keeper: Pid) -> PathBuf {
    temporary.join(format!("scratch-{}", keeper.as_raw_nonzero()))
}

/// Closes what the host's own parent left open. A keeper owns only its socket and standard streams.
pub fn close_all_but(socket: BorrowedFd<'_>) {
    let listed = fs::read_dir("/proc/self/fd")
        .into_iter()
        .flatten()
        .flatten();
    let numbers = listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let inherited = numbers.filter(|&number| number > 2 && number != socket.as_raw_fd());
    for number in inherited.collect::<Vec<_>>() {
        // SAFETY: nothing in this process owns these, and the listing's own is closed by now.
        unsafe { libc::close(number) };
    }
}

/// Restricts the calling keeper for good, and so every process that it forks.
pub fn restrict_keeper(temporary: &Path, memory_limit: u64) -> io::Result<()> {
    for (name, value) in variables(&scratch_folder(temporary, process::getpid())) {
        // SAFETY: a keeper has one thread.
        unsafe { std::env::set_var(name, value) };
    }
    thread::set_no_new_privs(true)?;
    drop_capabilities()?;
    filter::install(memory_limit)
}

/// What tells runtimes where they can write, and what not to try.
fn variables(scratch: &Path) -> Vec<(&'static str, OsString)> {
    let places = [
        "TMPDIR",
        SCRATCH_VARIABLE,
        "XDG_CACHE_HOME",
        "NUMBA_CACHE_DIR",
        "MPLCONFIGDIR",
    ];
    let mut variables = places.map(|name| (name, scratch.into())).to_vec();
    // A sanitizer's search for leaks traces its own process, and so would always fail.
    for name in ["ASAN_OPTIONS", "LSAN_OPTIONS"] {
        let mut options = OsString::from("detect_leaks=0:");
        options.push(std::env::var_os(name).unwrap_or_default());
        variables.push((name, options));
    }
    // Java does not heed `TMPDIR`.
    let mut java = OsString::from(format!("-Djava.io.tmpdir=\"{}\" ", scratch.display()));
    java.push(std::env::var_os("_JAVA_OPTIONS").unwrap_or_default());
    variables.push(("_JAVA_OPTIONS", java));
    // .NET's debugger listens on a socket.
    variables.push(("DOTNET_EnableDiagnostics", "0".into()));
    variables
}

/// Root may need its way past file modes to reach a program in a user's folder. It keeps that
/// where Landlock decides which files open.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = thread::capabilities(None)?;
    sets.permitted &= match Support::here() >= Support::Files {
        true => CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH,
        false => CapabilitySet::empty(),
    };
    sets.effective &= sets.permitted;
    sets.inheritable = CapabilitySet::empty();
    Ok(thread::set_capabilities(None, sets)?)
}

/// The one warning about what this kernel cannot enforce.
fn gaps(landlock: Support, has_seccomp: bool) -> Option<String> {
    let (needed, allowed) = match landlock {
        Support::None => (
            Some("Landlock"),
            &["read and write your files", "signal your processes"][..],
        ),
        Support::Opening => (
            Some("the Landlock of Linux 6.12"),
            &["empty your files", "signal your processes"][..],
        ),
        Support::Files => (
            Some("the Landlock of Linux 6.12"),
            &["signal your processes"][..],
        ),
        Support::Signals => (None, &[][..]),
    };
    let (mut needed, mut allowed) = (Vec::from_iter(needed), allowed.to_vec());
    if !has_seccomp {
        needed.push("seccomp");
        allowed.extend([
            "use the network",
            "leave their cores",
            "change your files' modes",
        ]);
    }
    let (needed, allowed) = (needed.join(" and "), allowed.join(", "));
    (!needed.is_empty())
        .then(|| format!("this system lacks {needed}, so contained solvers can still: {allowed}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_warning_names_just_what_is_not_enforced() {
        assert_eq!(gaps(Support::Signals, true), None);
        assert_eq!(
            gaps(Support::Files, true).unwrap(),
            "this system lacks the Landlock of Linux 6.12, so contained solvers can still: \
             signal your processes"
        );
        assert!(gaps(Support::Opening, true).unwrap().contains("empty your"));
        let bare = gaps(Support::None, false).unwrap();
        for part in ["Landlock and seccomp", "read and write", "network"] {
            assert!(bare.contains(part), "{bare}");
        }
    }
}
