//! Reads the names in a course platform's export, to find which files and folders are one student's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use boardbench_package::folder::{file_name, file_stem, has_extension, spell};
use boardbench_package::language::{Language, is_build_source};
use regex_lite::Regex;

use super::gradescope;

/// `STUDENT_NUMBER_assignsubmission_KIND`, and in a flat export `_FILE`.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?_\d+)_assignsubmission_([a-z]+)_?(.*)$"));
/// `STUDENT_[LATE_]NUMBER_UPLOAD_FILE`. For a typed answer or a link, `text.html` or `link.html` takes
/// the place of the last two.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?:LATE_)?(anon)_(?:LATE_)?([A-Za-z0-9]+)_(?:LATE_)?|(.+?)_(?:LATE_|late_)?(\d+)_)(?:(\d{3,18})_(.+)|(?:text|link)\.html)$",
    )
});
/// `TASK_STUDENT_attempt_TIME_FILE`, or `.txt` for the attempt's receipt.
static BLACKBOARD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$"));
/// What Canvas adds to the stem of a file that is uploaded again.
static REPEAT_MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"-\d+$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    Moodle,
    Canvas,
    Blackboard,
    Gradescope,
}

/// A file or folder of an export.
#[derive(Clone)]
pub struct Upload {
    pub path: PathBuf,
    /// The name that the student gave it, if it is a file.
    pub own_name: String,
    /// What tells its student from others.
    student: String,
    /// Which attempt a file is from. Only a student's highest attempt counts.
    attempt: String,
    /// Of two files with one name in an attempt, that with the higher number counts.
    number: u64,
    /// Whether the platform wrote it, as it does a receipt or a page with typed text.
    is_note: bool,
}

/// What one student has handed in last.
pub struct Submission {
    pub platform: Platform,
    pub name: String,
    /// Never empty. The last is the latest.
    pub uploads: Vec<Upload>,
    /// The student's other items: earlier attempts, receipts and typed text.
    pub passed_over: Vec<PathBuf>,
}

impl Submission {
    /// The item by which the entry is selected.
    pub fn path(&self) -> &Path {
        &self.uploads[self.uploads.len() - 1].path
    }

    /// Whether an item of the export is this student's.
    pub fn holds(&self, item: &Path) -> bool {
        let uploads = self.uploads.iter().map(|upload| &upload.path);
        let mut paths = uploads.chain(&self.passed_over);
        paths.any(|path| path.file_name() == item.file_name())
    }
}

/// Sorts the items of a folder into students' submissions, and returns the other items too.
pub fn read(items: Vec<PathBuf>) -> (Vec<Submission>, Vec<PathBuf>) {
    let index = items.iter().find(|item| item.ends_with(gradescope::INDEX));
    let submitters = index.map(|index| gradescope::submitters(index));
    let submitters = submitters.unwrap_or_default();
    let mut students: BTreeMap<(Platform, String), Vec<Upload>> = BTreeMap::new();
    let mut others = Vec::new();
    for item in items {
        if let Some((platform, upload)) = recognise(&item, &submitters) {
            let student = (platform, upload.student.clone());
            students.entry(student).or_default().push(upload);
        } else if !item.ends_with(gradescope::INDEX) {
            others.push(item);
        }
    }
    let mut submissions: Vec<Submission> = students
        .into_iter()
        .map(|((platform, student), uploads)| latest(platform, student, uploads))
        .collect();
    drop_blackboards_task(&mut submissions);
    (submissions, others)
}

fn recognise(item: &Path, submitters: &BTreeMap<String, String>) -> Option<(Platform, Upload)> {
    let name = spell(item.file_name());
    let upload = |student: &str, own_name: &str| Upload {
        path: item.to_owned(),
        own_name: Some(own_name)
            .filter(|own| !["", ".", ".."].contains(own))
            .unwrap_or(&name)
            .to_owned(),
        student: student.to_owned(),
        attempt: String::new(),
        number: 0,
        is_note: own_name.is_empty() && !item.is_dir(),
    };
    if let Some(student) = submitters.get(&name) {
        // Of two numbers, the longer is the higher.
        let attempt = format!("{name:>40}");
        return Some((
            Platform::Gradescope,
            Upload {
                attempt,
                ..upload(student, &name)
            },
        ));
    }
    if let Some(found) = MOODLE.captures(&name) {
        let is_note = &found[2] != "file";
        return Some((
            Platform::Moodle,
            Upload {
                is_note,
                ..upload(&found[1], &found[3])
            },
        ));
    }
    if let Some(found) = BLACKBOARD.captures(&name) {
        let upload = upload(&found[1], found.get(3).map_or("", |file| file.as_str()));
        let attempt = found[2].to_owned();
        return Some((Platform::Blackboard, Upload { attempt, ..upload }));
    }
    let found = CANVAS.captures(&name)?;
    let group = |index: usize| found.get(index).map_or("", |part| part.as_str());
    let student = format!("{}{}_{}{}", group(1), group(3), group(2), group(4));
    let upload = upload(&student, &without_repeat_mark(group(6)));
    let number = group(5).parse().unwrap_or_default();
    Some((Platform::Canvas, Upload { number, ..upload }))
}

