//! Standard output: buffered, coloured only on a terminal, and quiet about a closed pipe.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of stdout has gone away.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

/// Lets `print` write to stdout, with colour only where it is wanted.
pub fn to_stdout<T>(print: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::new(Watched(anstream::stdout().lock()));
    let value = print(&mut out)?;
    out.flush()?;
    Ok(value)
}

/// Notes a closed pipe, which must not be mistaken for one to a worker.
struct Watched<W>(W);

fn note(error: &io::Error) {
    IS_CLOSED.fetch_or(error.kind() == io::ErrorKind::BrokenPipe, Ordering::Relaxed);
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .write_all(bytes)
            .inspect_err(note)
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().inspect_err(note)
    }
}
