//! Turns a package into the files that the store keeps of it, and back.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_model::archive::{Archive, KeptFile, Launch, NotKept};
use boardbench_model::fingerprint::Fingerprint;

use super::copy::FileChanged;
use super::folder::file_name;
use super::hashes::Hashes;
use super::package::{Content, Package, PackageFile};
use super::place;

/// The most bytes that are kept of one version. Past that, its largest files are left out.
const MAX_KEPT: u64 = 256 << 20;

impl Package {
    /// The package as the store keeps it. Its files are read from `copy`, the folder that plays, if
    /// they lie there unchanged.
    pub fn archive(&self, mut launch: Launch, copy: Option<&Path>) -> Result<Archive> {
        let mut smallest_first: Vec<_> = self.files.iter().collect();
        smallest_first.sort_by_key(|(_, file)| file.size);
        let mut files = Vec::new();
        let mut total = 0;
        for (place, file) in smallest_first {
            // A script may need its `.env`, but such a file usually holds tokens.
            let may_be_secret = file_name(place).starts_with(".env");
            total += file.size;
            if total > MAX_KEPT || may_be_secret {
                launch.left_out.push(NotKept {
                    path: place::spell(place),
                    hash: file.hash,
                });
                continue;
            }
            let is_right = |bytes: &Vec<u8>| Fingerprint::of_bytes(bytes) == file.hash;
            let copied = copy.and_then(|folder| fs::read(folder.join(place)).ok());
            let bytes = copied
                .filter(is_right)
                .or_else(|| Some(file.read().ok()?.into_owned()).filter(is_right))
                .ok_or_else(|| FileChanged(self.folder.join(place)))?;
            files.push(KeptFile {
                path: place::spell(place),
                bytes,
                is_built: file.is_built,
                is_executable: file.is_executable,
            });
        }
        Ok(Archive {
            launch: Some(launch),
            files,
        })
    }

    /// The package of a stored version, whose folder was `launch.folder`. A file that is not
    /// stored is taken from there, if it is unchanged.
    pub fn from_archive(
        files: Vec<KeptFile>,
        launch: &Launch,
        hashes: &mut Hashes,
    ) -> Result<Self> {
        let mut package = Self::new(&launch.folder);
        for kept in files {
            let place = kept.place()?;
            let file = PackageFile {
                is_built: kept.is_built,
                ..PackageFile::from_bytes(kept.bytes, kept.is_executable)
            };
            package.files.insert(place, file);
        }
        for large in &launch.left_out {
            let place = large.place()?;
            let path: PathBuf = launch.folder.join(&place);
            let present = hashes.examine(&path).ok();
            let present = present.filter(|examined| examined.hash == large.hash);
            let size = present.map(|examined| examined.stamp.size);
            ensure!(
                size.is_some(),
                "{} is not stored, and has changed",
                large.path
            );
            let file = PackageFile {
                is_executable: super::list::is_executable(&path),
                content: Content::File(path),
                hash: large.hash,
                size: size.unwrap_or_default(),
                is_built: false,
            };
            package.files.insert(place, file);
        }
        Ok(package)
    }
}

/// Writes a stored file and the folders above it. It never replaces a file.
pub fn write_kept_file(file: &KeptFile, path: &Path) -> Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if file.is_executable { 0o777 } else { 0o666 },
    );
    fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| options.write(true).create_new(true).open(path))
        .and_then(|mut opened| opened.write_all(&file.bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}
