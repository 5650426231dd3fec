//! What an entry holds, and which of it is the solver.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::exports::Upload;
use super::names::{is_litter, submission_of};
use super::sources::main_among;
use crate::library;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::real_path::RealPath;
use boardbench_model::text::{self, Text, wording};
use boardbench_package::command_line::split;
use boardbench_package::folder::{
    GAME_FILE, MANIFEST, entries, file_name, is_made_by_tools, with_lowercase_extension,
};
use boardbench_package::folder::{is_binary, shebang};
use boardbench_package::language::Language;
use boardbench_package::named;
use boardbench_package::walk::{Found, FoundKind, walk};

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 256 << 20;

const ARCHIVES: [&str; 8] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar"];
const DOCUMENTS: [&str; 7] = ["pdf", "doc", "docx", "odt", "pptx", "rtf", "md"];
/// The marks of folders that are of no use on another machine.
const CACHE_MARKS: [&str; 3] = ["CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg"];

/// The ways to hand in a solver. The first that an entry has is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SolverForm {
    Manifest,
    Library,
    Source,
    Executable,
}

pub struct Contents {
    /// The real path of each file, by its path in the entry.
    pub files: BTreeMap<PathBuf, PathBuf>,
    has_game: bool,
    /// The real paths of the files that a game's commands name.
    of_games: BTreeSet<PathBuf>,
}

impl Contents {
    /// A game's folder is looked into only if there is no solver outside it.
    pub fn of(entry: &Path) -> Result<Self> {
        let outside = Self::read(entry, false)?;
        if outside.has_game && outside.candidates().is_empty() {
            return Self::read(entry, true);
        }
        Ok(outside)
    }

    fn read(entry: &Path, enters_games: bool) -> Result<Self> {
        let mut contents = Self {
            files: BTreeMap::new(),
            has_game: false,
            of_games: BTreeSet::new(),
        };
        match submission_of(entry) {
            Some(submission) => {
                for Upload { path, own_name, .. } in submission.uploads {
                    contents.add_item(&path, own_name, enters_games)?;
                }
            }
            None => contents.add_item(entry, file_name(entry), enters_games)?,
        }
        let sizes = contents.files.values().flat_map(|real| real.metadata());
        ensure!(
            contents.files.len() <= MAX_FILES
                && sizes.map(|found| found.len()).sum::<u64>() <= MAX_BYTES,
            "it holds over {MAX_FILES} files or {}",
            wording::exact_memory(MAX_BYTES)
        );
        Ok(contents)
    }

    /// Adds what a folder holds, or a file under `name`.
    fn add_item(&mut self, item: &Path, name: String, enters_games: bool) -> Result<()> {
        ensure!(
            !item.is_symlink(),
            "it is a link; put the files in its place"
        );
        let root = item.real_path().context("cannot read it")?;
        self.has_game |= name == GAME_FILE || root.join(GAME_FILE).exists();
        if root.is_file() {
            self.add(name.into(), root);
            return Ok(());
        }
        self.add_folder(&root, enters_games)
    }

    fn add_folder(&mut self, root: &Path, enters_games: bool) -> Result<()> {
        let mut problem = None;
        let found = walk(root, |found| {
            let has = |name| found.path.join(name).exists();
            let is_game = has(GAME_FILE) && !has(MANIFEST) && !enters_games;
            let is_cache = found.path.ends_with("__pycache__") || CACHE_MARKS.into_iter().any(has);
            self.has_game |= has(GAME_FILE);
            if is_litter(&found.path) || is_game || is_cache {
                return false;
            }
            let name = found
                .path
                .strip_prefix(root)
                .unwrap_or(&found.path)
                .display();
            if found.kind == FoundKind::Unreadable {
                problem.get_or_insert(format!("{name} cannot be read, or is a broken link"));
            } else if !found.real.starts_with(root) {
                problem.get_or_insert(format!("the link {name} leads out of the entry"));
            }
            problem.is_none()
        })?;
        if let Some(problem) = problem {
            bail!(problem);
        }
        for found in found.into_iter().filter(Found::is_file) {
            self.add(found.path.strip_prefix(root)?.to_owned(), found.real);
        }
        Ok(())
    }

    fn add(&mut self, name: PathBuf, real: PathBuf) {
        if name.ends_with(GAME_FILE) {
            self.of_games
                .extend(programs_of_game(&real).unwrap_or_default());
        } else {
            self.files.insert(name, real);
        }
    }

    /// The hash of the files' bytes, whatever their names. Documents count only if there is nothing else.
    pub fn hash(&self) -> Option<Fingerprint> {
        let has_more = self.files.keys().any(|name| !is_document(name));
        let files = self
            .files
            .iter()
            .filter(|(name, _)| !(has_more && is_document(name)));
        let hashes = files.map(|(_, real)| Some(Fingerprint::of_file(real).ok()?.0));
        let hashes: BTreeSet<_> = hashes.collect::<Option<_>>()?;
        (!hashes.is_empty()).then(|| Fingerprint::of(hashes))
    }

