//! Finds the files and folders that a command's words name.

use std::path::{Path, PathBuf};

use super::command_line::{join, needs_shell, split};
use super::place;

/// The flags after which a word is a list of folders that hold code.
const CLASS_PATH_FLAGS: [&str; 3] = ["-cp", "-classpath", "--class-path"];
/// What may stand between a path and the rest of a word, as in `--model=FILE` or `a.jar:b.jar`.
const SEPARATORS: [char; 9] = ['=', ':', ';', '|', '&', '<', '(', ')', '`'];

/// A file or folder that exists, and that a word names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    /// Its absolute path. No link in it is resolved.
    pub path: PathBuf,
    pub spelling: Spelling,
    pub role: WordRole,
}

/// What a word's place in its command says of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordRole {
    /// The word is on a class path, or names a package to start.
    Code,
    /// The word holds a `/`, so it is surely a path.
    Path,
    /// The word may equal a folder's name by chance, as `in` does in a script's `for x in`.
    Word,
}

impl WordRole {
    fn of(word: &str, is_class_path: bool) -> Self {
        if is_class_path {
            Self::Code
        } else if word.contains('/') {
            Self::Path
        } else {
            Self::Word
        }
    }
}

/// How a word leads to its file, which decides whether it leads to the file's copy too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// The word is a path from the working folder.
    Relative,
    /// The word is an absolute path.
    Absolute,
    /// The word starts with `~` or a variable, which a shell replaces.
    Expanded,
}

/// What the words of a command name, with what stands inside `--model=FILE`, `sh -c '…'` and class
/// paths. A file that the command writes to is left out.
pub fn in_words(words: &[String], folder: &Path) -> Vec<Named> {
    let mut finder = Finder::new(folder, folder);
    finder.look_through(words, true);
    finder.found
}

/// The files that the words of a command name.
pub fn files_in_words(words: &[String], folder: &Path) -> Vec<PathBuf> {
    let paths = in_words(words, folder).into_iter().map(|named| named.path);
    paths.filter(|path| path.is_file()).collect()
}

/// What the words of a shell script name, when it runs in `folder`.
pub fn in_script(text: &str, script: &Path, folder: &Path) -> Vec<Named> {
    let mut finder = Finder::new(folder, script.parent().unwrap_or(folder));
    for line in text.lines() {
        let plain_words = || line.split_whitespace().map(str::to_owned).collect();
        finder.look_through(&split(line).unwrap_or_else(plain_words), true);
    }
    finder.found
}

/// A command in which each absolute path of something that lies in the `copy` of `folder` leads to
/// that copy instead.
pub fn redirect(line: &str, folder: &Path, copy: &Path) -> String {
    let words = split(line).unwrap_or_default();
    let place_in_copy = |piece: &str| {
        let path = Some(Path::new(piece)).filter(|path| path.is_absolute())?;
        let place = place::of(path, folder)?;
        let is_copied = || copy.join(&place).exists() || !matching(&copy.join(&place)).is_empty();
        (!place.ends_with("..") && is_copied()).then_some(place)
    };
    let mut places: Vec<(&str, PathBuf)> = words
        .iter()
        .flat_map(|word| word.split(SEPARATORS).chain([word.as_str()]))
        .filter_map(|piece| Some((piece, place_in_copy(piece)?)))
        .collect();
    places.sort_by_key(|(piece, _)| std::cmp::Reverse(piece.len()));
    if places.is_empty() {
        return line.to_owned();
    }
    if needs_shell(line, &words) {
        // The line's quoting suits the user's own path, and perhaps not the copy's.
        let copy_text = copy.to_string_lossy().into_owned();
        let is_plain = join([copy_text.clone()].into_iter()) == copy_text;
        let start = if is_plain { copy } else { Path::new(".") };
        return replace_paths(line, &places, start);
    }
    join(words.iter().map(|word| replace_paths(word, &places, copy)))
}

