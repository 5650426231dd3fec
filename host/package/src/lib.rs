//! A *package* is a list of files, perhaps a build, and a command. Programs, plugins, entries and
//! games are all packages, and this crate is their one way to be listed, hashed, built, copied and
//! archived:
//!
//! 1. Plain rules give a [`FileList`]. No source is parsed to find files.
//! 2. Hashing the list gives a [`Package`], whose content is fixed from then on.
//! 3. The package plays from a [`PrivateCopy`] of just those files. So a file that the list lacks is
//!    not there, and the program fails where it would otherwise keep an outdated score.
//!
//! What a solver can read beyond its copy is either [installed](installed) or hashed as [`Outside`].

pub mod absolute;
mod archive;
pub mod build;
mod cache;
pub mod command_line;
mod copy;
mod draft_folder;
pub mod environment;
mod files_key;
pub mod folder;
mod hashes;
pub mod installed;
pub mod language;
mod list;
pub mod mentions;
pub mod named;
mod outside;
mod package;
pub mod place;
pub mod walk;

pub use archive::write_kept_file;
pub use cache::{Cache, CacheError, CacheFolder};
pub use copy::{BuildInCopy, CopyRequest, FileChanged, PrivateCopy};
pub use draft_folder::DraftFolder;
pub use files_key::FilesKey;
pub use hashes::{FileStamp, Hashes};
pub use list::{FileList, FolderRules};
pub use outside::{Outside, search_paths};
pub use package::{Content, Package, PackageFile};
