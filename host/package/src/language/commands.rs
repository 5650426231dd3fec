//! The commands that build and run one source file.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{BuildingCommand, LANGUAGES, Language, Way};
use crate::command_line;
use crate::folder::file_stem;

/// The name and text of the project that stands for any one C# file, since the .NET SDK builds only
/// projects. It is written into the folder for builds.
pub const CSHARP_PROJECT: (&str, &str) = ("one-file.csproj", include_str!("one-file.csproj"));

/// The lines that build and run a program, in its folder.
pub struct Commands {
    pub build: Option<String>,
    pub run: String,
}

impl Way {
    pub(super) const fn compiled(build: &'static str, run: &'static str) -> Self {
        Self {
            build: Some(build),
            run,
        }
    }

    pub(super) const fn interpreted(run: &'static str) -> Self {
        Self { build: None, run }
    }
}

impl Language {
    /// The commands for a source file, with the tools that are installed. `file` and the folder
    /// `out` for what is built are paths from `folder`, in which the commands run.
    pub fn commands(&self, folder: &Path, file: &str, out: &str) -> Commands {
        let bytes = std::fs::read(folder.join(file)).unwrap_or_default();
        self.commands_for_text(&String::from_utf8_lossy(&bytes), file, out)
    }

    /// Like [`Self::commands`], for a file that is not written yet and will hold `text`.
    pub fn commands_for_text(&self, text: &str, file: &str, out: &str) -> Commands {
        let is_installed = |way: &&Way| which::which(program(way.build.unwrap_or(way.run))).is_ok();
        let way = self.ways.iter().find(is_installed).unwrap_or(&self.ways[0]);
        let java = JavaClass::in_file(text, file);
        let file = if file.starts_with('-') {
            format!("./{file}")
        } else {
            file.to_owned()
        };
        let fill = |line: &str| {
            command_line::join(line.split(' ').map(|word| {
                word.replace("{exe}", EXE_SUFFIX)
                    .replace("{out}", out)
                    .replace("{class}", &java.full_name)
                    .replace("{root}", &java.root)
                    .replace("{file}", &file)
            }))
        };
        let chosen = self
            .compiler_variable
            .and_then(|name| std::env::var(name).ok());
        let with_compiler = |line: String| match chosen.filter(|name| !name.trim().is_empty()) {
            Some(compiler) => line.replacen(program(&line), &compiler, 1),
            None => line,
        };
        Commands {
            build: way.build.map(fill).map(with_compiler),
            run: fill(way.run),
        }
    }
}

/// The class in which a Java program starts.
struct JavaClass {
    full_name: String,
    /// The folder in which its package starts.
    root: String,
}

impl JavaClass {
    /// The class of the file's name. Contests ask for a class `Main` whatever the file is called, so
    /// that is taken where the file declares it and none of its own name.
    fn in_file(text: &str, file: &str) -> Self {
        static CLASS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\bclass\s+(\w+)").expect("a valid pattern"));
        let path = Path::new(file);
        let text = if super::JAVA.is_build_source(path) {
            text
        } else {
            ""
        };
        let package = text
            .lines()
            .find_map(|line| line.strip_prefix("package ")?.split_once(';'));
        let mut parts: Vec<&str> = match package {
            Some((name, _)) => name.trim().split('.').collect(),
            None => Vec::new(),
        };
        let root = path.ancestors().nth(parts.len() + 1).and_then(Path::to_str);
        let declares = |name: &str| CLASS.captures_iter(text).any(|found| &found[1] == name);
        let stem = file_stem(path);
        parts.push(if !declares(&stem) && declares("Main") {
            "Main"
        } else {
            &stem
        });
        Self {
            full_name: parts.join("."),
            root: root
                .filter(|root| !root.is_empty())
                .unwrap_or(".")
                .to_owned(),
        }
    }
}

fn program(line: &str) -> &str {
    line.split(' ').next().unwrap_or_default()
}

impl BuildingCommand {
    pub fn advice(&self) -> String {
        let Self {
            tool,
            build,
            command,
        } = self;
        format!(
            "`{tool} run` builds or installs in every game, on its clock: instead run `{build}` \
             first, or give that as `build` in a solver.toml, and play 'exec:{command}'"
        )
    }
}

/// The first command such as `cargo run` in a command line or a shell script.
pub fn building_command_in(script: &str) -> Option<&'static BuildingCommand> {
    script.lines().find_map(|line| {
        // Flags and a toolchain's name may come between the tool and its verb.
        let words: Vec<&str> = line
            .split_whitespace()
            .map(|word| word.trim_matches(['\'', '"']))
            .take_while(|word| !word.starts_with('#'))
            .filter(|word| !word.starts_with(['-', '+']))
            .collect();
        let mut pairs = words.windows(2).filter(|pair| pair[1] == "run");
        pairs.find_map(|pair| {
            let mut known = LANGUAGES
                .iter()
                .flat_map(|language| language.building_commands);
            known.find(|command| file_stem(pair[0].as_ref()) == command.tool)
        })
    })
}
