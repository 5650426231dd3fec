//! The process that removes the host's temporary folder if the host is killed.

use std::io::{self, Read, Write};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use windows_sys::Win32::System::Threading::DETACHED_PROCESS;

use crate::SERVE_ARGUMENT;

/// How often removal is tried. A library cannot be removed until the process that loaded it is
/// gone.
const ATTEMPTS: usize = 100;
const PAUSE: Duration = Duration::from_millis(100);

/// The host's handle on the janitor process. Dropping it tells that process to quit.
pub struct Janitor(Child);

impl Janitor {
    pub fn start(temporary: &Path) -> io::Result<Self> {
        let mut command = Command::new(super::own_executable()?);
        command.arg(SERVE_ARGUMENT).arg(temporary);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // With no console, it outlives the closing of the host's window.
        command.creation_flags(DETACHED_PROCESS).spawn().map(Self)
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        if let Some(mut stdin) = self.0.stdin.take() {
            let _ = stdin.write_all(b"Q");
        }
        let _ = self.0.wait();
    }
}

/// The janitor's `main`: removes `temporary` if stdin closes with no byte sent. A host that ends
/// normally sends one, and removes the folder itself.
pub fn serve(temporary: &Path) -> io::Result<()> {
    if io::stdin().read_exact(&mut [0]).is_ok() {
        return Ok(());
    }
    for _ in 0..ATTEMPTS {
        if fs::remove_dir_all(temporary).is_ok() || !temporary.exists() {
            break;
        }
        thread::sleep(PAUSE);
    }
    Ok(())
}
