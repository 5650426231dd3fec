//! Reads the list that a compiler writes of the files that it has read.

use std::fs;
use std::path::{Path, PathBuf};

/// The inputs in a dependency file, which cargo and C compilers write in make's syntax. Relative
/// paths start at `base`.
pub fn dependencies(file: &Path, base: &Path) -> Vec<PathBuf> {
    let rule = fs::read_to_string(file).unwrap_or_default();
    prerequisites(&rule).map(|it| base.join(it)).collect()
}

fn prerequisites(rule: &str) -> impl Iterator<Item = String> {
    let joined = rule.replace("\\\r\n", " ").replace("\\\n", " ");
    let (_, list) = joined.split_once(": ").unwrap_or_default();
    // No path holds a NUL, so it can stand in for a space that belongs to one.
    let list = list.lines().next().unwrap_or_default().replace("\\ ", "\0");
    let unescape = |it: &str| it.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    Vec::from_iter(list.split_ascii_whitespace().map(unescape)).into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_may_span_lines_and_name_paths_with_spaces_or_drives() {
        let rule = "C:\\out\\a.o: a.c /my\\ é/b\\#.h \\\n C:\\c.h\n";
        assert_eq!(
            Vec::from_iter(prerequisites(rule)),
            ["a.c", "/my é/b#.h", "C:\\c.h"]
        );
    }
}
