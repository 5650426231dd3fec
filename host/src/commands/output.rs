//! Standard output: coloured only on a terminal, and quiet about a closed pipe.

use std::io::{self, Write};

use anyhow::Result;

/// Whether the reader of stdout has gone away. The sandbox's errors are of another type.
pub fn is_closed(error: &anyhow::Error) -> bool {
    error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)
}

/// Lets `print` write to stdout, with colour only where it is wanted.
pub fn to_stdout<T>(print: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = anstream::stdout().lock();
    let value = print(&mut out)?;
    out.flush()?;
    Ok(value)
}

/// Writes a board or an answer as it is, whatever it holds.
pub fn bytes_to_stdout(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    Ok(out.write_all(bytes).and_then(|()| out.flush())?)
}
