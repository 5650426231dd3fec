//! Landlock: which files a process may open, and that it may signal and inspect only its own.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
};
use rustix::fs::{Mode, OFlags, PROC_SUPER_MAGIC, fstatfs, open};
use rustix::process::{Resource, getrlimit, setrlimit};

use crate::invocation::Containment;

/// The newest version whose rights are used. The system call filter covers what later ones add.
const VERSION: ABI = ABI::V6;
/// Each process leaves a dead rule behind (see [`enter`]), which every later one pays
/// to copy, so a ruleset is made anew after this many.
const MOST_DEAD_RULES: u32 = 16;

/// What `/proc` says of the machine, and not of its processes.
const MACHINE_FACTS: [&str; 9] = [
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

/// One keeper's rulesets.
#[derive(Default)]
pub struct Rulesets(Vec<Built>);

struct Built {
    of: Arc<Containment>,
    ruleset: OwnedFd,
    /// See [`hold`].
    _held: Vec<Arc<OwnedFd>>,
    times_entered: u32,
}

impl Rulesets {
    pub fn lend(&mut self, of: &Arc<Containment>, scratch: &Path) -> io::Result<BorrowedFd<'_>> {
        // Many rulesets on many cores must not use up the host's descriptors.
        let most = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / 2;
        self.0.retain(|it| {
            let is_wanted = Arc::strong_count(&it.of) > 1;
            is_wanted && it.times_entered < MOST_DEAD_RULES && it.ruleset.as_raw_fd() as u64 <= most
        });
        let place = self.0.iter().position(|it| Arc::ptr_eq(&it.of, of));
        let place = place.unwrap_or(self.0.len());
        if place == self.0.len() {
            self.0.push(build(of, scratch)?);
        }
        self.0[place].times_entered += 1;
        Ok(self.0[place].ruleset.as_fd())
    }
}

/// A link is never followed: paths are real by now, and one that has become a link is a trick.
fn locate(path: impl AsRef<Path>) -> io::Result<OwnedFd> {
    let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(open(path.as_ref(), flags, Mode::empty())?)
}

/// A rule is tied to the kernel's record of a file. `/proc`, FUSE and 9p, which is WSL's `/mnt/c`,
/// make a new record whenever nobody had the file open, so there a rule holds only while it is.
/// Returns what to keep for that. All rulesets share one descriptor for a file.
fn hold(place: OwnedFd) -> io::Result<Option<Arc<OwnedFd>>> {
    const PLAN_9: u32 = 0x0102_1997;
    const FUSE: u32 = 0x6573_5546;
    static HELD: Mutex<BTreeMap<(u64, u64), Weak<OwnedFd>>> = Mutex::new(BTreeMap::new());

    let kind = fstatfs(&place)?.f_type as u32;
    if ![PROC_SUPER_MAGIC as u32, PLAN_9, FUSE].contains(&kind) {
        return Ok(None);
    }
    // A program may have more files than the usual limit on descriptors.
    let mut limit = getrlimit(Resource::Nofile);
    if (limit.current).is_some_and(|it| place.as_raw_fd() as u64 > it / 2) {
        limit.current = limit.maximum;
        let _ = setrlimit(Resource::Nofile, limit);
    }
    let file = File::from(place);
    let identity = file.metadata().map(|it| (it.dev(), it.ino()))?;
    let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    let shared = held.get(&identity).and_then(Weak::upgrade);
    let shared = shared.unwrap_or_else(|| Arc::new(file.into()));
    held.insert(identity, Arc::downgrade(&shared));
    Ok(Some(shared))
}

/// The crate drops the rights that an older kernel lacks, or that only a folder can have.
fn build(of: &Arc<Containment>, scratch: &Path) -> io::Result<Built> {
    let (all, read) = (AccessFs::from_all(VERSION), AccessFs::from_read(VERSION));
    let mut ruleset = (Ruleset::default().handle_access(all))
        .and_then(|it| it.scope(Scope::from_all(VERSION))?.create())
        .map_err(io::Error::other)?;
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
    let written = [
        (scratch, all & !devices),
        (Path::new("/dev/null"), read | AccessFs::WriteFile),
    ];
    let facts = MACHINE_FACTS.iter().map(Path::new);
    let readable = facts.chain(of.readable.iter().map(|path| &**path));
    let readable = readable.map(|path| (path, read));
    let listable = (of.listable.iter()).map(|path| (&**path, AccessFs::ReadDir.into()));
    let mut held = Vec::new();
    for (path, rights) in written.into_iter().chain(readable).chain(listable) {
        match locate(path) {
            Ok(place) => {
                let rule = PathBeneath::new(&place, rights);
                ruleset = ruleset.add_rule(rule).map_err(io::Error::other)?;
                held.extend(hold(place)?);
            }
            Err(error) if error.raw_os_error() == Some(libc::EMFILE) => return Err(error),
            Err(_) => {}
        }
    }
    Ok(Built {
        of: of.clone(),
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
