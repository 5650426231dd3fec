//! The names that boardbench gives a meaning in a folder, and small questions about files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use boardbench_model::real_path::RealPath;

/// The name of a program's TOML file inside a folder of its own.
pub const MANIFEST: &str = "solver.toml";

/// The name of the file that makes a game of its folder.
pub const GAME_FILE: &str = "game.toml";

/// The folder beside a package's source that holds what is built from it. It can be deleted.
pub const BUILT: &str = ".boardbench-build";

/// The longest `#!` line that is read.
const MAX_SHEBANG: u64 = 256;

/// What a folder holds, in order, without hidden files.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match listed {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        // A boardbench that runs as a contained program has only its built-in solvers.
        Err(_) if boardbench_sandbox::is_contained() => Vec::new(),
        listed => listed.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn file_stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// A file name as text. Archives from Windows may hold names in an unknown encoding, so a byte that
/// is not UTF-8 is spelt like `%EB`. Such names then stay apart, and can be typed.
pub fn spell(name: Option<&OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.unwrap_or_default().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}

/// `MAIN.C` as `MAIN.c`.
pub fn with_lowercase_extension(path: &Path) -> PathBuf {
    path.with_extension(path.extension().unwrap_or_default().to_ascii_lowercase())
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension == *known)
}

/// Whether a folder holds builds, a cache or installed packages.
pub fn is_made_by_tools(folder: &Path) -> bool {
    let names = ["target", "build", "node_modules", "__pycache__"];
    let marks = ["CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg"];
    let has = |file: &str| folder.join(file).exists();
    (names.iter().any(|name| folder.ends_with(name)) && !has("__init__.py"))
        || marks.into_iter().any(has)
}

/// Whether a folder holds too much to be taken whole on a guess: the working, home or temporary
/// folder, or one above them.
pub fn is_shared(folder: &Path) -> bool {
    use std::env::{current_dir, home_dir, temp_dir};
    let shared = [current_dir().ok(), home_dir(), Some(temp_dir())];
    let mut real = shared
        .into_iter()
        .flatten()
        .flat_map(|path| path.real_path());
    real.any(|path| path.starts_with(folder))
}

/// The real path of the folder that a `solver.toml` has to itself. It has none if the user works
/// there, or if a game lies there too.
pub fn own_folder(manifest: &Path) -> Option<PathBuf> {
    let folder = manifest.parent()?.real_path().ok()?;
    let is_own =
        manifest.ends_with(MANIFEST) && !is_shared(&folder) && !folder.join(GAME_FILE).exists();
    is_own.then_some(folder)
}

/// The file that lists the answers and logs that a run has written below its folder.
pub const ANSWER_LIST: &str = ".boardbench-files";
/// The folders beside an [`ANSWER_LIST`] that hold the answers and the logs.
pub const ANSWER_FOLDERS: [&str; 2] = ["out", "err"];

/// The database of a results folder.
pub fn store_in(folder: &Path) -> PathBuf {
    folder.join("results.sqlite")
}

/// The first bytes of a file, or none if it cannot be read.
pub fn start_of(file: &Path, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(file).and_then(|opened| opened.take(length).read_to_end(&mut bytes));
    bytes
}

/// What follows the `#!` on a script's first line.
pub fn shebang(file: &Path) -> Option<String> {
    let start = start_of(file, MAX_SHEBANG);
    let text = String::from_utf8_lossy(&start);
    Some(text.lines().next()?.strip_prefix("#!")?.to_owned())
}

/// Whether a file is an executable, a library, an object file or a Java class.
pub fn is_binary(file: &Path) -> bool {
    starts_as_binary(&start_of(file, 4))
}

/// Whether bytes start as an executable, a library, an object file or a Java class does.
pub fn starts_as_binary(bytes: &[u8]) -> bool {
    let magic: [&[u8]; 4] = [
        b"\x7fELF",
        b"\xcf\xfa\xed\xfe",
        b"MZ\x90",
        b"\xca\xfe\xba\xbe",
    ];
    magic.iter().any(|start| bytes.starts_with(start))
}

/// Writes a file and the folders above it. An unchanged file keeps its time, which build tools and
/// editors go by.
pub fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    fs::create_dir_all(path.with_file_name(""))
        .with_context(|| format!("cannot write {}", path.display()))?;
    boardbench_model::text::replace_file(path, bytes)
}