/// `main.py` for `main-2.py`. Data such as `part-2.txt` may well be called so, and keeps its name.
fn without_repeat_mark(name: &str) -> String {
    let path = Path::new(name);
    let is_code = Language::of(path).is_some()
        || is_build_source(path)
        || crate::library::is_library(path)
        || has_extension(path, &["sh", "toml"]);
    match path.extension().filter(|_| is_code) {
        Some(extension) => {
            let stem = file_stem(path);
            format!("{}.{}", REPEAT_MARK.replace(&stem, ""), extension.display())
        }
        None => name.to_owned(),
    }
}

/// The submission that one student's uploads make. Notes count only if there is nothing else.
fn latest(platform: Platform, student: String, mut all: Vec<Upload>) -> Submission {
    all.sort_by_key(|upload| (!upload.is_note, upload.attempt.clone(), upload.number));
    let last = all[all.len() - 1].clone();
    let mut uploads: Vec<Upload> = Vec::new();
    let mut passed_over = Vec::new();
    for upload in all.into_iter().rev() {
        let is_replaced = uploads
            .iter()
            .any(|later| later.own_name == upload.own_name);
        if upload.is_note == last.is_note && upload.attempt == last.attempt && !is_replaced {
            uploads.insert(0, upload);
        } else {
            passed_over.push(upload.path);
        }
    }
    // A folder of Moodle's is one student's work already, and is named as any other folder is.
    let is_plain_folder = platform == Platform::Moodle && !last.is_note && last.path.is_dir();
    Submission {
        platform,
        name: match platform {
            Platform::Gradescope => gradescope::name_in(&student).to_owned(),
            _ if is_plain_folder => file_name(&last.path),
            _ => student,
        },
        uploads,
        passed_over,
    }
}

/// Removes the task's title from Blackboard's names. It is the words with which they all start, since
/// a title and a user's name may both hold `_`.
fn drop_blackboards_task(submissions: &mut [Submission]) {
    let mut names: Vec<&mut String> = submissions
        .iter_mut()
        .filter(|submission| submission.platform == Platform::Blackboard)
        .map(|submission| &mut submission.name)
        .collect();
    let Some(first) = names.first().map(|name| name.to_string()) else {
        return;
    };
    let mut titles = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    if let Some(title) = titles.find(|title| names.iter().all(|name| name.starts_with(title))) {
        for name in &mut names {
            name.drain(..title.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each student with the own names of their files, and then the other items.
    fn sorted(items: &str) -> Vec<String> {
        let (submissions, others) = read(items.split(' ').map(PathBuf::from).collect());
        let describe = |submission: &Submission| {
            let files = submission.uploads.iter().map(|upload| &*upload.own_name);
            format!(
                "{}: {}",
                submission.name,
                files.collect::<Vec<_>>().join(" ")
            )
        };
        let others = others.iter().map(|item| file_name(item));
        submissions.iter().map(describe).chain(others).collect()
    }

    #[test]
    fn a_canvas_student_has_the_latest_upload_of_each_file() {
        let items = "de_la_cruz_11_9001_main.py de_la_cruz_LATE_11_10002_main-1.py \
                     de_la_cruz_11_9002_my_2_lib.py de_la_cruz_11_text.html roe_12_9003_part-1.txt \
                     roe_12_9004_part-2.txt anon_aB3xZ_9005_a.c anon_12345_9006_b.c try_1_2_a.c";
        let expected = [
            "anon_12345: b.c",
            "anon_aB3xZ: a.c",
            "de_la_cruz_11: my_2_lib.py main.py",
            "roe_12: part-1.txt part-2.txt",
            "try_1_2_a.c",
        ];
        assert_eq!(sorted(items), expected);
    }

    #[test]
    fn a_blackboard_student_has_the_files_of_the_latest_attempt() {
        let items = "HW_1_j_doe_attempt_2026-10-01-12-00-00_old.py \
                     HW_1_j_doe_attempt_2026-10-02-09-00-00_new.py \
                     HW_1_j_doe_attempt_2026-10-02-09-00-00.txt \
                     HW_1_roe_attempt_2026-10-01-12-00-00_a.c HW_1_roe_attempt_2026-10-01-12-00-00_a.h";
        assert_eq!(sorted(items), ["j_doe: new.py", "roe: a.c a.h"]);
    }

    #[test]
    fn no_upload_is_named_so_that_it_leaves_its_entry() {
        let item = "Al_1_assignsubmission_file_..";
        assert_eq!(sorted(item), [format!("Al_1: {item}")]);
    }
}
