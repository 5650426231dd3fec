//! The entries in a folder, and what each is called. Nothing inside an entry decides its name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::folder::{file_name, file_stem, has_extension};
use crate::play::built_in;

/// What archivers and file managers leave, beside hidden files.
const LITTER: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];

const DOCUMENTS: [&str; 6] = ["pdf", "doc", "docx", "odt", "txt", "md"];

pub fn is_litter(path: &Path) -> bool {
    let name = file_name(path);
    name.starts_with('.') || LITTER.contains(&&*name)
}

/// Each entry's name and path. A file drops its ending, unless that leaves another's name.
pub fn list(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let shown = folder.display();
    let listed = std::fs::read_dir(folder)
        .and_then(|all| all.map(|it| Ok(it?.path())).collect::<Result<Vec<_>, _>>());
    let mut paths = listed.with_context(|| format!("cannot read the entries in {shown}"))?;
    ensure!(
        !Path::new(".")
            .canonicalize()?
            .starts_with(folder.canonicalize()?),
        "{shown} holds the working folder; give the entries a folder of their own"
    );
    paths.retain(|it| !is_litter(it));
    paths.sort();

    // A report that is handed in later must not rename the program beside it.
    let is_document = |path: &Path| {
        let is_beside = |it: &&PathBuf| file_stem(it) == file_stem(path);
        has_extension(path, &DOCUMENTS) && paths.iter().filter(is_beside).count() > 1
    };
    let short = |path: &Path| match path.is_dir() || is_document(path) {
        true => file_name(path),
        false => file_stem(path),
    };
    let mut taken = HashSet::<String>::from_iter(built_in::ALL.iter().map(|it| it.name.into()));
    let mut claims = HashMap::<String, usize>::new();
    for path in &paths {
        for name in HashSet::from([short(path), file_name(path)]) {
            *claims.entry(name).or_default() += 1;
        }
    }
    let named = paths.iter().map(|path| {
        let mut name = short(path);
        if claims[&name] > 1 || taken.contains(&name) {
            name = file_name(path);
        }
        while !taken.insert(name.clone()) {
            name += " (entry)";
        }
        (name, path.clone())
    });
    Ok(named.collect())
}

/// The name that one entry has among those beside it.
pub fn name_of(entry: &Path) -> Result<String> {
    let all = list(&Path::new(".").join(entry).with_file_name(""))?;
    let found = (all.into_iter()).find(|(_, path)| path.file_name() == entry.file_name());
    let (name, _) = found.with_context(|| format!("{} is no entry", entry.display()))?;
    Ok(name)
}
