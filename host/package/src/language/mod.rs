//! What boardbench knows of programming languages: their files, commands, variables and messages.

mod commands;
mod heap;
mod probe;
mod support_files;
mod table;

use std::path::Path;

pub use commands::{
    BuildStyle, Commands, SourceFiles, building_command_in, has_dotnet_sdk, python,
};
pub(crate) use heap::names as heap_variable_names;
pub use heap::{heap_variables, without_notices};
use probe::Probe;
pub(crate) use support_files::write_support_files;
pub use table::{C, CPP, CSHARP, JAVA, LANGUAGES, PYTHON, RUST, SHELL};

use super::folder::{file_name, file_stem, has_extension, is_binary, shebang, start_of};

use boardbench_model::real_path::RealPath;

/// One row of [`LANGUAGES`]. In a list of variables, a name that ends in `*` stands for all that
/// start so.
pub struct Language {
    pub name: &'static str,
    /// The extensions of a source file that is a solver by itself.
    pub extensions: &'static [&'static str],
    /// How to build and run such a file. The first way that has a working tool is taken.
    ways: &'static [Way],
    /// The variable that may name another compiler.
    compiler_variable: Option<&'static str>,
    /// The names of its compilers, without a version such as `-12`.
    pub compilers: &'static [&'static str],
    /// The variables that change what its compilers make.
    pub build_variables: &'static [&'static str],
    /// How the names end of the other files that a build reads, such as headers and project files.
    source_endings: &'static [&'static str],
    /// The names of its interpreters, without a version such as `3.11`.
    interpreters: &'static [&'static str],
    /// How the names end of the files that a program loads from beside itself while it runs.
    module_endings: &'static [&'static str],
    /// The name of the file that makes a folder of this language's modules a package, such as
    /// `__init__.py`.
    pub package_mark: Option<&'static str>,
    /// The names of the folders that hold installed packages.
    pub packages_folders: &'static [&'static str],
    /// The files that show that a folder of any name holds installed packages.
    pub packages_marks: &'static [&'static str],
    /// The files by which a version manager chooses the interpreter or compiler for a folder.
    pub version_files: &'static [&'static str],
    /// Variables that solvers get and that are not hashed: they describe the installation, or change
    /// only the log.
    pub installation_variables: &'static [&'static str],
    /// Variables that list folders in which modules are found. The user's own folders are hashed.
    pub search_paths: &'static [&'static str],
    /// Variables that solvers get and that may change their answers, so their values are hashed.
    pub settings: &'static [&'static str],
    /// How its runtime is told the memory limit.
    heap_variables: &'static [HeapVariable],
    /// How the lines start with which its runtime says that it has read those variables.
    notices: &'static [&'static str],
    /// What it prints last when an allocation is refused.
    pub out_of_memory: &'static [&'static str],
    /// What it prints when an allocation is refused, before a long backtrace.
    pub out_of_memory_then_backtrace: &'static [&'static str],
    /// What it prints when a file is missing, in lower case.
    pub not_found: &'static [&'static str],
    /// What it prints when a module or a library is missing, and what to do then.
    pub not_installed: Option<NotInstalled>,
    /// Its commands that build or install a program each time that they start it.
    building_commands: &'static [BuildingCommand],
}

/// How a runtime or the system's loader reports code that it did not find.
pub struct NotInstalled {
    /// Its phrases, in lower case.
    pub reports: &'static [&'static str],
    /// What to do. Each remedy works for a contained solver too.
    pub advice: &'static str,
}

impl NotInstalled {
    const fn package(reports: &'static [&'static str]) -> Self {
        Self {
            reports,
            advice: "install the package that it needs, or add its own module to `files`",
        }
    }
}

/// The lines that build and run one source file. `{file}` is the source, and `{out}` a folder.
/// `{files}` is the source and any others that are built with it, and `{file_list}` the same for MSBuild.
/// `{class}` is the full name of a Java file's class, and `{root}` the folder where its package starts.
struct Way {
    /// The names that `{tool}` may stand for, the best first.
    tools: &'static [&'static str],
    /// Shows whether a tool works, and whether it takes a flag.
    probe: Option<Probe>,
    build: Option<&'static str>,
    run: &'static str,
    /// What `{flags}` usually stands for.
    usual_flags: &'static str,
    /// What it stands for when a .NET class library is built.
    library_flags: &'static str,
    /// What it stands for at AtCoder. Of each group, the first flag that the tool takes is used. The
    /// last is not tried, and is empty if the group may be left out.
    atcoder_flags: &'static [&'static [&'static str]],
}

/// A variable that tells a runtime how large its heap may be.
struct HeapVariable {
    name: &'static str,
    /// Its value, with placeholders for the size.
    template: &'static str,
    /// Whether it holds a list of options, to which the user's own are added. Otherwise the user's
    /// value replaces ours.
    is_list: bool,
}

/// A tool whose `run` builds or installs a program before it starts it, as `cargo run` does. That
/// spends a play's time, and writes where a contained solver cannot.
pub struct BuildingCommand {
    tool: &'static str,
    /// What to run once instead.
    build: &'static str,
    /// What to play after that.
    command: &'static str,
}

