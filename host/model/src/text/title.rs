//! The one rule for titles above a file's content.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::{Line, Text};

/// The most lines of prose that may stand above a file's content.
const MAX_TITLE_LINES: usize = 3;

/// How many of the first lines are a title: those before the first line of content, if that is
/// among the first few. `resembles` gets a line and the next, and says whether the line is content.
/// It must accept content with a mistake too, so that the mistake is reported and not skipped.
pub fn count_titles<T>(lines: &[T], resembles: impl Fn(&T, Option<&T>) -> bool) -> usize {
    let mut first = 0..lines.len().min(MAX_TITLE_LINES + 1);
    let content = first.find(|&index| resembles(&lines[index], lines.get(index + 1)));
    content.unwrap_or(0)
}

impl Text {
    /// The title lines above a file's content, which `resembles` recognises. Each could be a
    /// mistyped `thing`, such as a move or a setting, so it gets one warning, however often the
    /// file is read.
    pub fn titles(&self, thing: &str, resembles: impl Fn(&str) -> bool) -> Vec<Line<'_>> {
        static WARNED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        let mut lines: Vec<_> = self.lines().take(MAX_TITLE_LINES + 1).collect();
        lines.truncate(count_titles(&lines, |line, _| resembles(line.text)));
        for line in &lines {
            let cause = format!("this is no {thing}, and is skipped as a title");
            let warning = self.error(line.number, cause).to_string();
            let mut warned = WARNED.lock().unwrap_or_else(PoisonError::into_inner);
            if warned.insert(warning.clone()) {
                log::warn!("{warning}");
            }
        }
        lines
    }
}
