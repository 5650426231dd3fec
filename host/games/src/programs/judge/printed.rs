//! Keeps what a judge prints until it has ended. Searching each line for a ruling is slow, so that
//! would delay the refusal of a judge that prints without end, and take time from the solver's core.

use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use crate::programs::ruling::{RulingReader, Stream};

/// Output up to this size stays in memory. More goes to a temporary file.
const IN_MEMORY: usize = 1 << 20;
/// How much of the end of each stream is enough to quote a judge's last lines.
const TAIL: usize = 32 << 10;

/// A judge's stdout and stderr, in the order in which their pieces came.
pub struct PrintedOutput {
    /// For each piece: its stream in one byte, its length in four, and its bytes.
    spool: SpooledTempFile,
    /// The bytes of each stream so far, by `Stream as usize`.
    lengths: [usize; 2],
}

impl PrintedOutput {
    pub fn new() -> Self {
        Self {
            spool: SpooledTempFile::new(IN_MEMORY),
            lengths: [0; 2],
        }
    }

    /// The bytes of both streams together.
    pub fn size(&self) -> usize {
        self.lengths.iter().sum()
    }

    pub fn push(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.lengths[stream as usize] += bytes.len();
        let length = (bytes.len() as u32).to_le_bytes();
        self.spool
            .write_all(&[&[stream as u8][..], &length, bytes].concat())
    }

    /// Passes everything that was printed to `reader`.
    pub fn feed_all(&mut self, reader: &mut RulingReader<'_>) -> io::Result<()> {
        self.feed_last(usize::MAX, reader)
    }

    /// Passes only the end of each stream to `reader`.
    pub fn feed_tail(&mut self, reader: &mut RulingReader<'_>) -> io::Result<()> {
        self.feed_last(TAIL, reader)
    }

    /// Passes on the pieces that hold the last `wanted` bytes of each stream.
    fn feed_last(&mut self, wanted: usize, reader: &mut RulingReader<'_>) -> io::Result<()> {
        self.spool.rewind()?;
        let mut unread = self.lengths;
        let mut piece = Vec::new();
        while unread != [0; 2] {
            let mut header = [0; 5];
            self.spool.read_exact(&mut header)?;
            let [tag, length @ ..] = header;
            let stream = [Stream::Stdout, Stream::Stderr][usize::from(tag)];
            let length = u32::from_le_bytes(length);
            unread[stream as usize] -= length as usize;
            if unread[stream as usize] >= wanted {
                self.spool.seek(SeekFrom::Current(length.into()))?;
                continue;
            }
            piece.resize(length as usize, 0);
            self.spool.read_exact(&mut piece)?;
            reader.feed(stream, &piece);
        }
        Ok(())
    }
}
