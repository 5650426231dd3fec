//! The entries in a folder, and what each is called. Nothing inside an entry decides its name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use boardbench_model::entrant::ENTRY_PREFIX;
use boardbench_package::folder::{has_extension, spell, with_lowercase_extension};
use boardbench_play::built_in;

/// What archivers and file managers leave, beside hidden files.
const LITTER: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];

const DOCUMENTS: [&str; 6] = ["pdf", "doc", "docx", "odt", "txt", "md"];

pub fn is_litter(path: &Path) -> bool {
    let name = file_name(path);
    name.starts_with('.') || LITTER.contains(&&*name)
}

fn is_text(path: &Path) -> bool {
    has_extension(&with_lowercase_extension(path), &DOCUMENTS)
}

fn file_name(path: &Path) -> String {
    spell(path.file_name())
}

fn file_stem(path: &Path) -> String {
    spell(path.file_stem())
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
        is_text(path) && paths.iter().filter(is_beside).count() > 1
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

/// The path of the entry that an argument selects, and its name among those beside it.
pub fn find(argument: &str) -> Result<Option<(String, PathBuf)>> {
    let Some(spelt) = argument.strip_prefix(ENTRY_PREFIX).map(Path::new) else {
        return Ok(None);
    };
    let folder = Path::new(".").join(spelt).with_file_name("");
    let all = if folder.is_dir() {
        list(&folder)?
    } else {
        Vec::new()
    };
    let found = all
        .into_iter()
        .find(|it| file_name(&it.1) == file_name(spelt));
    let is_litter = found.is_none() && spelt.exists();
    ensure!(!is_litter, "{} is no entry", spelt.display());
    Ok(found.map(|(name, path)| {
        (
            name,
            spelt.with_file_name(path.file_name().unwrap_or_default()),
        )
    }))
}

/// The names in each group of entries that look like one student's, documents aside. Canvas calls
/// each upload `STUDENT_[LATE_]NUMBER_UPLOAD_FILE`. Other names may fit too, so this is for a hint.
pub fn sharing_a_student(listed: &[(String, PathBuf)]) -> Vec<Vec<&str>> {
    let pattern = Regex::new(r"^([^_]+)_(?:LATE_)?(\d+)_\d+_.").expect("a valid pattern");
    let mut students = BTreeMap::<_, Vec<_>>::new();
    for (name, _) in listed.iter().filter(|it| !is_text(&it.1)) {
        if let Some(found) = pattern.captures(name) {
            let (_, student) = found.extract::<2>();
            students.entry(student).or_default().push(&**name);
        }
    }
    students.into_values().filter(|it| it.len() > 1).collect()
}
