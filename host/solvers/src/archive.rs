//! Gathers a version's files for the store, and lays an earlier version's out so that it can play.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::recipe::Recipe;
use super::source_folder::SourceFolder;
use super::{Solver, Source, build, program};
use boardbench_model::archive::{Archive, KeptFile, Launch};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::wording;
use boardbench_package::folder::{entries, file_name, file_stem, has_extension, is_made_by_tools};
use boardbench_package::language::is_binary;
use boardbench_package::pinned::Pinned;
use boardbench_package::scripts::is_installed;
use boardbench_package::toolchain::BUILT;
use boardbench_play::Code;

/// The most bytes that are kept of one version.
const LARGEST: u64 = 256 << 20;

impl Solver {
    /// Its files as they were hashed. `None` if it has none, or they have changed since.
    pub fn archive(&self) -> Result<Option<Archive>> {
        let library = Path::new(&self.selector);
        let is_as_built = || {
            fs::read(library).is_ok_and(|it| Fingerprint::of([it]) == self.hash)
                && !build::is_stale(library)
        };
        // Source that is newer than what plays would pass for what earned the score.
        let is_source_of_it = match &self.recipe {
            Some(recipe) => build::freshness(recipe)? == build::Freshness::Fresh,
            None => is_as_built(),
        };
        if self.kept.is_some() || !is_source_of_it {
            return Ok(None);
        }
        let archive = self.present_source()?;
        Ok(archive.filter(|_| !self.files.iter().any(Pinned::has_changed)))
    }

    /// Its files as they are now.
    pub fn present_source(&self) -> Result<Option<Archive>> {
        match (&self.source, &self.recipe) {
            (Source::Ready(Code::Program(_)), Some(recipe)) => self.of_program(recipe).map(Some),
            (Source::Ready(Code::Library(_)), _) => self.of_library(),
            _ => Ok(None),
        }
    }

    fn of_program(&self, recipe: &Recipe) -> Result<Archive> {
        let folder = recipe.folder.canonicalize()?;
        let own = self.files.iter().filter(|it| is_own(it));
        let mut files = BTreeSet::from_iter(own.map(|it| {
            it.name
                .as_ref()
                .map_or(it.file.clone(), |name| folder.join(name))
        }));
        let is_built = |file: &Path| {
            let mut folders = file.ancestors().take_while(|it| *it != folder);
            let is_product = is_binary(file) || has_extension(file, &["class", "jar"]);
            is_product || folders.any(|it| it.ends_with(BUILT) || is_made_by_tools(it))
        };
        // A runtime's settings lie beside the program, under its name.
        for program in Vec::from_iter(
            files
                .iter()
                .filter(|it| has_extension(it, &["dll"]))
                .cloned(),
        ) {
            let start = file_stem(&program) + ".";
            let beside = entries(&program.with_file_name(""))?.into_iter();
            files
                .extend(beside.filter(|it| {
                    file_name(it).starts_with(&start) && has_extension(it, &["json"])
                }));
        }
        let manifest = recipe.manifest.as_deref().map(file_name);
        files.extend(manifest.iter().map(|name| folder.join(name)));
        Ok(Archive {
            files: read(&files, &folder, |file| {
                recipe.build.is_some() && is_built(file)
            })?,
            launch: Some(Launch {
                command: recipe.command.clone(),
                manifest,
                folder,
            }),
        })
    }

    /// The folder that it was built from.
    fn of_library(&self) -> Result<Option<Archive>> {
        let library = Path::new(&self.selector);
        let source = SourceFolder::at(library.with_extension("")).filter(|it| it.yields(library));
        let Some(source) = source else {
            return Ok(None);
        };
        let folder = source.absolute();
        let mut files = BTreeSet::from_iter(build::inputs(&source));
        files.insert(folder.join("Cargo.lock"));
        files.retain(|it| it.starts_with(&folder) && it.is_file());
        Ok(Some(Archive {
            launch: None,
            files: read(&files, &folder, |_| false)?,
        }))
    }

    /// For an earlier program, the real paths of the folder that it had, and of today's copy.
    pub fn folder_and_copy(&self) -> Option<(&Path, &Path)> {
        let launch = self.kept.as_ref()?.launch.as_ref()?;
        Some((&launch.folder, &self.recipe.as_ref()?.folder))
    }

