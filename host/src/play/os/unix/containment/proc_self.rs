//! Whether a solver may want `/proc/self`. That folder needs a rule made anew for each game, which
//! is half of what containment costs. Runtimes need it; a plain C or C++ solver seldom does.

use std::fs;
use std::path::Path;

use memchr::memmem;
use object::{Object, ObjectSymbol};

use crate::play::Code;

/// A larger file is not searched.
const LARGEST_SEARCHED: u64 = 16 << 20;

/// The ways to that folder.
const PATHS: [&str; 2] = ["/proc", "/dev/fd"];

/// How the names of the C and C++ standard libraries start.
#[rustfmt::skip]
const STANDARD_LIBRARIES: &[&str] = &[
    "ld-linux", "libc.so", "libgcc_s.so", "libm.so", "libpthread.so", "libstdc++.so",
];

/// How the names start of their functions that run other code, or read that folder themselves.
#[rustfmt::skip]
const TELLING_CALLS: &[&str] = &[
    "dlmopen", "dlopen", "exec", "fexecve", "popen", "posix_spawn", "pthread_getattr_np",
    "pthread_getname_np", "pthread_setname_np", "syscall", "system", "wordexp",
];

/// In any doubt, it may.
pub fn may_be_read(code: &Code) -> bool {
    let is_plain = match code {
        Code::BuiltIn(_) => false,
        Code::Library(file) => is_plain(file),
        Code::Program(command) => {
            !command.arguments.iter().any(|it| names_it(it.as_bytes()))
                && is_plain(&command.executable)
        }
    };
    !is_plain || std::env::var_os("LD_PRELOAD").is_some()
}

fn names_it(bytes: &[u8]) -> bool {
    PATHS
        .iter()
        .any(|path| memmem::find(bytes, path.as_bytes()).is_some())
}

fn is_plain(file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|it| it.len() <= LARGEST_SEARCHED)
        && fs::read(file)
            .is_ok_and(|bytes| !names_it(&bytes) && has_plain_imports(&bytes).unwrap_or(false))
}

fn has_plain_imports(bytes: &[u8]) -> object::Result<bool> {
    let is_among =
        |starts: &[&str], name: &[u8]| starts.iter().any(|it| name.starts_with(it.as_bytes()));
    let file = object::File::parse(bytes)?;
    let mut is_dynamic = false;
    for library in file.import_libraries()? {
        is_dynamic = true;
        if !is_among(STANDARD_LIBRARIES, library?.name()) {
            return Ok(false);
        }
    }
    let mut symbols = file.dynamic_symbols().peekable();
    // A file that is static, or has no table of sections, does not show what it calls.
    let shows_calls = symbols.peek().is_some() && (is_dynamic || file.entry() == 0);
    let is_harmless = |name: &[u8]| !is_among(TELLING_CALLS, name);
    Ok(shows_calls && symbols.all(|symbol| symbol.name_bytes().is_ok_and(is_harmless)))
}
