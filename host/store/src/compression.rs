//! How answers, replies and files are stored: in zlib's format, and nothing as nothing.

use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use boardbench_model::transcript::MAX_ANSWER;

/// Replies at their limit, with a turn for every byte.
const LARGEST: usize = 10 * MAX_ANSWER;
/// Beyond this, the usual level takes several times as long as a quick one, to save a few percent.
const LONG: usize = 64 << 10;

pub fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    let mut encoder = ZlibEncoder::new(
        Vec::new(),
        Compression::new(if bytes.len() > LONG { 3 } else { 6 }),
    );
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

pub fn expand(stored: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if !stored.is_empty() {
        let mut decoder = ZlibDecoder::new(stored).take(LARGEST as u64 + 1);
        decoder
            .read_to_end(&mut bytes)
            .context("a stored text is damaged")?;
    }
    ensure!(bytes.len() <= LARGEST, "a stored text is over the limit");
    Ok(bytes)
}
