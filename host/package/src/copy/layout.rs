//! Where each file and link of a copy goes, and the writing of them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_model::fingerprint::Fingerprint;

use super::inventory::Inventory;
use super::{CopyRequest, FileChanged};
use crate::cache::CacheFolder;
use crate::folder::entries;
use crate::package::{Content, PackageFile};
use crate::place;

/// A file of this size is shared between copies even if a program could write to it. That spoils
/// every copy that shares it, which the next run notices and mends.
const LARGE_FILE: u64 = 1 << 20;

/// Stands for a copy's root while its paths are worked out.
const ROOT: &str = "root";

pub struct CopyLayout<'a> {
    pub request: &'a CopyRequest<'a>,
    /// The package's folder, from the copy's root.
    folder: PathBuf,
    /// The real path that each link leads to, by the link's path from the copy's root.
    links: BTreeMap<PathBuf, PathBuf>,
}

impl<'a> CopyLayout<'a> {
    pub fn of(request: &'a CopyRequest<'a>) -> Self {
        let package = request.package;
        let link_places = request.links.iter().map(|(place, _)| place);
        let places = package
            .files
            .keys()
            .chain(&package.folders)
            .chain(link_places);
        let levels = places.map(|place| place::levels_up(place)).max();
        let mut layout = Self {
            request,
            folder: place::folder_below("".as_ref(), &package.folder, levels.unwrap_or(0).max(1)),
            links: BTreeMap::new(),
        };
        let own_places = package.files.keys().chain(&package.folders);
        let mut taken = BTreeSet::new();
        for path in own_places
            .map(|place| layout.path_of(place))
            .chain([layout.folder.clone()])
        {
            taken.extend(path.ancestors().map(Path::to_owned));
        }
        for (place, target) in &request.links {
            layout.add_link(layout.path_of(place), target, &taken);
        }
        layout
    }

    /// The path of a place from the copy's root.
    fn path_of(&self, place: &Path) -> PathBuf {
        let path = place::normalise(&Path::new(ROOT).join(&self.folder).join(place));
        path.strip_prefix(ROOT).unwrap_or(&path).to_owned()
    }

    /// Where the copy has a folder of its own, what the target holds is linked piece by piece.
    fn add_link(&mut self, path: PathBuf, target: &Path, taken: &BTreeSet<PathBuf>) {
        if path.ancestors().any(|above| self.links.contains_key(above)) {
            return;
        }
        if !taken.contains(&path) {
            self.links.retain(|other, _| !other.starts_with(&path));
            self.links.insert(path, target.to_owned());
            return;
        }
        let is_file = |place: &PathBuf| self.path_of(place) == path;
        if !self.request.package.files.keys().any(is_file) {
            for inner in fs::read_dir(target).into_iter().flatten().flatten() {
                self.add_link(path.join(inner.file_name()), &inner.path(), taken);
            }
        }
    }

    pub fn folder_below(&self, root: &Path) -> PathBuf {
        root.join(&self.folder)
    }

    /// The hash of all that decides what the copy holds.
    pub fn key(&self) -> Fingerprint {
        let bytes = |path: &Path| path.as_os_str().as_encoded_bytes().to_vec();
        let request = self.request;
        let mut parts = vec![bytes(&self.folder), vec![u8::from(request.is_writable)]];
        parts.push(request.owner.into());
        parts.extend(request.build.map(|(hash, _)| hash.0.to_vec()));
        for (place, file) in &request.package.files {
            parts.extend([
                bytes(place),
                file.hash.0.to_vec(),
                vec![u8::from(file.is_executable)],
            ]);
        }
        parts.extend(request.package.folders.iter().map(|place| bytes(place)));
        for (path, target) in &self.links {
            parts.extend([bytes(path), bytes(target)]);
        }
        Fingerprint::of(parts)
    }

    /// Writes the copy below `root`. Returns the files that other copies may share, with their hashes.
    pub fn write(&self, root: &Path, cache: &CacheFolder) -> Result<Vec<(PathBuf, Fingerprint)>> {
        let package = self.request.package;
        let folders = package.folders.iter().map(|place| self.path_of(place));
        for folder in folders.chain([self.folder.clone()]) {
            fs::create_dir_all(root.join(folder)).with_context(|| cache.error())?;
        }
        let shareable = self.shareable_files(cache);
        let mut written = Vec::new();
        for (place, file) in &package.files {
            let path = root.join(self.path_of(place));
            fs::create_dir_all(path.with_file_name("")).with_context(|| cache.error())?;
            let twin = shareable
                .get(&file.hash)
                .filter(|twin| has_mode_of(twin, file));
            if twin.is_none_or(|twin| fs::hard_link(twin, &path).is_err()) {
                write_file(file, &path, cache)?;
            }
            // A build may have changed any file by the time that the inventory is taken.
            if self.request.build.is_none() {
                written.push((path, file.hash));
            }
        }
        for (path, target) in &self.links {
            let path = root.join(path);
            let linked = fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| super::link(target, &path));
            if let Err(error) = linked {
                let target = target.display();
                log::warn!("a solver can reach {target} only by that full path: {error}");
            }
        }
        Ok(written)
    }

    /// The files of other copies that this one may share by a hard link, by their hashes.
    fn shareable_files(&self, cache: &CacheFolder) -> HashMap<Fingerprint, PathBuf> {
        let mut files = HashMap::new();
        if self.request.build.is_some() {
            return files;
        }
        let is_large = |path: &Path| path.metadata().is_ok_and(|found| found.len() >= LARGE_FILE);
        for home in entries(&cache.path.join("copies")).unwrap_or_default() {
            if let Some(other) = Inventory::read(&home) {
                let is_safe = !other.is_writable && !self.request.is_writable;
                let root = home.join("files");
                files.extend(
                    other
                        .intact_files(&root)
                        .filter(|(_, path)| is_safe || is_large(path)),
                );
            }
        }
        files
    }
}

/// Writes one file of a copy, and makes sure that it has the content that was hashed.
fn write_file(file: &PackageFile, path: &Path, cache: &CacheFolder) -> Result<()> {
    match &file.content {
        Content::Bytes(bytes) => fs::write(path, bytes).with_context(|| cache.error())?,
        Content::File(original) => {
            let copied = fs::copy(original, path).and_then(|_| Fingerprint::of_file(path));
            if !original.exists() || copied.with_context(|| cache.error())? != file.hash {
                return Err(FileChanged(original.clone()).into());
            }
        }
    }
    set_mode(path, file.is_executable).with_context(|| cache.error())
}

#[cfg(unix)]
fn mode(is_executable: bool) -> u32 {
    if is_executable { 0o755 } else { 0o644 }
}

#[cfg(unix)]
fn set_mode(path: &Path, is_executable: bool) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    fs::set_permissions(path, fs::Permissions::from_mode(mode(is_executable)))
}

#[cfg(windows)]
fn set_mode(_path: &Path, _is_executable: bool) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
fn has_mode_of(path: &Path, file: &PackageFile) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata()
        .is_ok_and(|found| found.mode() & 0o777 == mode(file.is_executable))
}

#[cfg(windows)]
fn has_mode_of(_path: &Path, _file: &PackageFile) -> bool {
    true
}