/// Replaces each whole path of `places` in a text by its place below `start`. The text is read once,
/// since a replacement may hold the path that it replaces, as `../../data/x` holds `/data/x`.
fn replace_paths(text: &str, places: &[(&str, PathBuf)], start: &Path) -> String {
    let is_boundary = |character: char| {
        character.is_whitespace() || SEPARATORS.contains(&character) || "'\">".contains(character)
    };
    let mut replaced = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let may_start_here = replaced.chars().next_back().is_none_or(is_boundary);
        let found = places.iter().find_map(|(path, place)| {
            let after = rest.strip_prefix(path)?;
            let is_whole = may_start_here && after.chars().next().is_none_or(is_boundary);
            is_whole.then_some((place, after))
        });
        if let Some((place, after)) = found {
            replaced += &start.join(place).to_string_lossy();
            rest = after;
        } else {
            replaced.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    replaced
}

struct Finder {
    /// The folders from which a relative path may start: the first, and each that a `cd` leads to.
    working_folders: Vec<PathBuf>,
    /// The folder that `$(dirname "$0")` and its like stand for.
    script_folder: PathBuf,
    found: Vec<Named>,
}

impl Finder {
    fn new(folder: &Path, script_folder: &Path) -> Self {
        Self {
            working_folders: vec![folder.to_owned()],
            script_folder: script_folder.to_owned(),
            found: Vec::new(),
        }
    }

    fn look_through(&mut self, words: &[String], looks_inside_quotes: bool) {
        let previous_words = std::iter::once("").chain(words.iter().map(String::as_str));
        for (previous, word) in previous_words.zip(words) {
            if previous == "cd" {
                self.change_folder(word.trim_end_matches(';'));
                continue;
            }
            if previous.ends_with('>') || previous == "tee" {
                continue;
            }
            let module = word.replace('.', "/");
            if previous == "-m" {
                self.add(&format!("{module}.py"), WordRole::Code);
                self.add(module.split('/').next().unwrap_or_default(), WordRole::Code);
            } else {
                self.add_class(&module);
            }
            let is_class_path = CLASS_PATH_FLAGS.contains(&previous);
            self.add(word, WordRole::of(word, is_class_path));
            // What follows `$(…)` is a path from wherever that leads.
            let unknown_start = word.replace(")/", ")$_/");
            for piece in unknown_start
                .split(SEPARATORS)
                .filter(|piece| piece != word)
            {
                self.add(piece, WordRole::of(piece, is_class_path));
            }
            if looks_inside_quotes && word.contains(' ') {
                self.look_through(&split(word).unwrap_or_default(), false);
            }
        }
    }

    fn change_folder(&mut self, word: &str) {
        if word.contains(['$', '`']) {
            self.working_folders.push(self.script_folder.clone());
        }
        let targets = self.locate(word).into_iter().map(|(path, _)| path);
        let targets: Vec<PathBuf> = targets.filter(|path| path.is_dir()).collect();
        self.working_folders.extend(targets);
        self.working_folders.sort();
        self.working_folders.dedup();
    }

    /// Adds the class that `java Main` starts, or all of the package that `java pack.Main` is in.
    fn add_class(&mut self, class: &str) {
        let before = self.found.len();
        self.add(&format!("{class}.class"), WordRole::Code);
        if let Some((package, _)) = class.split_once('/').filter(|_| self.found.len() > before) {
            self.add(package, WordRole::Code);
        }
    }

    fn add(&mut self, word: &str, role: WordRole) {
        for (path, spelling) in self.locate(word) {
            let mut paths = vec![place::normalise(&path)];
            if word.contains(['*', '?']) && !path.exists() {
                paths = matching(&paths[0]);
                paths.retain(|path| path.is_file());
            }
            for path in paths.into_iter().filter(|path| path.exists()) {
                let named = Named {
                    role,
                    path,
                    spelling,
                };
                if !self.found.contains(&named) {
                    self.found.push(named);
                }
            }
        }
    }

    /// The paths that a word may stand for, with a leading `~` or variable replaced as a shell would.
    fn locate(&self, word: &str) -> Vec<(PathBuf, Spelling)> {
        let from_working_folders = |rest: &str| -> Vec<_> {
            let folders = self.working_folders.iter();
            folders
                .map(|folder| (folder.join(rest), Spelling::Relative))
                .collect()
        };
        if word.trim_matches(['/', '*', '?']).is_empty() {
            return Vec::new();
        }
        if Path::new(word).is_absolute() {
            return vec![(word.into(), Spelling::Absolute)];
        }
        let (first, rest) = word.split_once('/').unwrap_or((word, ""));
        let variable = if first == "~" {
            Some("HOME")
        } else {
            first.strip_prefix('$')
        };
        let Some(name) = variable.map(|name| name.trim_matches(['{', '}'])) else {
            return from_working_folders(word);
        };
        let is_the_shells_own = ["PWD", "_", ""].contains(&name) || name.contains(['=', '\0']);
        match (!is_the_shells_own)
            .then(|| std::env::var_os(name))
            .flatten()
        {
            Some(start) if Path::new(&start).is_absolute() => {
                let mut path = PathBuf::from(start);
                path.extend(Path::new(rest));
                vec![(path, Spelling::Expanded)]
            }
            _ if rest.is_empty() => Vec::new(),
            _ => {
                let mut paths = from_working_folders(rest);
                paths.push((self.script_folder.join(rest), Spelling::Relative));
                paths
            }
        }
    }
}

/// The paths that fit an absolute pattern, in order. Hidden files fit only a pattern that spells
/// their dot, as in a shell.
pub fn matching(pattern: &Path) -> Vec<PathBuf> {
    // The folders before the first wildcard are names as they are, whatever characters they hold.
    let is_literal = |path: &&Path| !path.to_string_lossy().contains(['*', '?']);
    let start = pattern.ancestors().find(is_literal).unwrap_or(pattern);
    let rest = pattern.strip_prefix(start).unwrap_or(pattern);
    let escaped = Path::new(&glob::Pattern::escape(&start.to_string_lossy())).join(rest);
    let options = glob::MatchOptions {
        require_literal_leading_dot: true,
        ..glob::MatchOptions::new()
    };
    let found = glob::glob_with(&escaped.to_string_lossy(), options);
    found.into_iter().flatten().flatten().collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn named_by(script: &str, files: &[&str]) -> Vec<String> {
        let folder = tempfile::TempDir::with_prefix("a [b] ").unwrap();
        for file in files {
            crate::folder::write_if_changed(&folder.path().join(file), b"").unwrap();
        }
        let found = in_script(script, &folder.path().join("bin/run.sh"), folder.path());
        let found = found.iter().filter(|named| named.path.is_file());
        let mut places: Vec<String> = found
            .map(|named| place::spell(named.path.strip_prefix(folder.path()).unwrap()))
            .collect();
        places.sort();
        places
    }

    #[test]
    fn an_absolute_path_is_led_to_the_copy_once_wherever_it_lies() {
        let root = tempfile::tempdir().unwrap();
        let copy = root.path().join("home/me");
        for file in ["home/me/a", "home/me/ab", "data/x"] {
            crate::folder::write_if_changed(&root.path().join(file), b"").unwrap();
        }
        for (line, expected) in [
            ("/data/x /data/x", "@/../../data/x @/../../data/x"),
            ("run --with=/data/x", "run --with=@/../../data/x"),
            ("/home/me/a /home/me/ab", "@/a @/ab"),
            ("/data/x <'/data/x'", "@/../../data/x <'@/../../data/x'"),
            (
                "/data/x /big/data/x /data/xy | cat",
                "@/../../data/x /big/data/x /data/xy | cat",
            ),
        ] {
            let expected = expected.replace('@', copy.to_str().unwrap());
            let redirected = redirect(line, "/home/me".as_ref(), &copy);
            assert_eq!(split(&redirected), split(&expected), "{line}");
        }
    }

    #[test]
    fn a_script_names_files_in_many_ways_but_not_in_comments_or_as_output() {
        let named = [
            "a", "b", "bin/c", "bin/d", "e", "src/1.c", "src/2.c", "sub/f",
        ];
        let script = "run a --with=b # other\n\"$(dirname \"$0\")/c\" ${HERE_}/d 2> out | tee log\n\
                      sh -c 'cat $PWD/e; true'\ncc src/*.c\ncd sub && ./f";
        let files = [&named[..], &["other", "out", "log"]].concat();
        assert_eq!(named_by(script, &files), named);
    }
}
