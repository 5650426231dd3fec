//! The files that a game is made of. Its version covers them, and no solver can read them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::STATE;
use super::keys::Keys;
use super::settings::{BoardSource, Settings};
use super::template::Template;
use boardbench_package::folder::{GAME_FILE, MANIFEST, has_extension};
use boardbench_package::language::{is_binary, is_code};
use boardbench_package::pinned::Pinned;
use boardbench_package::toolchain::Language;
use boardbench_package::tree::{FilesKey, Tree, is_marked};
use boardbench_package::{command_line, scripts, written};

/// How a game's files are found.
#[derive(Clone)]
pub struct Sources {
    /// Its real path.
    folder: PathBuf,
    /// Whether all of the folder is the game's, as in `plugins/`.
    is_whole: bool,
    key: Option<FilesKey>,
    /// What the commands that decide boards and rulings name, with the code that those lead to.
    reached: BTreeSet<PathBuf>,
    /// What only `draw` leads to.
    drawing: BTreeSet<PathBuf>,
    /// What is the game's, but no part of its version.
    left_out: BTreeSet<PathBuf>,
    /// Whether its build leaves binaries among its files.
    is_built: bool,
}

impl Sources {
    pub fn new(keys: &Keys, settings: &Settings, folder: &Path, is_whole: bool) -> Result<Self> {
        let deciding = [
            settings.generator(),
            Some(&settings.judge),
            settings.build.as_ref(),
        ];
        let reached = reach(deciding.into_iter().flatten(), folder);
        let is_compiled = |file: &PathBuf| Language::of(file).is_some_and(Language::is_compiled);
        ensure!(
            settings.build.is_none()
                || is_whole
                || keys.has("files")
                || reached.iter().any(is_compiled),
            "{}: say what the build reads with files = [\"PATH\", …], so that a change is noticed",
            keys.place("build")
        );
        let drawing = &reach(settings.draw.iter(), folder) - &reached;
        let mut left_out = BTreeSet::from([GAME_FILE, STATE].map(|name| folder.join(name)));
        if let BoardSource::Fixed(boards) = &settings.source {
            left_out.extend(folder.join(boards).canonicalize());
        }
        let placed = |entry: String| {
            let place = format!("{}: '{entry}' in files", keys.place("files"));
            (entry, place)
        };
        Ok(Self {
            folder: folder.to_owned(),
            is_whole,
            key: (keys.list("files")?).map(|listed| listed.into_iter().map(placed).collect()),
            reached,
            drawing,
            left_out,
            is_built: settings.build.as_ref().is_some_and(|it| !it.takes("built")),
        })
    }

    fn list(&self) -> Result<BTreeSet<PathBuf>> {
        let mut tree = Tree::without(self.left_out.clone());
        match &self.key {
            Some(key) => drop(key.expand(&self.folder, &mut tree)?),
            None if self.is_whole => tree.add_folder(&self.folder)?,
            None => tree.files.extend(self.data()),
        }
        tree.files.extend(self.reached.iter().cloned());
        // Machines agree on sources, and not on what is built from them.
        let is_source = |file: &PathBuf| !(self.is_built && is_binary(file));
        let counts = |file: &PathBuf| {
            self.is_listed(file) || (is_source(file) && !self.drawing.contains(file))
        };
        Ok(tree.files.into_iter().filter(counts).collect())
    }

    /// Whether `files` takes all of a folder in which a solver lies too.
    pub fn takes_in_a_solver(&self) -> bool {
        self.is_listed(&self.folder) && self.folder.join(MANIFEST).exists()
    }

    /// Whether `files` names just this file.
    fn is_listed(&self, file: &Path) -> bool {
        let mut entries = self.key.iter().flat_map(FilesKey::entries);
        entries.any(|entry| self.folder.join(entry) == file)
    }

    /// The other files of its folder that its code names, such as headers and tables.
    fn data(&self) -> BTreeSet<PathBuf> {
        let is_source =
            |file: &PathBuf| !is_binary(file) && (is_code(file) || Language::of(file).is_some());
        let mut unread = Vec::from_iter(self.reached.iter().filter(|it| is_source(it)).cloned());
        let mut found = BTreeSet::new();
        while let Some(file) = unread.pop() {
            let text = std::fs::read_to_string(&file).unwrap_or_default();
            let words = text.split(|it: char| !it.is_alphanumeric() && !"_-./".contains(it));
            for word in BTreeSet::from_iter(words.filter(|it| it.contains('.'))) {
                let places = [&self.folder, &file.with_file_name("")].map(|it| it.join(word));
                for real in places.iter().flat_map(|it| it.canonicalize()) {
                    // A program that is only spoken of may be the solver.
                    let is_data = real.is_file() && !is_source(&real) && !is_binary(&real);
                    let is_others = real.ends_with(MANIFEST)
                        || is_marked(&real)
                        || self.left_out.iter().any(|it| real.starts_with(it));
                    if is_data
                        && !is_others
                        && real.starts_with(&self.folder)
                        && found.insert(real.clone())
                        && has_extension(&real, &["h", "hpp"])
                    {
                        unread.push(real);
                    }
                }
            }
        }
        found
    }

    /// The files of its version, as they are now.
    pub fn pin(&self) -> Result<Vec<Pinned>> {
        let noted = written::noted(&self.folder);
        let mut pinned = Vec::new();
        for file in self.list()? {
            let name = file.strip_prefix(&self.folder).ok().map(Path::to_owned);
            let may_be_output =
                !self.reached.contains(&file) && !is_code(&file) && !self.is_listed(&file);
            let found = Pinned::as_it_is(file)?;
            if !noted.contains(&(name.clone(), found.hash)) {
                pinned.push(found.named(name, may_be_output));
            }
        }
        Ok(pinned)
    }

    /// Keeps what the game's programs have written beside themselves out of its next version.
    pub fn note_written(&self, before: &[Pinned]) -> Result<()> {
        let name = |file: &Path| file.strip_prefix(&self.folder).ok().map(Path::to_owned);
        written::note(&self.folder, before, self.list()?.iter(), name)
    }

    /// The real paths that are the game's and no solver's.
    pub fn private(&self, toolkit: Option<&str>) -> BTreeSet<PathBuf> {
        // A game with no kit may call a contest's tools all the same.
        let toolkits = toolkit.map_or(vec!["tools", "tester.jar"], |it| vec![it]);
        let listed = self.key.iter().flat_map(FilesKey::entries).chain(toolkits);
        let listed = listed.flat_map(|it| self.folder.join(it).canonicalize());
        let mut paths = BTreeSet::from_iter(listed.filter(|it| *it != self.folder));
        for more in [&self.reached, &self.drawing, &self.left_out, &self.data()] {
            paths.extend(more.iter().cloned());
        }
        paths.extend(self.is_whole.then(|| self.folder.clone()));
        paths
    }
}

/// The files that some commands name, and the code that those mention, but nothing installed.
fn reach<'a>(commands: impl Iterator<Item = &'a Template>, folder: &Path) -> BTreeSet<PathBuf> {
    let mut unread = Vec::new();
    for command in commands {
        unread.extend(command_line::named_files(&command.words, folder));
    }
    let (mut found, roots) = (BTreeSet::new(), BTreeSet::from([folder.to_owned()]));
    while let Some(file) = unread.pop() {
        let Ok(real) = file.canonicalize() else {
            continue;
        };
        let is_own =
            real.starts_with(folder) || !(scripts::is_installed(&file) || real.starts_with("/usr"));
        if is_own && found.insert(real.clone()) {
            unread.extend(scripts::imports(&real, folder, &roots));
        }
    }
    found
}