    /// An earlier program, laid out in a new folder below `temporary`. An error says why it cannot
    /// play.
    pub(super) fn laid_out(self, archive: Archive, temporary: &Path) -> Result<Self> {
        let root = tempfile::tempdir_in(temporary)?.keep();
        let launch = archive.launch.as_ref().context("its code is not stored")?;
        let places = archive
            .files
            .iter()
            .map(KeptFile::place)
            .collect::<Result<Vec<_>>>()?;
        let depth = places.iter().map(|(ups, _)| *ups).max().unwrap_or(0);
        let folder = root.join(PathBuf::from_iter(vec!["in"; depth]));
        fs::create_dir_all(&folder)?;
        let (folder, root) = (folder.canonicalize()?, root.canonicalize()?);
        let mut command = launch.command.clone();
        for (file, (ups, rest)) in archive.files.iter().zip(&places) {
            let from = |folder: &Path| folder.ancestors().nth(*ups).unwrap_or(folder).join(rest);
            write(file, &from(&folder))?;
            command = command.replace(
                &*from(&launch.folder).to_string_lossy(),
                &from(&folder).to_string_lossy(),
            );
        }
        // Installed packages are no part of a version, so it gets today's.
        #[cfg(unix)]
        for packages in fs::read_dir(&launch.folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path())
        {
            if packages.ends_with("node_modules") || packages.join("pyvenv.cfg").exists() {
                let _ = std::os::unix::fs::symlink(&packages, folder.join(file_name(&packages)));
            }
        }
        let recipe = match &launch.manifest {
            Some(name) => Recipe::read(&folder.join(file_name(name.as_ref())))?,
            None => Recipe::typed("")?,
        };
        let recipe = Recipe {
            command,
            build: None,
            folder,
            ..recipe
        };
        let laid_out = program::solver(self.name.clone(), self.selector.clone(), recipe)?;
        let mut own = laid_out.files.iter().filter(|it| is_own(it));
        if let Some(stray) =
            own.find(|it| !it.file.canonicalize().is_ok_and(|it| it.starts_with(&root)))
        {
            bail!(
                "it names {}, which may have changed since",
                stray.file.display()
            );
        }
        Ok(Self {
            source: laid_out.source,
            files: laid_out.files,
            program: laid_out.program,
            recipe: laid_out.recipe,
            kept: Some(Arc::new(archive)),
            ..self
        })
    }
}

/// Whether a file is the author's, and not an installed interpreter.
fn is_own(file: &Pinned) -> bool {
    file.name.is_some() || !is_installed(&file.file)
}

fn read(
    files: &BTreeSet<PathBuf>,
    folder: &Path,
    is_built: impl Fn(&Path) -> bool,
) -> Result<Vec<KeptFile>> {
    let size: u64 = files.iter().flat_map(fs::metadata).map(|it| it.len()).sum();
    ensure!(
        size <= LARGEST,
        "its files take over {}",
        wording::exact_memory(LARGEST)
    );
    let keep = |file: &PathBuf| {
        // Only the last part may be a link, which is kept as what it leads to.
        let file = &file
            .with_file_name("")
            .canonicalize()?
            .join(file.file_name().unwrap_or_default());
        let folder = folder.canonicalize()?;
        let mut above = folder.ancestors().enumerate();
        let found = above.find_map(|(ups, above)| Some((ups, file.strip_prefix(above).ok()?)));
        let (ups, rest) =
            found.with_context(|| format!("{} is on another drive", file.display()))?;
        let parts = Vec::from_iter(rest.iter().map(|it| it.to_string_lossy()));
        #[cfg(unix)]
        let is_executable = std::os::unix::fs::MetadataExt::mode(&file.metadata()?) & 0o100 != 0;
        #[cfg(not(unix))]
        let is_executable = false;
        Ok(KeptFile {
            path: "../".repeat(ups) + &parts.join("/"),
            bytes: fs::read(file).with_context(|| format!("cannot read {}", file.display()))?,
            is_built: is_built(file),
            is_executable,
        })
    };
    files.iter().map(keep).collect()
}

/// Writes a stored file, with its folders.
pub fn write(file: &KeptFile, path: &Path) -> Result<()> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if file.is_executable { 0o777 } else { 0o666 },
    );
    let made = fs::create_dir_all(path.with_file_name(""));
    let opened = made.and_then(|()| options.write(true).create_new(true).open(path));
    let written = opened.and_then(|mut it| std::io::Write::write_all(&mut it, &file.bytes));
    written.with_context(|| format!("cannot write {}", path.display()))
}
