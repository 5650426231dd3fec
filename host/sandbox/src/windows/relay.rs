//! The relay on Windows: it writes its handles' numbers to a file, and the host takes those
//! handles.

use std::fs::{self, File};
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{
    DUPLICATE_CLOSE_SOURCE, DUPLICATE_SAME_ACCESS, DuplicateHandle, WAIT_OBJECT_0,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, OpenProcess, PROCESS_DUP_HANDLE, PROCESS_SYNCHRONIZE, PROCESS_TERMINATE,
    TerminateProcess, WaitForSingleObject,
};

use super::pipes::{Reader, Writer, pipe};
use super::{check, owned};

const HANDLES_FILE: &str = "relay.handles";

/// A stand-in program whose stdin and stdout are served by the host, so that whoever starts it
/// talks to the host. It exits with status 0 when this is dropped.
pub struct Relay {
    program: PathBuf,
    process: Option<OwnedHandle>,
    news: Reader,
}

impl Relay {
    /// Creates the program in `folder`, which no other user may be able to enter.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let program = folder.join(crate::RELAY_NAME).with_extension("exe");
        fs::copy(super::own_executable()?, &program)?;
        Ok(Self {
            program,
            process: None,
            news: Reader::new(pipe()?.0)?,
        })
    }

    /// The path of the program, which takes no arguments and can be started once.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The program's stdin and stdout, once it has been started. This never blocks.
    pub fn accept(&mut self) -> io::Result<Option<(Reader, Writer)>> {
        let (None, Ok(note)) = (
            &self.process,
            fs::read(self.program.with_file_name(HANDLES_FILE)),
        ) else {
            return Ok(None);
        };
        let (id, handles): (u32, [usize; 2]) =
            postcard::from_bytes(&note).map_err(io::Error::other)?;
        let rights = PROCESS_DUP_HANDLE | PROCESS_SYNCHRONIZE | PROCESS_TERMINATE;
        // SAFETY: the new handle is ours.
        let Ok(process) = (unsafe { owned(OpenProcess(rights, 0, id)) }) else {
            return Ok(None);
        };
        let process = self.process.insert(process);
        let [Ok(stdin), Ok(stdout)] = handles.map(|handle| take_from(process, handle)) else {
            return Ok(None);
        };
        Ok(Some((Reader::new(stdin)?, Writer::new(stdout)?)))
    }

    /// Whether the program has been started and killed.
    pub fn is_gone(&mut self) -> io::Result<bool> {
        // SAFETY: the handle is open.
        let wait =
            |process: &OwnedHandle| unsafe { WaitForSingleObject(process.as_raw_handle(), 0) };
        Ok(self.process.as_ref().map(wait) == Some(WAIT_OBJECT_0))
    }

    /// A reader to [`wait`](crate::wait) on. On Windows it never becomes ready, so the program's
    /// start and end are noticed only when a wait times out.
    pub fn news(&self) -> &Reader {
        &self.news
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        if let Some(process) = &self.process {
            // SAFETY: the handle is open.
            unsafe { TerminateProcess(process.as_raw_handle(), 0) };
        }
    }
}

fn take_from(process: &OwnedHandle, handle: usize) -> io::Result<File> {
    let mut ours = null_mut();
    let options = DUPLICATE_SAME_ACCESS | DUPLICATE_CLOSE_SOURCE;
    // SAFETY: the process's handle is open, the other is a mere number here, and the copy is ours.
    unsafe {
        let from = process.as_raw_handle();
        let to = GetCurrentProcess();
        check(DuplicateHandle(
            from,
            handle as RawHandle,
            to,
            &raw mut ours,
            0,
            0,
            options,
        ))?;
        Ok(File::from_raw_handle(ours))
    }
}

/// The relay program's `main`. It runs until the host ends it, or its starter's Job Object does.
pub fn stand_in(folder: &Path) -> io::Result<()> {
    let handles = [io::stdin().as_raw_handle(), io::stdout().as_raw_handle()];
    let note = (std::process::id(), handles.map(|handle| handle as usize));
    let draft = folder.join("relay.draft");
    fs::write(
        &draft,
        postcard::to_stdvec(&note).map_err(io::Error::other)?,
    )?;
    fs::rename(draft, folder.join(HANDLES_FILE))?;
    loop {
        std::thread::park();
    }
}
