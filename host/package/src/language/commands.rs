//! The commands that build and run one source file.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::table::DOTNET_SDK;
use super::{BuildingCommand, LANGUAGES, Language, PYTHON, Way};
use crate::command_line;
use crate::folder::file_stem;

/// The lines that build and run a program, in its folder.
pub struct Commands {
    pub build: Option<String>,
    pub run: String,
}

impl Commands {
    /// The place of what a build in [`BuildStyle::Library`] makes.
    pub fn library(&self) -> String {
        let words = command_line::split(&self.run).unwrap_or_default();
        words.into_iter().next_back().unwrap_or_default()
    }
}

/// The files of one program, by their paths from the folder in which it is built.
pub struct SourceFiles<'a> {
    /// The file in which it starts.
    pub main: &'a str,
    pub main_source: &'a [u8],
    /// The rest of its source, for the compilers that do not find that themselves.
    pub others: &'a [String],
}

/// Whose flags and defines a source file is built with.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum BuildStyle {
    #[default]
    Usual,
    AtCoder,
    /// C# as a class library. What the command would start is then the library.
    Library,
}

impl BuildStyle {
    /// AtCoder's defines for `dotnet build`. MSBuild would take a bare `;` for the end of the value.
    pub const ATCODER_DOTNET_FLAG: &str = "-p:DefineConstants=ONLINE_JUDGE%3BATCODER";

    /// The style of the contests that a kit plays.
    pub fn of_kit(kit: &str) -> Self {
        if kit.trim().eq_ignore_ascii_case("atcoder") {
            Self::AtCoder
        } else {
            Self::Usual
        }
    }
}

/// A way to build a language, with the words that start its tool on this machine.
struct InstalledWay {
    way: &'static Way,
    tool: Vec<String>,
}

impl InstalledWay {
    /// Whether the tool passes its probe with these flags.
    fn takes(&self, flags: &str) -> bool {
        let mut command = self.tool.clone();
        command.extend(flags.split_whitespace().map(str::to_owned));
        self.way.probe.is_none_or(|probe| probe.passes(&command))
    }

    fn flags(&self, style: BuildStyle) -> Vec<String> {
        let best_of = |group: &&[&'static str]| {
            let (last, better) = group.split_last()?;
            Some(*better.iter().find(|flag| self.takes(flag)).unwrap_or(last))
        };
        let flags: Vec<&str> = match style {
            BuildStyle::Usual => vec![self.way.usual_flags],
            BuildStyle::Library => vec![self.way.library_flags],
            BuildStyle::AtCoder => self.way.atcoder_flags.iter().filter_map(best_of).collect(),
        };
        let words = flags.iter().flat_map(|flag| flag.split_whitespace());
        words.map(str::to_owned).collect()
    }
}

impl Language {
    /// The commands for a source file, with the tools that are installed. `file` and the folder
    /// `out` for what is built are paths from `folder`, in which the commands run.
    pub fn commands(&self, folder: &Path, file: &str, out: &str, style: BuildStyle) -> Commands {
        let source = std::fs::read(folder.join(file)).unwrap_or_default();
        let sources = SourceFiles {
            main: file,
            main_source: &source,
            others: &[],
        };
        self.commands_for(&sources, out, style)
    }

    /// Like [`Self::commands`], for files that need not be written yet.
    pub fn commands_for(
        &self,
        sources: &SourceFiles<'_>,
        out: &str,
        style: BuildStyle,
    ) -> Commands {
        let installed = self.installed_way();
        let java = JavaClass::in_file(&String::from_utf8_lossy(sources.main_source), sources.main);
        // Any bytes are valid Latin-1, so a comment in any older encoding then does no harm.
        let encoding = str::from_utf8(sources.main_source).map_or("ISO-8859-1", |_| "UTF-8");
        let as_argument = |file: &str| {
            let start = if file.starts_with(['-', '@']) {
                "./"
            } else {
                ""
            };
            format!("{start}{file}")
        };
        let mut files = vec![as_argument(sources.main)];
        files.extend(sources.others.iter().map(|file| as_argument(file)));
        let fill_word = |word: &str| match word {
            "{tool}" => installed.tool.clone(),
            "{files}" => files.clone(),
            "{flags}" => installed.flags(style),
            _ => vec![
                word.replace("{exe}", EXE_SUFFIX)
                    .replace("{encoding}", encoding)
                    .replace("{out}", out)
                    .replace("{class}", &java.full_name)
                    .replace("{root}", &java.root)
                    .replace("{file_list}", &files.join("%3B"))
                    .replace("{file}", &files[0]),
            ],
        };
        let fill = |line: &str| command_line::join(line.split(' ').flat_map(fill_word));
        Commands {
            build: installed.way.build.map(fill),
            run: fill(installed.way.run),
        }
    }

    /// The first way and tool that work. The last that is installed is taken without a probe, and with
    /// none installed the first is, so that the error names the usual tool.
    fn installed_way(&self) -> InstalledWay {
        let chosen = self.compiler_variable.and_then(words_of_variable);
        let mut candidates = Vec::new();
        for way in self.ways {
            let installed = way.tools.iter().filter(|tool| which::which(tool).is_ok());
            let tools = match &chosen {
                Some(words) => vec![words.clone()],
                None => installed.map(|&tool| vec![tool.to_owned()]).collect(),
            };
            candidates.extend(tools.into_iter().map(|tool| InstalledWay { way, tool }));
        }
        let last = candidates.pop();
        let working = candidates.into_iter().find(|way| way.takes(""));
        working.or(last).unwrap_or_else(|| InstalledWay {
            way: &self.ways[0],
            tool: vec![self.ways[0].tools[0].to_owned()],
        })
    }
}

/// The words of a variable such as `CXX`, if it has any. A path that holds spaces is one word.
fn words_of_variable(name: &str) -> Option<Vec<String>> {
    let value = std::env::var(name).ok()?;
    if Path::new(&value).is_file() {
        return Some(vec![value]);
    }
    command_line::split(&value).filter(|words| !words.is_empty())
}

/// The command that starts Python on this machine.
pub fn python() -> String {
    command_line::join(PYTHON.installed_way().tool.into_iter())
}

/// Whether `dotnet` can build, and is not only a runtime.
pub fn has_dotnet_sdk() -> bool {
    DOTNET_SDK.passes(&["dotnet".to_owned()])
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
