//! Runs a program under the debugger that is attached to the host.
//!
//! A debugger stays with the process that it started, and lets that one's children go. So the
//! program must take over the host's process, and the host's work must move to a child:
//!
//! 1. The host starts itself again as a *referee*, and waits in [`become_program`].
//! 2. The referee plays as usual. Where it would start the program, it starts a [`stand_in`].
//! 3. The stand-in hands its stdin, stdout and stderr to the waiting process, which execs the
//!    program with them.
//! 4. The stand-in waits for that process to end, and ends in the same way.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Command, ExitStatus};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::{PidfdFlags, getpid, pidfd_open};

use crate::exit::Error;
use crate::invocation::CommandLine;
use crate::system::{file_holding, stack, wire};

/// How long the debugger may take to reap a program that has ended.
const REAPING_TIMEOUT: Timespec = Timespec {
    tv_sec: 2,
    tv_nsec: 0,
};

/// Whether a debugger, or any other tracer, is attached to this process.
pub fn is_attached() -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let tracer = status
        .lines()
        .find_map(|line| line.strip_prefix("TracerPid:"));
    tracer.is_some_and(|id| id.trim() != "0")
}

/// Starts `referee`, and replaces this process with the program that the referee asks for. Returns
/// only if no program is started, with the referee's exit status.
pub fn become_program(mut referee: Command) -> io::Result<ExitStatus> {
    let (mut socket, referees_end) = UnixStream::pair()?;
    wire::send(
        &socket,
        &(),
        &[pidfd_open(getpid(), PidfdFlags::empty())?.as_fd()],
    )?;
    // In a group of its own, the referee outlives the Ctrl-C that pauses the program.
    referee.stdin(OwnedFd::from(referees_end)).process_group(0);
    let mut child = referee.spawn()?;
    // The command holds the other end of the socket, which must close when the referee exits.
    drop(referee);
    if let Ok((stack_limit, files)) = wire::receive(&socket) {
        let error = command_from(files, stack_limit)?.exec();
        socket.write_all(error.to_string().as_bytes())?;
    }
    drop(socket);
    child.wait()
}

/// The command that a stand-in's message describes.
fn command_from(files: Vec<File>, stack_limit: u64) -> io::Result<Command> {
    let [mut description, stdin, stdout, stderr] =
        <[File; 4]>::try_from(files).map_err(|_| io::ErrorKind::InvalidData)?;
    let mut bytes = Vec::new();
    description.read_to_end(&mut bytes)?;
    let program: CommandLine = postcard::from_bytes(&bytes).map_err(io::Error::other)?;
    let mut command = program.to_command();
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    stack::allow(&mut command, stack_limit);
    Ok(command)
}

/// In a referee: the socket to the process that waits in [`become_program`].
pub fn socket_to_parent() -> io::Result<File> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

/// The body of a [`Function`](crate::Function) that has the process behind `socket` run `program`
/// in its place, with this process's stdin and stderr and the given `stdout`.
pub fn stand_in(
    program: &CommandLine,
    stack_limit: u64,
    stdout: File,
    socket: File,
) -> io::Result<Box<dyn FnOnce()>> {
    let mut socket = UnixStream::from(OwnedFd::from(socket));
    let ((), mut files) = wire::receive(&socket)?;
    let pidfd = files.pop().ok_or(io::ErrorKind::InvalidData)?;
    let description = file_holding(&postcard::to_stdvec(program).map_err(io::Error::other)?)?;
    let stdin = io::stdin();
    let stderr = io::stderr();
    let files = [
        description.as_fd(),
        stdin.as_fd(),
        stdout.as_fd(),
        stderr.as_fd(),
    ];
    wire::send(&socket, &stack_limit, &files)?;
    // The host must see the pipes end when the program closes them.
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    drop(stdout);

    // A successful exec closes the socket, and a failed one writes why.
    let mut failure = String::new();
    socket.read_to_string(&mut failure)?;
    if !failure.is_empty() {
        return Err(io::Error::other(Error::Program(failure)));
    }
    Ok(Box::new(move || match await_status(&pidfd) {
        Some(status) => end_with(status),
        None => eprintln!(
            "boardbench: Linux before 6.15 shows only the debugger how the program ended, so the \
             verdict below holds only if it exited with status 0"
        ),
    }))
}

/// Waits for a process that is not our child to end. `None` if the kernel does not keep its status.
fn await_status(pidfd: &File) -> Option<ExitStatus> {
    // A pidfd is readable once its process has ended, and hangs up once that has been reaped.
    retry_on_intr(|| poll(&mut [PollFd::new(pidfd, PollFlags::IN)], None)).ok()?;
    let mut reaped = [PollFd::new(pidfd, PollFlags::HUP)];
    retry_on_intr(|| poll(&mut reaped, Some(&REAPING_TIMEOUT))).ok()?;
    let exit_flag = u64::from(libc::PIDFD_INFO_EXIT);
    // SAFETY: the structure is plain integers, and is the one that the request names.
    let info = unsafe {
        let mut info: libc::pidfd_info = std::mem::zeroed();
        info.mask = exit_flag;
        (libc::ioctl(pidfd.as_raw_fd(), libc::PIDFD_GET_INFO, &raw mut info) == 0).then_some(info)
    }?;
    (info.mask & exit_flag != 0).then(|| ExitStatus::from_raw(info.exit_code))
}

/// Ends this process with the same status or signal as another.
fn end_with(status: ExitStatus) {
    if let Some(signal) = status.signal() {
        // SAFETY: the default action needs no handler.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    process::exit(status.code().unwrap_or(1));
}
