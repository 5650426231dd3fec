//! The files that make up a contest program, as far as its command and its scripts show.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{build, catalog, program, python_imports};

/// A longer file is not read as a script.
const LONGEST_SCRIPT: u64 = 1 << 20;
const SCRIPTS: [&str; 8] = ["sh", "py", "js", "mjs", "rb", "pl", "lua", "bat"];
const JAVA: [&str; 2] = ["class", "jar"];

/// The words that are files, with those inside `--model=FILE`, `sh -c '…'` and class paths, but
/// not one that the command writes to.
pub fn in_command(words: &[String], folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    look_through(words, folder.to_owned(), true, &mut files);
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.clone()));
    files
}

fn look_through(
    words: &[String],
    mut folder: PathBuf,
    look_inside: bool,
    files: &mut Vec<PathBuf>,
) {
    let before = std::iter::once("").chain(words.iter().map(String::as_str));
    for (before, word) in before.zip(words) {
        if before == "cd" {
            folder = locate(word.trim_end_matches(';'), &folder);
        }
        if before.ends_with('>') || before == "tee" {
            continue;
        }
        let pieces = word.split(['=', ':', ';', '|', '&', '<', '(', ')']);
        let module = word.replace('.', "/");
        let implied = match before {
            "-m" => vec![format!("{module}.py"), format!("{module}/__main__.py")],
            _ => vec![format!("{module}.class")],
        };
        let paths = [word.as_str()]
            .into_iter()
            .chain(implied.iter().map(String::as_str))
            .chain(pieces)
            .map(|it| locate(it, &folder));
        files.extend(paths.filter(|path| path.is_file() && !path.starts_with("/proc")));
        if look_inside && word.contains(' ') {
            look_through(
                &program::split(word).unwrap_or_default(),
                folder.clone(),
                false,
                files,
            );
        }
    }
}

/// A word as a path, with a leading `~` or variable replaced as a shell would.
fn locate(word: &str, folder: &Path) -> PathBuf {
    let (first, rest) = word.split_once('/').unwrap_or((word, ""));
    let variable = if first == "~" {
        Some("HOME")
    } else {
        first.strip_prefix('$')
    };
    let start = match variable.map(|name| name.trim_matches(['{', '}'])) {
        Some("PWD") => Some(folder.into()),
        Some(name) if !name.is_empty() && !name.contains(['=', '\0']) => std::env::var_os(name),
        _ => None,
    };
    match start {
        Some(start) if rest.is_empty() => folder.join(start),
        Some(start) => folder.join(start).join(rest),
        None => folder.join(word),
    }
}

/// The further code that `named` files run: what a script starts or imports from beside it, and
/// Java's classes. Other files in the same folder are left out, as they may be other solvers.
pub fn reached_from(named: &[PathBuf], arguments: &[String], folder: &Path) -> Vec<PathBuf> {
    let mut seen: HashSet<PathBuf> = named.iter().flat_map(|it| it.canonicalize()).collect();
    let mut found = Vec::new();
    let mut open = named.to_vec();
    // Where a Python module's full name may start: beside a script, or with `-m` here.
    let is_by_name = arguments.iter().any(|it| it == "-m");
    let mut roots = BTreeSet::from_iter(is_by_name.then(|| folder.to_owned()));
    let mut candidates = on_class_path(arguments, folder);
    loop {
        for file in candidates {
            if file.is_file() && file.canonicalize().is_ok_and(|real| seen.insert(real)) {
                open.push(file.clone());
                found.push(file);
            }
        }
        match open.pop() {
            Some(file) => {
                roots.insert(file.with_file_name(""));
                candidates = mentioned_in(&file, folder, &roots);
            }
            None => return found,
        }
    }
}

fn on_class_path(arguments: &[String], folder: &Path) -> Vec<PathBuf> {
    let paths = arguments
        .windows(2)
        .filter(|it| ["-cp", "-classpath", "--class-path"].contains(&&*it[0]));
    let places = paths.flat_map(|pair| std::env::split_paths(&pair[1]));
    let folders = places.map(|it| folder.join(it.to_string_lossy().trim_end_matches('*')));
    folders
        .flat_map(|it| build::source_files(&it, &JAVA))
        .collect()
}

