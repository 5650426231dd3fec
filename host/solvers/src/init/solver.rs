//! Finds the solver in a contest's folder, and writes out how to build and run it.

use std::cmp::Reverse;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use regex_lite::Regex;

use super::{Toolkit, files_here, line, spelt};
use crate::MAX_NAME;
use crate::build::cargo_program;
use crate::contest_build::{require_sdk_for_projects, style_here};
use boardbench_model::outcome::Failure;
use boardbench_package::command_line::join;
use boardbench_package::folder::{BUILT, GAME_FILE, entries, file_stem, has_extension};
use boardbench_package::language::{BuildStyle, CSHARP, Commands, Language, RUST};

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
    style: BuildStyle,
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
            None => files_here(DEEPEST)
                .filter(|file| !file.starts_with("plugins") && can_start(file))
                .filter(|file| !toolkit.is_some_and(|toolkit| toolkit.holds(file)))
                .collect(),
        };
        files.sort_by_cached_key(|file| unlikeliness(file));
        // A game.toml that is there already has the last word on the kit.
        let style = match toolkit.filter(|_| !Path::new(GAME_FILE).exists()) {
            Some(toolkit) => BuildStyle::of_kit(toolkit.kit),
            None => style_here(),
        };
        let mut files = files.into_iter();
        Ok(files.next().and_then(|source| {
            Some(Self {
                language: Language::of(&source)?,
                source,
                others: files.collect(),
                style,
            })
        }))
    }

    /// The text of its `solver.toml`.
    pub fn text(&self) -> Result<String> {
        let project = if self.language.is(&RUST) {
            cargo_commands(&self.source, self.style)?
        } else if self.language.is(&CSHARP) {
            dotnet_commands(&self.source, self.style)?
        } else {
            None
        };
        let Commands { build, run } = project.unwrap_or_else(|| {
            let file = spelt(&self.source);
            self.language
                .commands(Path::new(""), &file, BUILT, self.style)
        });
        let name = Some(file_stem(&self.source)).filter(|name| name.len() <= MAX_NAME);
        let mut text = name.map(|name| line("name", &name)).unwrap_or_default();
        if let Some(build) = build {
            text +=
                "# It runs before every run, unless the compiler shows that nothing has changed.\n";
            if build.to_lowercase().contains("atcoder") && self.style == BuildStyle::AtCoder {
                text += "# The flags and defines are AtCoder's. Remove any that your code should not see here.\n";
            }
            text += &line("build", &build);
        }
        Ok(
            text + "# It reads the input on stdin and answers on stdout.\n"
                + &line("command", &run),
        )
    }
}

/// Whether a file can be a program's start. Python and C# need no `main`.
fn can_start(file: &Path) -> bool {
    let has_main =
        || fs::read(file).is_ok_and(|text| MAIN.is_match(&String::from_utf8_lossy(&text)));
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
    let usual = USUAL_NAMES.iter().position(|name| *name == stem);
    let is_script = !Language::of(file).is_some_and(Language::is_compiled);
    let distance = file
        .iter()
        .filter(|part| *part != "src" && *part != "bin")
        .count();
    let is_example = ["sample", "example"].iter().any(|word| stem.contains(word));
    let edited = fs::metadata(file).and_then(|found| found.modified()).ok();
    (
        (usual.is_none(), usual.is_none() && is_script, is_example),
        (distance, usual, is_script),
        Reverse((edited, file.to_owned())),
    )
}

/// The commands for the program of a Cargo package, or `None` if the file is none. The target folder
/// is named, since the environment may name another.
fn cargo_commands(source: &Path, style: BuildStyle) -> Result<Option<Commands>> {
    let folders = source.ancestors().skip(1);
    let mut manifests = folders.map(|folder| folder.join("Cargo.toml"));
    let Some(manifest) = manifests.find(|manifest| manifest.is_file()) else {
        return Ok(None);
    };
    let path = spelt(&manifest);
    let name = cargo_program(&manifest, source).map_err(|error| {
        let words = error
            .downcast_ref::<Failure>()
            .and_then(|failure| failure.words.clone());
        let words = words.unwrap_or_else(|| format!("{error:#}"));
        anyhow!("Cargo cannot read {path}, so nothing was written:\n{words}")
    })?;
    let Some(name) = name else {
        log::warn!(
            "{} is no program of {path}, so it is built alone, without that package's dependencies",
            source.display()
        );
        return Ok(None);
    };
    let target = spelt(&manifest.with_file_name("target"));
    let mut words = vec!["cargo", "build", "--release", "--quiet", "--bin", &name];
    if path != "Cargo.toml" {
        words.extend(["--manifest-path", &path]);
    }
    words.extend(["--target-dir", &target]);
    if style == BuildStyle::AtCoder {
        words.extend(["--config", r#"build.rustflags=["--cfg=atcoder"]"#]);
    }
    Ok(Some(Commands {
        build: Some(join(words.into_iter().map(str::to_owned))),
        run: join([format!("{target}/release/{name}{EXE_SUFFIX}")].into_iter()),
    }))
}

/// The commands for a C# project of several files. One file alone is built for whatever .NET is
/// installed, so that gives `None`.
fn dotnet_commands(source: &Path, style: BuildStyle) -> Result<Option<Commands>> {
    let projects_in = |folder: &Path| entries(&Path::new(".").join(folder)).unwrap_or_default();
    let mut files = source.ancestors().skip(1).flat_map(projects_in);
    let Some(project) = files.find(|file| has_extension(file, &["csproj"])) else {
        return Ok(None);
    };
    require_sdk_for_projects([project.as_path()].into_iter())?;
    let project = project.strip_prefix(".").unwrap_or(&project);
    let folder = project.parent().unwrap_or(Path::new(""));
    let sources = files_here(DEEPEST)
        .filter(|file| file.starts_with(folder) && has_extension(file, &["cs"]) && can_start(file));
    if sources.count() < 2 {
        return Ok(None);
    }
    let path = spelt(project);
    let out = format!("{BUILT}/bin");
    let mut words = vec!["dotnet", "build", &path];
    words.extend("-c Release -v q --nologo --disable-build-servers -o".split(' '));
    words.push(&out);
    if style == BuildStyle::AtCoder {
        words.push(BuildStyle::ATCODER_DOTNET_FLAG);
    }
    let assembly = format!("{out}/{}.dll", file_stem(project));
    Ok(Some(Commands {
        build: Some(join(words.into_iter().map(str::to_owned))),
        run: join(["dotnet".to_owned(), assembly].into_iter()),
    }))
}
