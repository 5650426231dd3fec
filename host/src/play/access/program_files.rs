//! Which files a contest program needs. A command that the user typed is taken at its word. A TOML
//! file or a script is its author's work, so what it names outside its folder must be code.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::{Access, Hidden, entries, runtimes};
use crate::play::hidden::{is_installed, is_shared, own_folder};
use crate::play::{Command, HiddenPaths};

/// For each language, how its interpreters' names start and how its modules' names end.
const LANGUAGES: [(&[&str], &[&str]); 7] = [
    (&["python", "pypy"], &[".py", ".pyc", "-linux-gnu.so"]),
    (&["java", "kotlin"], &[".class", ".jar", ".java"]),
    (&["node"], &[".js", ".mjs", ".cjs", "package.json"]),
    (&["ruby"], &[".rb"]),
    (&["perl"], &[".pl", ".pm"]),
    (&["lua"], &[".lua"]),
    (&[], &[".sh"]),
];

/// A script that only starts the real program is shorter than this.
const LONGEST_LAUNCHER: u64 = 8 << 10;

struct Finder<'a> {
    access: &'a mut Access,
    private: &'a HiddenPaths,
    hidden: &'a Hidden<'a>,
    /// The program's working folder.
    folder: PathBuf,
    /// The real paths of the files that its command names, and of the code that those lead to.
    named: Vec<PathBuf>,
    reached: Vec<PathBuf>,
}

pub fn open(access: &mut Access, command: &Command, private: &HiddenPaths, hidden: &Hidden<'_>) {
    let Ok(folder) = command.folder.canonicalize() else {
        return;
    };
    access.readable.extend(runtimes::version_files(&folder));
    if let Some(own) = command.manifest.as_deref().and_then(own_folder) {
        access.open_named(&own, &[&private.data, &private.solvers]);
    }
    let mut finder = Finder {
        access,
        private,
        hidden,
        folder,
        named: command.files.iter().flat_map(fs::canonicalize).collect(),
        reached: command.reached.iter().flat_map(fs::canonicalize).collect(),
    };
    for file in &command.files {
        let Ok(real) = file.canonicalize() else {
            continue;
        };
        let is_own = command.manifest.is_none()
            || (!finder.is_anothers(&real) && (real.starts_with(&finder.folder) || is_code(&real)));
        if is_own && !private.data.contains(&real) {
            finder.open_file(file, &real);
            finder.open_launched(&real);
        }
    }
    finder.open_by_name(command);
}

