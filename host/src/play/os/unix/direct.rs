//! Starts a program without forking the keeper, whose memory `execve` would only throw away.
//!
//! The host sends the command with its order. It holds no board, and is wiped once the program
//! has started. If anything fails, the host asks for a forked worker, which reports the cause.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::io::{self, Read};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::ptr::{null, null_mut};

use rustix::process::{self, Pid};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::wire::{self, Ruleset};
use super::{containment, keeper};
use crate::play::child;
use crate::play::job::{Code, Job};

/// A longer command might not fit into the socket at once.
const MAX_COMMAND: usize = 32 << 10;
/// For a few shallow calls, in a debug build too.
const STACK: usize = 64 << 10;

/// The order, the lengths of the words and of the variables, then both as C strings. The first
/// word is the working directory. `None` if the job has to be forked.
pub fn order(job: &Job) -> Option<Vec<u8>> {
    let Code::Program(command) = &job.code else {
        return None;
    };
    let program = child::program(job, command);
    let first = [command.folder.as_os_str(), program.get_program()];
    let words = first.into_iter().chain(program.get_args());
    let words = c_strings(words.map(|word| word.as_bytes().to_vec()))?;
    let variables =
        c_strings(program.get_envs().map(|(name, value)| {
            [name.as_bytes(), value.unwrap_or_default().as_bytes()].join(&b'=')
        }))?;
    let lengths = [&words, &variables].map(|part| (part.len() as u32).to_le_bytes());
    let order = [
        &[wire::START_DIRECTLY],
        lengths.as_flattened(),
        &words,
        &variables,
    ]
    .concat();
    (order.len() <= MAX_COMMAND).then_some(order)
}

fn c_strings(mut texts: impl Iterator<Item = Vec<u8>>) -> Option<Vec<u8>> {
    texts.try_fold(Vec::new(), |mut all, text| {
        all.extend(text.iter().chain(&[0]));
        (!text.contains(&0)).then_some(all)
    })
}

/// Reads the rest of an [`order`] and starts its program. `files` are its log, stdin and stdout.
/// An error means that the host is gone.
pub fn start(
    socket: &mut UnixStream,
    files: &[OwnedFd],
    ruleset: Option<&Ruleset<OwnedFd>>,
) -> io::Result<Option<Pid>> {
    let mut lengths = [[0; 4]; 2];
    socket.read_exact(lengths.as_flattened_mut())?;
    let [words, variables] = lengths.map(|bytes| u32::from_le_bytes(bytes) as usize);
    let mut described = vec![0; words + variables];
    socket.read_exact(&mut described)?;
    let (words, variables) = described.split_at(words);
    let started = <&[OwnedFd; 3]>::try_from(files).ok().and_then(|files| {
        spawn(Launch {
            words: pointers(split(words)),
            variables: pointers(environment(variables)),
            files,
            ruleset,
            has_failed: false,
        })
    });
    // SAFETY: the pointer and length are the vector's own.
    unsafe { libc::explicit_bzero(described.as_mut_ptr().cast(), described.len()) };
    Ok(started)
}

/// Each with its final NUL.
fn split(strings: &[u8]) -> impl Iterator<Item = &[u8]> {
    strings.split_inclusive(|&byte| byte == 0)
}

fn pointers<'a>(strings: impl Iterator<Item = &'a [u8]>) -> Vec<*const c_char> {
    let pointers = strings.map(|string| string.as_ptr().cast());
    pointers.chain([null()]).collect()
}

/// The job's variables, and those of the keeper that they do not replace.
fn environment(variables: &[u8]) -> impl Iterator<Item = &[u8]> {
    unsafe extern "C" {
        static environ: *const *const c_char;
    }
    // SAFETY: `environ` lists C strings up to a null pointer, and the keeper's one thread does not
    // change them while it starts a program.
    let own = (0..).map_while(|index| unsafe {
        let variable = *environ.add(index);
        (!variable.is_null()).then(|| CStr::from_ptr(variable).to_bytes_with_nul())
    });
    let names = split(variables).filter_map(|it| it.split_inclusive(|&byte| byte == b'=').next());
    let replaced: Vec<_> = names.collect();
    let is_replaced = |own: &[u8], name: &[u8]| own[0] == name[0] && own.starts_with(name);
    let kept = own.filter(move |own| !replaced.iter().any(|name| is_replaced(own, name)));
    kept.chain(split(variables))
}

struct Launch<'a> {
    words: Vec<*const c_char>,
    variables: Vec<*const c_char>,
    files: &'a [OwnedFd; 3],
    ruleset: Option<&'a Ruleset<OwnedFd>>,
    has_failed: bool,
}

fn spawn(mut launch: Launch<'_>) -> Option<Pid> {
    extern "C" fn child(launch: *mut c_void) -> c_int {
        // SAFETY: this is the pointer given to `clone`, and the keeper is suspended.
        let launch = unsafe { &mut *launch.cast::<Launch<'_>>() };
        let _ = execute(launch);
        launch.has_failed = true;
        1
    }
    let mut stack = Box::<[u128]>::new_uninit_slice(STACK / size_of::<u128>());
    let top = stack.as_mut_ptr_range().end.cast();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has a stack of its own, and the keeper sleeps until the child has left
    // their shared memory by `execve` or by exiting. The child neither allocates nor unwinds.
    let id = unsafe { libc::clone(child, top, flags, (&raw mut launch).cast()) };
    if id > 0 && launch.has_failed {
        // SAFETY: no status is asked for.
        unsafe { libc::waitpid(id, null_mut(), 0) };
        return None;
    }
    Pid::from_raw(id.max(0))
}

/// Runs in the child, and returns only on failure.
fn execute(launch: &Launch<'_>) -> io::Result<()> {
    let [log, input, output] = launch.files;
    keeper::leave();
    dup2_stderr(log)?;
    dup2_stdin(input)?;
    dup2_stdout(output)?;
    if let Some(ruleset) = launch.ruleset {
        // SAFETY: the child has its own copy of each descriptor, and nothing else closes this one.
        let descriptor = unsafe { OwnedFd::from_raw_fd(ruleset.descriptor.as_raw_fd()) };
        containment::enter(Ruleset {
            descriptor,
            adds_proc_self: ruleset.adds_proc_self,
        })?;
    }
    let [folder, arguments @ ..] = &launch.words[..] else {
        return Ok(());
    };
    // SAFETY: both lists hold C strings and end with a null pointer, and `order` wrote a folder
    // and an executable. Rust's runtime ignores SIGPIPE, which a program does not expect.
    unsafe {
        process::chdir(CStr::from_ptr(*folder))?;
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        libc::execve(arguments[0], arguments.as_ptr(), launch.variables.as_ptr());
    }
    Ok(())
}
