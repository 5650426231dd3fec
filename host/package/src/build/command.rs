//! A program's `build` command: how to start it, and how to learn what it has read.

use std::path::{Path, PathBuf};

use anyhow::Result;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_sandbox::CommandLine;

use super::in_place::BuildReport;
use super::runner::{BuildOutput, Runner};
use super::{dependency_file, linker, toolchain};
use crate::command_line::{executable, needs_shell, program_and_arguments, split};
use crate::environment;
use crate::folder::{BUILT, file_stem, shebang, write_if_changed};
use crate::hashes::{FileStamp, Hashes};
use crate::language::{C, CPP, Language, RUST, write_support_files};
use crate::named;

/// The flags with which a compiler reads files that its dependency file does not list.
#[rustfmt::skip]
const UNLISTED_INPUT_FLAGS: [&str; 7] = [
    "@", "-B", "-specs", "-fplugin", "-fprofile-use", "-fauto-profile", "-fmodule",
];

pub struct BuildCommand<'a> {
    line: &'a str,
    words: Vec<String>,
    /// The absolute path at which it runs.
    folder: &'a Path,
}

impl<'a> BuildCommand<'a> {
    pub fn new(line: &'a str, folder: &'a Path) -> Self {
        Self {
            line,
            words: split(line).unwrap_or_default(),
            folder,
        }
    }

