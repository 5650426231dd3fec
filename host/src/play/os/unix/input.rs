//! The file that programs get as stdin.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;

use rustix::fs::{OFlags, fcntl_setfl};

use super::kernel;
use crate::play::Code;

/// A file and not a pipe, so that a program may map it, or never read it. To make one and free it
/// costs more than all that is done with it, so a program's games in a row share one. Another
/// program gets another, since a lock or a mode would reach it.
#[derive(Default)]
pub struct Input(Option<(Code, File)>);

impl Input {
    /// A file that holds just `bytes`, and is at their start.
    pub fn fill(&mut self, program: &Code, bytes: &[u8]) -> io::Result<&File> {
        let (last, mut file) = match self.0.take() {
            Some(kept) if kernel::ENDS_EVERY_PROCESS && kept.0 == *program => kept,
            _ => (program.clone(), kernel::nameless_file()?),
        };
        fcntl_setfl(&file, OFlags::empty())?;
        file.write_all_at(bytes, 0)?;
        // This also clears the rest of the last page, which a mapping shows.
        file.set_len(bytes.len() as u64)?;
        file.rewind()?;
        Ok(&self.0.insert((last, file)).1)
    }
}
