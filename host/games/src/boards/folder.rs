//! Which files in a folder are boards.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use boardbench_package::folder::file_stem;

/// A board file, or all those in a folder.
pub fn board_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = files_in(path)?;
    files.retain(|file| !is_beside_boards(file));
    ensure!(
        !files.is_empty(),
        "{}: the folder holds no board files",
        path.display()
    );
    Ok(files)
}

/// The board files of a folder that have some numbers. A file's number is its name, as in
/// `0007.txt`. Only where no name is a number is it the file's place, from 1.
pub fn numbered(folder: &Path, numbers: &[u64]) -> Result<Vec<PathBuf>> {
    let files = board_files(folder)?;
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
        _ => bail!("{} has no board number {number}", folder.display()),
    };
    numbers.iter().map(find).collect()
}

/// The files directly in a folder. Shorter names come first, so that `2.txt` is before `10.txt`.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        listed.with_context(|| format!("cannot read {}", folder.display()))?;
    files.retain(|path| path.is_file());
    files.sort_by_cached_key(|path| (path.as_os_str().len(), path.as_os_str().to_owned()));
    Ok(files)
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
