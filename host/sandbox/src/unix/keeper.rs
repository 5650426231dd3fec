//! The keeper: the process between the host and each process that the host asks for.
//!
//! The host has many threads and holds what other processes must not see, so it cannot fork one
//! that goes on to run its code. To start its executable anew each time is slow. And a host that
//! is killed cannot end what it started. So it starts its executable once for each core, as a
//! keeper with one thread, and the two talk over the socket that is the keeper's stdin:
//!
//! 1. The host may send `Contain`. The keeper gives up for good what no contained process may
//!    have, and replies.
//! 2. The host sends `Start` with some files. The keeper forks, and closes them unread, so a later
//!    process's copy of its memory holds nothing that an earlier one was given or wrote.
//! 3. The child enters its ruleset, and reads from the first file what to run: see [`child`].
//! 4. The keeper sleeps until the child exits, or the host sends `Stop` or dies. Meanwhile it opens
//!    `/proc/self` for a contained program's processes. It kills the child and every orphan, and
//!    replies with the [`Exit`]. Then comes step 2 again.
//! 5. The host sends `Quit`. If the socket ends instead, the keeper removes its temporary folder.

use std::fs::{self, File};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::time::Duration;

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::containment::proc_self;
use super::wire::{self, Reply, Request};
use super::{containment, kernel, stack};
use crate::child::{self, Function};
use crate::exit::{Error, Exit, ExitReason};

/// The keeper's `main`: answers the host's requests until it quits or dies.
pub fn serve(temporary: &Path, function: Function) -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    dup2_stdin(File::open("/dev/null")?)?;
    prepare();
    while let Ok((request, files)) = wire::receive(&socket) {
        let done = match request {
            Request::Quit => return Ok(()),
            // The process had ended by itself.
            Request::Stop => continue,
            Request::Contain { memory_limit } => {
                containment::close_all_but(socket.as_fd());
                containment::restrict_keeper(temporary, memory_limit).map(|()| Exit::default())
            }
            Request::Start {
                has_ruleset,
                is_program,
            } => match fork(has_ruleset && is_program) {
                Err(error) => Err(error),
                Ok((None, channel)) => {
                    drop(socket);
                    run_child(files, has_ruleset, channel, function)
                }
                Ok((Some(child), channel)) => {
                    drop(files);
                    let message = channel.and_then(|channel| wire::receive::<()>(&channel).ok());
                    let listener = message.and_then(|((), mut files)| files.pop());
                    Ok(supervise(child, &socket, listener))
                }
            },
        };
        let reply: Reply = done.map_err(|error| error.raw_os_error().unwrap_or(libc::EINVAL));
        if wire::send(&socket, &reply, &[]).is_err() {
            break;
        }
    }
    fs::remove_dir_all(temporary)
}

/// Forks, and returns the child's id, or `None` in the child. If `with_channel`, each side also
/// gets its end of a socket pair.
fn fork(with_channel: bool) -> io::Result<(Option<Pid>, Option<UnixStream>)> {
    let (keeper_end, child_end) = with_channel.then(UnixStream::pair).transpose()?.unzip();
    // SAFETY: this process has one thread.
    match unsafe { libc::fork() } {
        ..0 => Err(io::Error::last_os_error()),
        0 => Ok((None, child_end)),
        child => Ok((Pid::from_raw(child), keeper_end)),
    }
}

/// Sets up the keeper's own process: orphans, core dumps, SIGCHLD and the C library's stdout.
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
        // What a call printed before it crashed is the part of its log that matters.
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

/// Runs in the forked child: redirects its output to the log, enters the ruleset, and runs what the
/// host asked for. The seccomp listener, if there is one, is sent to the keeper over `channel`.
fn run_child(
    mut files: Vec<File>,
    has_ruleset: bool,
    channel: Option<UnixStream>,
    function: Function,
) -> ! {
    kernel::die_with_parent();
    let _ = process::setpgid(None, None);
    // SAFETY: the default action needs no handler.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    block_signals(&[]);
    let ruleset = files.pop_if(|_| has_ruleset);
    let log = files.pop();
    let enter = || {
        let log = log.ok_or(io::Error::from(io::ErrorKind::InvalidData))?;
        (dup2_stdout(&log).and(dup2_stderr(&log))).map_err(io::Error::from)?;
        let entered = ruleset.map_or(Ok(()), containment::enter);
        entered.map_err(|error| Error::Containment(error.to_string()))?;
        if let Some(channel) = channel
            && let Some(listener) = proc_self::listen()
        {
            wire::send(&channel, &(), &[listener.as_fd()])?;
        }
        Ok(())
    };
    stack::as_outermost(|| child::run(files, function, enter));
    // If flushing blocks, the host ends the process.
    crate::flush_c_streams();
    // SAFETY: `_exit` takes no pointer. It runs no destructor, which could hang.
    unsafe { libc::_exit(0) }
}

/// Waits until the child exits, or the host sends a request or dies. Then it kills and reaps the
/// child and all that it started.
fn supervise(child: Pid, socket: &UnixStream, mut listener: Option<File>) -> Exit {
    // The child stays unreaped, so that its id still names its group.
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let mut has_exited = false;
    while !has_exited && !sleep_until_woken(socket, listener.as_ref()) {
        listener = listener.filter(|listener| proc_self::answer(listener.as_fd()));
        has_exited = !matches!(process::waitid(WaitId::Pid(child), peek), Ok(None));
    }
    let _ = process::kill_process_group(child, Signal::KILL);
    let _ = process::kill_process(child, Signal::KILL);

    let mut exit = Exit::default();
    if let Some(status) = reap(child.as_raw_nonzero().get(), 0, &mut exit) {
        exit.reason = if libc::WIFEXITED(status) {
            ExitReason::Code(libc::WEXITSTATUS(status))
        } else {
            ExitReason::Fault(libc::WTERMSIG(status))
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

/// Sleeps until the socket or the listener is readable, or a child ends. Returns whether the socket
/// is.
fn sleep_until_woken(socket: &UnixStream, listener: Option<&File>) -> bool {
    let listener = listener.map_or(socket.as_raw_fd(), File::as_raw_fd);
    let socket = socket.as_raw_fd();
    let unblocked = signal_set(&[]);
    // SAFETY: an all-zero `fd_set` is empty, and this process's few descriptors fit in one.
    unsafe {
        let mut readable: libc::fd_set = std::mem::zeroed();
        libc::FD_SET(socket, &raw mut readable);
        libc::FD_SET(listener, &raw mut readable);
        libc::pselect(
            socket.max(listener) + 1,
            &raw mut readable,
            null_mut(),
            null_mut(),
            null(),
            &unblocked,
        ) > 0
            && libc::FD_ISSET(socket, &raw const readable)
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
