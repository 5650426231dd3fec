//! Landlock: which files a process may open, and that it may signal and inspect only its own.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
};
use rustix::fs::{Mode, OFlags, PROC_SUPER_MAGIC, fstatfs, open};
use rustix::process::{Resource, getrlimit, setrlimit};

use crate::invocation::Containment;

/// The newest Landlock version whose rights are used. The seccomp filter covers what later ones
/// add.
const VERSION: ABI = ABI::V6;
/// Each process leaves a dead rule behind (see [`enter`]), which every later one pays
/// to copy, so a ruleset is made anew after this many.
const MAX_DEAD_RULES: u32 = 16;

/// The files in `/proc` that describe the machine and not its processes. They are always readable.
const MACHINE_INFO: [&str; 9] = [
    "/proc/cgroups",
    "/proc/cpuinfo",
    "/proc/filesystems",
    "/proc/loadavg",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/sys/vm",
    "/proc/uptime",
    "/proc/version",
];

/// How much the kernel's Landlock can forbid. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    None,
    /// Like the next, but it refuses every move or link of a file into another folder.
    OpeningWithoutMoves,
    /// The kernel can forbid all use of files except truncation.
    Opening,
    /// The kernel can forbid all use of files.
    Files,
    /// The kernel can also forbid signals to processes outside the sandbox.
    Signals,
}

impl Support {
    /// The running kernel's level of support.
    pub fn here() -> Self {
        static ANSWER: LazyLock<Support> = LazyLock::new(Support::ask_kernel);
        *ANSWER
    }

    fn ask_kernel() -> Self {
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
            1 => Self::OpeningWithoutMoves,
            2 => Self::Opening,
            3..6 => Self::Files,
            6.. => Self::Signals,
        }
    }
}

/// The cache of one keeper's rulesets.
#[derive(Default)]
pub struct Rulesets(Vec<CachedRuleset>);

struct CachedRuleset {
    containment: Arc<Containment>,
    ruleset: OwnedFd,
    /// Descriptors that must stay open for some rules to hold: see [`keep_open`].
    _held: Vec<Arc<OwnedFd>>,
    times_entered: u32,
}

impl Rulesets {
    /// The ruleset for a containment, built unless a usable one is cached, for one process to
    /// enter.
    pub fn get_or_build(
        &mut self,
        containment: &Arc<Containment>,
        scratch: &Path,
    ) -> io::Result<BorrowedFd<'_>> {
        // Many rulesets on many cores must not use up the host's descriptors.
        let max_descriptor = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / 2;
        self.0.retain(|cached| {
            let is_wanted = Arc::strong_count(&cached.containment) > 1;
            is_wanted
                && cached.times_entered < MAX_DEAD_RULES
                && cached.ruleset.as_raw_fd() as u64 <= max_descriptor
        });
        let place = self
            .0
            .iter()
            .position(|cached| Arc::ptr_eq(&cached.containment, containment));
        let place = place.unwrap_or(self.0.len());
        if place == self.0.len() {
            self.0.push(build(containment, scratch)?);
        }
        self.0[place].times_entered += 1;
        Ok(self.0[place].ruleset.as_fd())
    }
}

/// Opens a path for use in a rule. A link is not followed: the paths are canonical, so a link can
/// only have been put there since, to widen the rule.
fn open_path(path: impl AsRef<Path>) -> io::Result<OwnedFd> {
    let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(open(path.as_ref(), flags, Mode::empty())?)
}

/// Returns a descriptor to keep open, if a rule on `place` holds only while the file is open.
///
/// A rule is tied to the kernel's inode for a file. `/proc`, FUSE and 9p, which is WSL's `/mnt/c`,
/// make a new inode whenever nobody had the file open. All rulesets share one descriptor for a
/// file.
fn keep_open(place: OwnedFd) -> io::Result<Option<Arc<OwnedFd>>> {
    const PLAN_9: u32 = 0x0102_1997;
    const FUSE: u32 = 0x6573_5546;
    static HELD: Mutex<BTreeMap<(u64, u64), Weak<OwnedFd>>> = Mutex::new(BTreeMap::new());

    let kind = fstatfs(&place)?.f_type as u32;
    if ![PROC_SUPER_MAGIC as u32, PLAN_9, FUSE].contains(&kind) {
        return Ok(None);
    }
    // A program may have more files than the usual limit on descriptors.
    let mut limit = getrlimit(Resource::Nofile);
    if limit
        .current
        .is_some_and(|current| place.as_raw_fd() as u64 > current / 2)
    {
        limit.current = limit.maximum;
        let _ = setrlimit(Resource::Nofile, limit);
    }
    let file = File::from(place);
    let identity = file
        .metadata()
        .map(|metadata| (metadata.dev(), metadata.ino()))?;
    let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    let shared = held.get(&identity).and_then(Weak::upgrade);
    let shared = shared.unwrap_or_else(|| Arc::new(file.into()));
    held.insert(identity, Arc::downgrade(&shared));
    Ok(Some(shared))
}

/// Builds the ruleset for a containment. The `landlock` crate drops the rights that an older kernel
/// lacks, or that only a folder can have.
fn build(containment: &Arc<Containment>, scratch: &Path) -> io::Result<CachedRuleset> {
    let all = AccessFs::from_all(VERSION);
    let read = AccessFs::from_read(VERSION);
    let mut ruleset = Ruleset::default()
        .handle_access(all)
        .and_then(|ruleset| ruleset.scope(Scope::from_all(VERSION))?.create())
        .map_err(io::Error::other)?;
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
    let written = [
        (scratch, all & !devices),
        (Path::new("/dev/null"), read | AccessFs::WriteFile),
    ];
    let own = containment
        .writable
        .iter()
        .map(|path| (&**path, all & !devices));
    let written = written.into_iter().chain(own);
    let facts = MACHINE_INFO.iter().map(Path::new);
    let readable = facts.chain(containment.readable.iter().map(|path| &**path));
    let readable = readable.map(|path| (path, read));
    let listable = containment
        .listable
        .iter()
        .map(|path| (&**path, AccessFs::ReadDir.into()));
    let mut held = Vec::new();
    for (path, rights) in written.chain(readable).chain(listable) {
        match open_path(path) {
            Ok(place) => {
                let rule = PathBeneath::new(&place, rights);
                ruleset = ruleset.add_rule(rule).map_err(io::Error::other)?;
                held.extend(keep_open(place)?);
            }
            Err(error) if error.raw_os_error() == Some(libc::EMFILE) => return Err(error),
            Err(_) => {}
        }
    }
    Ok(CachedRuleset {
        containment: Arc::clone(containment),
        ruleset: Option::from(ruleset).ok_or(io::ErrorKind::Unsupported)?,
        _held: held,
        times_entered: 0,
    })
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
