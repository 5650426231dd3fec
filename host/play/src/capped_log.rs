//! What a solver prints, capped: the head and the tail are kept.

use std::collections::VecDeque;

/// The bytes at each end of a log that every play keeps.
const SHORT_END: usize = 8 << 10;
/// The bytes at each end of a log that is to be written to a file.
const LONG_END: usize = 8 << 20;

/// The start and the end of a log, and the number of bytes between them.
struct Ends {
    /// The most bytes at each end.
    size: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: u64,
}

impl Ends {
    fn of_size(size: usize) -> Self {
        Self {
            size,
            head: Vec::new(),
            tail: VecDeque::new(),
            dropped: 0,
        }
    }

    fn push(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(self.size - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend(rest);
        let displaced = self.tail.len().saturating_sub(self.size);
        self.tail.drain(..displaced);
        self.dropped += displaced as u64;
    }

    /// Both ends, with a line between them that says how much was left out, if anything was.
    fn join(mut self) -> Vec<u8> {
        if self.dropped > 0 {
            let gap = format!("\n[{} bytes left out]\n", self.dropped);
            self.head.extend(gap.bytes());
        }
        self.head.extend(self.tail);
        self.head
    }
}

/// A solver's log while it is being printed.
pub struct CappedLog {
    short: Ends,
    long: Option<Ends>,
}

/// What is kept of a log that has ended.
pub struct KeptLog {
    pub text: String,
    /// The log's bytes up to a far higher cap, if they were asked for and `text` differs from them.
    pub long: Option<Vec<u8>>,
}

impl CappedLog {
    pub fn new(keeps_long: bool) -> Self {
        Self {
            short: Ends::of_size(SHORT_END),
            long: keeps_long.then(|| Ends::of_size(LONG_END)),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.short.push(bytes);
        if let Some(long) = &mut self.long {
            long.push(bytes);
        }
    }

    pub fn finish(self) -> KeptLog {
        let text = String::from_utf8_lossy(&self.short.join()).into_owned();
        let long = self.long.map(Ends::join);
        KeptLog {
            long: long.filter(|bytes| bytes != text.as_bytes()),
            text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keep(output: &[u8], piece: usize, keeps_long: bool) -> KeptLog {
        let mut log = CappedLog::new(keeps_long);
        output.chunks(piece).for_each(|bytes| log.push(bytes));
        log.finish()
    }

    #[test]
    fn the_head_and_tail_are_kept_however_the_output_is_cut() {
        let output: String = (0..20_000).map(|line| format!("{line}\n")).collect();
        let head = &output[..SHORT_END];
        let tail = &output[output.len() - SHORT_END..];
        let left_out = output.len() - 2 * SHORT_END;
        let expected = format!("{head}\n[{left_out} bytes left out]\n{tail}");
        for piece in [1, 1000, SHORT_END + 1, output.len()] {
            let kept = keep(output.as_bytes(), piece, true);
            assert_eq!(kept.text, expected);
            assert_eq!(kept.long.as_deref(), Some(output.as_bytes()));
        }
        assert_eq!(keep(output.as_bytes(), 1000, false).long, None);
    }

    #[test]
    fn a_short_log_is_kept_twice_only_if_it_is_not_text() {
        assert_eq!(keep(b"fine\n", 2, true).long, None);
        assert_eq!(keep(b"\xff\n", 2, true).long.unwrap(), b"\xff\n");
    }

    #[test]
    fn the_long_log_has_a_cap_too() {
        let long = keep(&vec![b'x'; 2 * LONG_END + 5], 1 << 20, true).long;
        let gap = b"\n[5 bytes left out]\n";
        let long = long.unwrap();
        assert_eq!(long.len(), 2 * LONG_END + gap.len());
        assert!(long[LONG_END..].starts_with(gap));
    }
}
