//! A problem with fixed tests and a judge of its own, as testlib and Kattis lay one out.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use boardbench_model::conditions::{parse_memory_limit, parse_time_limit};
use boardbench_model::text::wording;
use regex_lite::Regex;

use super::{line, spelt};

/// What `init` has found out about a problem's folder.
#[derive(Default)]
pub struct Problem {
    /// The name of its kit.
    pub kit: &'static str,
    /// The source file or the folder of its judge, from here.
    pub judge: PathBuf,
    pub is_interactive: bool,
    /// Whether lower scores are better.
    pub minimises: bool,
    pub time_limit: Option<Duration>,
    /// The memory limit, in bytes.
    pub memory_limit: Option<u64>,
    /// The lines of `game.toml` that say where its boards are.
    pub board_lines: String,
    /// The lines of `game.toml` by which it differs from its kit.
    pub judge_lines: String,
    /// The files and folders whose programs are no solvers.
    pub own_paths: Vec<PathBuf>,
}

impl Problem {
    /// The text of its `game.toml`. `goal` and `time_limit` replace what the problem says itself.
    pub fn game_text(
        &self,
        name: &str,
        goal: Option<&str>,
        time_limit: Option<Duration>,
    ) -> Result<String> {
        let goal = goal.unwrap_or(if self.minimises { "lower" } else { "higher" });
        let time_limit = time_limit.or(self.time_limit);
        let time_limit =
            time_limit.context("the problem states no time limit; add --time-limit TIME")?;
        let mut text = line("name", name) + &line("goal", goal);
        text += &line("time_limit", &wording::exact_time(time_limit));
        if let Some(bytes) = self.memory_limit {
            text += &line("memory_limit", &wording::exact_memory(bytes));
        }
        text += "# How boards add up: \"mean\", \"relative\" (to the best on each) or \"rank\".\n";
        text += &line("measure", "mean");
        if goal == "higher" {
            text += "# A failed board scores 0, and the others count.\n";
            text += &line("failure", "zero");
        }
        text += "\n# The boards, and the file beside each that only the judge may read.\n";
        text += &self.board_lines;
        text += "\n# The kit knows how to build and call the judge, and how it rules.\n";
        text += &(line("kit", self.kit) + &line("toolkit", &spelt(&self.judge)));
        Ok(format!(
            "{text}interactive = {}\n{}",
            self.is_interactive, self.judge_lines
        ))
    }
}

/// A file's text, or nothing if it cannot be read.
pub fn text_of(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// The first value that a YAML file gives a key on the key's own line, at any depth, without its
/// quotes or a comment.
pub fn yaml_value<'a>(yaml: &'a str, key: &str) -> Option<&'a str> {
    let pattern = format!(r"(?m)^[ \t\x{{feff}}]*{key}[ \t]*:[ \t]*([^#\s][^#\r\n]*)");
    let found = Regex::new(&pattern)
        .expect("a valid pattern")
        .captures(yaml)?;
    Some(found.get(1)?.as_str().trim().trim_matches(['"', '\'']))
}

/// A time limit in a YAML file: `2s`, or a number of seconds.
pub fn yaml_time(yaml: &str, key: &str) -> Option<Duration> {
    parse_time_limit(yaml_value(yaml, key)?).ok()
}

/// A memory limit in a YAML file. Contests' megabytes and gigabytes are binary, and a bare number is
/// of megabytes.
pub fn yaml_memory(yaml: &str, key: &str) -> Option<u64> {
    let value = yaml_value(yaml, key)?.to_lowercase();
    let number = value.trim_end_matches(char::is_alphabetic);
    let unit = if value.contains('g') { "GiB" } else { "MiB" };
    parse_memory_limit(&format!("{number}{unit}")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_read_as_problem_setters_write_them() {
        let yaml = "\u{feff}time: 2.5s # generous\r\n# memory: 1m\r\nlimits:\r\n  memory: 512m\r\n\
                    time_limit:\n  big: '2g'\nbare: 64";
        assert_eq!(yaml_time(yaml, "time"), Some(Duration::from_millis(2500)));
        assert_eq!(yaml_time(yaml, "time_limit"), None);
        assert_eq!(yaml_memory(yaml, "memory"), Some(512 << 20));
        assert_eq!(yaml_memory(yaml, "big"), Some(2 << 30));
        assert_eq!(yaml_memory(yaml, "bare"), Some(64 << 20));
    }
}
