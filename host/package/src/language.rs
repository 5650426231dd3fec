//! Tells code from data, and one language's modules from another's.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::folder::file_name;

/// How the names of a language's modules end.
#[derive(PartialEq)]
pub struct Endings(pub &'static [&'static str]);

pub const PYTHON: Endings = Endings(&[".py", ".pyc", "-linux-gnu.so"]);
pub const JAVA: Endings = Endings(&[".class", ".jar", ".java"]);
pub const JAVASCRIPT: Endings = Endings(&[".js", ".mjs", ".cjs", "package.json"]);
pub const SHELL: Endings = Endings(&[".sh", ".bat"]);
/// What an assembly needs beside it. No file is known for one of them by its name alone.
pub const DOTNET: Endings = Endings(&[".dll", ".runtimeconfig.json", ".deps.json", ".exe.config"]);
const JULIA: Endings = Endings(&[".jl"]);
const RUBY: Endings = Endings(&[".rb"]);
const PERL: Endings = Endings(&[".pl", ".pm"]);
const LUA: Endings = Endings(&[".lua"]);

impl Endings {
    pub fn of(file: &Path) -> Option<&'static Self> {
        let all = [
            &PYTHON,
            &JAVA,
            &JAVASCRIPT,
            &SHELL,
            &RUBY,
            &PERL,
            &LUA,
            &JULIA,
        ];
        all.into_iter().find(|language| language.has(file))
    }

    pub fn has(&self, file: &Path) -> bool {
        let name = file_name(file);
        self.0.iter().any(|ending| name.ends_with(ending))
    }
}

pub fn is_python(program: &str) -> bool {
    let name = file_name(program.as_ref());
    name.starts_with("python") || name.starts_with("pypy")
}

/// Whether a compiler has made a file. An archive of classes is a program as it was handed out.
pub fn is_binary(file: &Path) -> bool {
    let starts: [&[u8]; 4] = [
        b"\x7fELF",
        b"\xcf\xfa\xed\xfe",
        b"MZ\x90",
        b"\xca\xfe\xba\xbe",
    ];
    starts_with_any(file, &starts)
}

/// Whether a file is a program for .NET or Mono. Windows' own programs start as those do.
pub fn is_assembly(file: &Path) -> bool {
    let name = file_name(file);
    let stem = name.trim_end_matches(".dll").trim_end_matches(".exe");
    (file.with_file_name(format!("{stem}.runtimeconfig.json"))).is_file()
        || (cfg!(unix) && starts_with_any(file, &[b"MZ\x90"]))
}

fn starts_with_any(file: &Path, starts: &[&[u8]]) -> bool {
    let mut start = [0; 4];
    File::open(file).is_ok_and(|mut it| it.read_exact(&mut start).is_ok())
        && starts.iter().any(|it| start.starts_with(it))
}

/// Judged by the file that a link leads to. Some file systems mark every file as executable, so
/// the mark alone does not count.
pub fn is_code(file: &Path) -> bool {
    let is_executable = || {
        which::which(file).is_ok() && (starts_with_any(file, &[b"#!", b"MZ"]) || is_binary(file))
    };
    let is_module = || (file.canonicalize()).is_ok_and(|it| Endings::of(&it).is_some());
    file.is_file() && (is_module() || is_executable() || is_assembly(file))
}
