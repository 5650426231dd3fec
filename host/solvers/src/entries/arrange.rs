//! Makes a package of an entry's files. It gets a `solver.toml` unless it has one or is a library.

use std::collections::BTreeMap;
use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_model::real_path::RealPath;
use boardbench_package::command_line::join;
use boardbench_package::folder::{
    BUILT, MANIFEST, file_name, has_extension, starts_as_binary, with_lowercase_extension,
};
use boardbench_package::language::{
    BuildStyle, C, CPP, CSHARP, Language, SourceFiles, is_build_source,
};
use boardbench_package::{Package, PackageFile};
use boardbench_plugin_api::C_HEADER;
use regex_lite::Regex;

use super::contents::{Contents, SolverForm, is_document, is_source};
use super::sources::{built_with, in_utf8, is_class_library};
use crate::contest_build::require_sdk_for_projects;
use crate::library;

/// The folder for what is built of an entry that has no `solver.toml` of its own.
const OUT: &str = ".boardbench-build/out";

/// An entry's files as they are copied, and which of them is its solver.
pub struct Arranged {
    pub package: Package,
    /// The solver's place among them.
    pub main: String,
    pub form: SolverForm,
    /// What its build makes, if it is the source of a plugin.
    pub built_plugin: Option<BuiltPlugin>,
    /// The real path of the folder in the entry that the package stands for.
    pub original_folder: PathBuf,
}

/// The library that is built of an entry's source.
pub struct BuiltPlugin {
    pub place: String,
    pub is_assembly: bool,
}

impl Arranged {
    /// The solver's folder, without the documents that none of its files names. Platforms rename what is uploaded, so a lone source file
    /// or program gets a name that its tools accept.
    pub fn of(entry: &Path) -> Result<Self> {
        let contents = Contents::of(entry)?;
        let (main, form) = contents.solver()?;
        let read = |name: &Path| {
            let bytes = fs::read(&contents.files[name]);
            let bytes = bytes.with_context(|| format!("cannot read {}", name.display()))?;
            anyhow::Ok(with_unix_lines(name, in_utf8(name, bytes)))
        };
        let main_bytes = read(main)?;
        let is_alone = form != SolverForm::Manifest
            && !contents
                .files
                .keys()
                .any(|name| name != main && is_source(name));
        let (root, main_name) = root_and_name(main, form, is_alone, &main_bytes)?;
        let mut files = BTreeMap::from([(PathBuf::from(&main_name), main_bytes)]);
        let (documents, others): (Vec<_>, Vec<_>) = contents
            .files
            .keys()
            .filter(|name| *name != main)
            .partition(|name| is_document(name));
        for name in others {
            // Nothing shows that source beside a library is what it was built from.
            let is_unrelated = form == SolverForm::Library && is_build_source(name);
            if let Some(place) = name.strip_prefix(root).ok().filter(|_| !is_unrelated) {
                files.insert(place.to_owned(), read(name)?);
            }
        }
        for name in documents {
            if let Ok(place) = name.strip_prefix(root)
                && files
                    .values()
                    .any(|bytes| mentions(bytes, &file_name(name)))
            {
                files.insert(place.to_owned(), read(name)?);
            }
        }
        let original_folder = contents.files[main].with_file_name("");
        if form == SolverForm::Source && has_extension(main_name.as_ref(), CSHARP.extensions) {
            require_sdk_for_projects(files.keys().map(PathBuf::as_path))?;
        }
        let mut built_plugin = None;
        if matches!(form, SolverForm::Source | SolverForm::Executable) {
            built_plugin = add_manifest(&mut files, &main_name);
        }
        let mut package = Package::new(&entry.real_path()?);
        for (place, bytes) in files {
            // Uploads lose the mark of an executable, so a program is known by its first bytes.
            let is_executable = bytes.starts_with(b"#!") || starts_as_binary(&bytes);
            package
                .files
                .insert(place, PackageFile::from_bytes(bytes, is_executable));
        }
        Ok(Self {
            package,
            main: main_name,
            form,
            built_plugin,
            original_folder,
        })
    }
}

