//! The rules that say which files a game is made of. Its version covers them, its programs run in a
//! copy of them, and no solver can read them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use boardbench_model::real_path::RealPath;
use boardbench_package::folder::{
    GAME_FILE, MANIFEST, has_extension, is_binary, is_made_by_tools, is_shared,
};
use boardbench_package::installed::{
    is_commands_folder, is_installed, is_packages_folder, is_system,
};
use boardbench_package::language::LANGUAGES;
use boardbench_package::named::{self, Named, Spelling};
use boardbench_package::{FileList, FilesKey, FolderRules, place};

use super::STATE;
use super::keys::Keys;
use super::reached;
use super::settings::{BoardSource, Settings};
use super::template::Template;
use crate::board_files::{self, ReferenceRule};

/// The extensions of the binaries that a build may take as its input.
const LINKED: [&str; 4] = ["o", "obj", "so", "dylib"];
/// Where a game with no kit may keep a contest's tools all the same.
const USUAL_TOOLKITS: [&str; 2] = ["tools", "tester.jar"];

/// What a game's keys say of its files. Making one reads no file, and lists only boards.
pub struct GameListing {
    /// The real path of the game's folder.
    folder: PathBuf,
    /// Whether all of the folder is the game's, as in `plugins/`.
    pub is_whole: bool,
    key: Option<FilesKey>,
    /// The user's own files and folders that the generator, the judge and the build name.
    deciding: BTreeSet<PathBuf>,
    /// The user's own files and folders that only the `draw` command names.
    drawing: BTreeSet<PathBuf>,
    /// The folders of installed packages that its commands reach into.
    packages: BTreeSet<PathBuf>,
    /// What is the game's, but never among its files: its TOML file, its boards and their references.
    left_out: BTreeSet<PathBuf>,
    /// Whether its build puts its products beside its source, and not into `{built}`.
    builds_beside_source: bool,
    toolkits: Vec<PathBuf>,
}

impl GameListing {
    pub fn new(keys: &Keys, settings: &Settings, folder: &Path, is_whole: bool) -> Result<Self> {
        let mut left_out = BTreeSet::from([GAME_FILE, STATE].map(|name| folder.join(name)));
        match &settings.source {
            BoardSource::Fixed(boards) => {
                left_out.extend(board_paths(
                    &folder.join(boards),
                    settings.reference.as_ref(),
                ));
            }
            BoardSource::Generator { .. } | BoardSource::Seeds => {}
        }
        if let Some(scores) = &settings.best_known {
            left_out.extend(boardbench_model::text::listed_path(folder, scores).real_path());
        }
        let toolkits = match &keys.toolkit {
            Some(toolkit) => vec![folder.join(toolkit)],
            None => USUAL_TOOLKITS.map(|name| folder.join(name)).into(),
        };
        let mut listing = Self {
            folder: folder.to_owned(),
            is_whole,
            key: keys
                .list("files")?
                .map(|items| FilesKey::at(&keys.place("files"), items)),
            deciding: BTreeSet::new(),
            drawing: BTreeSet::new(),
            packages: BTreeSet::new(),
            left_out,
            builds_beside_source: settings
                .build
                .as_ref()
                .is_some_and(|build| !build.takes("built")),
            toolkits,
        };
        let deciding = [
            settings.generator(),
            Some(&settings.judge),
            settings.build.as_ref(),
        ];
        for command in deciding.into_iter().flatten() {
            let named = listing.own_named_by(command);
            listing.deciding.extend(named);
        }
        if let BoardSource::Generator {
            generated: Some(output),
            ..
        } = &settings.source
        {
            listing
                .deciding
                .remove(&place::normalise(&folder.join(output)));
        }
        if let Some(command) = &settings.draw {
            listing.drawing = &listing.own_named_by(command) - &listing.deciding;
        }
        let files = listing.deciding.iter().cloned().chain(listing.key_paths());
        let reached = reached::code(deciding.into_iter().flatten(), files, folder)?;
        listing.deciding.extend(reached);
        Ok(listing)
    }

    /// The user's own files and folders that a command's words name. The installed packages among
    /// those words are noted.
    fn own_named_by(&mut self, command: &Template) -> BTreeSet<PathBuf> {
        let mut own = BTreeSet::new();
        for Named { path, spelling, .. } in named::in_words(&command.words, &self.folder) {
            let is_command =
                !path.starts_with(&self.folder) && path.parent().is_some_and(is_commands_folder);
            if is_installed(&path) || is_command {
                let packages = path
                    .ancestors()
                    .filter(|above| is_packages_folder(above))
                    .last();
                self.packages.extend(packages.map(Path::to_owned));
            } else if path.is_file() || self.is_own_folder(&path, spelling) {
                own.insert(path);
            }
        }
        own.retain(|path| {
            !self
                .left_out
                .iter()
                .any(|left_out| path.starts_with(left_out))
        });
        own
    }