impl Finder<'_> {
    /// Whether a path is another solver's, as far as its place shows.
    fn is_anothers(&self, real: &Path) -> bool {
        let is_in = |folder: &PathBuf| real.starts_with(folder);
        (real.ancestors()).any(|it| self.private.solvers.contains(it) && it != self.folder)
            || (self.private.plugins.as_ref().is_some_and(is_in) && !is_in(&self.folder))
    }

    fn open_file(&mut self, called: &Path, real: &Path) {
        self.access.open_named(real, &[]);
        for part in runtimes::installations(called) {
            if !self.is_anothers(&part) {
                self.access.open(&part, self.hidden);
            }
        }
        if let Some((endings, folder)) = language(real).zip(real.parent()) {
            self.open_modules(folder, endings);
        }
    }

    /// Opens the modules and packages of one language that lie in a folder.
    fn open_modules(&mut self, folder: &Path, endings: &[&str]) {
        // Python finds a module by listing the folder.
        self.access.listable.insert(folder.to_owned());
        if self.private.plugins.as_deref() == Some(folder) {
            return;
        }
        for path in entries(folder) {
            let is_package = (endings.contains(&".py") && path.join("__init__.py").is_file())
                || (endings.contains(&".js") && path.ends_with("node_modules"));
            if is_package || (has_ending(&path, endings) && path.is_file()) {
                self.access.open(&path, self.hidden);
            }
        }
        // Nothing marks a namespace package or a folder of scripts as code, so there only the
        // files that are in the solver's version are opened.
        for file in &self.reached {
            if has_ending(file, endings) && self.is_module_below(file, folder) {
                self.access.open(file, self.hidden);
            }
        }
    }

    /// Whether a file is below a folder, with nothing on the way that is closed or another solver's.
    fn is_module_below(&self, file: &Path, folder: &Path) -> bool {
        let is_closed = |between: &Path| {
            let is_anothers_program =
                |it: &PathBuf| it.parent() == Some(between) && !self.named.contains(it);
            self.hidden.iter().any(|paths| paths.contains(between))
                || between.join("solver.toml").exists()
                || self.private.program_files.iter().any(is_anothers_program)
        };
        let mut between = file.ancestors().skip(1).take_while(|it| *it != folder);
        file.starts_with(folder) && !between.any(is_closed)
    }

    /// Opens the interpreter on a script's first line, and the code that a shell script names.
    fn open_launched(&mut self, script: &Path) {
        let mut start = Vec::new();
        let _ = File::open(script).and_then(|it| it.take(LONGEST_LAUNCHER).read_to_end(&mut start));
        let text = String::from_utf8_lossy(&start);
        let first_line = (text.lines().next()).and_then(|line| line.strip_prefix("#!"));
        let is_shell =
            has_ending(script, &[".sh"]) || first_line.is_some_and(|it| it.ends_with("sh"));
        let text = if is_shell { Some(&*text) } else { first_line };
        let is_gap = |it: char| it.is_whitespace() || "\"'`;|&<>(){}=:!".contains(it);
        let beside = script.with_file_name("");
        for word in text.unwrap_or_default().split(is_gap) {
            // The second place is for `$(dirname "$0")/program`.
            let places = [
                self.folder.join(word),
                beside.join(word.trim_start_matches('/')),
                self.folder.join(format!("{word}.class")),
            ];
            for place in places.iter().filter(|place| is_code(place)) {
                let Ok(real) = place.canonicalize() else {
                    continue;
                };
                let is_near = real.starts_with(&self.folder) || real.starts_with(&beside);
                let is_hidden = self.hidden.iter().any(|paths| paths.contains(&real));
                if (is_near || is_installed(&real)) && !is_hidden && !self.is_anothers(&real) {
                    self.open_file(place, &real);
                }
            }
        }
    }

    /// Opens code that a command finds by name: `python3 -m NAME`, `java -cp FOLDER pack.Main`.
    fn open_by_name(&mut self, command: &Command) {
        let program = command.executable.file_name().unwrap_or_default();
        let is_called = |name: &&str| program.to_string_lossy().starts_with(name);
        let found = LANGUAGES
            .iter()
            .find(|(names, _)| names.iter().any(is_called));
        let Some((_, endings)) = found else {
            return;
        };
        let mut places = Vec::new();
        for (index, word) in command.arguments.iter().enumerate() {
            let flag = index
                .checked_sub(1)
                .map(|it| command.arguments[it].as_str());
            if matches!(flag, Some("-cp" | "-classpath" | "--class-path")) {
                places.extend(word.split(':').map(|place| place.trim_end_matches('*')));
            } else if flag == Some("-m") {
                places.push(".");
            } else if self
                .folder
                .join(word.replace('.', "/") + ".class")
                .is_file()
            {
                places.extend(word.split('.').next());
            }
        }
        for place in places {
            let Ok(real) = self.folder.join(place).canonicalize() else {
                continue;
            };
            let is_own = command.manifest.is_none() || real.starts_with(&self.folder);
            if !is_own || !real.is_dir() || self.is_anothers(&real) {
                continue;
            }
            match is_shared(&real) || real == self.folder {
                true => self.open_modules(&real, endings),
                false => self.access.open(&real, self.hidden),
            }
        }
    }
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    let path = file.as_os_str().as_encoded_bytes();
    endings.iter().any(|it| path.ends_with(it.as_bytes()))
}

/// The endings of the language that a file is in.
fn language(file: &Path) -> Option<&'static [&'static str]> {
    let mut all = LANGUAGES.iter().map(|&(_, endings)| endings);
    all.find(|endings| has_ending(file, endings))
}

/// Judged by the file that a link leads to. Some file systems mark every file as executable, so
/// the mark alone does not count.
fn is_code(file: &Path) -> bool {
    let Ok(metadata) = fs::metadata(file) else {
        return false;
    };
    let is_executable = || {
        let mut start = [0; 4];
        metadata.permissions().mode() & 0o111 != 0
            && File::open(file).is_ok_and(|mut it| it.read_exact(&mut start).is_ok())
            && (start.starts_with(b"#!") || start == *b"\x7fELF")
    };
    let is_module = || file.canonicalize().is_ok_and(|it| language(&it).is_some());
    metadata.is_file() && (is_module() || is_executable())
}
