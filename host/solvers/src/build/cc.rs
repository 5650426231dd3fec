//! Builds a folder of C or C++.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use super::{BuildFolder, Built, announce, tool};
use crate::source_folder::{self, FLAGS_FILE, SourceFolder, units};
use boardbench_model::text::{self, Text};
use boardbench_package::dependencies::dependencies;
use boardbench_package::folder::has_extension;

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
    /// The variable may hold several words, as in `ccache gcc`.
    fn command(&self) -> Command {
        let mut words = words_of(self.variable).into_iter();
        let mut command = Command::new(words.next().unwrap_or_else(|| self.default.into()));
        command.args(words).arg(self.standard).args(FLAGS);
        command.args(words_of(self.flags_variable));
        command
    }
}

pub fn build(build_folder: &BuildFolder, folder: &SourceFolder) -> Result<Built> {
    announce([folder]);
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let own_flags = own_flags(&folder.path.join(FLAGS_FILE))?;
    let base = folder.absolute();
    let (mut objects, mut inputs, mut linker) = (Vec::new(), Vec::new(), &C);
    for (index, unit) in units(&base).iter().enumerate() {
        let is_cpp = has_extension(unit, &source_folder::CPP);
        let compiler = if is_cpp { &CPP } else { &C };
        linker = if is_cpp { &CPP } else { linker };
        let object = scratch.path().join(format!("{index}.o"));
        let mut command = compiler.command();
        command.current_dir(&base).args(&own_flags);
        command.arg("-I.").arg("-I").arg(build_folder.include());
        tool::run(command.args(["-MMD", "-c", "-o"]).args([&object, unit]))?;
        inputs.extend(dependencies(&object.with_extension("d"), &base));
        objects.push(object);
    }
    let library = scratch.path().join("solver.library");
    let mut command = linker.command();
    command.current_dir(&base).args(["-shared", "-o"]);
    command.arg(&library).args(objects).args(own_flags);
    tool::run(command.args(words_of("LDFLAGS")).args(LINK_FLAGS))?;
    let linked = linked_files(&command, &base).into_iter();
    inputs.extend(linked.filter(|it| !it.starts_with(scratch.path())));
    Ok(Built {
        library: Some(fs::read(library).context("the compiler wrote no library")?),
        inputs,
    })
}

/// The files that a linker's arguments name, by path or by `-L` and `-l`. Not every linker can
/// list what it has read.
fn linked_files(linker: &Command, base: &Path) -> Vec<PathBuf> {
    let arguments = linker.get_args().filter_map(|it| it.to_str());
    let words: Vec<&str> = arguments
        .flat_map(|it| match it.strip_prefix("-Wl,") {
            Some(list) => list.split([',', '=']).collect(),
            None => vec![it],
        })
        .collect();
    let values_of = |flag: &str| -> Vec<&str> {
        let value = |(index, word): (usize, &&'_ str)| match word.strip_prefix(flag)? {
            "" => words.get(index + 1).copied(),
            _ => Some(&words[index][flag.len()..]),
        };
        words.iter().enumerate().filter_map(value).collect()
    };
    let mut files: Vec<PathBuf> = words.iter().map(|word| base.join(word)).collect();
    for library in values_of("-l") {
        let names = match library.strip_prefix(':') {
            Some(file) => vec![file.to_owned()],
            None => vec![format!("lib{library}.a"), format!("{library}.lib")],
        };
        for folder in values_of("-L") {
            files.extend(names.iter().map(|name| base.join(folder).join(name)));
        }
    }
    files.retain(|file| file.is_file());
    files
}

fn own_flags(path: &Path) -> Result<Vec<String>> {
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let file = Text::read(path, text::MAX_FILE)?;
    Ok(file.lines().map(|line| line.text.trim().into()).collect())
}

fn words_of(variable: &str) -> Vec<String> {
    let value = env::var(variable).unwrap_or_default();
    match Path::new(&value).is_file() {
        true => vec![value],
        false => boardbench_package::command_line::split(&value).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn linked_files_are_found_however_they_are_named() {
        let base = tempfile::tempdir().unwrap();
        let names = ["a.o", "b.a", "lib/libc.a", "other/libd.a", "lib/e.a"];
        for name in names.iter().chain(&["lib/libunused.a"]) {
            let file = base.path().join(name);
            fs::create_dir_all(file.with_file_name("")).unwrap();
            fs::write(file, "").unwrap();
        }
        let line = "-O2 a.o -Wl,--whole-archive,b.a -lc -Llib -L other -l d -l:e.a -lm";
        assert_eq!(
            linked_files(Command::new("cc").args(line.split(' ')), base.path()),
            names.map(|name| base.path().join(name))
        );
    }
}
