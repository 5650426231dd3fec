//! How a process ended, or why it never started.

use std::time::{Duration, Instant};
use std::{fmt, io};

use serde::{Deserialize, Serialize};
#[cfg(windows)]
use windows_sys::Win32::Foundation as status;

use crate::memory::{Bulk, Memory};

/// Why a process was not started, or was lost. Nothing that it runs can fake one.
#[derive(Debug, Serialize, Deserialize)]
pub enum Error {
    /// The fault is the machine's or the host's.
    Machine(String),
    /// The user has all the processes that the system allows.
    NoProcesses(String),
    /// The machine failed to contain the process, though it might be able to run it uncontained.
    Containment(String),
    /// The program cannot be started, as when its executable is missing.
    Program(String),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Self>() {
            Ok(wrapped) => wrapped,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                Self::NoProcesses(error.to_string())
            }
            Err(error) => Self::Machine(error.to_string()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Machine(cause)
        | Self::NoProcesses(cause)
        | Self::Containment(cause)
        | Self::Program(cause)) = self;
        f.write_str(cause)
    }
}

impl std::error::Error for Error {}

/// The end of a process and of all that it started.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Exit {
    /// What ended the first process.
    pub reason: ExitReason,
    /// The CPU time of all the processes together.
    pub cpu_time: Duration,
    /// The most bytes that one of the processes had resident, or that they left in the scratch
    /// folder.
    pub peak_memory: u64,
    /// What took up most of `peak_memory`.
    pub bulk: Bulk,
    /// When the host learnt of the exit, which is before it emptied the scratch folder.
    #[serde(skip)]
    pub at: Option<Instant>,
}

impl Exit {
    /// The peak memory, with what took up most of it.
    pub fn memory(&self) -> Memory {
        Memory {
            bytes: self.peak_memory,
            bulk: self.bulk,
        }
    }

    /// Raises the peak memory to another measurement, if that is larger.
    pub fn include(&mut self, other: Memory) {
        let peak = self.memory().peak(other);
        self.peak_memory = peak.bytes;
        self.bulk = peak.bulk;
    }
}

/// What ended a process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExitReason {
    /// The process exited with this code.
    Code(i32),
    /// This signal killed the process, or on Windows this exception.
    Fault(i32),
    /// The process's keeper was killed or stopped, so how the process ended is unknown.
    #[default]
    Unwatched,
}

impl ExitReason {
    /// Interprets an exit code. A process that an exception ends has the exception's number as its
    /// code.
    #[cfg(windows)]
    pub(crate) fn of(code: i32) -> Self {
        if matches!(code as u32 >> 24, 0x80 | 0xC0) || code == CPP_EXCEPTION {
            Self::Fault(code)
        } else {
            Self::Code(code)
        }
    }

    /// Whether the process touched memory that it does not have, as it does when its stack is full.
    /// A shell passes that on in its own status.
    pub fn is_bad_access(self) -> bool {
        [Self::Fault(BAD_ACCESS), Self::Code(128 + BAD_ACCESS)].contains(&self)
    }

    /// Whether something outside the process may have ended it, such as Ctrl-C or a `kill`.
    pub fn is_from_outside(self) -> bool {
        match self {
            Self::Code(_) => false,
            Self::Fault(fault) => SENT_TO_STOP.contains(&fault),
            Self::Unwatched => true,
        }
    }

    /// Whether the process died of SIGTERM, or exited as a shell or Java does after that signal.
    pub fn is_of_sigterm(self) -> bool {
        const SIGTERM: i32 = 15;
        self == Self::Fault(SIGTERM) || self == Self::Code(128 + SIGTERM)
    }
}

#[cfg(unix)]
const BAD_ACCESS: i32 = libc::SIGSEGV;
#[cfg(windows)]
const BAD_ACCESS: i32 = status::STATUS_ACCESS_VIOLATION;

#[cfg(unix)]
const SENT_TO_STOP: &[i32] = &[libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGKILL];
#[cfg(windows)]
const SENT_TO_STOP: &[i32] = &[status::STATUS_CONTROL_C_EXIT];

/// The number of the exception that a `throw` raises under Microsoft's C++.
#[cfg(windows)]
const CPP_EXCEPTION: i32 = 0xE06D_7363_u32 as i32;

/// The name of the signal in an [`ExitReason::Fault`], such as `SIGSEGV`.
#[cfg(unix)]
pub fn fault_name(signal: i32) -> String {
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => name.to_owned(),
        None => format!("signal {signal}"),
    }
}

/// The name of the exception in an [`ExitReason::Fault`], such as `exception 0xC0000005`.
#[cfg(windows)]
pub fn fault_name(exception: i32) -> String {
    format!("exception {exception:#010X}")
}

/// Ends this process as a child of it has ended: with the same status, or of the same signal.
pub fn exit_like(status: std::process::ExitStatus) -> ! {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        // SAFETY: the default action needs no handler, and neither call takes a pointer.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    std::process::exit(status.code().unwrap_or(1))
}
