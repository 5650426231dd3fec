//! A solver's content, once it is listed and hashed and before it is copied.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use boardbench_model::archive::{Archive, Launch, NotKept};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::real_path::RealPath;
use boardbench_package::build::BuildNote;
use boardbench_package::language::is_build_source;
use boardbench_package::{FileList, FolderRules, Hashes, Outside, Package, environment};

use super::library;
use super::listing::Surroundings;
use super::recipe::Recipe;

#[derive(Clone)]
pub struct Draft {
    pub package: Package,
    pub launch: Launch,
    pub(crate) surroundings: Surroundings,
    /// The files of `launch.outside`, so that a change in mid-run is noticed.
    pub(crate) outside: Outside,
    /// The files that are archived only so that the source builds again. They neither play nor count
    /// in the version, so an edit of another member of a Cargo workspace makes no new one.
    pub(crate) companions: Vec<PathBuf>,
}

impl Draft {
    /// A plugin whose library has this name among its files.
    pub(crate) fn of_plugin(package: Package, library: String) -> Self {
        Self {
            launch: Launch {
                library: Some(library),
                folder: package.folder.clone(),
                ..Launch::default()
            },
            package,
            surroundings: Surroundings::default(),
            outside: Outside::default(),
            companions: Vec::new(),
        }
    }

    pub(crate) fn of_program(
        recipe: &Recipe,
        package: Package,
        surroundings: Surroundings,
        hashes: &mut Hashes,
    ) -> Result<Self> {
        let mut outside = Outside::of_variables(&recipe.variables);
        let mut outside_files = Vec::new();
        let real_paths = surroundings
            .outside
            .iter()
            .flat_map(|path| path.real_path());
        for path in real_paths.collect::<BTreeSet<_>>() {
            let examined = hashes.examine_in_place(&path).ok();
            if examined.is_some_and(|examined| !examined.is_private) {
                outside_files.push(NotKept {
                    hash: outside.watch(&path, hashes)?,
                    path: path.to_string_lossy().into_owned(),
                });
            }
        }
        let launch = Launch {
            command: recipe.command.clone(),
            build: recipe.build.clone(),
            library: None,
            manifest: recipe.manifest.clone(),
            folder: recipe.folder.clone(),
            variables_hash: variables_hash(&recipe.variables),
            variables: recipe.variables.clone(),
            outside: outside_files,
            left_out: Vec::new(),
        };
        Ok(Self {
            package,
            launch,
            surroundings,
            outside,
            companions: Vec::new(),
        })
    }

    /// Drops its source files, for a program or library that may have been built from other source.
    pub(crate) fn without_source(mut self) -> Self {
        self.package
            .files
            .retain(|place, _| !is_build_source(place));
        for file in self.package.files.values_mut() {
            file.is_built = true;
        }
        self.companions.clear();
        self
    }

    /// Adds the files that its last build did not read, but that its source needs to build again.
    pub(crate) fn with_companions(mut self, note: &BuildNote) -> Self {
        self.companions = note.companions().cloned().collect();
        self
    }

    /// Its files as the store keeps them. They are read from `copy` if it is given.
    pub fn archive(&self, copy: Option<&Path>) -> Result<Archive> {
        self.whole_package()?.archive(self.launch.clone(), copy)
    }

    /// Its files and their companions, which together build again.
    pub(crate) fn whole_package(&self) -> Result<Package> {
        let mut list = FileList::new(&self.package.folder, FolderRules::Solver, BTreeSet::new());
        self.companions
            .iter()
            .try_for_each(|path| list.add_file(path))?;
        let mut package = list.hash(&mut Hashes::default())?;
        package.files.extend(self.package.files.clone());
        package.folders.extend(self.package.folders.clone());
        Ok(package)
    }

    /// The library's bytes, if it is a plugin.
    fn library(&self) -> Option<Cow<'_, [u8]>> {
        let place = Path::new(self.launch.library.as_ref()?);
        self.package.files.get(place)?.read().ok()
    }

    pub(crate) fn is_assembly(&self) -> bool {
        self.library()
            .is_some_and(|bytes| library::as_assembly(&bytes).is_some())
    }

    /// The library's bytes, if it is a plugin that has no other file.
    pub(crate) fn lone_library(&self) -> Option<Vec<u8>> {
        let is_alone = self.package.files.len() == 1;
        Some(is_alone.then(|| self.library())??.into_owned())
    }

    /// The hash of its version: of its commands, its files, the files that it reads outside its copy
    /// and the variables that it asks for. A lone library goes by its bytes alone.
    pub fn version(&self) -> Fingerprint {
        if let Some(bytes) = self.lone_library() {
            return Fingerprint::of([bytes]);
        }
        let launch = &self.launch;
        let commands = [&launch.command].into_iter().chain(&launch.build);
        let mut parts = vec![Fingerprint::of(commands), self.package.hash()];
        parts.extend(launch.outside.iter().map(|file| file.hash));
        parts.extend(launch.variables_hash);
        Fingerprint::of(parts.iter().map(|part| part.0))
    }
}

/// The hash of the values of some variables, if any of them is set.
pub fn variables_hash(names: &[String]) -> Option<Fingerprint> {
    let variables = environment::asked_for(names);
    (!variables.is_empty()).then(|| environment::hash(&variables))
}
