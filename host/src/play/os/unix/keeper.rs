//! The keeper process. It forks each worker, which costs far less than starting an executable,
//! and kills all that the worker left. It outlives a killed host just long enough to do the same.
//!
//! It has one thread, so forking is safe. It never reads a job or a move, so a worker's copy of
//! its memory holds nothing about other games.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::time::Duration;

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::wire::{self, Order, Reply, Ruleset};
use super::{containment, kernel};
use crate::play::job::Refusal;
use crate::play::os::{Exit, Status, Work};

/// Takes the host's orders on stdin. If the host dies, `temporary` is removed for it.
pub fn serve(temporary: &Path, work: Work) -> io::Result<()> {
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    dup2_stdin(File::open("/dev/null")?)?;
    prepare();
    while let Some(Order {
        kind,
        files,
        ruleset,
    }) = wire::receive_order(&socket)
    {
        match kind {
            wire::QUIT => return Ok(()),
            wire::STOP => continue,
            wire::CONTAIN => match contain(&mut socket, temporary) {
                Ok(()) => continue,
                Err(_) => break,
            },
            _ => {}
        }
        let started = match kind {
            #[cfg(target_os = "linux")]
            wire::START_DIRECTLY => {
                match super::direct::start(&mut socket, &files, ruleset.as_ref()) {
                    Ok(started) => Ok(started),
                    Err(_) => break,
                }
            }
            // SAFETY: this process has one thread.
            _ => match unsafe { libc::fork() } {
                ..0 => Err(io::Error::last_os_error()),
                0 => {
                    drop(socket);
                    become_worker(files, ruleset, work)
                }
                worker => Ok(Pid::from_raw(worker)),
            },
        };
        drop((files, ruleset));
        let reply = started.map(|worker| match worker {
            Some(worker) => Reply::Ended(keep(worker, &socket)),
            None => Reply::NotStarted,
        });
        if socket.write_all(&wire::encode_reply(&reply)).is_err() {
            break;
        }
    }
    fs::remove_dir_all(temporary)
}

/// An error means that the host is gone.
fn contain(socket: &mut UnixStream, temporary: &Path) -> io::Result<()> {
    let mut memory_limit = [0; 8];
    socket.read_exact(&mut memory_limit)?;
    containment::close_all_but(socket.as_fd());
    let failure = containment::restrict_keeper(temporary, u64::from_le_bytes(memory_limit)).err();
    let number = failure.map_or(0, |error| error.raw_os_error().unwrap_or(libc::EINVAL));
    socket.write_all(&number.to_le_bytes())
}

fn prepare() {
    extern "C" fn wake(_: i32) {}

    kernel::become_keeper();
    let no_dumps = Rlimit {
        current: Some(0),
        maximum: Some(0),
    };
    let _ = process::setrlimit(Resource::Core, no_dumps);
    // SAFETY: the handler does nothing, and nothing has used the C library's stdout yet.
    unsafe {
        libc::signal(
            libc::SIGCHLD,
            wake as extern "C" fn(i32) as libc::sighandler_t,
        );
        // What a plugin printed before it crashed is the part of its log that matters.
        libc::setvbuf(kernel::C_STDOUT, null_mut(), libc::_IOLBF, 0);
    }
    // SIGCHLD may arrive only inside `pselect`, so none is missed.
    block_signals(&[libc::SIGCHLD]);
}

fn signal_set(signals: &[i32]) -> libc::sigset_t {
    let mut set = MaybeUninit::uninit();
    // SAFETY: `sigemptyset` initialises the set.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        for &signal in signals {
            libc::sigaddset(set.as_mut_ptr(), signal);
        }
        set.assume_init()
    }
}

/// Blocks these signals and no others.
fn block_signals(signals: &[i32]) {
    // SAFETY: the set is valid, and the old one is not asked for.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &signal_set(signals), null_mut()) };
}

