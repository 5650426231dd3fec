//! Which of an entry's source files starts its program, and which are built with that one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use boardbench_package::folder::{file_name, file_stem, has_extension, with_lowercase_extension};
use boardbench_package::language::{Language, is_build_source};
use regex_lite::Regex;

/// The definition of a program's or a plugin's entry point.
static START: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^[^/#*\n]*\b(?:[mM]ain|boardbench_move_v1)\s*\(|__name__\s*==";
    Regex::new(pattern).expect("a valid pattern")
});
/// The definition of the method that the host calls in a .NET assembly.
static MOVE_METHOD: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"\bpublic\s+(?:static\s+)?[sS]tring\??\s+Move\s*\(\s*(?:[sS]tring\s*\[|[\w.]*TextReader)";
    Regex::new(pattern).expect("a valid pattern")
});
static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"#\s*include\s*["<]([^">]+)"#).expect("a valid pattern"));

fn has_start(source: &[u8]) -> bool {
    START.is_match(&String::from_utf8_lossy(source))
}

/// Whether C# source defines the `Move` method of a plugin, and no `Main`.
pub fn is_class_library(source: &str) -> bool {
    MOVE_METHOD.is_match(source) && !START.is_match(source)
}

fn language_of(file: &Path) -> Option<&'static Language> {
    Language::of(&with_lowercase_extension(file))
}

/// The one of some files that starts the program, if their names or their entry points show it.
pub fn main_among<'a>(files: &[&'a Path], read: impl Fn(&Path) -> Vec<u8>) -> Option<&'a Path> {
    let only = |test: &dyn Fn(&Path) -> bool| {
        let mut found = files.iter().copied().filter(|file| test(file));
        found.next().filter(|_| found.next().is_none())
    };
    let called = |stem: &str| only(&|file| file_stem(file).eq_ignore_ascii_case(stem));
    let language = language_of(files.first()?).filter(|first| {
        let is_same = |file: &&Path| language_of(file).is_some_and(|other| other.is(first));
        files.iter().all(is_same)
    });
    let has_move = |file: &Path| is_class_library(&String::from_utf8_lossy(&read(file)));
    let starting =
        language.and_then(|_| only(&|file| has_start(&read(file))).or_else(|| only(&has_move)));
    // A script needs no entry point, so there the usual names count for more.
    let compiled_starting = starting.filter(|_| language.is_some_and(Language::is_compiled));
    only(&|_| true)
        .or_else(|| called("main"))
        .or(compiled_starting)
        .or_else(|| called("solver"))
        .or(starting)
        .or_else(|| called("program"))
}

/// The other files that a compiler is given with `main`: those of its language that have no entry point
/// of their own, and that no file includes.
pub fn built_with(main: &Path, files: &BTreeMap<PathBuf, Vec<u8>>) -> Vec<String> {
    let Some(language) = Language::of(main) else {
        return Vec::new();
    };
    let mut included = Vec::new();
    for (_, source) in files.iter().filter(|(file, _)| is_build_source(file)) {
        let source = String::from_utf8_lossy(source);
        let names = INCLUDE.captures_iter(&source);
        included.extend(names.map(|found| file_name(found[1].as_ref())));
    }
    let is_part = |file: &Path| {
        // In Go each folder is a package of its own, and tests lie among the source.
        let is_other_go = has_extension(file, &["go"])
            && (file.parent() != main.parent() || file_stem(file).ends_with("_test"));
        let is_written_by_dotnet = file.iter().any(|part| part == "obj");
        Language::of(file).is_some_and(|own| own.is(language))
            && !is_other_go
            && !is_written_by_dotnet
            && !included.contains(&file_name(file))
    };
    files
        .iter()
        .filter(|(file, source)| *file != main && is_part(file) && !has_start(source))
        .map(|(file, _)| file.display().to_string())
        .collect()
}

/// Source in UTF-8, for the compilers that take nothing else. Any other bytes are read as Latin-1, which
/// leaves the code as it is, whatever becomes of a comment.
pub fn in_utf8(file: &Path, source: Vec<u8>) -> Vec<u8> {
    let declares_encoding = || {
        let start = &source[..source.len().min(200)];
        String::from_utf8_lossy(start).contains("coding")
    };
    let file = with_lowercase_extension(file);
    let is_strict = has_extension(&file, &["java", "go", "rs"])
        || (has_extension(&file, &["py"]) && !declares_encoding());
    match str::from_utf8(&source) {
        _ if !is_strict => source,
        Ok(text) => text.trim_start_matches('\u{feff}').into(),
        Err(_) => source
            .iter()
            .copied()
            .map(char::from)
            .collect::<String>()
            .into(),
    }
}
