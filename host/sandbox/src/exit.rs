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
    /// The machine failed to contain it, and might start it uncontained.
    Containment(String),
    /// This program cannot be started.
    Program(String),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Machine(error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Machine(cause) | Self::Containment(cause) | Self::Program(cause)) = self;
        f.write_str(cause)
    }
}

impl std::error::Error for Error {}

/// The end of a process and of all that it started.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Exit {
    /// That of the first process.
    pub reason: ExitReason,
    /// Of them all.
    pub cpu_time: Duration,
    /// In bytes: the most that one of them had resident, or that they left in the scratch folder.
    pub peak_memory: u64,
    /// What most of that was.
    pub bulk: Bulk,
    /// When the host learnt of it, which is before it tidied up.
    #[serde(skip)]
    pub at: Option<Instant>,
}

impl Exit {
    /// Its peak.
    pub fn memory(&self) -> Memory {
        Memory {
            bytes: self.peak_memory,
            bulk: self.bulk,
        }
    }

    /// Takes another measure into the peak.
    pub fn include(&mut self, other: Memory) {
        let peak = self.memory().peak(other);
        (self.peak_memory, self.bulk) = (peak.bytes, peak.bulk);
    }
}

/// What ended a process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExitReason {
    /// It exited with this code.
    Code(i32),
    /// A signal, or on Windows an exception.
    Fault(i32),
    /// Its keeper was killed or stopped.
    #[default]
    Unwatched,
}

impl ExitReason {
    /// A process that an exception ends has the exception's number as its exit code.
    #[cfg(windows)]
    pub(crate) fn of(code: i32) -> Self {
        match matches!(code as u32 >> 24, 0x80 | 0xC0) || code == CPP_EXCEPTION {
            true => Self::Fault(code),
            false => Self::Code(code),
        }
    }

    /// Whether it touched memory that it does not have, as it does when its stack is full. A shell
    /// passes that on in its own status.
    pub fn is_bad_access(self) -> bool {
        [Self::Fault(BAD_ACCESS), Self::Code(128 + BAD_ACCESS)].contains(&self)
    }

    /// Whether the cause may lie outside the process.
    pub fn is_from_outside(self) -> bool {
        match self {
            Self::Code(_) => false,
            Self::Fault(fault) => SENT_TO_STOP.contains(&fault),
            Self::Unwatched => true,
        }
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

/// The exception with which a program of Microsoft's C++ throws.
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
