//! Loads a DLL, and says which of its dependencies is missing if it cannot be loaded.
#![allow(unsafe_code)]

use std::error::Error;
use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};

use super::imports::imported_dlls;

/// Loads a DLL. Its dependencies are sought beside it, in the system's folders and on the `PATH`.
///
/// # Safety
///
/// This runs the constructors of the library and of its dependencies.
pub unsafe fn open_library(path: &Path) -> Result<libloading::Library> {
    // SAFETY: the caller accepts the constructors.
    let load =
        |path: &Path| unsafe { Library::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH) };
    let error = match load(path) {
        Ok(library) => return Ok(library.into()),
        Err(error) => error,
    };
    let is_missing = |name: &String| {
        // SAFETY: as above.
        load(&path.with_file_name(name)).is_err() && unsafe { Library::new(name) }.is_err()
    };
    let needed = imported_dlls(&fs::read(path).unwrap_or_default());
    Err(match needed.into_iter().find(is_missing) {
        Some(name) => anyhow!("it needs {name}, which cannot be loaded from beside it or the PATH"),
        None => anyhow!("{}", error.source().unwrap_or(&error)),
    })
}
