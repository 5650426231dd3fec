//! Containment on Linux. Whatever can be is done once: a keeper gives up its privileges and most
//! system calls for all its workers, and the host keeps a Landlock ruleset for each solver, which
//! a worker only has to enter.

mod filter;
pub mod proc_self;
mod ruleset;
mod scratch;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Once;

use rustix::process::{self, Pid, Resource, Rlimit};
use rustix::thread::{self, CapabilitySet};

use crate::play::access::Access;
pub use ruleset::enter;
use ruleset::{Kept, Support};
use scratch::Scratch;

use super::wire::Ruleset;
use crate::play::Code;
use crate::play::os::{Bounds, SCRATCH_VARIABLE};

/// A file may pass the memory limit by this much, so that the verdict names the limit.
const FILE_MARGIN: u64 = 1 << 20;

/// The host's side of one keeper's containment.
pub struct Cell {
    temporary: PathBuf,
    scratch: Scratch,
    /// What the keeper and the rulesets were set up for.
    allowed: Vec<PathBuf>,
    memory_limit: u64,
    /// The first is that of the game being played.
    rulesets: VecDeque<(Code, Kept)>,
    /// Of the allowed paths, when the rulesets were made. A rule holds for a file and not a name.
    inodes: Vec<Option<u64>>,
}

impl Cell {
    pub fn new(temporary: &Path, keeper: Pid, bounds: &Bounds<'_>) -> io::Result<Self> {
        static WARNING: Once = Once::new();
        WARNING.call_once(|| {
            let gaps = gaps(Support::here(), filter::is_supported());
            gaps.into_iter().for_each(|it| log::warn!("{it}"));
        });
        Ok(Self {
            temporary: temporary.canonicalize()?,
            scratch: Scratch::create(scratch_folder(temporary, keeper))?,
            allowed: bounds.allowed.to_vec(),
            memory_limit: bounds.memory_limit,
            rulesets: VecDeque::new(),
            inodes: Vec::new(),
        })
    }

    pub fn suits(&self, bounds: &Bounds<'_>) -> bool {
        self.allowed == bounds.allowed && self.memory_limit == bounds.memory_limit
    }

    /// Makes [`Self::ruleset`] that of the next game.
    pub fn admit(&mut self, bounds: &Bounds<'_>) -> io::Result<()> {
        let inode = |path: &PathBuf| Some(path.metadata().ok()?.ino());
        let inodes: Vec<_> = self.allowed.iter().map(inode).collect();
        if inodes != self.inodes {
            self.inodes = inodes;
            self.rulesets.clear();
        }
        if let Some((_, last)) = self.rulesets.front_mut() {
            last.rest();
        }
        match self
            .rulesets
            .iter()
            .position(|(code, _)| code == bounds.code)
        {
            Some(place) => self.rulesets.rotate_left(place),
            None => {
                let kept = Kept::new(Access::of(bounds, &self.temporary));
                self.rulesets.push_front((bounds.code.clone(), kept));
            }
        }
        self.rulesets[0].1.prepare(self.scratch.folder())
    }

    /// `None` if the kernel has no Landlock.
    pub fn ruleset(&self) -> Option<Ruleset<BorrowedFd<'_>>> {
        self.rulesets.front()?.1.to_enter()
    }

    /// The bytes in the scratch folder, and in the nameless files that `processes` hold open.
    pub fn stored(&self, processes: &[Pid]) -> u64 {
        let in_folder = self
            .scratch
            .size()
            .unwrap_or(self.memory_limit + FILE_MARGIN);
        in_folder + scratch::nameless_size(processes)
    }

    /// Empties the scratch folder after a game, and returns the bytes that it held.
    pub fn clear(&self) -> io::Result<u64> {
        if self.scratch.is_untouched() {
            return Ok(0);
        }
        let stored = self.stored(&[]);
        self.scratch.empty()?;
        Ok(stored)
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

/// Restricts the calling keeper for good, and so every worker that it forks.
pub fn restrict_keeper(temporary: &Path, memory_limit: u64) -> io::Result<()> {
    let scratch = scratch_folder(temporary, process::getpid());
    // The sanitizer's search for leaks traces its own process, and so would fail every game.
    let mut sanitizer = OsString::from("detect_leaks=0:");
    sanitizer.push(std::env::var_os("ASAN_OPTIONS").unwrap_or_default());
    for (name, value) in [
        ("TMPDIR", scratch.as_os_str()),
        (SCRATCH_VARIABLE, scratch.as_os_str()),
        ("ASAN_OPTIONS", &sanitizer),
    ] {
        // SAFETY: a keeper has one thread.
        unsafe { std::env::set_var(name, value) };
    }
    let inherited = process::getrlimit(Resource::Fsize).current;
    let largest = Some((memory_limit + FILE_MARGIN).min(inherited.unwrap_or(u64::MAX)));
    let largest_file = Rlimit {
        current: largest,
        maximum: largest,
    };
    process::setrlimit(Resource::Fsize, largest_file)?;
    thread::set_no_new_privs(true)?;
    drop_capabilities()?;
    filter::install()
}

/// Root may need its way past file modes to reach a solver in a user's folder. It keeps that
/// where Landlock decides which files open.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = thread::capabilities(None)?;
    sets.permitted &= match Support::here() >= Support::Files {
        true => CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH,
        false => CapabilitySet::empty(),
    };
    // Otherwise root's every `execve` counts as asking for them back, which randomises addresses.
    for bit in (0..u64::BITS).map(|index| CapabilitySet::from_bits_retain(1 << index)) {
        if !sets.permitted.contains(bit) {
            let _ = thread::remove_capability_from_bounding_set(bit);
        }
    }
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