/// The folder in the entry that becomes the package's, and the solver's name from there.
fn root_and_name<'a>(
    main: &'a Path,
    form: SolverForm,
    is_alone: bool,
    bytes: &[u8],
) -> Result<(&'a Path, String)> {
    let text = &*String::from_utf8_lossy(bytes);
    let renamed = match form {
        SolverForm::Manifest => main.with_file_name(MANIFEST),
        SolverForm::Source => with_lowercase_extension(main),
        SolverForm::Library | SolverForm::Executable => main.to_owned(),
    };
    let is_java = has_extension(&renamed, &["java"]);
    // Java looks for a package's other classes from above the package's folders.
    let package = capture(r"(?m)^package\s+([\w.]+)", text).filter(|_| is_java && !is_alone);
    let depth = package.map_or(0, |name| name.split('.').count());
    let root = main.ancestors().nth(depth + 1).unwrap_or(Path::new(""));
    let name = match (form, renamed.extension()) {
        (SolverForm::Library, _) => library::plain_name(bytes),
        _ if !is_alone => renamed.strip_prefix(root)?.display().to_string(),
        (SolverForm::Source, _) if is_java => {
            let public = capture(r"(?m)^\s*public\s+(?:final\s+)?class\s+(\w+)", text);
            let class = public.or_else(|| capture(r"(?m)^(?:final\s+)?class\s+(Main)\b", text));
            class.map_or(file_name(&renamed), |class| format!("{class}.java"))
        }
        (SolverForm::Source, Some(extension)) => format!("main.{}", extension.display()),
        _ => format!("main{EXE_SUFFIX}"),
    };
    Ok((root, name))
}

/// A script with Unix line ends. A shell, and the system that reads a `#!` line, take Windows' line
/// end for part of a word.
fn with_unix_lines(name: &Path, bytes: Vec<u8>) -> Vec<u8> {
    let lines = || bytes.split_inclusive(|&byte| byte == b'\n');
    let is_script =
        bytes.starts_with(b"#!") || has_extension(&with_lowercase_extension(name), &["sh"]);
    // After a first line that is sound, a script may carry an archive, which must stay as it is.
    if !is_script || !lines().next().is_some_and(|line| line.ends_with(b"\r\n")) {
        return bytes;
    }
    let parts = lines().flat_map(|line| match line.strip_suffix(b"\r\n") {
        Some(text) => [text, &b"\n"[..]],
        None => [line, &[][..]],
    });
    parts.flatten().copied().collect()
}

fn mentions(bytes: &[u8], name: &str) -> bool {
    bytes
        .windows(name.len())
        .any(|part| part == name.as_bytes())
}

/// The first group of a pattern's first match.
fn capture(pattern: &str, text: &str) -> Option<String> {
    let found = Regex::new(pattern)
        .expect("a valid pattern")
        .captures(text)?;
    Some(found[1].to_owned())
}

/// Adds the `solver.toml` for a source file or a program, and `boardbench.h` if that is wanted. Returns
/// the library that its build makes, if the source is that of a plugin.
fn add_manifest(files: &mut BTreeMap<PathBuf, Vec<u8>>, main: &str) -> Option<BuiltPlugin> {
    let mut plugin = None;
    let mut build = None;
    let mut run = join([format!("./{main}")].into_iter());
    if let Some(language) = Language::of(main.as_ref()) {
        let text = String::from_utf8_lossy(&files[Path::new(main)]).into_owned();
        let sources = SourceFiles {
            main,
            main_source: &files[Path::new(main)],
            others: &built_with(main.as_ref(), files),
        };
        let is_assembly = language.is(&CSHARP) && is_class_library(&text);
        let style = if is_assembly {
            BuildStyle::Library
        } else {
            BuildStyle::Usual
        };
        let commands = language.commands_for(&sources, OUT, style);
        if is_assembly {
            let place = commands.library();
            plugin = Some(BuiltPlugin { place, is_assembly });
        }
        build = commands.build;
        run = commands.run;
        let includes_header =
            capture(r#"(?m)^\s*#\s*include\s*["<](boardbench\.h)"#, &text).is_some();
        if includes_header && (language.is(&C) || language.is(&CPP)) {
            files.insert(Path::new(BUILT).join("boardbench.h"), C_HEADER.into());
            let place = format!("plugin{DLL_SUFFIX}");
            let as_library = format!("{place} -shared -fPIC -I{BUILT}");
            build = build.map(|line| line.replace(&run, &as_library));
            plugin = Some(BuiltPlugin { place, is_assembly });
        }
    }
    let line = |key: &str, value: String| format!("{key} = {}\n", toml::Value::from(value));
    let manifest =
        line("command", run) + &build.map(|build| line("build", build)).unwrap_or_default();
    files.insert(MANIFEST.into(), manifest.into());
    plugin
}
