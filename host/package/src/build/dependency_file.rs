//! Reads the list that a compiler writes of the files that it has read.

use std::fs;
use std::path::{Path, PathBuf};

use boardbench_model::fingerprint::Fingerprint;

use crate::folder::{entries, file_name, has_extension};
use crate::place;
use crate::walk::walk;

/// How far below its folder a build is expected to put its object files.
const MAX_DEPTH: usize = 4;

/// The dependency files below a folder that lie beside an object file, as `-MMD` leaves them in a build
/// with make.
pub fn all_below(folder: &Path) -> Vec<PathBuf> {
    let found = walk(folder, |found| {
        if found.is_folder() {
            found.depth < MAX_DEPTH
                && !found.is_litter()
                && !found.is_game_or_results()
                && !found.path.ends_with("target")
        } else {
            has_extension(&found.path, &["d"]) && found.path.with_extension("o").exists()
        }
    });
    let files = found
        .unwrap_or_default()
        .into_iter()
        .filter(|found| found.is_file());
    files.map(|found| found.path).collect()
}

/// The hash of the names of the headers in a folder. A dependency file does not list a header that
/// `__has_include` has missed, so any new header must bring a build.
pub fn hash_of_header_names(folder: &Path) -> Fingerprint {
    let paths = entries(folder).unwrap_or_default().into_iter();
    let headers = paths.filter(|path| has_extension(path, &["h", "hh", "hpp", "hxx", "inc"]));
    Fingerprint::of(headers.map(|path| file_name(&path)))
}

/// The inputs in a dependency file, which Cargo and C compilers write in make's syntax. Relative
/// paths start at `base`. A missing file lists none.
pub fn read(file: &Path, base: &Path) -> Vec<PathBuf> {
    let rules = fs::read_to_string(file).unwrap_or_default();
    let paths = prerequisites(&rules).into_iter();
    paths
        .map(|path| place::normalise(&base.join(path)))
        .collect()
}

/// Whether rustc notes in a dependency file that the code reads a variable while it is compiled.
pub fn names_variables(file: &Path) -> bool {
    fs::read_to_string(file).is_ok_and(|rules| rules.contains("# env-dep:"))
}

fn prerequisites(rules: &str) -> Vec<String> {
    let joined = rules.replace("\\\r\n", " ").replace("\\\n", " ");
    let mut paths = Vec::new();
    for rule in joined.lines().filter(|line| !line.starts_with('#')) {
        let (_, list) = rule.split_once(": ").unwrap_or_default();
        // No path holds a NUL, so it can stand in for a space that belongs to one.
        let list = list.replace("\\ ", "\0");
        let unescape = |path: &str| {
            path.replace('\0', " ")
                .replace("\\#", "#")
                .replace("$$", "$")
        };
        paths.extend(list.split_ascii_whitespace().map(unescape));
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_may_span_lines_and_name_paths_with_spaces_or_drives() {
        let rules = "C:\\out\\a.o: a.c /my\\ é/b\\#.h \\\n C:\\c.h\na.c:\nb.o: d.h\n# env-dep: X";
        assert_eq!(
            prerequisites(rules),
            ["a.c", "/my é/b#.h", "C:\\c.h", "d.h"]
        );
    }
}
