//! The languages in which one source file is a solver: how to know, build and run such a file.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use super::command_line;
use super::folder::{file_stem, has_extension};

/// The folder beside a program's source that holds what is built from it. It can be deleted.
pub const BUILT: &str = ".boardbench-build";

/// The .NET SDK builds only projects. This one, in [`BUILT`], stands for any one file.
pub const CSHARP_PROJECT: (&str, &str) = ("one-file.csproj", include_str!("one-file.csproj"));

pub struct Language {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// How a source file leads to others.
    pub reach: Reach,
    /// The variable that may name another compiler.
    variable: Option<&'static str>,
    /// The first whose program is installed is taken.
    ways: &'static [Way],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// By `#include`.
    Includes,
    /// It may use any file of its language in its folder.
    Neighbours,
}

/// `{file}` is the source, and `{out}` a folder. `{class}` is the full name of a Java file's class,
/// and `{root}` the folder in which its package starts.
struct Way {
    build: Option<&'static str>,
    run: &'static str,
}

/// The lines that build and run a source file, in its folder.
pub struct Commands {
    pub build: Option<String>,
    pub run: String,
}

const fn compiled(build: &'static str, run: &'static str) -> Way {
    Way {
        build: Some(build),
        run,
    }
}

const fn interpreted(run: &'static str) -> Way {
    Way { build: None, run }
}

const NATIVE: &str = "{out}/solver{exe}";

pub const LANGUAGES: [Language; 7] = [
    Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx"],
        reach: Reach::Includes,
        variable: Some("CXX"),
        // GCC 9 knows C++20 only as 2a. With -I, a program called `map` would hide that header.
        ways: &[
            compiled(
                "g++ -std=gnu++2a -O2 -pthread -idirafter . {file} -o {out}/solver{exe}",
                NATIVE,
            ),
            compiled(
                "c++ -std=gnu++2a -O2 -pthread -idirafter . {file} -o {out}/solver{exe}",
                NATIVE,
            ),
        ],
    },
    Language {
        name: "C",
        extensions: &["c"],
        reach: Reach::Includes,
        variable: Some("CC"),
        ways: &[
            compiled("cc -O2 -pthread {file} -o {out}/solver{exe} -lm", NATIVE),
            compiled("gcc -O2 -pthread {file} -o {out}/solver{exe} -lm", NATIVE),
        ],
    },
    Language {
        name: "Rust",
        extensions: &["rs"],
        reach: Reach::Neighbours,
        variable: None,
        ways: &[compiled(
            "rustc -O --edition 2021 --crate-name solver {file} --emit link,dep-info --out-dir {out}",
            NATIVE,
        )],
    },
    Language {
        name: "Python",
        extensions: &["py"],
        reach: Reach::Neighbours,
        variable: None,
        ways: &[interpreted("python3 {file}"), interpreted("python {file}")],
    },
    Language {
        name: "Java",
        extensions: &["java"],
        reach: Reach::Neighbours,
        variable: None,
        ways: &[compiled(
            "javac -encoding UTF-8 -sourcepath {root} -d {out}/classes {file}",
            "java -cp {out}/classes {class}",
        )],
    },
    Language {
        name: "C#",
        extensions: &["cs"],
        reach: Reach::Neighbours,
        variable: None,
        ways: &[
            compiled(
                "dotnet build .boardbench-build/one-file.csproj -c Release -v q --nologo \
                 --disable-build-servers -p:Source={file} --artifacts-path {out}/work -o {out}/bin",
                "dotnet {out}/bin/solver.dll",
            ),
            compiled(
                "mcs -optimize -unsafe -r:System.Numerics {file} -out:{out}/solver.exe",
                "mono {out}/solver.exe",
            ),
        ],
    },
    Language {
        name: "Go",
        extensions: &["go"],
        reach: Reach::Neighbours,
        variable: None,
        ways: &[compiled("go build -o {out}/solver{exe} {file}", NATIVE)],
    },
];

impl Language {
    pub fn of(file: &Path) -> Option<&'static Self> {
        LANGUAGES.iter().find(|it| it.has(file))
    }

    pub fn has(&self, file: &Path) -> bool {
        has_extension(file, self.extensions)
    }

    pub fn is_compiled(&self) -> bool {
        self.ways[0].build.is_some()
    }

    /// For a message about a file of none of them.
    pub fn advice() -> String {
        let endings = LANGUAGES.map(|it| format!(".{}", it.extensions[0]));
        format!("a source file ends in {}", endings.join(", "))
    }

    /// `file` and `out` are paths from `folder`, in which the commands run.
    pub fn commands(&self, folder: &Path, file: &str, out: &str) -> Commands {
        let is_installed = |way: &&Way| which::which(program(way.build.unwrap_or(way.run))).is_ok();
        let way = self.ways.iter().find(is_installed).unwrap_or(&self.ways[0]);
        let (class, root) = java_class(folder, file);
        let file = match file.starts_with('-') {
            true => format!("./{file}"),
            false => file.to_owned(),
        };
        let fill = |line: &str| {
            command_line::join(line.split(' ').map(|word| {
                let word = word.replace("{exe}", EXE_SUFFIX).replace("{out}", out);
                word.replace("{class}", &class)
                    .replace("{root}", &root)
                    .replace("{file}", &file)
            }))
        };
        let chosen = self.variable.and_then(|name| std::env::var(name).ok());
        let with_compiler = |line: String| match chosen.filter(|it| !it.trim().is_empty()) {
            Some(compiler) => line.replacen(program(&line), &compiler, 1),
            None => line,
        };
        Commands {
            build: way.build.map(fill).map(with_compiler),
            run: fill(way.run),
        }
    }
}

/// The full name of a file's class, and the folder in which its package starts.
fn java_class(folder: &Path, file: &str) -> (String, String) {
    let bytes = std::fs::read(folder.join(file)).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let package = text
        .lines()
        .find_map(|it| it.strip_prefix("package ")?.split_once(';'));
    let mut parts = Vec::from_iter(package.into_iter().flat_map(|it| it.0.trim().split('.')));
    let root = Path::new(file).ancestors().nth(parts.len() + 1);
    let root = root.and_then(Path::to_str).filter(|it| !it.is_empty());
    let stem = file_stem(file.as_ref());
    parts.push(&stem);
    (parts.join("."), root.unwrap_or(".").to_owned())
}

fn program(line: &str) -> &str {
    line.split(' ').next().unwrap_or_default()
}
