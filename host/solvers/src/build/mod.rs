//! Builds the user's own solvers where they lie, before every run.

mod cargo;
mod cc;
mod csharp;
mod debug;
mod program;
mod python;
mod support;

use anyhow::{Result, ensure};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Failure;
use boardbench_package::build::{BuildReport, InPlaceBuild, Need, toolchain};
use boardbench_package::folder::{file_name, write_if_changed};
use boardbench_package::language::CSHARP;
use boardbench_package::{CacheError, Hashes, Package, environment};
use boardbench_sandbox::interrupt;

pub use cargo::cargo_program;
pub use program::{inspect_program, program, program_files};
pub use support::SupportFolder;

use super::catalog::Candidate;
use super::draft::Draft;
use super::origin::Origin;
use super::preparer::Preparer;
use super::source_folder::{BuildTool, SourceFolder};
use super::{library, plugin};

/// The name of a source folder's build among those of its folder.
const BUILD_NAME: &str = "plugin";

/// What a compiler has made of one folder.
struct Compiled {
    /// The library's bytes, or why there is none.
    library: Result<Vec<u8>>,
    report: BuildReport,
}

/// A source folder whose build has not settled yet.
struct PendingBuild<'a> {
    /// Its place among the candidates.
    index: usize,
    folder: &'a SourceFolder,
    build: InPlaceBuild,
    hashes: Hashes,
    /// Whether something is known to have changed since its last build.
    has_changed: bool,
}

/// Builds those of some candidates that are source folders and may be built. Each gets its result at
/// its own index. They are built together, since Cargo can build a workspace's members in one call.
pub fn source_folders(
    preparer: &Preparer,
    candidates: &[Candidate],
) -> Result<Vec<Option<Result<Draft>>>> {
    let mut results: Vec<_> = candidates.iter().map(|_| None).collect();
    let mut pending: Vec<PendingBuild<'_>> = Vec::new();
    let mut support = None;
    for (index, candidate) in candidates.iter().enumerate() {
        if let Origin::SourceFolder(folder) = &candidate.origin
            && preparer.consent.covers(&folder.path)
            && pending.iter().all(|other| other.folder != folder)
        {
            if support.is_none() {
                support = Some(SupportFolder::open(&preparer.plugins, preparer.cache())?);
            }
            preparer.consent.remember(&folder.path)?;
            let cache = preparer.cache_for(&folder.real())?;
            pending.push(PendingBuild {
                index,
                folder,
                build: InPlaceBuild::open(&cache, BUILD_NAME),
                hashes: cache.hashes(),
                has_changed: false,
            });
        }
    }
    let Some(support) = support else {
        return Ok(results);
    };
    while !pending.is_empty() {
        pending.retain_mut(|pending| {
            results[pending.index] = pending.start().transpose();
            results[pending.index].is_none()
        });
        let compiled = compile(&support, &pending);
        ensure!(!interrupt::requested(), "the build was interrupted");
        for (pending, compiled) in pending.iter_mut().zip(compiled) {
            results[pending.index] = pending.finish(compiled).transpose();
        }
        pending.retain(|pending| results[pending.index].is_none());
    }
    Ok(results)
}

