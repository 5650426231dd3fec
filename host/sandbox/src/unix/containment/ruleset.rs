//! Landlock: which files a process may open, and that it may signal and inspect only its own.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope,
};
use rustix::fs::{Mode, OFlags, open};
use rustix::process::{Resource, getrlimit};

use crate::invocation::Containment;

/// The newest version whose rights are used. The system call filter covers what later ones add.
const VERSION: ABI = ABI::V6;
/// Each process leaves a dead rule behind (see [`enter`]), which every later one pays
/// to copy, so a ruleset is made anew after this many.
const MOST_DEAD_RULES: u32 = 16;

/// What `/proc` says of the machine, and not of its processes.
const MACHINE_FACTS: [&str; 8] = [
    "/proc/cgroups",
    "/proc/cpuinfo",
    "/proc/filesystems",
    "/proc/loadavg",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/sys/vm",
    "/proc/uptime",
];

/// How much the kernel's Landlock can forbid. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    None,
    /// All use of files but truncation.
    Opening,
    Files,
    Signals,
}

impl Support {
    pub fn here() -> Self {
        const ASK_VERSION: usize = 1;
        // SAFETY: with this flag the call reads no memory.
        match unsafe {
            libc::syscall(
                libc::SYS_landlock_create_ruleset,
                0usize,
                0usize,
                ASK_VERSION,
            )
        } {
            ..1 => Self::None,
            1..3 => Self::Opening,
            3..6 => Self::Files,
            6.. => Self::Signals,
        }
    }
}

/// One keeper's rulesets, each with how often it has been entered.
#[derive(Default)]
pub struct Rulesets(Vec<(Arc<Containment>, OwnedFd, u32)>);

impl Rulesets {
    pub fn lend(&mut self, of: &Arc<Containment>, scratch: &Path) -> io::Result<BorrowedFd<'_>> {
        // Many rulesets on many cores must not use up the host's descriptors.
        static MOST: LazyLock<u64> =
            LazyLock::new(|| getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / 2);
        self.0.retain(|(containment, ruleset, uses)| {
            let is_wanted = Arc::strong_count(containment) > 1;
            is_wanted && *uses < MOST_DEAD_RULES && ruleset.as_raw_fd() as u64 <= *MOST
        });
        let place = self.0.iter().position(|(it, ..)| Arc::ptr_eq(it, of));
        let place = place.unwrap_or(self.0.len());
        if place == self.0.len() {
            let built = build(of, scratch).map_err(io::Error::other)?;
            let ruleset = built.ok_or(io::ErrorKind::Unsupported)?;
            self.0.push((of.clone(), ruleset, 0));
        }
        self.0[place].2 += 1;
        Ok(self.0[place].1.as_fd())
    }
}

/// A link is never followed: paths are real by now, and one that has become a link is a trick.
fn locate(path: impl AsRef<Path>) -> io::Result<OwnedFd> {
    let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(open(path.as_ref(), flags, Mode::empty())?)
}

/// The crate drops the rights that an older kernel lacks, or that only a folder can have.
fn build(paths: &Containment, scratch: &Path) -> Result<Option<OwnedFd>, RulesetError> {
    // A rule on a file in `/proc` holds only while the file is open.
    static FACTS: LazyLock<Vec<OwnedFd>> =
        LazyLock::new(|| MACHINE_FACTS.iter().flat_map(locate).collect());

    let (all, read) = (AccessFs::from_all(VERSION), AccessFs::from_read(VERSION));
    let mut ruleset = Ruleset::default()
        .handle_access(all)?
        .scope(Scope::from_all(VERSION))?
        .create()?;
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
    let written = [
        (scratch, all & !devices),
        (Path::new("/dev/null"), read | AccessFs::WriteFile),
    ];
    let own = paths.writable.iter().map(|it| (&**it, all & !devices));
    let written = written.into_iter().chain(own);
    let readable = paths.readable.iter().map(|path| (&**path, read));
    let listable = (paths.listable.iter()).map(|path| (&**path, AccessFs::ReadDir.into()));
    for (path, rights) in written.chain(readable).chain(listable) {
        if let Ok(place) = locate(path) {
            ruleset = ruleset.add_rule(PathBeneath::new(place, rights))?;
        }
    }
    for fact in FACTS.iter() {
        ruleset = ruleset.add_rule(PathBeneath::new(fact, read))?;
    }
    Ok(ruleset.into())
}

/// Puts the calling process under a ruleset, and closes it so that nothing can add to it.
///
/// It first adds its own folder in `/proc`, which did not exist when the ruleset was made.
/// The crate cannot take up a ruleset from a descriptor, hence the bare calls.
pub fn enter(ruleset: File) -> io::Result<()> {
    const PATH_BENEATH: usize = 1;
    #[repr(C, packed)]
    struct Rule {
        rights: u64,
        folder: i32,
    }

    let checked = |result: libc::c_long| match result {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    };
    let ruleset_number = ruleset.as_raw_fd() as usize;
    // It stays open, in a program too, to keep the rule alive.
    if let Ok(own) = open("/proc/self", OFlags::PATH, Mode::empty()) {
        let rights: BitFlags<AccessFs> = AccessFs::ReadFile | AccessFs::ReadDir;
        let rule = Rule {
            rights: rights.bits(),
            folder: own.into_raw_fd(),
        };
        let add = libc::SYS_landlock_add_rule;
        // SAFETY: `Rule` has the layout of `landlock_path_beneath_attr`, and outlives the call.
        checked(unsafe {
            libc::syscall(add, ruleset_number, PATH_BENEATH, &raw const rule, 0usize)
        })?;
    }
    // SAFETY: the call takes no pointer.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset_number, 0usize) })
}
