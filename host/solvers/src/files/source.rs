//! What a program's `build` reads, and what it makes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;
use walkdir::{DirEntry, WalkDir};

use super::foreign;
use crate::recipe::Recipe;
use boardbench_package::command_line::{named_files, split};
use boardbench_package::dependencies::dependencies;
use boardbench_package::folder::{
    MANIFEST, entries, file_name, has_extension, is_made_by_tools, source_files,
};
use boardbench_package::language::is_binary;
use boardbench_package::toolchain::{BUILT, Language, Reach};
use boardbench_package::tree::Tree;
use boardbench_play::own_folder;

/// Beside the languages' own files, what builds read.
const EXTENSIONS: [&str; 14] = [
    "h", "hpp", "hh", "hxx", "inc", "csproj", "kt", "scala", "hs", "ml", "nim", "zig", "d", "swift",
];
#[rustfmt::skip]
const NAMES: [&str; 9] = [
    "Makefile", "makefile", "CMakeLists.txt", "Cargo.toml", "Cargo.lock", "go.mod", "go.sum",
    "pom.xml", "build.gradle",
];

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)"#).expect("a valid pattern")
});

/// Whether a file is of a kind that only a build reads.
pub fn is_compiled(file: &Path) -> bool {
    Language::of(file).is_some_and(Language::is_compiled)
        || has_extension(file, &EXTENSIONS)
        || NAMES.iter().any(|name| file.ends_with(name))
}

impl Recipe {
    /// The files of its folder that its command names, and the classes in the folders that it
    /// names, as far as they exist.
    pub fn products(&self) -> BTreeSet<PathBuf> {
        let folder = self.folder.canonicalize().unwrap_or_default();
        let words = split(&self.command).unwrap_or_default();
        let mut files = named_files(&words, &folder);
        let places = words.iter().map(|word| folder.join(word));
        files
            .extend((places.filter(|it| it.is_dir())).flat_map(|it| source_files(&it, &["class"])));
        files.iter().map(|it| it.components().collect()).collect()
    }

    /// What `build` names, with the `files` key. Without that key, what the named source leads
    /// to; and all source in the folder if that is the solver's own, or if `build` names none.
    pub fn source(&self) -> Result<BTreeSet<PathBuf>> {
        let Some(build) = &self.build else {
            return Ok(BTreeSet::new());
        };
        let folder = &self.folder.canonicalize()?;
        let words = split(build).unwrap_or_default();
        let products = self.products();
        let mut tree = Tree::without(foreign::around(folder));
        let mut found = named_files(&words, folder);
        found.retain(|file| !file.starts_with(folder.join(BUILT)));
        let named = Vec::from_iter(
            found
                .iter()
                .filter_map(|it| Some((it.clone(), Language::of(it)?))),
        );
        let is_own = self.manifest.as_deref().and_then(own_folder).is_some();
        if let Some(key) = &self.files {
            key.expand(folder, &mut tree)?;
        } else if is_own || !named.iter().any(|(_, language)| language.is_compiled()) {
            found.extend(all_below(folder, &tree));
        }
        for (file, language) in named.iter().filter(|_| self.files.is_none()) {
            if language.reach == Reach::Neighbours {
                let beside = entries(&file.with_file_name("")).unwrap_or_default();
                found.extend(beside.into_iter().filter(|it| language.has(it)));
            }
        }
        found.append(&mut tree.files);
        add_included(&mut found, &include_folders(&words, folder));
        // Cargo and rustc leave the list of what they read beside the program.
        let lists = products.iter().map(|it| it.with_extension("d"));
        found.extend(lists.flat_map(|list| dependencies(&list, folder)));
        found.retain(|it| it.is_file() && !is_binary(it) && !tree.leaves_out(it));
        let is_product = |file: &PathBuf| products.contains(file) && !is_compiled(file);
        let real = found.iter().flat_map(|it| it.canonicalize());
        Ok(real.filter(|it| !is_product(it)).collect())
    }
}

/// The source in a folder, but for that of games and of other solvers.
fn all_below(folder: &Path, tree: &Tree) -> Vec<PathBuf> {
    let is_entered = |entry: &DirEntry| {
        let path = entry.path();
        // .NET writes source of its own into obj.
        let is_others =
            is_made_by_tools(path) || path.ends_with("obj") || path.join(MANIFEST).exists();
        let is_passed = is_others || path == folder.join("plugins") || tree.leaves_out(path);
        !file_name(path).starts_with('.') && !is_passed
    };
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    let walk = walk.filter_entry(|it| !it.file_type().is_dir() || is_entered(it));
    let paths = walk.flatten().map(DirEntry::into_path);
    paths.filter(|it| is_compiled(it)).collect()
}

/// The folders of `-I FOLDER`, `-IFOLDER` and their like.
fn include_folders(words: &[String], folder: &Path) -> Vec<PathBuf> {
    let flags = ["-I", "-idirafter", "-iquote", "-isystem"];
    let value = |(index, word): (usize, &String)| match flags
        .iter()
        .find_map(|it| word.strip_prefix(it))?
    {
        "" => Some(folder.join(words.get(index + 1)?)),
        rest => Some(folder.join(rest)),
    };
    words.iter().enumerate().filter_map(value).collect()
}

fn add_included(found: &mut BTreeSet<PathBuf>, folders: &[PathBuf]) {
    let has_includes =
        |it: &&PathBuf| Language::of(it).is_some_and(|it| it.reach == Reach::Includes);
    let mut unread = Vec::from_iter(found.iter().filter(has_includes).cloned());
    while let Some(file) = unread.pop() {
        let (text, beside) = (fs::read(&file).unwrap_or_default(), file.with_file_name(""));
        for name in INCLUDE.captures_iter(&String::from_utf8_lossy(&text)) {
            let places = [&beside].into_iter().chain(folders);
            let mut real = places.flat_map(|it| it.join(&name[1]).canonicalize());
            let included = real.find(|it| it.is_file());
            unread.extend(included.filter(|it| found.insert(it.clone())));
        }
    }
}
