//! Puts a stored version's source back into its solver's folder, once what it replaces is in the store.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_model::archive::{Archive, KeptFile};
use boardbench_model::entrant::Version;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::real_path::RealPath;
use boardbench_model::text;
use boardbench_package::{place, write_kept_file};
use boardbench_solvers::{Candidate, Catalog, Preparer};
use boardbench_store::{NewVersion, Store, StoredVersion};

const NOTE: &str = "as it was before a restore";

/// What [`put_back`] has done. Paths are from the solver's folder.
pub struct PutBack {
    pub written: Vec<String>,
    /// The solver's files that the version did not have. They are left as they are.
    pub newer: Vec<String>,
    /// The version that holds all that was replaced, unless nothing was.
    pub replaced: Option<Version>,
}

/// Writes the `files` of a version over those of the `solver` on disk. Nothing is built or deleted.
pub fn put_back(
    files: &[KeptFile],
    solver: &Candidate,
    catalog: &Catalog,
    store: &Store,
) -> Result<PutBack> {
    let draft = Preparer::new(catalog).inspect(solver)?;
    let draft = draft.with_context(|| format!("{} has no files here", solver.name))?;
    let folder = &draft.package.folder;
    let present = draft.archive(None)?;

    let mut changes: Vec<(&KeptFile, PathBuf)> = Vec::new();
    let mut at_risk = Vec::new();
    for file in files {
        let place = file.place()?;
        // A store may be somebody else's, and must not choose where outside the folder we write.
        ensure!(
            place::levels_up(&place) == 0 || present.files.iter().any(|own| own.path == file.path),
            "{} lies outside the solver's folder, and is no longer one of its files",
            file.path
        );
        let path = folder.join(place);
        match read_if_there(&path)? {
            Some(bytes) if bytes == file.bytes => continue,
            Some(bytes) => at_risk.push(KeptFile {
                path: file.path.clone(),
                bytes,
                is_built: false,
                is_executable: file.is_executable,
            }),
            None => {}
        }
        changes.push((file, path));
    }
    let paths = present.source().map(|own| own.path.clone());
    let is_newer = |path: &String| files.iter().all(|file| file.path != *path);
    let newer = paths.filter(is_newer).collect();

    let replaced = if at_risk.is_empty() {
        None
    } else {
        Some(save(present, draft.version(), at_risk, solver, store)?)
    };
    for (file, path) in &changes {
        write(file, path)?;
    }
    Ok(PutBack {
        written: changes.iter().map(|(file, _)| file.path.clone()).collect(),
        newer,
        replaced,
    })
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    let bytes = path.exists().then(|| fs::read(path)).transpose();
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

/// The version that holds the files `at_risk`. That is the `present` one, whose hash is `hash`, if it
/// has played as it is now, or the latest if it has just that source. Otherwise its source
/// is stored as a version that has not played.
fn save(
    mut present: Archive,
    hash: Fingerprint,
    at_risk: Vec<KeptFile>,
    solver: &Candidate,
    store: &Store,
) -> Result<Version> {
    let name = solver.stored_name();
    let versions = store.versions(Some(name))?;
    let known = versions.iter().find(|stored| stored.version.hash == hash);
    // Just after a restore, the source is the latest version's, and what was built is another's.
    let latest = versions.iter().find(|stored| stored.is_latest);
    if let Some(StoredVersion { version, .. }) = known.or(latest)
        && let Some(archive) = store.archive(version)?
        && holds(&archive, &at_risk)
        && (known.is_some() || has_same_source(&archive, &present))
    {
        return Ok(version.clone());
    }
    let launch = present.launch.as_ref();
    let has_build = launch.is_none_or(|launch| launch.build.is_some() || launch.library.is_some());
    let can_play = known.is_none() && !has_build && holds(&present, &at_risk);
    let hash = if can_play {
        hash
    } else {
        // What was built may be of older source, so only the source is kept.
        let is_at_risk = |own: &KeptFile| at_risk.iter().any(|file| file.path == own.path);
        present
            .files
            .retain(|own| !own.is_built && !is_at_risk(own));
        present.files.extend(at_risk);
        present.files.sort_by(|a, b| a.path.cmp(&b.path));
        present.launch = None;
        let files = present.files.iter();
        Fingerprint::of(files.flat_map(|file| [file.path.as_bytes(), &file.bytes]))
    };
    let version = store.register(&NewVersion {
        name,
        hash,
        game: solver.game.as_deref(),
        kind: solver.origin.kind(),
        selector: &solver.origin.selector(),
        library: None,
        is_current: false,
    })?;
    store.keep_archive(&version, &present)?;
    store.set_note(&version, NOTE)?;
    Ok(version)
}

/// Whether the source in an archive has all these files, with the same content.
fn holds(archive: &Archive, files: &[KeptFile]) -> bool {
    files.iter().all(|file| {
        let mut kept = archive.source();
        kept.any(|kept| kept.path == file.path && kept.bytes == file.bytes)
    })
}

fn has_same_source(one: &Archive, other: &Archive) -> bool {
    let files = |archive| -> BTreeMap<_, _> {
        Archive::source(archive)
            .map(|file| (&file.path, &file.bytes))
            .collect()
    };
    files(one) == files(other)
}

/// Writes a file in one step. One that is there keeps its permissions, and a link stays a link.
fn write(file: &KeptFile, path: &Path) -> Result<()> {
    let Ok(real) = path.real_path() else {
        return write_kept_file(file, path);
    };
    let cannot_write = || format!("cannot write {}", path.display());
    let permissions = real.metadata().with_context(cannot_write)?.permissions();
    text::replace_file(&real, &file.bytes)?;
    fs::set_permissions(&real, permissions).with_context(cannot_write)
}
