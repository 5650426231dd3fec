//! Recognises a problem whose checker or interactor is written with testlib.h.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_package::folder::{file_name, file_stem, has_extension};
use boardbench_package::{command_line, named};

use super::problem::{Problem, text_of, yaml_memory, yaml_time, yaml_value};
use super::{files_here, line, spelt};

const HEADER: &str = "testlib.h";
/// Where a collection of problems may keep the header, from a folder above the problem's.
const HEADER_FOLDERS: [&str; 4] = ["", "include", "judge/include", "testlib"];
/// How many folders above the problem's are searched for the header.
const LEVELS_UP: usize = 3;
/// Deep enough for `files/interactor.cpp`.
const DEEPEST: usize = 2;
const TEST_FOLDERS: [&str; 4] = ["testdata/", "tests/", "data/", ""];
/// The names of tests, each with the names that their references may have.
const TEST_NAMES: [(&str, &[&str]); 2] = [
    ("*.in", &["{stem}.ans", "{stem}.out", "{stem}.a"]),
    ("[0-9]*", &["{name}.a"]),
];
/// Takes the ratio from a line such as `points 0.91 Ratio: 0.91`, or else the points.
const RATIO_PATTERN: &str = r".*?Ratio: (-?\d+(?:\.\d+)?).*|points (\S+).*";

/// The problem in this folder, if it has such a judge. `chosen` names the judge's source.
pub fn find(chosen: Option<&Path>) -> Result<Option<Problem>> {
    let mut sources: Vec<PathBuf> = match chosen {
        Some(file) => vec![file.to_owned()],
        None => files_here(DEEPEST).collect(),
    };
    sources.retain(|file| {
        has_extension(file, &["cc", "cpp", "cxx"]) && text_of(file).contains(HEADER)
    });
    sources.sort_by_key(|file| file.iter().count());
    let checker = sources
        .iter()
        .find(|file| calls(file, "registerTestlibCmd"));
    let interactor = sources
        .iter()
        .find(|file| calls(file, "registerInteraction"));
    let Some(judge) = interactor.or(checker).cloned() else {
        return Ok(None);
    };
    let config = text_of(Path::new("config.yaml"));
    let second_judge = interactor.and(checker).filter(|checker| **checker != judge);
    let judge_lines = judge_lines(&judge, second_judge.map(PathBuf::as_path));
    let is_interactive = interactor.is_some() || yaml_value(&config, "type") == Some("interactive");
    sources.extend(["testdata", "tests", "files"].map(PathBuf::from));
    Ok(Some(Problem {
        kit: "testlib",
        is_interactive,
        minimises: false,
        time_limit: yaml_time(&config, "time"),
        memory_limit: yaml_memory(&config, "memory"),
        board_lines: board_lines().with_context(|| {
            format!(
                "found the judge {}, but no tests such as testdata/1.in or tests/01",
                spelt(&judge)
            )
        })?,
        judge_lines,
        judge,
        own_paths: sources,
    }))
}

/// Whether a source file names a function outside its `//` comments.
fn calls(source: &Path, function: &str) -> bool {
    let text = text_of(source);
    let mut code = text.lines().filter_map(|line| line.split("//").next());
    code.any(|line| line.contains(function))
}

fn board_lines() -> Option<String> {
    let mut layouts = TEST_FOLDERS.iter().flat_map(|folder| {
        TEST_NAMES.map(|(names, references)| (format!("{folder}{names}"), references))
    });
    layouts.find_map(|(pattern, references)| {
        let first = named::matching(pattern.as_ref())
            .into_iter()
            .find(|test| test.is_file())?;
        let exists = |reference: &&&str| {
            let name = reference.replace("{stem}", &file_stem(&first));
            first
                .with_file_name(name.replace("{name}", &file_name(&first)))
                .is_file()
        };
        let reference = references.iter().find(exists).unwrap_or(&"none");
        Some(line("boards", &pattern) + &line("reference", reference))
    })
}

/// The keys by which a problem differs from the kit. `checker` scores what an interactor has written.
fn judge_lines(judge: &Path, checker: Option<&Path>) -> String {
    let mut text = String::new();
    let header = find_header();
    let elsewhere = header
        .as_deref()
        .filter(|header| *header != Path::new(HEADER));
    if header.is_none() {
        log::warn!("found no {HEADER}; unless it is installed, put it in this folder");
    }
    if let Some(header) = elsewhere {
        text += &format!("files = {}\n", toml::Value::from(vec![spelt(header)]));
    }
    if elsewhere.is_some() || checker.is_some() {
        let include = spelt(elsewhere.and_then(Path::parent).unwrap_or(Path::new("")));
        let mut build = build_command(judge, &include, "{toolkit_stem}");
        if let Some(checker) = checker {
            build = format!("{build} && {}", build_command(checker, &include, "scorer"));
        }
        text += &line("build", &build);
    }
    if checker.is_some() {
        text += "# The checker scores what the interactor has written.\n";
        let files = "{board} {feedback}/tout.txt {reference}";
        let both = format!("{{built}}/{{toolkit_stem}} {files} && {{built}}/scorer {files}");
        text += &line("interactor", &both);
    }
    if text_of(judge).contains("Ratio: ") {
        text +=
            "# The score is the ratio that the judge prints. Without this line it is the points.\n";
        text += &line("score_pattern", RATIO_PATTERN);
    }
    text
}

/// The kit's build, for a header in another folder or a second program.
fn build_command(source: &Path, include: &str, program: &str) -> String {
    let paths = command_line::join([format!("-I{include}"), spelt(source)].into_iter());
    format!("c++ -std=gnu++17 -O2 -w -DPC_BASE_EXIT_CODE=50 {paths} -o {{built}}/{program}")
}

/// The nearest copy of the header, from here.
fn find_header() -> Option<PathBuf> {
    let inside = files_here(DEEPEST + 1).filter(|file| file.ends_with(HEADER));
    inside.min_by_key(|file| file.iter().count()).or_else(|| {
        let above = (1..=LEVELS_UP).map(|levels| PathBuf::from("../".repeat(levels)));
        above
            .flat_map(|above| HEADER_FOLDERS.map(|folder| above.join(folder).join(HEADER)))
            .find(|header| header.is_file())
    })
}
