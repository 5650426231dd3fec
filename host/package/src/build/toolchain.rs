//! Tells one installed compiler from another, without running any.

use std::env;
use std::path::{Path, PathBuf};

use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::real_path::RealPath;

use crate::folder::entries;
use crate::hashes::Hashes;
use crate::language::{Language, RUST};

/// The compilers that a build most likely uses if its command names none, as with `make`.
const USUAL: [&str; 2] = ["cc", "c++"];

/// The hash of the installed compilers that the words of a build command name.
pub fn hash(words: &[String], hashes: &mut Hashes) -> Fingerprint {
    let pieces = words.iter().flat_map(|word| word.split([' ', '=']));
    let mut compilers: Vec<&str> = pieces
        .filter(|word| Language::of_compiler(word).is_some())
        .collect();
    if compilers.is_empty() {
        compilers = USUAL.to_vec();
    }
    let mut files = Vec::new();
    for compiler in compilers {
        files.extend(
            which::which(compiler)
                .ok()
                .and_then(|path| path.real_path().ok()),
        );
        if Language::of_compiler(compiler).is_some_and(|language| language.is(&RUST)) {
            files.extend(rustup_files());
        }
    }
    let found = files.iter().filter_map(|file| hashes.of(file));
    Fingerprint::of(found.map(|hash| hash.0))
}

/// The real paths that compilers need beyond the folders of their commands.
pub fn support_folders() -> Vec<PathBuf> {
    let beside_commands = [
        ("dotnet", &["sdk", "packs"][..]),
        ("go", &["../src", "../pkg", "../go.env"]),
    ];
    let mut paths: Vec<PathBuf> = rustup_home().into_iter().collect();
    for (command, parts) in beside_commands {
        if let Some(real) = which::which(command)
            .ok()
            .and_then(|path| path.real_path().ok())
        {
            paths.extend(parts.iter().map(|part| real.with_file_name(part)));
        }
    }
    paths.iter().flat_map(|path| path.real_path()).collect()
}

/// The folder in which rustup keeps its toolchains.
fn rustup_home() -> Option<PathBuf> {
    let chosen = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    chosen.or_else(|| Some(env::home_dir()?.join(".rustup")))
}

/// The files that decide which compiler rustup's `rustc` stands for, since that itself never changes.
fn rustup_files() -> Vec<PathBuf> {
    let Some(home) = rustup_home() else {
        return Vec::new();
    };
    let compiler = Path::new("bin").join(format!("rustc{}", env::consts::EXE_SUFFIX));
    let toolchains = entries(&home.join("toolchains")).unwrap_or_default();
    let compilers = toolchains.iter().map(|toolchain| toolchain.join(&compiler));
    compilers.chain([home.join("settings.toml")]).collect()
}