fn mentioned_in(file: &Path, folder: &Path, roots: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let extension = file
        .extension()
        .and_then(|it| it.to_str())
        .unwrap_or_default();
    let is_short = fs::metadata(file).is_ok_and(|it| it.len() <= LONGEST_SCRIPT);
    let bytes = if is_short {
        fs::read(file).unwrap_or_default()
    } else {
        Vec::new()
    };
    // A class names the classes that it uses in plain text too.
    if !SCRIPTS.contains(&extension) && extension != "class" && !bytes.starts_with(b"#!") {
        return Vec::new();
    }
    let (text, beside) = (String::from_utf8_lossy(&bytes), file.with_file_name(""));
    let is_name = |it: char| {
        it.is_alphanumeric() || "_-./".contains(it) || (it == '$' && extension == "class")
    };
    let mut words: Vec<&str> = text
        .split(|it| !is_name(it))
        .filter(|it| !it.is_empty())
        .collect();
    words.sort_unstable();
    words.dedup();
    let mut paths = Vec::new();
    if extension == "py" {
        let roots = roots.iter().filter(|root| beside.starts_with(root));
        let roots: Vec<&Path> = roots.map(PathBuf::as_path).collect();
        paths = python_imports::places(&text, &beside, &roots);
    }
    for word in words {
        // Without its slash, for `$(dirname "$0")/program`.
        let word = word.trim_start_matches('/');
        paths.extend(
            [folder.join(word), beside.join(word)]
                .into_iter()
                .filter(|it| is_code(it)),
        );
        // Any word may name a module beside the file, for there are many ways to import one.
        let module = beside.join(word.trim_start_matches(['.', '/']).replace('.', "/"));
        if module != beside {
            paths.push(module.with_extension(extension));
            if extension == "py" && module.join("__init__.py").is_file() {
                paths.extend(build::source_files(&module, &["py"]));
            }
        }
        if extension == "class" && word.contains('/') {
            paths.push(folder.join(format!("{word}.class")));
        }
    }
    // The scripts around an interpreter, such as pyenv's, lead only to that installation.
    let is_on_path = std::env::var_os("PATH")
        .is_some_and(|path| std::env::split_paths(&path).any(|it| it == beside));
    if is_on_path && !catalog::file_name(file).contains('.') {
        Vec::new()
    } else {
        paths
    }
}

fn is_code(file: &Path) -> bool {
    let extension = file
        .extension()
        .and_then(|it| it.to_str())
        .unwrap_or_default();
    // Windows has no mark for a program but its ending.
    let is_program = || {
        if cfg!(windows) {
            extension == "exe"
        } else {
            which::which(file).is_ok()
        }
    };
    file.is_file() && (SCRIPTS.contains(&extension) || JAVA.contains(&extension) || is_program())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names that `line` depends on, in a folder of files given with their content.
    fn needed(line: &str, files: &[(&str, &str)]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        let words = program::split(line).unwrap();
        let mut all = in_command(&words, folder.path());
        all.extend(reached_from(&all, &words, folder.path()));
        let mut names: Vec<String> = all.iter().map(|it| catalog::file_name(it)).collect();
        names.sort();
        names
    }

    #[test]
    fn files_are_found_wherever_a_command_names_them_but_not_its_output() {
        let files = ["a", "b", "c", "D.class", "e", "sub/f", "out", "log"].map(|name| (name, ""));
        let line = "run a --with=b 'cat c; true' D $PWD/e 2> out | tee log; cd sub && ./f";
        assert_eq!(needed(line, &files), ["D.class", "a", "b", "c", "e", "f"]);
    }

    #[test]
    fn what_scripts_start_and_import_is_followed_but_not_their_neighbours() {
        let files = [
            ("run.sh", "python3 $(dirname $0)/solve.py > notes.txt"),
            ("solve.py", "from helper import x\nimport tools"),
            ("helper.py", "import solve"),
            ("tools/__init__.py", ""),
            ("tools/deep.py", ""),
            ("rival.py", ""),
            ("notes.txt", ""),
        ];
        assert_eq!(
            needed("sh run.sh", &files),
            ["__init__.py", "deep.py", "helper.py", "run.sh", "solve.py"]
        );
    }

    #[test]
    fn modules_are_followed_by_their_full_names() {
        let files = [
            ("app/solve.py", "import pack.a\nshared = 1"),
            ("app/pack/a.py", "from pack.b import x"),
            ("app/pack/b.py", ""),
            ("app/pack/unused.py", ""),
            ("whole/__init__.py", ""),
            ("whole/__main__.py", ""),
            ("whole/part.py", "import shared"),
            ("shared.py", ""),
            ("go.py", "from deep.sub.m import X"),
            (
                "deep/sub/m.py",
                "from ..util import X; from .. import other",
            ),
            ("deep/util.py", ""),
            ("deep/other.py", ""),
            ("p/Main.class", "\u{1}p/Other\u{1}"),
            ("p/Other.class", ""),
        ];
        let cases = [
            ("python3 app/solve.py", &["a.py", "b.py", "solve.py"][..]),
            (
                "python3 -m whole.part",
                &["__init__.py", "part.py", "shared.py"],
            ),
            ("python3 -m whole", &["__init__.py", "__main__.py"]),
            ("python3 go.py", &["go.py", "m.py", "other.py", "util.py"]),
            ("java p.Main", &["Main.class", "Other.class"]),
        ];
        for (line, expected) in cases {
            assert_eq!(needed(line, &files), expected, "{line}");
        }
    }

    #[test]
    fn a_class_path_and_the_classes_that_a_class_uses_are_followed() {
        let files = [
            ("out/p/A.class", ""),
            ("Main.class", "\u{1}Main$Inner\u{1}"),
            ("Main$Inner.class", ""),
        ];
        assert_eq!(needed("java -cp out p.A", &files), ["A.class"]);
        assert_eq!(
            needed("java Main", &files),
            ["Main$Inner.class", "Main.class"]
        );
    }
}