/// Sets a new child apart from its keeper. It allocates nothing.
pub(super) fn leave() {
    kernel::die_with_parent();
    let _ = process::setpgid(None, None);
    // SAFETY: the default action needs no handler.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    block_signals(&[]);
}

fn become_worker(files: Vec<OwnedFd>, ruleset: Option<Ruleset<OwnedFd>>, work: Work) -> ! {
    leave();
    let worked = connect(files).map(|(job, journal)| match ruleset.map(containment::enter) {
        Some(Err(error)) => {
            drop(Refusal::Host(format!("cannot contain it: {error}")).append_to(&job))
        }
        _ => work(job, journal),
    });
    // SAFETY: a null stream means all of them. `_exit` runs no destructor, and if flushing
    // blocks, the host has already read that the game is over.
    unsafe {
        libc::fflush(null_mut());
        libc::_exit(i32::from(worked.is_err()))
    }
}

/// Puts the standard streams in place, and returns the job and any journal.
fn connect(files: Vec<OwnedFd>) -> io::Result<(File, Option<File>)> {
    let mut files = files.into_iter().map(File::from);
    let mut next = || files.next().ok_or(io::ErrorKind::InvalidData);
    let (job, log, third) = (next()?, next()?, next()?);
    dup2_stderr(&log)?;
    let Ok(output) = next() else {
        dup2_stdout(&log)?;
        return Ok((job, Some(third)));
    };
    dup2_stdin(third)?;
    dup2_stdout(output)?;
    Ok((job, None))
}

/// Waits until the worker exits, or the host speaks or dies. Then nothing of the game is left.
fn keep(worker: Pid, socket: &UnixStream) -> Exit {
    // The worker stays unreaped, so that its id still names its group.
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let mut has_exited = false;
    while !has_exited && !sleep_until_woken(socket) {
        has_exited = !matches!(process::waitid(WaitId::Pid(worker), peek), Ok(None));
    }
    let _ = process::kill_process_group(worker, Signal::KILL);
    if !has_exited {
        let _ = process::kill_process(worker, Signal::KILL);
    }

    let mut exit = Exit {
        status: Status::Unwatched,
        cpu_time: Duration::ZERO,
        peak_memory: 0,
    };
    if let Some(status) = reap(worker.as_raw_nonzero().get(), 0, &mut exit) {
        exit.status = match libc::WIFEXITED(status) {
            true => Status::Code(libc::WEXITSTATUS(status)),
            false => Status::Fault(libc::WTERMSIG(status)),
        };
    }
    while has_children() {
        for orphan in super::descendants(process::getpid()) {
            let _ = process::kill_process(orphan, Signal::KILL);
        }
        if reap(-1, 0, &mut exit).is_none() {
            break;
        }
        while reap(-1, libc::WNOHANG, &mut exit).is_some() {}
    }
    exit
}

/// Returns true if the socket woke it, and false if a child did.
fn sleep_until_woken(socket: &UnixStream) -> bool {
    let (socket, unblocked) = (socket.as_raw_fd(), signal_set(&[]));
    // SAFETY: an all-zero `fd_set` is empty, and this process's few descriptors fit in one.
    unsafe {
        let mut readable: libc::fd_set = std::mem::zeroed();
        libc::FD_SET(socket, &raw mut readable);
        libc::pselect(
            socket + 1,
            &raw mut readable,
            null_mut(),
            null_mut(),
            null(),
            &unblocked,
        ) > 0
    }
}

fn has_children() -> bool {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    process::waitid(WaitId::All, peek).is_ok()
}

/// Reaps one child, adds what it used to `total`, and returns its wait status.
fn reap(child: libc::pid_t, options: i32, total: &mut Exit) -> Option<i32> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child, &raw mut status, options, &raw mut usage) > 0).then_some(usage)
    }?;
    for time in [usage.ru_utime, usage.ru_stime] {
        total.cpu_time += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    }
    total.peak_memory = total
        .peak_memory
        .max(usage.ru_maxrss as u64 * kernel::RESIDENT_UNIT);
    Some(status)
}
