//! Runs a program's own build command so that it adds debug information and checks at run time.
//!
//! One call of a compiler gets more flags, and Cargo gets variables. Any other command, such as `make`,
//! finds scripts on its `PATH` that add the flags and then start the real compilers.

use std::path::Path;

use anyhow::Result;
use boardbench_sandbox::CommandLine;

use super::{BuildCommand, Runner};
use crate::command_line::{needs_shell, split};
use crate::environment;
use crate::folder::file_stem;
use crate::language::{C, CPP, Language};

/// The variables under which a debug build plays. With them every fault, a failed `assert` and an
/// uncaught exception print their stack.
pub const DEBUG_VARIABLES: [(&str, &str); 5] = [
    (
        "ASAN_OPTIONS",
        "handle_abort=1:handle_sigill=1:detect_leaks=0:print_legend=0",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
    ("RUST_BACKTRACE", "1"),
    ("PYTHONFAULTHANDLER", "1"),
    ("MONO_ENV_OPTIONS", "--debug"),
];

/// At `-O0` a search that goes by the clock would seldom get as far as its crash.
const C_FLAGS: &str = "-g -O1 -fno-omit-frame-pointer -UNDEBUG -D_GLIBCXX_ASSERTIONS";
const SANITIZER_FLAG: &str = "-fsanitize=address,undefined";
const RUSTC_FLAGS: &str = "-Cdebuginfo=2 -Cstrip=none -Cdebug-assertions=on -Coverflow-checks=on";

const BUILD_VARIABLES: [(&str, &str); 5] = [
    ("CARGO_PROFILE_RELEASE_DEBUG", "true"),
    ("CARGO_PROFILE_RELEASE_STRIP", "none"),
    ("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "true"),
    ("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true"),
    ("MAKEFLAGS", "-B"),
];

/// Whether C and C++ get the sanitizers, which some compilers lack and `-static` rules out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sanitizers {
    With,
    Without,
}

/// Runs a build command in `folder`, which must be a copy, since its products replace the usual ones.
pub fn build_for_debugging(line: &str, folder: &Path, sanitizers: Sanitizers) -> Result<()> {
    let build = BuildCommand::new(line, folder);
    let mut command = build.command_line()?;
    let variables = BUILD_VARIABLES.map(|(name, value)| (name.to_owned(), value.to_owned()));
    command.variables.extend(variables);
    let words = split(line).unwrap_or_default();
    let direct_flags = words
        .first()
        .filter(|_| !needs_shell(line, &words))
        .and_then(|program| flags_for(program, sanitizers));
    let scripts = tempfile::tempdir()?;
    if let Some(flags) = direct_flags {
        // That flag would strip the debug information again.
        command.arguments.retain(|argument| argument != "-s");
        command
            .arguments
            .extend(flags.split(' ').map(str::to_owned));
    } else if !build.runs_cargo() {
        put_scripts_on_path(&mut command, &words, scripts.path(), sanitizers)?;
    }
    let mut variables = environment::whole();
    // Either would lead Cargo to the user's own products.
    variables.retain(|(name, _)| name != "CARGO_TARGET_DIR" && name != "CARGO_BUILD_TARGET_DIR");
    Runner::trusting(variables).run(&command).map(drop)
}

/// The flags to add to a call of a compiler. `None` for any other program.
fn flags_for(program: &str, sanitizers: Sanitizers) -> Option<String> {
    let language = Language::of_compiler(program)?;
    if language.is(&C) || language.is(&CPP) {
        return Some(match sanitizers {
            Sanitizers::With => format!("{C_FLAGS} {SANITIZER_FLAG}"),
            Sanitizers::Without => C_FLAGS.to_owned(),
        });
    }
    let flags = match file_stem(program.as_ref()).as_str() {
        "rustc" => RUSTC_FLAGS,
        "javac" => "-g",
        "mcs" => "-debug -optimize-",
        "dotnet" => "-p:Optimize=false -p:DebugType=portable",
        _ => return None,
    };
    Some(flags.to_owned())
}

/// Writes a script for each installed compiler of C, C++ and Rust into `folder`, and puts that first on
/// the command's `PATH`.
#[cfg(unix)]
fn put_scripts_on_path(
    command: &mut CommandLine,
    words: &[String],
    folder: &Path,
    sanitizers: Sanitizers,
) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    use std::{env, fs};

    use boardbench_model::text::wording::command_line as quoted;

    let path = env::var("PATH").unwrap_or_default();
    let usual = [C.compilers, CPP.compilers, &["rustc"]].concat();
    // The command may name a compiler with its version, as in `make CXX=g++-14`.
    let named = words.iter().flat_map(|word| word.split([' ', '=']));
    let named = named.filter(|word| !word.contains('/') && *word != "dotnet");
    for name in usual.into_iter().chain(named) {
        let Some(flags) = flags_for(name, sanitizers) else {
            continue;
        };
        if which::which(name).is_ok() {
            let script = folder.join(name);
            let path = quoted([&path]);
            let name = quoted([name]);
            fs::write(
                &script,
                format!("#!/bin/sh\nPATH={path}\nexec {name} \"$@\" {flags}\n"),
            )?;
            fs::set_permissions(&script, fs::Permissions::from_mode(0o755))?;
        }
    }
    let path = format!("{}:{path}", folder.display());
    command.variables.push(("PATH".to_owned(), path));
    Ok(())
}

/// On Windows a script cannot stand in for a program.
#[cfg(windows)]
fn put_scripts_on_path(
    _command: &mut CommandLine,
    _words: &[String],
    _folder: &Path,
    _sanitizers: Sanitizers,
) -> Result<()> {
    log::warn!("the build is not one call of a compiler or of Cargo, so it gets no debug flags");
    Ok(())
}
