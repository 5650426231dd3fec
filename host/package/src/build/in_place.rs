//! Keeps a build in the user's own folder true to its source.
//!
//! The build tool knows what it reads, and we don't. So a build is skipped only if a compiler's own
//! list of inputs shows that nothing has changed. This module also covers what build tools miss: an
//! older file that was put back, and a file that is saved while the build runs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use boardbench_model::fingerprint::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::cache::CacheFolder;
use crate::folder::{BUILT, has_extension, is_binary, is_made_by_tools, write_if_changed};
use crate::hashes::{FileStamp, Hashes};
use crate::installed::{is_in_home_installation, is_installed};
use crate::list::FileList;
use crate::package::Package;

/// A file that changes during this many builds in a row is written by the build, and not by the user.
const MAX_ATTEMPTS: usize = 3;
/// An editor that writes a new file and then renames it is done within this time.
const SAVING_TIME: Duration = Duration::from_millis(50);
/// How far below a folder for builds its products lie, as in `target/release/build/NAME/out/FILE`.
const MAX_BUILD_FOLDER_DEPTH: usize = 6;

/// What is known of a package's last build. All its paths are absolute.
#[derive(Default, Serialize, Deserialize)]
pub struct BuildNote {
    /// The hash of the command, the compiler and the variables. `None` unless the build succeeded.
    settings: Option<Fingerprint>,
    /// The content of each file that the build depended on or made. `None` for one that was missing.
    contents: BTreeMap<PathBuf, Option<Fingerprint>>,
    report: BuildReport,
    /// When the last build that succeeded ended.
    finished: Option<SystemTime>,
    /// The files that the build wrote.
    products: BTreeSet<PathBuf>,
    /// The text files that every build writes anew, such as a log.
    rewritten: BTreeSet<PathBuf>,
}

/// What a build's tools have said of it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BuildReport {
    /// The files that the compiler read.
    pub inputs: BTreeSet<PathBuf>,
    /// The files that the compiler did not read, but without which the source would not build, such as
    /// the manifests of a Cargo workspace's other members.
    pub companions: BTreeSet<PathBuf>,
    /// Other paths that decide the result, but are no source: files that must stay missing, the
    /// user's global settings, and products that are not in the package's list.
    pub watched: BTreeSet<PathBuf>,
    /// Whether `inputs` has all of the source, so that none need be looked for.
    pub names_all_source: bool,
    /// Whether nothing else can change the result, so that the next build may be skipped.
    pub is_complete: bool,
}

impl BuildNote {
    /// The files that the compiler read and that are the user's, and not installed.
    pub fn own_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let inputs = self.report.inputs.iter();
        inputs
            .filter(|path| !is_installed(path) && !is_in_home_installation(path) && path.is_file())
    }

    /// The files that are kept with the source so that it builds again, but that cannot change what
    /// is built.
    pub fn companions(&self) -> impl Iterator<Item = &PathBuf> {
        self.report.companions.difference(&self.report.inputs)
    }

    /// Whether the last build succeeded, and no file was saved while it ran.
    pub fn is_settled(&self) -> bool {
        self.settings.is_some()
    }

    /// Whether any build has succeeded.
    pub fn has_finished(&self) -> bool {
        self.finished.is_some()
    }

    /// Whether the compiler's list has all of the source, so that none need be looked for.
    pub fn names_all_source(&self) -> bool {
        self.report.names_all_source
    }

    /// Marks the files of a package that a build has made.
    pub fn mark_products(&self, package: &mut Package) {
        for (place, file) in &mut package.files {
            let path = file.path().unwrap_or(place);
            let is_as_built = self.contents.get(path) == Some(&Some(file.hash));
            let lies_among_builds = || {
                let mut folders = path.ancestors().skip(1).take(place.iter().count() - 1);
                // A folder called `build` may hold source and data too.
                folders.any(|folder| {
                    folder.ends_with(BUILT)
                        || (is_made_by_tools(folder) && !folder.ends_with("build"))
                })
            };
            file.is_built = (self.products.contains(path) && is_as_built)
                || self.rewritten.contains(path)
                || lies_among_builds();
        }
    }
}

