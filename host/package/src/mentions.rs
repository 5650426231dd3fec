//! Explains a failure that comes from a file that a package lacks, or a variable that it is not given.
//!
//! What it finds in the words of source files only ever becomes
//! advice, and never changes a list or a hash.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::environment;
use super::folder::{GAME_FILE, MANIFEST, is_binary};
use super::language::{LANGUAGES, Language, SHELL, is_build_source};
use super::package::Package;
use super::place;

/// A larger file is taken for data, and is not searched.
pub(crate) const MAX_SOURCE: u64 = 1 << 20;

/// What a package's source speaks of, but will not find when it plays.
#[derive(Default)]
pub struct Mentions {
    /// The places of files that lie in its folder, but not in its copy.
    pub unlisted_files: BTreeSet<String>,
    /// The variables that the user has set, and that it is not given.
    pub withheld_variables: BTreeSet<String>,
}

impl Mentions {
    /// `copy` is the folder in which the package plays, and `asked` the variables that it is given.
    pub fn of(package: &Package, copy: &Path, asked: &[String]) -> Self {
        let withheld = environment::withheld(asked);
        let mut mentions = Self::default();
        for (place, file) in package.source().filter(|(_, file)| file.size <= MAX_SOURCE) {
            let path = copy.join(place);
            let language = Language::of_module(&path);
            if (language.is_none() && !is_build_source(&path)) || is_binary(&path) {
                continue;
            }
            let bytes = file.read().unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let is_shell = language.is_some_and(|language| language.is(&SHELL));
            let words = literal_words(&text, is_shell);
            mentions.add_variables(&words, &withheld);
            let unlisted = words
                .iter()
                .filter(|word| is_unlisted(word, &package.folder, copy));
            mentions
                .unlisted_files
                .extend(unlisted.map(|&word| word.to_owned()));
        }
        mentions
    }

    /// Adds the variables that a command line names.
    pub fn add_command(&mut self, line: &str, asked: &[String]) {
        self.add_variables(&literal_words(line, true), &environment::withheld(asked));
    }

    fn add_variables(&mut self, words: &BTreeSet<&str>, withheld: &[String]) {
        let parts: BTreeSet<&str> = words
            .iter()
            .flat_map(|word| word.split(['.', '-', '/']))
            .collect();
        let is_named = |name: &&String| parts.contains(name.as_str());
        self.withheld_variables
            .extend(withheld.iter().filter(is_named).cloned());
    }
}

fn is_part_of_path(character: char) -> bool {
    character.is_alphanumeric() || "_-./".contains(character)
}

/// The words that may be a file's or a variable's name: those in quotes, and in a shell script all.
/// Lines that are comments are passed over.
pub(crate) fn literal_words(text: &str, is_shell: bool) -> BTreeSet<&str> {
    let pieces = code_lines(text).flat_map(|line| {
        // Node and Perl name a variable without quotes.
        let is_whole = is_shell || line.contains("process.env") || line.contains("$ENV{");
        let pieces = line.split(['"', '\'']).enumerate();
        pieces.filter_map(move |(index, piece)| (is_whole || index % 2 == 1).then_some(piece))
    });
    let words = pieces.flat_map(|piece| piece.split(|character| !is_part_of_path(character)));
    words.filter(|word| !word.is_empty()).collect()
}

/// The whole strings that stand in quotes, on the lines that are no comments.
pub(crate) fn quoted_pieces(text: &str) -> impl Iterator<Item = &str> {
    code_lines(text).flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2))
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(str::trim_start);
    lines.filter(|line| {
        line.starts_with("#include") || !(line.starts_with('#') || line.starts_with("//"))
    })
}

/// Whether a word is the path of a file in a package's folder that its copy lacks.
fn is_unlisted(word: &str, folder: &Path, copy: &Path) -> bool {
    let path = Path::new(word);
    path.is_relative()
        && !path.ends_with(MANIFEST)
        && !path.ends_with(GAME_FILE)
        && folder.join(path).is_file()
        && !copy.join(path).exists()
}

/// What a path or a module's name starts with, up to its first `.` or `/`, in lower case.
fn stem_of(name: &str) -> String {
    let stem = name.split(['.', '/']).next().unwrap_or_default();
    stem.to_lowercase()
}

/// Finds the files that a failing program names, and that lie in its folder but not in its copy.
pub struct UnlistedFiles {
    folder: PathBuf,
    copy: PathBuf,
    /// The [`stem_of`] each name in the folder. It spares a look at the disk for most words.
    stems: BTreeSet<String>,
}

impl UnlistedFiles {
    pub fn new(folder: &Path, copy: &Path) -> Self {
        let listed = fs::read_dir(folder).into_iter().flatten().flatten();
        Self {
            folder: folder.to_owned(),
            copy: copy.to_owned(),
            stems: listed
                .map(|entry| stem_of(&entry.file_name().to_string_lossy()))
                .collect(),
        }
    }

    /// The place of the first such file that some words name, as a path or as a module.
    pub fn named_in(&self, words: &str) -> Option<String> {
        let words = words.replace(&format!("{}/", self.copy.display()), "");
        let may_exist = |word: &&str| word.starts_with('.') || self.stems.contains(&stem_of(word));
        let mut candidates = words
            .split(|character| !is_part_of_path(character))
            .map(|word| word.trim_end_matches('.'))
            .filter(|word| !word.is_empty())
            .filter(may_exist)
            .flat_map(|word| {
                let module = word.trim_start_matches("./").replace('.', "/");
                let endings = LANGUAGES.iter().filter_map(Language::module_ending);
                let modules = endings.map(move |ending| format!("{module}{ending}"));
                [word.to_owned()].into_iter().chain(modules)
            });
        let found = candidates.find(|word| is_unlisted(word, &self.folder, &self.copy))?;
        Some(place::spell(&place::normalise(&PathBuf::from(found))))
    }
}
