//! What a solver prints, capped: the head and the tail are kept.

use std::collections::VecDeque;

/// The bytes kept at each end.
const KEPT: usize = 8 << 10;

/// The start and the end of a log, and the number of bytes between them.
#[derive(Default)]
pub struct CappedLog {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: u64,
}

impl CappedLog {
    pub fn push(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend(rest);
        let displaced = self.tail.len().saturating_sub(KEPT);
        self.tail.drain(..displaced);
        self.dropped += displaced as u64;
    }

    /// The log as text, with a line that says how much was left out, if anything was.
    pub fn into_text(mut self) -> String {
        if self.dropped > 0 {
            self.head
                .extend(format!("\n[{} bytes left out]\n", self.dropped).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_head_and_tail_are_kept_however_the_output_is_cut() {
        let output: String = (0..20_000).map(|line| format!("{line}\n")).collect();
        let head = &output[..KEPT];
        let tail = &output[output.len() - KEPT..];
        let expected = format!(
            "{head}\n[{} bytes left out]\n{tail}",
            output.len() - 2 * KEPT
        );
        for piece in [1, 1000, KEPT + 1, output.len()] {
            let mut log = CappedLog::default();
            output
                .as_bytes()
                .chunks(piece)
                .for_each(|bytes| log.push(bytes));
            assert_eq!(log.into_text(), expected);
        }
    }
}
