//! The copy from which an entry plays, with a `solver.toml`. It is built once, and then kept.

use std::collections::BTreeMap;
use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use boardbench_plugin_api::C_HEADER;
use boardbench_sandbox::CommandLine;
use regex_lite::Regex;
use walkdir::WalkDir;

use super::contents::{Contents, SolverForm, is_document, is_program, is_source};
use crate::{build, manifest};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::{self, Text};
use boardbench_package::command_line::{executable, join, program_and_arguments};
use boardbench_package::folder::{MANIFEST, file_name, has_extension, with_small_ending};
use boardbench_package::toolchain::{BUILT, CSHARP_PROJECT, Language, Reach};

const HEADER: &str = "boardbench.h";

pub struct Copied {
    /// Its real path.
    pub folder: PathBuf,
    /// Of the files that were copied. So a second build, here or elsewhere, is the same version.
    pub hash: Fingerprint,
}

impl Copied {
    /// `all` is the real path of the entries' folder, and `run` runs a build command.
    pub fn make(
        contents: &Contents,
        (main, form): (&Path, SolverForm),
        name: &str,
        all: &Path,
        time_limit: Duration,
        run: impl FnOnce(CommandLine) -> Result<()>,
    ) -> Result<Self> {
        let (main, files) = arrange(contents, main, form)?;
        let parts = files.iter().flat_map(|(path, bytes)| {
            let names = path.iter().map(|it| it.as_encoded_bytes());
            [Fingerprint::of(names).0, Fingerprint::of([bytes]).0]
        });
        let hash = Fingerprint::of(parts);
        // A build that was given more time must not stand in for one that would have failed.
        let limit = time_limit.as_nanos().to_le_bytes();
        let key = Fingerprint::of([name.as_bytes(), &hash.0, &limit]).to_string();
        let built = all.join(BUILT);
        let (folder, done) = (
            built.join(&key[..24]),
            built.join(format!("{}.done", &key[..24])),
        );
        let _lock = build::lock(&built)?;
        // Whatever has changed the copy since, such as a solver that ran uncontained, undoes it.
        let state = || Some(state(&folder).ok()?.to_string());
        if state().is_some_and(|now| fs::read_to_string(&done).is_ok_and(|it| it == now)) {
            return Ok(Self { folder, hash });
        }
        if folder.exists() {
            fs::remove_dir_all(&folder).context("cannot remove its last copy")?;
        }
        for (path, bytes) in &files {
            write(&folder.join(path), bytes)?;
        }
        if form != SolverForm::Manifest {
            write_manifest(&folder, &main, &files[Path::new(&main)])?;
        }
        settle(&folder)?;
        let file = text::read_bytes(&folder.join(MANIFEST), text::MAX_TOML)?;
        let file = Text::decode(MANIFEST.to_owned(), &file)?;
        if let Some(line) = manifest::parse(&file, name, &folder)?.build {
            log::info!("Building {name}");
            let (program, arguments) = program_and_arguments(&line)?;
            run(CommandLine {
                executable: executable(&program, &folder)?.into(),
                arguments,
                folder: folder.clone().into(),
                variables: prepare_dotnet(&line, &folder.join(BUILT))?,
            })?;
            settle(&folder)?;
        }
        write(&done, state().unwrap_or_default().as_bytes())?;
        Ok(Self { folder, hash })
    }

    /// What was built, if the source is a plugin's.
    pub fn library(&self) -> Option<PathBuf> {
        Some(self.folder.join(library_path())).filter(|it| it.is_file())
    }
}

/// The variables for a build with the .NET SDK. It would make its own settings and scratch folder,
/// but stops when it may not set their modes.
fn prepare_dotnet(line: &str, built: &Path) -> Result<Vec<(String, String)>> {
    if !line.contains("dotnet") {
        return Ok(Vec::new());
    }
    let (project, text) = CSHARP_PROJECT;
    write(&built.join(project), text.as_bytes())?;
    write(
        &built.join(".nuget/NuGet/NuGet.Config"),
        b"<configuration/>",
    )?;
    let home = &*built.to_string_lossy();
    let variables = [
        ("DOTNET_CLI_HOME", home),
        ("NUGET_SCRATCH", home),
        ("DOTNET_NOLOGO", "1"),
        ("UseAppHost", "false"),
    ];
    Ok(variables
        .map(|(name, value)| (name.into(), value.into()))
        .into())
}

fn library_path() -> String {
    format!("{BUILT}/plugin{DLL_SUFFIX}")
}