    /// The language of the compiler, if the command is one call of a compiler that can list its inputs.
    pub fn direct_compiler(&self) -> Option<&'static Language> {
        let program = self
            .words
            .first()
            .filter(|_| !needs_shell(self.line, &self.words))?;
        let language = Language::of_compiler(program)?;
        let is_rustc = language.is(&RUST) && file_stem(program.as_ref()) == "rustc";
        // A script may add any flag, or start another compiler.
        let is_script = shebang(&executable(program, self.folder).ok()?).is_some();
        ((language.is(&C) || language.is(&CPP) || is_rustc) && !is_script).then_some(language)
    }

    /// The hash of the command, its compilers and the variables that it may heed.
    pub fn settings(&self, hashes: &mut Hashes) -> Fingerprint {
        let variables = match self.direct_compiler() {
            Some(_) => environment::heeded_by_compilers(),
            None => environment::heeded_by_scripts(),
        };
        // With `-march=native`, another machine that shares the folder builds another program.
        let processor = self
            .line
            .contains("native")
            .then(boardbench_sandbox::processor);
        Fingerprint::of([
            self.hash_with_compilers(hashes).0,
            environment::hash(&variables).0,
            Fingerprint::of(processor.flatten()).0,
            dependency_file::hash_of_header_names(self.folder).0,
        ])
    }

    /// The hash of the command and its compilers.
    pub fn hash_with_compilers(&self, hashes: &mut Hashes) -> Fingerprint {
        Fingerprint::of([
            self.line.as_bytes(),
            &toolchain::hash(&self.words, hashes).0,
        ])
    }

    /// The command as it is started, with the folders in place that the known languages expect.
    pub fn command_line(&self) -> Result<CommandLine> {
        let built = self.folder.join(BUILT);
        if self.line.contains(BUILT) {
            write_if_changed(&built.join(".gitignore"), b"*\n")?;
        }
        for (previous, word) in self.words.iter().zip(self.words.iter().skip(1)) {
            if let Some(start) = word.find(BUILT) {
                let path = self.folder.join(&word[start..]);
                let is_folder = previous == "--out-dir";
                std::fs::create_dir_all(if is_folder {
                    path
                } else {
                    path.with_file_name("")
                })?;
            }
        }
        write_support_files(self.line, &built)?;
        let (program, arguments) = program_and_arguments(self.line)?;
        Ok(CommandLine {
            executable: executable(&program, self.folder)?.into(),
            arguments,
            folder: self.folder.into(),
            variables: Vec::new(),
        })
    }

    /// Runs the build with the user's rights and variables. `products` gives the files that the
    /// program's own command names. A rebuild tells make to remake everything, since a makefile knows
    /// nothing of variables, and often too little of headers.
    pub fn run_in_place(
        &self,
        is_rebuild: bool,
        products: impl Fn() -> Vec<PathBuf>,
    ) -> (BuildReport, Result<()>) {
        let dependency_files = || -> Vec<PathBuf> {
            products()
                .iter()
                .map(|product| product.with_extension("d"))
                .collect()
        };
        let stamps = |files: &[PathBuf]| -> Vec<Option<FileStamp>> {
            files.iter().map(|file| FileStamp::of(file).ok()).collect()
        };
        let stamps_before = stamps(&dependency_files());
        // GCC appends the headers of every file that it compiles to the file that this variable
        // names, unless the command asks for a dependency file itself. It cuts the name at a space.
        let headers = tempfile::NamedTempFile::with_prefix("boardbench-").ok();
        let headers = headers.map(tempfile::NamedTempFile::into_temp_path);
        let headers = headers.filter(|path| !path.to_string_lossy().contains(' '));
        let run = || {
            let mut command = self.command_line()?;
            if let Some(path) = &headers {
                let variable = ("SUNPRO_DEPENDENCIES".to_owned(), path.display().to_string());
                command.variables.push(variable);
            }
            if is_rebuild {
                let flags = std::env::var("MAKEFLAGS").unwrap_or_default();
                command
                    .variables
                    .push(("MAKEFLAGS".to_owned(), format!("{flags} -B")));
            }
            let output = Runner::trusting(environment::whole()).run(&command)?;
            if is_rebuild {
                BuildOutput::show_warnings(&output.stderr);
            }
            Ok(())
        };
        let result = run();
        let mut own_files = dependency_files();
        let is_own_file_new = stamps(&own_files) != stamps_before;
        own_files.retain(|file| file.is_file());
        let of_objects = match self.direct_compiler() {
            None if !self.runs_cargo() => dependency_file::all_below(self.folder),
            _ => Vec::new(),
        };
        let from_gcc = headers.map(|path| dependency_file::read(&path, self.folder));
        let mut report = self.report(from_gcc.unwrap_or_default(), &own_files, is_own_file_new);
        report.inputs.extend(
            of_objects
                .iter()
                .flat_map(|file| dependency_file::read(file, self.folder)),
        );
        (report, result)
    }

    /// `from_gcc` are the headers that GCC listed, and `own_files` the dependency files beside the
    /// program, which the build may or may not have written just now.
    fn report(
        &self,
        from_gcc: Vec<PathBuf>,
        own_files: &[PathBuf],
        is_own_file_new: bool,
    ) -> BuildReport {
        let has_gccs_list = !from_gcc.is_empty();
        let mut inputs = from_gcc;
        let named = named::files_in_words(&self.words, self.folder);
        let sources = named
            .iter()
            .filter(|file| Language::of(file).is_some())
            .count();
        let mut report = BuildReport::default();
        let Some(language) = self.direct_compiler() else {
            inputs.extend(
                own_files
                    .iter()
                    .flat_map(|file| dependency_file::read(file, self.folder)),
            );
            // Cargo's dependency file lists the source of a program and of its path dependencies.
            report.names_all_source = !own_files.is_empty() && self.runs_cargo();
            report.inputs = inputs.into_iter().collect();
            return report;
        };
        // With several source files, each overwrites the dependency file of the one before.
        let has_own_list = is_own_file_new && !own_files.is_empty() && sources == 1;
        if has_own_list {
            inputs.extend(
                own_files
                    .iter()
                    .flat_map(|file| dependency_file::read(file, self.folder)),
            );
        }
        let has_flag = |flags: &[&str]| {
            self.words
                .iter()
                .any(|word| flags.iter().any(|flag| word.starts_with(flag)))
        };
        let reads_more = if language.is(&RUST) {
            has_flag(&["@", "-L", "-l", "--extern", "-Clink", "link-arg"])
                || own_files
                    .iter()
                    .any(|file| dependency_file::names_variables(file))
        } else {
            // `-MMD` leaves out the headers that `-isystem` and `-idirafter` find.
            has_flag(&UNLISTED_INPUT_FLAGS) || has_flag(&["-MM"])
        };
        report.names_all_source = has_gccs_list || has_own_list;
        report.is_complete = report.names_all_source && !reads_more;
        let arguments = &self.words[1..];
        let (linked, missing): (Vec<_>, Vec<_>) = linker::linked_files(arguments, self.folder)
            .into_iter()
            .partition(|path| path.exists());
        report.watched.extend(missing);
        report
            .watched
            .extend(linker::shadowing_headers(arguments, &inputs, self.folder));
        report.inputs = inputs.into_iter().chain(linked).collect();
        report
    }

    pub fn runs_cargo(&self) -> bool {
        self.words
            .iter()
            .any(|word| file_stem(word.as_ref()) == "cargo")
    }
}