/// Whether a build has to run.
pub enum Need {
    /// No: nothing that it depends on has changed.
    UpToDate(Package),
    /// Nothing is known to have changed, but only the build tool can tell.
    Check,
    /// Something has changed, or it has never been built.
    Rebuild,
}

/// One package's build, from [`start`](Self::start) to [`finish`](Self::finish).
pub struct InPlaceBuild {
    cache: CacheFolder,
    note_file: PathBuf,
    note: BuildNote,
    running: Option<RunningBuild>,
    /// For each file, the number of builds during which it has changed.
    changes: BTreeMap<PathBuf, usize>,
}

/// The state of things as a build began.
struct RunningBuild {
    settings: Fingerprint,
    started: SystemTime,
    stamps: BTreeMap<PathBuf, FileStamp>,
    contents: BTreeMap<PathBuf, Option<Fingerprint>>,
    is_rebuild: bool,
}

impl InPlaceBuild {
    /// `name` tells the package from others in its folder.
    pub fn open(cache: &CacheFolder, name: &str) -> Self {
        let note_file = cache
            .path
            .join("builds")
            .join(Fingerprint::of([name]).short());
        let bytes = fs::read(&note_file).unwrap_or_default();
        Self {
            cache: cache.clone(),
            note: postcard::from_bytes(&bytes).unwrap_or_default(),
            note_file,
            running: None,
            changes: BTreeMap::new(),
        }
    }

    pub fn note(&self) -> &BuildNote {
        &self.note
    }

    /// Says whether the build has to run, and if so gets its files ready. `settings` is the hash of
    /// the command, the compiler and the variables.
    pub fn start(
        &mut self,
        settings: Fingerprint,
        list: &FileList,
        hashes: &mut Hashes,
    ) -> Result<Need> {
        let mut package = list.hash(hashes)?;
        let contents = contents(&package, self.note.contents.keys(), hashes);
        let is_rebuild = self.note.settings != Some(settings) || contents != self.note.contents;
        if !is_rebuild && self.note.report.is_complete {
            self.note.mark_products(&mut package);
            return Ok(Need::UpToDate(package));
        }
        if is_rebuild {
            self.touch_older_files(&contents);
        }
        // A build that fails or is killed may leave products that fit no source.
        self.note.settings = None;
        self.save()?;
        let stamp = |path: &PathBuf| Some((path.clone(), FileStamp::of(path).ok()?));
        self.running = Some(RunningBuild {
            settings,
            started: SystemTime::now(),
            stamps: contents.keys().filter_map(stamp).collect(),
            contents,
            is_rebuild,
        });
        Ok(if is_rebuild {
            Need::Rebuild
        } else {
            Need::Check
        })
    }

    /// Gives the present time to each changed file that was moved or copied into place with an older
    /// one. Tools such as make and Cargo would take it for unchanged.
    fn touch_older_files(&self, contents: &BTreeMap<PathBuf, Option<Fingerprint>>) {
        for (path, hash) in contents {
            let Ok(stamp) = FileStamp::of(path) else {
                continue;
            };
            let is_changed = self.note.contents.get(path) != Some(hash)
                || Some(stamp.changed) > self.note.finished;
            let is_older = Some(stamp.modified) <= self.note.finished
                || stamp.modified + SAVING_TIME < stamp.changed;
            let is_source =
                || self.note.report.inputs.contains(path) || crate::language::is_build_source(path);
            if is_changed && is_older && is_source() && !is_installed(path) {
                let opened = File::options()
                    .write(true)
                    .open(path)
                    .or_else(|_| File::open(path));
                let _ = opened.and_then(|file| file.set_modified(SystemTime::now()));
            }
        }
    }

