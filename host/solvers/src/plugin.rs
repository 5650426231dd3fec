//! The rules that say which files a plugin is made of. Its library lies in the folder of its copy, in
//! which it also runs, so it finds its data and the libraries of `$ORIGIN` there.

use std::path::{Path, PathBuf};

use anyhow::Result;
use boardbench_package::build::BuildNote;
use boardbench_package::folder::{file_name, is_shared};
use boardbench_package::{FileList, FolderRules, Hashes, Package, PackageFile};

use super::draft::Draft;
use super::library;
use super::listing::never_a_solvers;
use super::recipe::real_folder;
use super::source_folder::{SUPPORT_FOLDER, SourceFolder};

/// The real path of the folder that a library has to itself, as `NAME/NAME.so` does.
pub fn own_folder(library: &Path) -> Option<PathBuf> {
    let folder = real_folder(&Path::new(".").join(library).with_file_name("")).ok()?;
    (folder.file_name() == library.file_stem() && !is_shared(&folder)).then_some(folder)
}

/// The real path of the folder that a library's files are listed from.
pub fn folder_of(library: &Path) -> Result<PathBuf> {
    real_folder(&Path::new(".").join(library).with_file_name(""))
}

/// A plugin that is a library with no source.
pub fn of_library(path: &Path, hashes: &mut Hashes) -> Result<Draft> {
    let bytes = library::read(path)?;
    Ok(with_library(
        list_beside(path)?.hash(hashes)?,
        &file_name(path),
        bytes,
    ))
}

/// What a library brings with it: all of its own folder if it has one, and else the libraries beside it that it links to.
pub fn list_beside(path: &Path) -> Result<FileList> {
    let folder = folder_of(path)?;
    let mut list = FileList::new(&folder, FolderRules::Solver, never_a_solvers(&folder));
    if own_folder(path).is_some() {
        list.add_folder(&folder, Some(&folder))?;
    }
    for linked in linked_beside(path) {
        list.add_file(&folder.join(file_name(&linked)))?;
    }
    Ok(list)
}

/// The files of a source folder, with what its last build read elsewhere. The library is not among
/// them, since it is written beside the folder.
pub fn list_source(source: &SourceFolder, note: &BuildNote) -> Result<FileList> {
    let folder = source.real();
    let mut list = FileList::new(&folder, FolderRules::Solver, never_a_solvers(&folder));
    list.add_folder(&folder, Some(&folder))?;
    list.add_version_files()?;
    // The plugin API in the support folder is written again wherever the source is restored.
    let is_ours = |path: &Path| path.iter().any(|part| part == SUPPORT_FOLDER);
    for input in note.own_inputs().filter(|input| !is_ours(input)) {
        list.add_file(input)?;
    }
    Ok(list)
}

/// A plugin of some files and a library.
pub fn with_library(mut package: Package, name: &str, bytes: Vec<u8>) -> Draft {
    let library = PackageFile {
        is_built: true,
        ..PackageFile::from_bytes(bytes, true)
    };
    package.files.insert(name.into(), library);
    Draft::of_plugin(package, name.to_owned())
}

/// A plugin that is nothing but a library.
pub fn alone(folder: &Path, bytes: Vec<u8>) -> Draft {
    with_library(Package::new(folder), &library::plain_name(&bytes), bytes)
}

/// The libraries in a plugin's folder that it links to, directly or through one another.
pub fn linked_beside(plugin: &Path) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = Vec::new();
    let mut unread = vec![plugin.to_owned()];
    while let Some(path) = unread.pop() {
        for name in library::linked_names(&library::read(&path).unwrap_or_default()) {
            let needed = plugin.with_file_name(name);
            if needed.is_file() && !found.iter().any(|known| is_same_library(known, &needed)) {
                found.push(needed.clone());
                unread.push(needed);
            }
        }
    }
    found
}

/// Whether two paths name one library. On Windows an import need not spell a name in the file's own case.
pub fn is_same_library(a: &Path, b: &Path) -> bool {
    a.as_os_str().eq_ignore_ascii_case(b)
}
