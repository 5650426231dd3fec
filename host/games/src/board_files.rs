//! Which files in a folder or a pattern are boards, and where their references lie.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use boardbench_package::folder::{file_name, file_stem};
use boardbench_package::{named, place};

/// Leads from a board's file to its reference, as `{stem}.ans` does.
pub struct ReferenceRule(String);

impl ReferenceRule {
    pub fn parse(written: &str) -> Result<Self> {
        let rest = written.replace("{stem}", "").replace("{name}", "");
        ensure!(
            rest != written && !rest.contains(['{', '}', '*', '?']),
            "reference is a path from each board's folder, with {{stem}} or {{name}} for the \
             board's own, as in \"{{stem}}.ans\"; or \"none\""
        );
        Ok(Self(written.replace('\\', "/")))
    }

    /// Where the reference of a board's file would lie.
    pub fn path_for(&self, board: &Path) -> PathBuf {
        let stem = file_stem(board);
        let name = file_name(board);
        // Piece by piece, so that braces in a board's name stay as they are.
        let pieces = self.0.split("{stem}");
        let pieces: Vec<String> = pieces.map(|piece| piece.replace("{name}", &name)).collect();
        board.with_file_name("").join(pieces.join(&stem))
    }

    /// Like [`Self::path_for`], but it is an error if there is no such file.
    pub fn existing_for(&self, board: &Path) -> Result<PathBuf> {
        ensure!(
            board != Path::new("-"),
            "a board on stdin has no reference beside it; name its file"
        );
        let path = self.path_for(board);
        ensure!(
            path.is_file(),
            "{}: its reference {} is missing",
            board.display(),
            path.display()
        );
        Ok(path)
    }
}

/// Whether a path holds a wildcard, and is not the name of something that exists.
pub fn is_pattern(path: &Path) -> bool {
    path.to_string_lossy().contains(['*', '?']) && !path.exists()
}

/// The folder below which all of a pattern's matches lie.
pub fn start_of(pattern: &Path) -> &Path {
    let start = pattern.ancestors().find(|above| !is_pattern(above));
    start.unwrap_or(Path::new(""))
}

/// A board file, or all those in a folder, or all that match a pattern. The boards' references are
/// not boards themselves.
pub fn list(path: &Path, reference: Option<&ReferenceRule>) -> Result<Vec<PathBuf>> {
    let (mut files, problem) = if path.is_dir() {
        (files_in(path)?, "the folder holds no board files")
    } else if is_pattern(path) {
        (files_matching(path), "no board file matches this pattern")
    } else {
        return Ok(vec![path.to_owned()]);
    };
    files.retain(|file| !is_beside_boards(file));
    if let Some(rule) = reference {
        let references = files.iter().map(|file| rule.path_for(file));
        let references: HashSet<PathBuf> = references.map(|file| place::normalise(&file)).collect();
        files.retain(|file| !references.contains(&place::normalise(file)));
    }
    ensure!(!files.is_empty(), "{}: {problem}", path.display());
    Ok(files)
}

/// The board files of a folder or a pattern that have some numbers. A file's number is its name, as
/// in `0007.txt`. Only where no name is a number is it the file's place, from 1.
pub fn numbered(
    path: &Path,
    reference: Option<&ReferenceRule>,
    numbers: &[u64],
) -> Result<Vec<PathBuf>> {
    let files = list(path, reference)?;
    let mut by_number: BTreeMap<u64, Vec<&PathBuf>> = BTreeMap::new();
    for file in &files {
        if let Ok(number) = file_stem(file).parse() {
            by_number.entry(number).or_default().push(file);
        }
    }
    if by_number.is_empty() {
        by_number.extend((1..).zip(files.iter().map(|file| vec![file])));
    }
    let find = |number| match by_number.get(number).map(Vec::as_slice) {
        Some([file]) => Ok(PathBuf::clone(file)),
        Some([first, second, ..]) => bail!(
            "both {} and {} have the number {number}; name the file that you mean",
            first.display(),
            second.display()
        ),
        _ => bail!("{} has no board number {number}", path.display()),
    };
    numbers.iter().map(find).collect()
}

/// The files directly in a folder, in order.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let paths = listed.with_context(|| format!("cannot read {}", folder.display()))?;
    Ok(files_in_order(paths))
}

fn files_matching(pattern: &Path) -> Vec<PathBuf> {
    files_in_order(named::matching(pattern))
}

/// The files among some paths. Shorter names come first, so that `2.txt` is before `10.txt`.
fn files_in_order(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.retain(|path| path.is_file());
    paths.sort_by_cached_key(|path| (path.as_os_str().len(), path.as_os_str().to_owned()));
    paths
}

/// Whether a file is a set, a note, a backup or one that systems leave in folders.
fn is_beside_boards(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let endings = [
        ".toml",
        ".md",
        "~",
        ".bak",
        ".orig",
        "thumbs.db",
        "desktop.ini",
    ];
    name.starts_with('.')
        || name.starts_with("readme")
        || endings.iter().any(|ending| name.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(files: &[&str], path: &str, reference: &str) -> Vec<String> {
        let folder = tempfile::TempDir::with_prefix("a [b] ").unwrap();
        for file in files {
            boardbench_package::folder::write_if_changed(&folder.path().join(file), b"").unwrap();
        }
        let rule = ReferenceRule::parse(reference).unwrap();
        let found = list(&folder.path().join(path), Some(&rule)).unwrap();
        let spell = |file: &PathBuf| place::spell(file.strip_prefix(folder.path()).unwrap());
        found.iter().map(spell).collect()
    }

    #[test]
    fn a_pattern_gives_its_files_in_order_at_any_depth() {
        let files = ["d/10.in", "d/2.in", "d/2.ans", "d/.3.in", "d/group/1.in"];
        assert_eq!(
            listed(&files, "d/*.in", "{stem}.ans"),
            ["d/2.in", "d/10.in"]
        );
        assert_eq!(
            listed(&files, "d/**/*.in", "{stem}.ans"),
            ["d/2.in", "d/10.in", "d/group/1.in"]
        );
    }

    #[test]
    fn references_are_no_boards() {
        let tours = ["d/a.tsp", "d/a.opt.tour"];
        assert_eq!(listed(&tours, "d", "{stem}.opt.tour"), ["d/a.tsp"]);
        assert_eq!(listed(&["d/01", "d/01.a"], "d/*", "{name}.a"), ["d/01"]);
    }

    #[test]
    fn a_reference_is_named_after_its_board_whatever_that_is_called() {
        let rule = ReferenceRule::parse("../sol/{stem}.sol").unwrap();
        let path = rule.path_for(Path::new("in/{name}.gr"));
        assert_eq!(path, Path::new("in/../sol/{name}.sol"));
        for bad in ["answers", "*.ans", "{stem}.{ext}"] {
            assert!(ReferenceRule::parse(bad).is_err(), "{bad}");
        }
    }
}
