//! The entries in a folder, and what each is called. Nothing inside an entry decides its name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_model::entrant::ENTRY_PREFIX;
use boardbench_model::real_path::RealPath;
use boardbench_model::text::wording;
use boardbench_package::folder::{has_extension, spell, with_lowercase_extension};
use boardbench_play::built_in;

use super::exports::{self, Platform, Submission};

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

/// The students' submissions in a folder, and its other files and folders.
fn read(folder: &Path) -> Result<(Vec<Submission>, Vec<PathBuf>)> {
    let shown = folder.display();
    let listed = fs::read_dir(folder).and_then(|items| {
        let paths = items.map(|item| Ok(item?.path()));
        paths.collect::<Result<Vec<_>, _>>()
    });
    let mut paths = listed.with_context(|| format!("cannot read the entries in {shown}"))?;
    ensure!(
        !Path::new(".").real_path()?.starts_with(folder.real_path()?),
        "{shown} holds the working folder; give the entries a folder of their own"
    );
    paths.retain(|path| !is_litter(path));
    paths.sort();
    Ok(exports::read(paths))
}

/// Each entry's name and path. A file drops its ending, unless that leaves another's name. A student's
/// several uploads are one entry, whose path is that of the latest.
pub fn list(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let (submissions, others) = read(folder)?;
    // A report that is handed in later must not rename the program beside it.
    let is_document = |path: &Path| {
        let is_beside = |other: &&PathBuf| file_stem(other) == file_stem(path);
        is_text(path) && others.iter().filter(is_beside).count() > 1
    };
    let short_name = |path: &Path| {
        if path.is_dir() || is_document(path) {
            file_name(path)
        } else {
            file_stem(path)
        }
    };
    let mut entries: Vec<(String, PathBuf)> = submissions
        .iter()
        .map(|submission| (submission.name.clone(), submission.path().to_owned()))
        .chain(others.iter().map(|path| (short_name(path), path.clone())))
        .collect();
    entries.sort_by(|a, b| a.1.cmp(&b.1));

    let mut claims: HashMap<String, usize> = HashMap::new();
    for (short, path) in &entries {
        for name in HashSet::from([short.clone(), file_name(path)]) {
            *claims.entry(name).or_default() += 1;
        }
    }
    let mut taken: HashSet<String> = built_in::ALL
        .iter()
        .map(|solver| solver.name.into())
        .collect();
    for (name, path) in &mut entries {
        if claims[name] > 1 || taken.contains(name) {
            let item = file_name(path);
            *name = if item.contains(&**name) {
                item
            } else {
                format!("{name} ({item})")
            };
        }
        while !taken.insert(name.clone()) {
            *name += " (entry)";
        }
    }
    Ok(entries)
}

/// The submission that an item of an export belongs to. `None` for any other file or folder.
pub(super) fn submission_of(item: &Path) -> Option<Submission> {
    let (submissions, _) = read(Path::new(".").join(item).parent()?).ok()?;
    let mut submissions = submissions.into_iter();
    submissions.find(|submission| submission.holds(item))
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
    let item = submission_of(spelt).map_or(file_name(spelt), |found| file_name(found.path()));
    let by_path = all.iter().find(|(_, path)| file_name(path) == item);
    let found = by_path.or_else(|| all.iter().find(|(name, _)| *name == item));
    let is_litter = found.is_none() && spelt.exists();
    ensure!(!is_litter, "{} is no entry", spelt.display());
    Ok(found.map(|(name, path)| {
        let path = spelt.with_file_name(path.file_name().unwrap_or_default());
        (name.clone(), path)
    }))
}

/// A sentence for each platform whose names were found in a folder, which says how they were read.
pub fn how_names_were_read(folder: &Path) -> Result<Vec<String>> {
    let mut by_platform: BTreeMap<Platform, Vec<Submission>> = BTreeMap::new();
    for submission in read(folder)?.0 {
        by_platform
            .entry(submission.platform)
            .or_default()
            .push(submission);
    }
    let describe = |(platform, submissions): (Platform, Vec<Submission>)| {
        let students = wording::count(submissions.len(), "student");
        let first = &submissions[0];
        let mut sentence = format!(
            "Read {} as an export from {platform:?}, with {students}",
            folder.display()
        );
        if first.name != file_name(first.path()) {
            sentence += &format!(
                ": {} is of {}, and so on",
                file_name(first.path()),
                first.name
            );
        }
        let passed_over: usize = submissions
            .iter()
            .map(|found| found.passed_over.len())
            .sum();
        if passed_over > 0 {
            let items = wording::count(passed_over, "item");
            sentence += &format!(". Left out {items}: earlier attempts, receipts or typed text");
        }
        sentence
    };
    Ok(by_platform.into_iter().map(describe).collect())
}