    /// Notes what a build that failed has read, so that `--watch` follows those files.
    pub fn fail(&mut self, report: BuildReport) -> Result<()> {
        self.note.report.inputs.extend(report.inputs);
        self.save()
    }

    /// Notes a build that succeeded, and returns the package with what it made. `None` if a file was
    /// saved in mid-build, so that the build has to be started again.
    pub fn finish(
        &mut self,
        mut report: BuildReport,
        list: impl FnOnce(&BuildNote) -> Result<FileList>,
        hashes: &mut Hashes,
    ) -> Result<Option<Package>> {
        let running = self.running.take().expect("the build was started");
        if !running.is_rebuild {
            // A tool that found nothing to do has reported nothing.
            report.inputs.append(&mut self.note.report.inputs);
            report.companions.append(&mut self.note.report.companions);
            report.watched.append(&mut self.note.report.watched);
        }
        self.note.report = report;
        let mut package = list(&self.note)?.hash(hashes)?;
        let BuildReport {
            inputs, watched, ..
        } = &self.note.report;
        let contents = contents(&package, inputs.iter().chain(watched), hashes);
        let mut is_settled = true;
        let mut products = BTreeSet::new();
        for (path, hash) in &contents {
            let is_written = FileStamp::of(path).is_ok_and(|now| match running.stamps.get(path) {
                Some(before) => now != *before,
                None => now.changed > running.started,
            });
            if !is_written {
                let is_kept = self.note.contents.get(path) == Some(hash);
                products
                    .extend((is_kept && self.note.products.contains(path)).then(|| path.clone()));
            } else if is_product(path) {
                products.insert(path.clone());
            } else if running.contents.get(path) != Some(hash) && !path.ends_with("Cargo.lock") {
                let changes = self.changes.entry(path.clone()).or_default();
                *changes += 1;
                if *changes == MAX_ATTEMPTS {
                    self.note.rewritten.insert(path.clone());
                }
                is_settled &= self.note.rewritten.contains(path);
            }
        }
        self.note.finished = Some(SystemTime::now());
        self.note.products = products;
        self.note.contents = contents;
        self.note.settings = is_settled.then_some(running.settings);
        self.save()?;
        self.note.mark_products(&mut package);
        Ok(is_settled.then_some(package))
    }

    fn save(&self) -> Result<()> {
        // A path that is not Unicode cannot be saved. Such a package is built every time.
        let bytes = postcard::to_stdvec(&self.note).unwrap_or_default();
        write_if_changed(&self.note_file, &bytes).with_context(|| self.cache.error())
    }
}

/// The present content of a package's files and of some `others`, by their paths.
fn contents<'a>(
    package: &Package,
    others: impl Iterator<Item = &'a PathBuf>,
    hashes: &mut Hashes,
) -> BTreeMap<PathBuf, Option<Fingerprint>> {
    let files = package.files.values();
    let mut contents: BTreeMap<_, _> = files
        .filter_map(|file| Some((file.path()?.to_owned(), Some(file.hash))))
        .collect();
    for path in others {
        contents
            .entry(path.clone())
            .or_insert_with(|| hashes.of(path));
    }
    contents
}

/// Whether a file that was written during a build is surely the build's work, and not an editor's.
fn is_product(path: &Path) -> bool {
    let is_for_builds = |folder: &Path| {
        folder.ends_with(BUILT) || folder.ends_with("obj") || folder.join("CACHEDIR.TAG").exists()
    };
    let name = crate::folder::file_name(path);
    is_binary(path)
        || has_extension(path, &["a", "d", "jar", "pdb", "rlib"])
        || crate::language::CSHARP.is_module(name.as_ref())
        || path
            .ancestors()
            .skip(1)
            .take(MAX_BUILD_FOLDER_DEPTH)
            .any(is_for_builds)
}