impl PendingBuild<'_> {
    /// The plugin, if it is up to date. Otherwise it has to be compiled.
    fn start(&mut self) -> Result<Option<Draft>> {
        let compilers = match self.folder.tool {
            BuildTool::Cargo => vec!["cargo".to_owned()],
            BuildTool::Cc => cc::compilers(),
            BuildTool::Csharp => CSHARP.compilers.iter().map(|&name| name.into()).collect(),
        };
        let settings = Fingerprint::of([
            toolchain::hash(&compilers, &mut self.hashes).0,
            environment::hash(&environment::heeded_by_compilers()).0,
        ]);
        let list = plugin::list_source(self.folder, self.build.note())?;
        let need = self.build.start(settings, &list, &mut self.hashes)?;
        self.has_changed = matches!(need, Need::Rebuild);
        match need {
            Need::UpToDate(package) => Ok(Some(
                self.draft(package, library::read(&self.folder.library)?),
            )),
            Need::Check | Need::Rebuild => Ok(None),
        }
    }

    /// The plugin, unless a file was saved in mid-build and it has to be compiled again.
    fn finish(
        &mut self,
        Compiled {
            library,
            mut report,
        }: Compiled,
    ) -> Result<Option<Draft>> {
        let bytes = match library {
            Ok(bytes) => bytes,
            Err(error) => {
                self.build.fail(report)?;
                return Err(failed(&self.folder.name, error));
            }
        };
        write_if_changed(&self.folder.library, &bytes)?;
        report
            .watched
            .insert(std::path::absolute(&self.folder.library)?);
        let list = |note: &_| plugin::list_source(self.folder, note);
        let package = self.build.finish(report, list, &mut self.hashes)?;
        Ok(package.map(|package| self.draft(package, bytes)))
    }

    fn draft(&self, package: Package, library: Vec<u8>) -> Draft {
        plugin::with_library(package, &file_name(&self.folder.library), library)
            .with_companions(self.build.note())
    }
}

/// Compiles each folder, and returns the results in the same order.
fn compile(support: &SupportFolder, pending: &[PendingBuild<'_>]) -> Vec<Compiled> {
    let mut results: Vec<Option<Compiled>> = pending.iter().map(|_| None).collect();
    for index in 0..pending.len() {
        if results[index].is_some() || interrupt::requested() {
            continue;
        }
        let folder = pending[index].folder;
        if folder.tool != BuildTool::Cargo {
            announce([&pending[index]]);
            results[index] = Some(match folder.tool {
                BuildTool::Csharp => csharp::build(folder),
                _ => cc::build(support, folder),
            });
            continue;
        }
        match cargo::build_first(support, &pending[index..]) {
            Ok(members) => {
                for (offset, compiled) in members {
                    results[index + offset] = Some(compiled);
                }
            }
            Err(error) => {
                results[index] = Some(Compiled {
                    library: Err(error),
                    report: BuildReport::default(),
                });
            }
        }
    }
    results.into_iter().flatten().collect()
}

/// Says which folders are being built, but not those for which a tool is only asked whether any is.
fn announce<'a>(builds: impl IntoIterator<Item = &'a PendingBuild<'a>>) {
    let changed = builds.into_iter().filter(|build| build.has_changed);
    let names: Vec<&str> = changed.map(|build| build.folder.name.as_str()).collect();
    if !names.is_empty() {
        log::info!("Building {}", names.join(", "));
    }
}

/// The error of a build as its solver's failure, unless it is the machine's fault.
fn failed(name: &str, error: anyhow::Error) -> anyhow::Error {
    if error.is::<CacheError>() || interrupt::requested() {
        return error;
    }
    log::warn!("{name} could not be built");
    Failure::to_build(error).into()
}

/// A source folder's files as they are now, with the library that is there.
pub fn inspect_source_folder(preparer: &Preparer, folder: &SourceFolder) -> Result<Draft> {
    let cache = preparer.cache_for(&folder.real())?;
    let build = InPlaceBuild::open(&cache, BUILD_NAME);
    let mut package = plugin::list_source(folder, build.note())?.hash(&mut cache.hashes())?;
    build.note().mark_products(&mut package);
    let bytes = folder
        .present_library()
        .map(|path| library::read(&path))
        .transpose()?;
    let draft = plugin::with_library(
        package,
        &file_name(&folder.library),
        bytes.unwrap_or_default(),
    );
    Ok(draft.with_companions(build.note()))
}

/// The paths of a source folder's files, and of all that its last build read.
pub fn source_folder_files(
    preparer: &Preparer,
    folder: &SourceFolder,
) -> Result<Vec<std::path::PathBuf>> {
    let build = InPlaceBuild::open(&preparer.cache_for(&folder.real())?, BUILD_NAME);
    Ok(plugin::list_source(folder, build.note())?
        .files
        .into_values()
        .collect())
}
