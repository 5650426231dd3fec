//! What an entry holds, and which of it is the solver.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::{DirEntry, WalkDir};

use super::names::is_litter;
use crate::library;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::{self, Text, wording};
use boardbench_package::command_line::{named_files, split};
use boardbench_package::folder::{
    GAME_FILE, MANIFEST, file_name, file_stem, is_made_by_tools, with_small_ending,
};
use boardbench_package::language::is_binary;
use boardbench_package::toolchain::Language;

const MOST_FILES: usize = 10_000;
const MOST_BYTES: u64 = 256 << 20;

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
        match outside.has_game && outside.candidates().is_empty() {
            true => Self::read(entry, true),
            false => Ok(outside),
        }
    }

    fn read(entry: &Path, enters_games: bool) -> Result<Self> {
        ensure!(
            !entry.is_symlink(),
            "it is a link; put the files in its place"
        );
        let root = entry.canonicalize().context("cannot read it")?;
        let (mut files, mut bytes, mut has_game) = (BTreeMap::new(), 0, false);
        let mut of_games = BTreeSet::new();
        let is_entered = |it: &DirEntry| {
            let (path, has) = (it.path(), |name| it.path().join(name).exists());
            let is_game = has(GAME_FILE) && !has(MANIFEST) && !enters_games;
            let is_cache = path.ends_with("__pycache__") || CACHE_MARKS.into_iter().any(has);
            let is_kept = it.depth() == 0 || !(is_litter(path) || is_game || is_cache);
            has_game |= has(GAME_FILE);
            is_kept
        };
        let inside = |path: &Path| match path.strip_prefix(&root) {
            Ok(rest) if rest != "" => rest.to_owned(),
            _ => file_name(path).into(),
        };
        let walk = WalkDir::new(&root).follow_links(true).sort_by_file_name();
        for found in walk.into_iter().filter_entry(is_entered) {
            let found = match found {
                Ok(found) => found,
                Err(error) if error.path().is_some_and(is_litter) => continue,
                Err(error) => {
                    let name = inside(error.path().unwrap_or(&root));
                    bail!("{} cannot be read, or is a broken link", name.display())
                }
            };
            let (name, real) = (inside(found.path()), found.path().canonicalize()?);
            ensure!(
                real.starts_with(&root),
                "the link {} leads out of the entry",
                name.display()
            );
            if found.file_type().is_file() && name.ends_with(GAME_FILE) {
                of_games.extend(programs_of_game(&real).unwrap_or_default());
            } else if found.file_type().is_file() {
                bytes += found.metadata()?.len();
                files.insert(name, real);
            }
            ensure!(
                files.len() <= MOST_FILES && bytes <= MOST_BYTES,
                "it holds over {MOST_FILES} files or {}",
                wording::exact_memory(MOST_BYTES)
            );
        }
        let has_game = has_game || root.ends_with(GAME_FILE);
        Ok(Self {
            files,
            has_game,
            of_games,
        })
    }

    /// Of the files' bytes, whatever their names. Documents count only if there is nothing else.
    pub fn hash(&self) -> Option<Fingerprint> {
        let has_more = self.files.keys().any(|it| !is_document(it));
        let files = self
            .files
            .iter()
            .filter(|it| !(has_more && is_document(it.0)));
        let hashes = files.map(|(_, real)| Some(Fingerprint::of_file(real).ok()?.0));
        let hashes: BTreeSet<_> = hashes.collect::<Option<_>>()?;
        (!hashes.is_empty()).then(|| Fingerprint::of(hashes))
    }

    fn candidates(&self) -> Vec<(&Path, SolverForm)> {
        let own = self.files.iter().filter(|it| !self.of_games.contains(it.1));
        let own = own.filter(|(name, real)| !lies_among_builds(name, real));
        Vec::from_iter(own.filter_map(|(name, real)| Some((&**name, form(name, real)?))))
    }

    /// The file that is the solver, or why none is.
    pub fn solver(&self) -> Result<(&Path, SolverForm)> {
        let found = self.candidates();
        let Some(first) = found.iter().map(|it| it.1).min() else {
            bail!(self.lack());
        };
        let rivals = Vec::from_iter(found.iter().filter(|it| it.1 == first).map(|it| it.0));
        let is_main = |name: &Path| ["main", "solver"].contains(&&*file_stem(name).to_lowercase());
        let mains = Vec::from_iter(rivals.iter().copied().filter(|it| is_main(it)));
        match (&rivals[..], &mains[..]) {
            (&[one], _) | (_, &[one]) => Ok((one, first)),
            _ => bail!(
                "it has {} candidates: {}; keep one, call it main, or add a {MANIFEST}",
                rivals.len(),
                some_of(rivals.into_iter())
            ),
        }
    }

    fn lack(&self) -> String {
        let names = || self.files.keys().map(PathBuf::as_path);
        if let Some(archive) = names().find(|it| ends_in(it, &ARCHIVES)) {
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
                "it holds no solver, only {}; {}, and any other needs a #! line or a {MANIFEST}",
                some_of(names()),
                Language::advice()
            ),
        }
    }
}

/// The real paths of the files that a `game.toml` names. Nothing of it is run.
fn programs_of_game(file: &Path) -> Option<BTreeSet<PathBuf>> {
    let keys: toml::Table = Text::read(file, text::MAX_TOML).ok()?.toml().ok()?;
    let words = keys.values().filter_map(|it| split(it.as_str()?)).flatten();
    let named = named_files(&Vec::from_iter(words), file.parent()?);
    Some(named.iter().flat_map(|it| it.canonicalize()).collect())
}

/// Windows does not mind the case of an ending, so neither do its users.
pub fn is_source(name: &Path) -> bool {
    Language::of(&with_small_ending(name)).is_some()
}

pub fn is_document(name: &Path) -> bool {
    ends_in(name, &DOCUMENTS)
}

fn ends_in(name: &Path, extensions: &[&str]) -> bool {
    let own = name.extension().unwrap_or_default();
    extensions.iter().any(|it| own.eq_ignore_ascii_case(it))
}

/// Uploads lose the mark of an executable, so a program is known by its first bytes.
pub fn is_program(real: &Path) -> bool {
    let mut start = [0; 2];
    let read =
        std::fs::File::open(real).and_then(|mut it| std::io::Read::read(&mut it, &mut start));
    (read.is_ok() && start == *b"#!") || is_binary(real)
}

fn lies_among_builds(name: &Path, real: &Path) -> bool {
    let mut folders = real.ancestors().skip(1).take(name.iter().count() - 1);
    folders.any(is_made_by_tools)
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
    let names = Vec::from_iter(names.map(Path::to_string_lossy));
    wording::excerpt(&names.join(", "), 200)
}