    /// Whether a folder that a command names is a part of the game. One that holds the game is not, and
    /// nor is one that is named from the root, which is where a program is told to write.
    fn is_own_folder(&self, path: &Path, spelling: Spelling) -> bool {
        path.is_dir()
            && spelling == Spelling::Relative
            && !self.folder.starts_with(path)
            && !is_shared(path)
            && !is_made_by_tools(path)
    }

    /// The files that decide its boards and rulings.
    pub fn deciding_files(&self) -> Result<FileList> {
        let mut list = FileList::new(&self.folder, FolderRules::Game, self.left_out.clone());
        match &self.key {
            Some(key) => key.add_to(&mut list, None)?,
            None if self.is_whole => list.add_folder(&self.folder, None)?,
            None => {}
        }
        self.add_named(&mut list, &self.deciding)?;
        let listed: BTreeSet<PathBuf> = self.key_paths().collect();
        list.files.retain(|_, path| {
            listed.contains(path) || !(self.drawing.contains(path) || self.is_product(path))
        });
        Ok(list)
    }

    /// The files that `draw` needs beyond those, if it needs any.
    pub fn drawing_files(&self) -> Result<FileList> {
        let mut list = FileList::new(&self.folder, FolderRules::Game, self.left_out.clone());
        self.add_named(&mut list, &self.drawing)?;
        list.files.retain(|_, path| !self.is_product(path));
        Ok(list)
    }

    /// A `files` key has the last word on folders, so with one only named files are added.
    fn add_named(&self, list: &mut FileList, paths: &BTreeSet<PathBuf>) -> Result<()> {
        for path in paths
            .iter()
            .filter(|path| !list.is_closed(path))
            .collect::<Vec<_>>()
        {
            if path.is_file() {
                list.add_file(path)?;
            } else if self.key.is_none() {
                list.add_folder(path, None)?;
            }
        }
        Ok(())
    }

    /// Whether a file is what the game's build makes, left by a build that the user ran. Machines agree
    /// on source, and not on what is built from it.
    fn is_product(&self, path: &Path) -> bool {
        let is_input = self.deciding.contains(path) && has_extension(path, &LINKED);
        self.builds_beside_source && !is_input && is_binary(path)
    }

    fn key_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.key.iter().flat_map(|key| key.paths(&self.folder))
    }

    /// Whether `files` takes all of a folder in which a solver lies too.
    pub fn takes_in_a_solver(&self) -> bool {
        self.key_paths().any(|path| path == self.folder) && self.folder.join(MANIFEST).exists()
    }

    /// What its copy has links to, as pairs of a place and a real path: installed packages, and the files
    /// by which a version manager chooses an interpreter. Those count as part of the machine.
    pub fn links(&self) -> Vec<(PathBuf, PathBuf)> {
        let inside = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let mut packages: BTreeSet<PathBuf> =
            inside.filter(|path| is_packages_folder(path)).collect();
        packages.extend(
            self.packages
                .iter()
                .filter(|path| !is_system(path))
                .cloned(),
        );
        let mut links = place::links(&packages.into_iter().collect::<Vec<_>>(), &self.folder);
        let interpreted = LANGUAGES.iter().filter(|language| !language.is_compiled());
        for name in interpreted.flat_map(|language| language.version_files) {
            let mut candidates = self.folder.ancestors().map(|folder| folder.join(name));
            links.extend(
                candidates
                    .find(|file| file.is_file())
                    .map(|file| (name.into(), file)),
            );
        }
        links
    }

    /// The real paths that are the game's and no solver's.
    pub fn private_paths(&self) -> BTreeSet<PathBuf> {
        let named = self
            .deciding
            .iter()
            .chain(&self.drawing)
            .chain(&self.toolkits)
            .cloned();
        let mut paths: BTreeSet<PathBuf> = named
            .chain(self.key_paths())
            .flat_map(|path| path.real_path())
            .collect();
        paths.retain(|path| !self.folder.starts_with(path));
        paths.extend(self.left_out.iter().cloned());
        paths.extend(self.is_whole.then(|| self.folder.clone()));
        paths
    }
}

/// The real paths of a game's fixed boards and their references: a folder as a whole, and each file
/// that lies outside it.
fn board_paths(boards: &Path, reference: Option<&ReferenceRule>) -> Vec<PathBuf> {
    let folder = boards.real_path().ok();
    if folder.is_some() && reference.is_none() {
        return folder.into_iter().collect();
    }
    let files = board_files::list(boards, reference).unwrap_or_default();
    let references = files
        .iter()
        .filter_map(|file| Some(reference?.path_for(file)));
    let references: Vec<PathBuf> = references.collect();
    let real = files
        .iter()
        .chain(&references)
        .flat_map(|path| path.real_path());
    let is_covered = |file: &PathBuf| {
        folder
            .as_ref()
            .is_some_and(|folder| file.starts_with(folder))
    };
    real.filter(|file| !is_covered(file))
        .chain(folder.clone())
        .collect()
}