/// The solver's folder without documents, and the solver's path in it. Platforms rename what is
/// uploaded, so a lone source file or program gets a name that its tools accept.
fn arrange(
    contents: &Contents,
    main: &Path,
    form: SolverForm,
) -> Result<(String, BTreeMap<PathBuf, Vec<u8>>)> {
    let read = |name: &Path| {
        let bytes = fs::read(&contents.files[name]).map(|it| with_unix_lines(name, it));
        bytes.with_context(|| format!("cannot read {}", name.display()))
    };
    let bytes = read(main)?;
    let text = String::from_utf8_lossy(&bytes);
    let renamed = match form {
        SolverForm::Manifest => main.with_file_name(MANIFEST),
        SolverForm::Source => with_small_ending(main),
        SolverForm::Library | SolverForm::Executable => main.to_owned(),
    };
    let is_java = has_extension(&renamed, &["java"]);
    let sources = contents.files.keys().filter(|it| is_source(it));
    let is_alone = form != SolverForm::Manifest && sources.filter(|it| *it != main).count() == 0;
    // Java looks for a package's other classes from above the package's folders.
    let package = capture(r"(?m)^package\s+([\w.]+)", &text).filter(|_| is_java && !is_alone);
    let depth = package.map_or(0, |it| it.split('.').count());
    let root = main.ancestors().nth(depth + 1).unwrap_or(Path::new(""));
    let name = match renamed.extension().filter(|_| form == SolverForm::Source) {
        _ if !is_alone => renamed.strip_prefix(root)?.display().to_string(),
        Some(_) if is_java => {
            let public = capture(r"(?m)^\s*public\s+(?:final\s+)?class\s+(\w+)", &text);
            let class = public.or_else(|| capture(r"(?m)^(?:final\s+)?class\s+(Main)\b", &text));
            class.map_or(file_name(&renamed), |class| format!("{class}.java"))
        }
        Some(extension) => format!("main.{}", extension.display()),
        None => format!("main{}", std::env::consts::EXE_SUFFIX),
    };
    let mut files = BTreeMap::new();
    for path in contents
        .files
        .keys()
        .filter(|it| *it != main && !is_document(it))
    {
        if let Ok(inside) = path.strip_prefix(root) {
            files.insert(inside.to_owned(), read(path)?);
        }
    }
    files.insert(name.clone().into(), bytes);
    Ok((name, files))
}

/// A shell, and the system that reads a `#!` line, take Windows' line end for part of a word.
fn with_unix_lines(name: &Path, bytes: Vec<u8>) -> Vec<u8> {
    let lines = || bytes.split_inclusive(|&it| it == b'\n');
    let is_script = bytes.starts_with(b"#!") || has_extension(&with_small_ending(name), &["sh"]);
    // After a first line that is sound, a script may carry an archive, which must stay as it is.
    if !is_script || !lines().next().is_some_and(|it| it.ends_with(b"\r\n")) {
        return bytes;
    }
    let parts = lines().flat_map(|line| match line.strip_suffix(b"\r\n") {
        Some(text) => [text, &b"\n"[..]],
        None => [line, &[][..]],
    });
    parts.flatten().copied().collect()
}

fn capture(pattern: &str, text: &str) -> Option<String> {
    let found = Regex::new(pattern)
        .expect("a valid pattern")
        .captures(text)?;
    Some(found[1].to_owned())
}

fn write_manifest(folder: &Path, main: &str, source: &[u8]) -> Result<()> {
    let out = format!("{BUILT}/out");
    fs::create_dir_all(folder.join(&out))?;
    let (mut build, mut run) = (None, join([format!("./{main}")].into_iter()));
    if let Some(language) = Language::of(main.as_ref()) {
        let commands = language.commands(folder, main, &out);
        (build, run) = (commands.build, commands.run);
        let pattern = r#"(?m)^\s*#\s*include\s*["<](boardbench\.h)"#;
        let has_header = capture(pattern, &String::from_utf8_lossy(source)).is_some();
        if language.reach == Reach::Includes && has_header {
            write(&folder.join(BUILT).join(HEADER), C_HEADER.as_bytes())?;
            let as_library = format!("{} -shared -fPIC -I{BUILT}", library_path());
            build = build.map(|line| line.replace(&run, &as_library));
        }
    }
    let keys = [("command", Some(run)), ("build", build)].into_iter();
    let lines = keys.filter_map(|(key, it)| Some(format!("{key} = {}\n", toml::Value::from(it?))));
    write(&folder.join(MANIFEST), lines.collect::<String>().as_bytes())
}

fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    let written = fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::write(file, bytes));
    written.with_context(|| format!("cannot write {}", file.display()))
}

/// Lets programs run, since a contained linker cannot, and refuses what would mislead the host.
fn settle(folder: &Path) -> Result<()> {
    for found in WalkDir::new(folder) {
        let found = found?;
        let (path, kind) = (found.path(), found.file_type());
        let leads_inside = || path.canonicalize().is_ok_and(|it| it.starts_with(folder));
        ensure!(
            kind.is_dir() || kind.is_file() || (kind.is_symlink() && leads_inside()),
            "its build made {}, which is no file of its own",
            file_name(path)
        );
        #[cfg(unix)]
        if kind.is_file() && is_program(path) {
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        #[cfg(not(unix))]
        let _ = is_program;
    }
    Ok(())
}

/// The hash of all files in a folder, but for Python's caches.
fn state(folder: &Path) -> Result<Fingerprint> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut parts = Vec::new();
    for found in walk.filter_entry(|it| it.file_name() != "__pycache__") {
        let found = found?;
        if found.file_type().is_file() {
            parts.push(Fingerprint::of_file(found.path())?.0);
        }
    }
    Ok(Fingerprint::of(parts))
}