    /// The files that could be the solver.
    fn candidates(&self) -> Vec<(&Path, SolverForm)> {
        let own = self.files.iter().filter(|(name, real)| {
            !self.of_games.contains(*real) && !lies_among_builds(name, real)
        });
        let mut found: Vec<_> = own
            .filter_map(|(name, real)| Some((&**name, form(name, real)?)))
            .collect();
        // A plugin may bring libraries that it needs.
        let is_plugin = |name: &Path| {
            library::is_library(name)
                && library::read(&self.files[name])
                    .is_ok_and(|bytes| library::describe(&bytes).is_ok())
        };
        if found.len() > 1 && found.iter().any(|(name, _)| is_plugin(name)) {
            found.retain(|&(name, form)| form != SolverForm::Library || is_plugin(name));
        }
        found
    }

    /// The file that is the solver, or why none is.
    pub fn solver(&self) -> Result<(&Path, SolverForm)> {
        let found = self.candidates();
        let Some(first) = found.iter().map(|&(_, form)| form).min() else {
            bail!(self.lack());
        };
        let of_that_form = found.iter().filter(|&&(_, form)| form == first);
        let rivals: Vec<&Path> = of_that_form.map(|&(name, _)| name).collect();
        let read = |name: &Path| std::fs::read(&self.files[name]).unwrap_or_default();
        match main_among(&rivals, read) {
            Some(main) => Ok((main, first)),
            None => bail!(
                "it has {} candidates: {}; keep one, call it main, or add a {MANIFEST}",
                rivals.len(),
                some_of(rivals.into_iter())
            ),
        }
    }

    /// Why the entry has no solver.
    fn lack(&self) -> String {
        let names = || self.files.keys().map(PathBuf::as_path);
        if let Some(archive) = names().find(|name| ends_in(name, &ARCHIVES)) {
            return format!("{} is an archive; unpack it", archive.display());
        }
        let passed_over = (self.files.iter())
            .find(|(name, real)| lies_among_builds(name, real) && form(name, real).is_some());
        match passed_over {
            Some((name, _)) => format!(
                "{} lies in a folder of builds or packages, where no solver is looked for; move \
                 it out",
                name.display()
            ),
            None if self.has_game => "it holds a game, and no solver".to_owned(),
            None if self.files.is_empty() => "it is empty".to_owned(),
            None => format!(
                "it holds no solver, only {}; {}, a library in .so, .dylib or .dll, and any other needs a #! line or a {MANIFEST}",
                some_of(names()),
                Language::advice()
            ),
        }
    }
}

/// The real paths of the files that a `game.toml` names. Nothing of it is run.
fn programs_of_game(file: &Path) -> Option<BTreeSet<PathBuf>> {
    let keys: toml::Table = Text::read(file, text::MAX_TOML).ok()?.toml().ok()?;
    let commands = keys.values().filter_map(|value| split(value.as_str()?));
    let words: Vec<String> = commands.flatten().collect();
    let named = named::files_in_words(&words, file.parent()?);
    Some(named.iter().flat_map(|path| path.real_path()).collect())
}

/// Whether a file is source in a known language. Its extension may be in capitals, as on Windows.
pub fn is_source(name: &Path) -> bool {
    Language::of(&with_lowercase_extension(name)).is_some()
}

pub fn is_document(name: &Path) -> bool {
    ends_in(name, &DOCUMENTS)
}

fn ends_in(name: &Path, extensions: &[&str]) -> bool {
    let own = name.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|extension| own.eq_ignore_ascii_case(extension))
}

/// Whether a file is a program, by its first bytes. Uploads lose the mark of an executable.
fn is_program(real: &Path) -> bool {
    shebang(real).is_some() || is_binary(real)
}

fn lies_among_builds(name: &Path, real: &Path) -> bool {
    let mut folders = real.ancestors().skip(1).take(name.iter().count() - 1);
    folders.any(|folder| is_made_by_tools(folder) || is_dotnet_output(folder))
}

/// Whether a folder is the `bin` or the `obj` of a C# project.
fn is_dotnet_output(folder: &Path) -> bool {
    let beside = || entries(&folder.with_file_name("")).unwrap_or_default();
    (folder.ends_with("bin") || folder.ends_with("obj"))
        && beside().iter().any(|file| ends_in(file, &["csproj"]))
}

fn form(name: &Path, real: &Path) -> Option<SolverForm> {
    if file_name(name).eq_ignore_ascii_case(MANIFEST) {
        Some(SolverForm::Manifest)
    } else if library::is_library(name) {
        Some(SolverForm::Library)
    } else if is_source(name) {
        Some(SolverForm::Source)
    } else {
        (is_program(real) && !ends_in(name, &["o", "class"])).then_some(SolverForm::Executable)
    }
}

fn some_of<'a>(names: impl Iterator<Item = &'a Path>) -> String {
    let names: Vec<_> = names.map(Path::to_string_lossy).collect();
    wording::excerpt(&names.join(", "), 200)
}
