//! Builds a folder of C or C++ into a plugin.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use boardbench_model::text::{self, Text};
use boardbench_package::build::{BuildOutput, BuildReport, Runner, dependency_file, linker};
use boardbench_package::command_line::{executable, split};
use boardbench_package::folder::{has_extension, shebang};
use boardbench_package::{environment, language};
use boardbench_sandbox::CommandLine;

use super::{Compiled, SupportFolder};
use crate::source_folder::{SourceFolder, units};

/// A solver's own flags, one a line. Editors that use clangd read the same file.
const FLAGS_FILE: &str = "compile_flags.txt";

const FLAGS: [&str; 5] = ["-O2", "-g", "-Wall", "-fPIC", "-fvisibility=hidden"];

const LINK_FLAGS: &[&str] = if cfg!(windows) {
    // MinGW's runtime is no part of Windows, and a time stamp would make each build a new version.
    &["-static", "-Wl,--no-insert-timestamp"]
} else if cfg!(target_vendor = "apple") {
    &[]
} else {
    // A missing function is then the linker's error, with its place, and not a failure to load.
    &["-Wl,--no-undefined", "-pthread", "-lm"]
};

struct Compiler {
    /// The variable that may name another one.
    variable: &'static str,
    default: &'static str,
    standard: &'static str,
    flags_variable: &'static str,
}

const C: Compiler = Compiler {
    variable: "CC",
    default: if cfg!(windows) { "gcc" } else { "cc" },
    standard: "-std=gnu17",
    flags_variable: "CFLAGS",
};

const CPP: Compiler = Compiler {
    variable: "CXX",
    default: if cfg!(windows) { "g++" } else { "c++" },
    standard: "-std=gnu++2a",
    flags_variable: "CXXFLAGS",
};

impl Compiler {
    /// The words that start it. Its variable may hold several, as in `ccache gcc`.
    fn program(&self) -> Vec<String> {
        let mut words = words_of(self.variable);
        if words.is_empty() {
            words.push(self.default.to_owned());
        }
        words
    }

    fn words(&self) -> Vec<String> {
        let mut words = self.program();
        words.extend([self.standard].into_iter().chain(FLAGS).map(str::to_owned));
        words.extend(words_of(self.flags_variable));
        words
    }
}

/// The words that start the two compilers.
pub fn compilers() -> Vec<String> {
    [C.program(), CPP.program()].concat()
}

pub fn build(support: &SupportFolder, folder: &SourceFolder) -> Compiled {
    let mut report = BuildReport::default();
    let library = compile_and_link(support, &folder.real(), &mut report);
    Compiled { library, report }
}

fn compile_and_link(
    support: &SupportFolder,
    folder: &Path,
    report: &mut BuildReport,
) -> Result<Vec<u8>> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let own_flags = own_flags(&folder.join(FLAGS_FILE))?;
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let mut objects = Vec::new();
    let mut linking_compiler = &C;
    for (index, unit) in units(folder).iter().enumerate() {
        let mut compiler = &C;
        if has_extension(unit, language::CPP.extensions) {
            compiler = &CPP;
            linking_compiler = &CPP;
        }
        let object = scratch.path().join(format!("{index}.o"));
        let mut words = [compiler.words(), own_flags.clone()].concat();
        words.extend(["-I.".into(), "-I".into(), text(&support.include())]);
        words.extend([
            "-MD".into(),
            "-c".into(),
            "-o".into(),
            text(&object),
            text(unit),
        ]);
        let compiled = run(&words, folder);
        let inputs = dependency_file::read(&object.with_extension("d"), folder);
        report
            .watched
            .extend(linker::shadowing_headers(&words, &inputs, folder));
        report.inputs.extend(inputs);
        compiled?;
        objects.push(text(&object));
    }
    let library = scratch.path().join("solver.library");
    let mut words = linking_compiler.words();
    words.extend(["-shared".into(), "-o".into(), text(&library)]);
    words.extend([objects, own_flags, words_of("LDFLAGS")].concat());
    words.extend(LINK_FLAGS.iter().map(|&flag| flag.to_owned()));
    run(&words, folder)?;
    let linked = linker::linked_files(&words[1..], folder).into_iter();
    let (present, missing): (Vec<PathBuf>, Vec<PathBuf>) = linked
        .filter(|path| !path.starts_with(scratch.path()))
        .partition(|path| path.exists());
    report.inputs.extend(present);
    report.watched.extend(missing);
    report.names_all_source = true;
    // A script may add any flag, or start another compiler.
    let is_script = |compiler: &Compiler| {
        executable(&compiler.program()[0], folder).is_ok_and(|path| shebang(&path).is_some())
    };
    report.is_complete = !is_script(&C) && !is_script(linking_compiler);
    fs::read(library).context("the compiler wrote no library")
}

fn run(words: &[String], folder: &Path) -> Result<()> {
    let program = executable(&words[0], folder).ok();
    let command = CommandLine {
        executable: program
            .with_context(|| format!("cannot run {}: there is no such program", words[0]))?
            .into(),
        arguments: words[1..].to_vec(),
        folder: folder.into(),
        variables: Vec::new(),
    };
    let output = Runner::trusting(environment::whole()).run(&command)?;
    BuildOutput::show_warnings(&output.stderr);
    Ok(())
}

fn own_flags(path: &Path) -> Result<Vec<String>> {
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let file = Text::read(path, text::MAX_FILE)?;
    Ok(file.lines().map(|line| line.text.trim().into()).collect())
}

/// The words of a variable. A path that holds spaces is one word.
fn words_of(variable: &str) -> Vec<String> {
    let value = env::var(variable).unwrap_or_default();
    if Path::new(&value).is_file() {
        return vec![value];
    }
    split(&value).unwrap_or_default()
}
