//! The DLLs that a Windows plugin needs and that lie beside it. They go wherever the plugin is
//! copied, and are not solvers themselves. Libraries of other systems have none.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::library;
use boardbench_play::imported_dlls;

/// The files in a library's folder that it needs, directly or through one another.
pub fn beside(plugin: &Path) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = Vec::new();
    let mut unread = Vec::from_iter(cfg!(windows).then(|| plugin.to_owned()));
    while let Some(path) = unread.pop() {
        for name in imported_dlls(&library::read(&path).unwrap_or_default()) {
            let needed = plugin.with_file_name(name);
            if needed.is_file() && !found.iter().any(|known| is_same(known, &needed)) {
                found.push(needed.clone());
                unread.push(needed);
            }
        }
    }
    found
}

/// An import need not spell a name in the file's own case.
pub fn is_same(a: &Path, b: &Path) -> bool {
    a.as_os_str().eq_ignore_ascii_case(b)
}

pub fn copy_beside(plugin: &Path, copy: &Path) -> Result<()> {
    let copied = beside(plugin).iter().try_for_each(|needed| {
        let name = needed.file_name().unwrap_or_default();
        fs::write(copy.with_file_name(name), fs::read(needed)?)
    });
    copied.with_context(|| format!("cannot copy the DLLs that {} needs", plugin.display()))
}
