//! Finds the counters in what a solver or a judge prints, as that streams by, so that none is lost
//! to the cap on logs.

use std::io::BufRead;

use boardbench_model::numbers::Numbers;

/// The most counters of one play. Further names are ignored.
const MOST_COUNTERS: usize = 64;
/// The longest line that can be a counter, in bytes.
const LONGEST_LINE: usize = 128;

/// Reads the lines `name = number` and `[DATA] name = number`. A name's last value counts.
#[derive(Default)]
pub struct CounterReader {
    /// The start of the line that has not ended.
    line: Vec<u8>,
    counters: Numbers,
}

impl CounterReader {
    /// Takes the next piece of the log, which may start or end in mid-line.
    pub fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let rest = bytes;
            let length = bytes.skip_until(b'\n').unwrap_or(rest.len());
            let room = LONGEST_LINE + 1 - self.line.len();
            self.line.extend_from_slice(&rest[..length.min(room)]);
            if rest[length - 1] == b'\n' {
                self.end_line();
            }
        }
    }

    /// The counters of the whole log, in the order in which their names first came.
    pub fn finish(mut self) -> Numbers {
        self.end_line();
        self.counters
    }

    fn end_line(&mut self) {
        if let Some((name, value)) = counter(&self.line) {
            match self.counters.iter().position(|(known, _)| known == name) {
                Some(index) => self.counters[index].1 = value,
                None if self.counters.len() < MOST_COUNTERS => {
                    self.counters.push((name.to_owned(), value));
                }
                None => {}
            }
        }
        self.line.clear();
    }
}

/// A solver's counters with a judge's after them. Of two with one name, the judge's counts.
pub fn combine(mut of_solver: Numbers, of_judge: &Numbers) -> Numbers {
    of_solver.retain(|(name, _)| of_judge.iter().all(|(other, _)| other != name));
    of_solver.extend(of_judge.iter().cloned());
    of_solver
}

/// The name and the value on a line, if it is a counter.
fn counter(line: &[u8]) -> Option<(&str, f64)> {
    if line.len() > LONGEST_LINE {
        return None;
    }
    let (name, value) = str::from_utf8(line).ok()?.split_once('=')?;
    let name = name.trim();
    let name = name.strip_prefix("[DATA]").unwrap_or(name).trim_start();
    let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.".contains(c));
    let value = value
        .trim()
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite());
    value.filter(|_| is_name).map(|value| (name, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(log: &str, piece: usize) -> Numbers {
        let mut reader = CounterReader::default();
        for bytes in log.as_bytes().chunks(piece) {
            reader.push(bytes);
        }
        reader.finish()
    }

    #[test]
    fn only_whole_lines_count_however_the_log_is_cut() {
        let long = format!("long = 1{}x", " ".repeat(200));
        let log = format!(
            "iters = 1\n[DATA] temp = -2.5e1\r\ntwo words = 3\nn = 4 ms\nbad = nan\n1x = 2\n\
             {long}\n= 5\na = 1, b = 2\n  iters=7\nlast = 9"
        );
        let expected = [("iters", 7.0), ("temp", -25.0), ("last", 9.0)];
        for piece in [1, 7, log.len()] {
            assert_eq!(read(&log, piece), expected.map(|(k, v)| (k.to_owned(), v)));
        }
    }

    #[test]
    fn names_past_the_limit_are_passed_over() {
        let log: String = (0..1000).map(|index| format!("c{index} = 1\n")).collect();
        let counters = read(&(log + "c0 = 2"), 100);
        assert_eq!((counters.len(), counters[0].1), (MOST_COUNTERS, 2.0));
    }
}
