//! The file that programs get as stdin.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;

use rustix::fs::{OFlags, fcntl_setfl};

use super::kernel;

/// A file and not a pipe, so that a program may map it, or never read it. To make one and free it
/// costs more than all that is done with it, so one keeper's games share it where they can.
#[derive(Default)]
pub struct Input(Option<File>);

impl Input {
    /// Undoes whatever the last program did to the file, and leaves it at the start of `bytes`.
    pub fn fill(&mut self, bytes: &[u8]) -> io::Result<&File> {
        let mut file = match self.0.take() {
            Some(file) if kernel::ENDS_EVERY_PROCESS => file,
            _ => kernel::nameless_file()?,
        };
        fcntl_setfl(&file, OFlags::empty())?;
        file.write_all_at(bytes, 0)?;
        // This also clears the rest of the last page, which a mapping shows.
        file.set_len(bytes.len() as u64)?;
        file.rewind()?;
        Ok(self.0.insert(file))
    }
}