impl Language {
    /// The language of a source file that is a solver by itself.
    pub fn of(file: &Path) -> Option<&'static Self> {
        let mut languages = LANGUAGES.iter();
        languages.find(|language| has_extension(file, language.extensions))
    }

    /// The language whose modules a file may load from beside itself.
    pub fn of_module(file: &Path) -> Option<&'static Self> {
        if is_assembly(file) {
            return Some(&CSHARP);
        }
        // A native library on Windows ends in `.dll` too, and brings nothing with it.
        let mut languages = LANGUAGES
            .iter()
            .filter(|language| language.name != CSHARP.name);
        let by_ending = languages.find(|language| language.is_module(file));
        by_ending.or_else(|| {
            shebang(file)?
                .split_whitespace()
                .find_map(Self::of_interpreter)
        })
    }

    /// The language of an interpreter, by its name or path.
    pub fn of_interpreter(program: &str) -> Option<&'static Self> {
        let name = without_version(program);
        let mut languages = LANGUAGES.iter();
        languages.find(|language| language.interpreters.contains(&name.as_str()))
    }

    /// The language of a compiler, by its name or path.
    pub fn of_compiler(program: &str) -> Option<&'static Self> {
        let name = without_version(program);
        // A cross compiler's name starts with its target.
        let name = name.rsplit('-').next().unwrap_or_default();
        let mut languages = LANGUAGES.iter();
        languages.find(|language| language.compilers.contains(&name))
    }

    pub fn is(&self, other: &Self) -> bool {
        self.name == other.name
    }

    pub fn is_compiled(&self) -> bool {
        !self.compilers.is_empty()
    }

    /// Whether a file is one that programs in this language load while they run.
    pub fn is_module(&self, file: &Path) -> bool {
        ends_with_any(file, self.module_endings)
    }

    /// How the name of a module's file usually ends.
    pub fn module_ending(&self) -> Option<&'static str> {
        self.module_endings.first().copied()
    }

    /// Whether a file is one that builds in this language read.
    pub fn is_build_source(&self, file: &Path) -> bool {
        self.is_compiled()
            && (has_extension(file, self.extensions) || ends_with_any(file, self.source_endings))
    }

    /// Words for a message about a file that is in no known language.
    pub fn advice() -> String {
        let extensions = LANGUAGES
            .iter()
            .filter_map(|language| language.extensions.first());
        let endings: Vec<String> = extensions
            .map(|extension| format!(".{extension}"))
            .collect();
        format!("a source file ends in {}", endings.join(", "))
    }
}

/// One list of the table, for all languages.
pub fn of_all(
    list: impl Fn(&Language) -> &'static [&'static str],
) -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().flat_map(list).copied()
}

/// Whether a message in lower case says that a file or a module is missing.
pub fn says_not_found(message: &str) -> bool {
    let of_code = LANGUAGES
        .iter()
        .filter_map(|language| language.not_installed.as_ref());
    let of_code = of_code.flat_map(|missing| missing.reports).copied();
    let mut phrases = of_all(|language| language.not_found).chain(of_code);
    phrases.any(|phrase| message.contains(phrase))
}

/// Whether a file is one that builds read, in any language.
pub fn is_build_source(file: &Path) -> bool {
    LANGUAGES
        .iter()
        .any(|language| language.is_build_source(file))
}

/// Whether a file is a script, a module or a compiled program. Some file systems mark every file as
/// executable, so that mark does not count.
pub fn is_code(file: &Path) -> bool {
    let Ok(real) = file.real_path() else {
        return false;
    };
    real.is_file()
        && (Language::of_module(&real).is_some() || is_binary(&real) || shebang(&real).is_some())
}

/// Whether a file is a program for .NET or Mono. On Windows, native programs start as those do.
fn is_assembly(file: &Path) -> bool {
    let name = file_name(file);
    let stem = name.trim_end_matches(".dll").trim_end_matches(".exe");
    let settings = file.with_file_name(format!("{stem}.runtimeconfig.json"));
    settings.is_file() || (cfg!(unix) && start_of(file, 3) == b"MZ\x90")
}

fn ends_with_any(file: &Path, endings: &[&str]) -> bool {
    let name = file_name(file);
    endings.iter().any(|ending| name.ends_with(ending))
}

/// `python` for `/usr/bin/python3.11`, and `g++` for `g++-12.exe`.
fn without_version(program: &str) -> String {
    let path = Path::new(program);
    let name = if has_extension(path, &["exe"]) {
        file_stem(path)
    } else {
        file_name(path)
    };
    let is_version = |character: char| character.is_ascii_digit() || ".-".contains(character);
    name.trim_end_matches(is_version).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tools_are_known_whatever_their_version_or_folder() {
        let name = |language: Option<&Language>| language.map(|language| language.name);
        assert_eq!(
            name(Language::of_interpreter("venv/bin/python3.11")),
            Some("Python")
        );
        assert_eq!(name(Language::of_interpreter("./shell-game")), None);
        assert_eq!(
            name(Language::of_compiler("x86_64-linux-gnu-g++-12")),
            Some("C++")
        );
        assert_eq!(name(Language::of_compiler("make")), None);
    }
}
