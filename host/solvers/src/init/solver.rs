//! Finds the solver in a contest's folder, and writes out how to build and run it.

use std::cmp::Reverse;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use super::{Toolkit, files_here, line, spelt};
use crate::MAX_NAME;
use crate::build::cargo_program;
use boardbench_package::command_line::join;
use boardbench_package::folder::{BUILT, entries, file_stem, has_extension};
use boardbench_package::language::{Commands, Language};

/// Deep enough for a Java package under `src/main/java`.
const DEEPEST: usize = 10;
/// What the file that gets submitted is usually called, likeliest first.
#[rustfmt::skip]
const USUAL_NAMES: [&str; 9] = [
    "main", "a", "solution", "solver", "solve", "sol", "program", "submission", "submit",
];

static MAIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bmain\s*\(").expect("a valid pattern"));

pub struct SolverDraft {
    /// The file in which it starts.
    pub source: PathBuf,
    pub language: &'static Language,
    /// The other files that could have been meant, likeliest first.
    pub others: Vec<PathBuf>,
}

impl SolverDraft {
    /// The likeliest program that is no part of the toolkit, or that at `chosen`.
    pub fn find(toolkit: Option<&Toolkit>, chosen: Option<&Path>) -> Result<Option<Self>> {
        let mut files = match chosen {
            Some(file) => {
                let shown = file.display();
                ensure!(file.is_file(), "--solver {shown}: no such file");
                let known = || format!("--solver {shown}: {}", Language::advice());
                Language::of(file).with_context(known)?;
                let here = std::env::current_dir()?;
                let inside = file.strip_prefix(".").or(file.strip_prefix(here));
                vec![inside.unwrap_or(file).to_owned()]
            }
            None => {
                let files = files_here(DEEPEST).filter(|it| !it.starts_with("plugins"));
                Vec::from_iter(
                    files.filter(|it| !toolkit.is_some_and(|kit| kit.holds(it)) && can_start(it)),
                )
            }
        };
        files.sort_by_cached_key(|it| unlikeliness(it));
        let mut files = files.into_iter();
        Ok(files.next().and_then(|source| {
            Some(Self {
                language: Language::of(&source)?,
                source,
                others: files.collect(),
            })
        }))
    }

    pub fn text(&self) -> String {
        let project = cargo_commands(&self.source).or_else(|| dotnet_commands(&self.source));
        let alone = || (self.language).commands(Path::new(""), &spelt(&self.source), BUILT);
        let Commands { build, run } = project.unwrap_or_else(alone);
        let name = Some(file_stem(&self.source)).filter(|it| it.len() <= MAX_NAME);
        let mut text = name.map(|it| line("name", &it)).unwrap_or_default();
        if let Some(build) = build {
            text +=
                "# It runs before every run, unless the compiler shows that nothing has changed.\n";
            text += &line("build", &build);
        }
        text + "# It reads the input on stdin and answers on stdout.\n" + &line("command", &run)
    }
}

/// Python and C# need no `main`.
fn can_start(file: &Path) -> bool {
    let has_main = || fs::read(file).is_ok_and(|it| MAIN.is_match(&String::from_utf8_lossy(&it)));
    let is_written_by_dotnet = file.iter().any(|part| part == "obj");
    Language::of(file).is_some()
        && !is_written_by_dotnet
        && !file.ends_with("build.rs")
        && (has_extension(file, &["py", "cs"]) || has_main())
}

/// A usual name counts most, then nearness. A script of another name is likelier a helper. Of
/// equals, such as a contest's examples in several languages, the user has edited one last.
fn unlikeliness(file: &Path) -> impl Ord + use<> {
    let stem = file_stem(file).to_lowercase();
    let usual = USUAL_NAMES.iter().position(|it| *it == stem);
    let is_script = !Language::of(file).is_some_and(Language::is_compiled);
    let distance = file
        .iter()
        .filter(|it| *it != "src" && *it != "bin")
        .count();
    let is_example = ["sample", "example"].iter().any(|it| stem.contains(it));
    let edited = fs::metadata(file).and_then(|it| it.modified()).ok();
    (
        (usual.is_none(), usual.is_none() && is_script, is_example),
        (distance, usual, is_script),
        Reverse((edited, file.to_owned())),
    )
}

/// For the program of a Cargo package. Its target folder is named, since the environment may
/// name another.
fn cargo_commands(source: &Path) -> Option<Commands> {
    let folders = source.ancestors().skip(1);
    let mut manifests = folders.map(|it| it.join("Cargo.toml"));
    let manifest = manifests.find(|it| it.is_file() && has_extension(source, &["rs"]))?;
    let name = cargo_program(&manifest, source).ok()??;
    let target = spelt(&manifest.with_file_name("target"));
    let mut words = vec!["cargo", "build", "--release", "--quiet", "--bin", &name];
    let manifest = spelt(&manifest);
    words.extend(
        ["--manifest-path", &manifest]
            .into_iter()
            .filter(|_| manifest != "Cargo.toml"),
    );
    words.extend(["--target-dir", &target]);
    Some(Commands {
        build: Some(join(words.into_iter().map(str::to_owned))),
        run: join([format!("{target}/release/{name}{EXE_SUFFIX}")].into_iter()),
    })
}

/// For a C# project of several files. One file alone is built for whatever .NET is installed.
fn dotnet_commands(source: &Path) -> Option<Commands> {
    let folder = Path::new(".").join(source.parent()?);
    let mut project = entries(&folder).ok()?.into_iter();
    let project =
        project.find(|it| has_extension(it, &["csproj"]) && has_extension(source, &["cs"]))?;
    let mut files =
        files_here(DEEPEST).filter(|file| Path::new(".").join(file).starts_with(&folder));
    files
        .by_ref()
        .filter(|file| has_extension(file, &["cs"]) && can_start(file))
        .nth(1)?;
    let (path, out) = (
        spelt(project.strip_prefix(".").ok()?),
        format!("{BUILT}/bin"),
    );
    let flags = "-c Release -v q --nologo --disable-build-servers -o".split(' ');
    let words = ["dotnet", "build", &path]
        .into_iter()
        .chain(flags)
        .chain([&*out]);
    Some(Commands {
        build: Some(join(words.map(str::to_owned))),
        run: join(
            [
                "dotnet".to_owned(),
                format!("{out}/{}.dll", file_stem(&project)),
            ]
            .into_iter(),
        ),
    })
}
