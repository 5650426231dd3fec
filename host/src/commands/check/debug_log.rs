//! Shows a program's log as it comes, and finds the program's own line in a sanitizer's report.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use boardbench_package::language::is_build_source;
use boardbench_package::place;

/// How a report starts with which AddressSanitizer ends a program.
const REPORT_START: &str = "ERROR: AddressSanitizer";
/// How many bytes are kept of the log's end, at least. A report of deep recursion fits in that.
const KEPT: usize = 1 << 18;

pub struct DebugLog {
    /// The folder of the copy that plays, with a separator at its end.
    copy: Option<String>,
    tail: RefCell<Vec<u8>>,
}

impl DebugLog {
    pub fn new(copy: Option<&Path>) -> Self {
        Self {
            copy: copy.map(|folder| format!("{}{MAIN_SEPARATOR}", folder.display())),
            tail: RefCell::default(),
        }
    }

    /// Prints a piece of the log. Paths in the copy are shortened to those that the user knows.
    pub fn show(&self, bytes: &[u8]) {
        let shortened = self.copy.as_ref().zip(str::from_utf8(bytes).ok());
        let shortened = shortened.map(|(copy, text)| text.replace(copy, ""));
        // A closed stderr is no reason to stop the game.
        let _ = io::stderr().write_all(shortened.as_ref().map_or(bytes, String::as_bytes));
        let mut tail = self.tail.borrow_mut();
        tail.extend(bytes);
        if tail.len() > 2 * KEPT {
            tail.drain(..KEPT);
        }
    }

    /// `FILE:LINE` of the innermost frame in one of `files`, if a sanitizer has ended the program.
    pub fn own_frame<'a>(&self, files: impl Iterator<Item = &'a Path>) -> Option<String> {
        let sources = files.filter(|file| is_build_source(file));
        let sources: Vec<String> = sources.map(place::spell).collect();
        let tail = self.tail.borrow();
        let log = String::from_utf8_lossy(&tail).replace(self.copy.as_ref()?, "");
        own_frame(&log, &sources)
    }
}

fn own_frame(log: &str, sources: &[String]) -> Option<String> {
    let (_, report) = log.rsplit_once(REPORT_START)?;
    // Later stacks tell where the memory was allocated or freed.
    let is_frame = |line: &&str| line.trim_start().starts_with('#');
    let frames = report.lines().skip_while(|line| !is_frame(line));
    frames.take_while(is_frame).find_map(|frame| {
        let frame = frame.replace(" ./", " ");
        sources.iter().find_map(|source| {
            let (_, position) = frame.rsplit_once(&format!(" {source}:"))?;
            let line: u32 = position.split(':').next()?.trim().parse().ok()?;
            Some(format!("{source}:{line}"))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_is_the_innermost_of_the_programs_own_in_the_faults_stack() {
        let sources = ["main.cpp", "lib/grid.h"].map(str::to_owned);
        let report = |frames: &str| {
            format!(
                "main.cpp:1: a note\n==7==ERROR: AddressSanitizer: SEGV\nREAD of size 4\n\
                 #0 0x1 in at /usr/include/domain.cpp:9\n{frames}\nfreed here:\n#0 0x4 in f main.cpp:3\n"
            )
        };
        let frames = "#1 0x2 in get(int) ./lib/grid.h:12:5\n#2 0x3 in main main.cpp:40\n";
        assert_eq!(
            own_frame(&report(frames), &sources).unwrap(),
            "lib/grid.h:12"
        );
        assert_eq!(own_frame(&report(""), &sources), None);
    }
}
