//! The code that a script's words may mean. This is a guess, which the `files` key replaces.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::folder::{file_name, source_files};
use super::language::{Endings, PYTHON, SHELL, is_code};

/// How much of a script is read, and of its first line.
const LONGEST_SCRIPT: u64 = 1 << 20;
const LONGEST_FIRST_LINE: u64 = 256;

fn start_of(file: &Path, length: u64) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(file).and_then(|it| it.take(length).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

pub fn text(script: &Path) -> String {
    start_of(script, LONGEST_SCRIPT)
}

pub fn shebang(file: &Path) -> Option<String> {
    let start = start_of(file, LONGEST_FIRST_LINE);
    Some(start.lines().next()?.strip_prefix("#!")?.to_owned())
}

/// The installed command on a script's first line.
pub fn interpreter(file: &Path) -> Option<PathBuf> {
    let first = PathBuf::from(shebang(file)?.split_whitespace().next()?);
    (is_installed(&first) && is_code(&first)).then_some(first)
}

/// Whether a file lies where installed commands do.
pub fn is_installed(file: &Path) -> bool {
    let is_for_commands = |folder: &Path| {
        ["bin", "sbin", "shims"]
            .iter()
            .any(|name| folder.ends_with(name))
    };
    file.parent().is_some_and(is_for_commands)
}

pub fn is_shell(file: &Path) -> bool {
    SHELL.has(file) || shebang(file).is_some_and(|line| line.ends_with("sh"))
}

pub fn is_on_path(file: &Path) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    !file_name(file).contains('.')
        && std::env::split_paths(&path).any(|it| file.parent() == Some(&it))
}

/// `folder` is the program's working folder, and a module's full name may start in any of `roots`.
pub fn mentions(file: &Path, folder: &Path, roots: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    mentions_in_lines(file, folder, roots, |_| true)
}

/// Like [`mentions`], but only where a line says that it loads code, or in a shell script.
pub fn imports(file: &Path, folder: &Path, roots: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let (is_shell, verbs) = (
        is_shell(file),
        ["import", "require", "use ", "load", "dofile"],
    );
    mentions_in_lines(file, folder, roots, |line| {
        is_shell || verbs.iter().any(|it| line.contains(it))
    })
}

fn mentions_in_lines(
    file: &Path,
    folder: &Path,
    roots: &BTreeSet<PathBuf>,
    counts: impl Fn(&&str) -> bool,
) -> BTreeSet<PathBuf> {
    let (language, beside) = (Endings::of(file), file.with_file_name(""));
    let is_packed = file.extension().is_some_and(|it| it == "jar" || it == "so");
    if is_packed || (language.is_none() && shebang(file).is_none()) {
        return BTreeSet::new();
    }
    // A class names the classes that it uses in plain text too.
    let text = text(file);
    let is_class = file.extension().is_some_and(|it| it == "class");
    let is_name = |it: char| it.is_alphanumeric() || "_-./".contains(it) || (it == '$' && is_class);
    let words = text
        .lines()
        .filter(counts)
        .flat_map(|line| line.split(|it| !is_name(it)));
    let words: Vec<&str> = words.filter(|it| !it.is_empty()).collect();
    let mut roots = Vec::from_iter(roots.iter().filter(|it| beside.starts_with(it)).cloned());
    roots.push(beside.clone());
    roots.dedup();

    let mut places = Vec::new();
    let ending = file.extension().unwrap_or_default();
    for word in BTreeSet::from_iter(&words) {
        // Without its slash, for `$(dirname "$0")/program`.
        let relative = word.trim_start_matches('/');
        places.extend([
            folder.join(word),
            folder.join(relative),
            beside.join(relative),
        ]);
        places.push(folder.join(format!("{relative}.class")));
        // Any word may name a module, for there are many ways to import one.
        for module in modules(word, &beside, &roots) {
            if language == Some(&PYTHON) && module.join("__init__.py").is_file() {
                places.extend(source_files(&module, &["py"]));
            }
            places.extend((module != beside).then(|| module.with_extension(ending)));
        }
    }
    if language == Some(&PYTHON) {
        // Importing a module runs those of the packages around it.
        let inits = beside.ancestors().map(|it| it.join("__init__.py"));
        places.extend(inits.take_while(|it| it.is_file()));
        for (at, line) in words.windows(3).enumerate() {
            let ["from", name, "import"] = line else {
                continue;
            };
            for package in modules(name, &beside, &roots) {
                places.extend(match name.ends_with('.') {
                    true => (words[at..]
                        .iter()
                        .map(|it| package.join(format!("{it}.py"))))
                    .collect(),
                    false => source_files(&package, &["py"]),
                });
            }
        }
    }
    places.into_iter().filter(|it| is_code(it)).collect()
}

/// Where a module's name leads, without an ending. Each leading dot after the first goes up.
fn modules(name: &str, beside: &Path, roots: &[PathBuf]) -> Vec<PathBuf> {
    let rest = name.trim_start_matches('.');
    let starts = match name.len() - rest.len() {
        0 => roots.iter().map(PathBuf::as_path).collect(),
        dots => Vec::from_iter(beside.ancestors().nth(dots - 1)),
    };
    let rest = rest.replace('.', "/");
    let inside = rest.trim_start_matches('/');
    starts.iter().map(|start| start.join(inside)).collect()
}
