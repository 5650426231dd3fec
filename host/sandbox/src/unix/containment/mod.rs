//! Containment on Linux. As much as possible is set up only once: a keeper gives up its privileges
//! and most system calls for all its children, and the host keeps a Landlock ruleset for each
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
use std::sync::{Arc, LazyLock, Once};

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
    /// The memory limit that the keeper's seccomp filter was built for.
    pub memory_limit: u64,
}

impl Enforcement {
    pub fn new(temporary: &Path, keeper: Pid, memory_limit: u64) -> io::Result<Self> {
        static WARNING: Once = Once::new();
        WARNING.call_once(|| {
            if let Some(warning) = unenforced_warning(Support::here(), filter::is_supported()) {
                log::warn!("{warning}");
            }
        });
        Ok(Self {
            scratch: Scratch::create(scratch_folder(temporary, keeper))?,
            rulesets: Rulesets::default(),
            memory_limit,
        })
    }

    /// The Landlock ruleset for one process to [`enter`], or `None` if the kernel has no Landlock.
    pub fn ruleset(
        &mut self,
        containment: &Arc<Containment>,
    ) -> io::Result<Option<BorrowedFd<'_>>> {
        (Support::here() != Support::None)
            .then(|| {
                self.rulesets
                    .get_or_build(containment, &self.scratch.folder)
            })
            .transpose()
    }

    pub fn scratch(&self) -> Option<&Path> {
        Some(&self.scratch.folder)
    }

    /// Empties the scratch folder after a process.
    pub fn clear(&self) -> io::Result<()> {
        self.scratch.empty().map_err(|error| {
            let folder = self.scratch.folder.display();
            let message = format!("cannot empty the scratch folder {folder}: {error}");
            io::Error::new(error.kind(), message)
        })
    }
}

/// Whether a contained process cannot move a file between two of its own folders, as on Linux 5.13 to 5.18.
pub fn refuses_moves() -> bool {
    Support::here() == Support::OpeningWithoutMoves
}

/// Whether only the first process of a contained program can read `/proc/self`. The others need a
/// seccomp listener, and the kernel refuses one to a host that runs under another's.
pub fn hides_proc_self() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        // Both calls restrict only the thread that makes them.
        let attempt = || thread::set_no_new_privs(true).is_ok() && proc_self::listen().is_some();
        Support::here() != Support::None && !std::thread::spawn(attempt).join().unwrap_or(false)
    });
    *ANSWER
}

fn scratch_folder(temporary: &Path, keeper: Pid) -> PathBuf {
    temporary.join(format!("scratch-{}", keeper.as_raw_nonzero()))
}

/// Closes every descriptor but `socket` and the standard streams, which are all that a keeper owns.
/// The others were left open by the host's own parent.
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

/// The environment variables that tell runtimes where they can write, and what not to try.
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

/// Drops the process's capabilities. Where Landlock decides which files open, root keeps those that
/// override file modes, which it may need to reach a program in a user's folder.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = thread::capabilities(None)?;
    sets.permitted &= if Support::here() >= Support::Files {
        CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH
    } else {
        CapabilitySet::empty()
    };
    sets.effective &= sets.permitted;
    sets.inheritable = CapabilitySet::empty();
    Ok(thread::set_capabilities(None, sets)?)
}

/// A warning that lists what this kernel cannot forbid, or `None` if it can forbid everything.
fn unenforced_warning(landlock: Support, has_seccomp: bool) -> Option<String> {
    let (needed, allowed) = match landlock {
        Support::None => (
            Some("Landlock"),
            &["read and write your files", "signal your processes"][..],
        ),
        Support::OpeningWithoutMoves | Support::Opening => (
            Some("the Landlock of Linux 6.12"),
            &["empty your files", "signal your processes"][..],
        ),
        Support::Files => (
            Some("the Landlock of Linux 6.12"),
            &["signal your processes"][..],
        ),
        Support::Signals => (None, &[][..]),
    };
    let mut needed: Vec<&str> = needed.into_iter().collect();
    let mut allowed = allowed.to_vec();
    if !has_seccomp {
        needed.push("seccomp");
        allowed.extend([
            "use the network",
            "leave their cores",
            "change your files' modes",
        ]);
    }
    let needed = needed.join(" and ");
    let allowed = allowed.join(", ");
    (!needed.is_empty())
        .then(|| format!("this system lacks {needed}, so contained solvers can still: {allowed}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_warning_names_just_what_is_not_enforced() {
        assert_eq!(unenforced_warning(Support::Signals, true), None);
        assert_eq!(
            unenforced_warning(Support::Files, true).unwrap(),
            "this system lacks the Landlock of Linux 6.12, so contained solvers can still: \
             signal your processes"
        );
        assert!(
            unenforced_warning(Support::Opening, true)
                .unwrap()
                .contains("empty your")
        );
        let bare = unenforced_warning(Support::None, false).unwrap();
        for part in ["Landlock and seccomp", "read and write", "network"] {
            assert!(bare.contains(part), "{bare}");
        }
    }
}
