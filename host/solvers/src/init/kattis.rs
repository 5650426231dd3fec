//! Recognises a Kattis problem package.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_model::conditions::parse_time_limit;
use boardbench_package::folder::{entries, has_extension};
use boardbench_package::named;

use super::problem::{Problem, text_of, yaml_memory, yaml_time, yaml_value};
use super::{line, spelt};

const METADATA: &str = "problem.yaml";
/// The folder of the validator in the present format, and in the one before.
const VALIDATOR_FOLDERS: [&str; 2] = ["output_validator", "output_validators"];
/// The extensions of the validators that the kit can build or run.
const KNOWN_SOURCES: [&str; 5] = ["cc", "cpp", "cxx", "c", "py"];
/// The keys by which tests pass words to the validator, in the two formats.
const TEST_FLAGS: [&str; 2] = ["output_validator_args", "output_validator_flags"];
/// The memory limit in bytes of a Kattis problem that states none.
const USUAL_MEMORY: u64 = 2 << 30;

/// The package in this folder, if it is one. `chosen` names the validator's folder.
pub fn find(chosen: Option<&Path>) -> Result<Option<Problem>> {
    if !Path::new(METADATA).is_file() || !Path::new("data/secret").is_dir() {
        return Ok(None);
    }
    let usual = VALIDATOR_FOLDERS
        .into_iter()
        .map(Path::new)
        .find(|folder| folder.is_dir());
    let validator = chosen.or(usual).context(
        "this Kattis package has no output validator, so its answers are compared with the .ans \
         files. boardbench needs a judge: put one in output_validator/",
    )?;
    let sources = named::matching(&validator.join("**/*"));
    ensure!(
        sources
            .iter()
            .any(|file| has_extension(file, &KNOWN_SOURCES)),
        "{} holds no validator in C, C++ or Python. For another, write a game.toml with \
         kit = \"kattis\" and your own build and judge",
        spelt(validator)
    );
    let metadata = text_of(Path::new(METADATA));
    let kinds = ["type", "validation"].map(|key| yaml_value(&metadata, key).unwrap_or_default());
    let is_listed = metadata.lines().any(|line| line.trim() == "- interactive");
    let time_file = || parse_time_limit(text_of(Path::new(".timelimit")).trim()).ok();
    Ok(Some(Problem {
        kit: "kattis",
        judge: validator.components().collect(),
        is_interactive: is_listed || kinds.iter().any(|kind| kind.contains("interactive")),
        minimises: yaml_value(&metadata, "objective") == Some("min"),
        time_limit: yaml_time(&metadata, "time_limit").or_else(time_file),
        memory_limit: yaml_memory(&metadata, "memory").or(Some(USUAL_MEMORY)),
        board_lines: line("boards", "data/secret/**/*.in") + &line("reference", "{stem}.ans"),
        judge_lines: flags_line(&metadata),
        own_paths: own_paths()?,
    }))
}

/// The words that the package passes to its validator.
fn flags_line(metadata: &str) -> String {
    let has_flags = |file: &PathBuf| TEST_FLAGS.iter().any(|key| text_of(file).contains(key));
    if let Some(file) = named::matching(Path::new("data/**/*.yaml"))
        .into_iter()
        .find(has_flags)
    {
        log::warn!(
            "{} may give the validator flags of its own; if so, write them as judge_flags = \"…\"",
            spelt(&file)
        );
    }
    let flags = yaml_value(metadata, "validator_flags").filter(|flags| !flags.is_empty());
    flags
        .map(|flags| line("judge_flags", flags))
        .unwrap_or_default()
}

/// The package's folders of programs, apart from the submissions that it accepts.
fn own_paths() -> Result<Vec<PathBuf>> {
    let folders = [
        "attachments",
        "data",
        "generators",
        "graders",
        "include",
        "input_format_validators",
        "input_validators",
        "input_visualizer",
        "output_visualizer",
        "problem_statement",
        "statement",
    ];
    let mut paths = entries(Path::new("submissions"))?;
    paths.retain(|folder| !folder.ends_with("accepted"));
    paths.extend(folders.iter().chain(&VALIDATOR_FOLDERS).map(PathBuf::from));
    Ok(paths)
}
