//! Sends a solver to another machine, which then plays the same version or none.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{LibraryCache, Solver, Source};
use boardbench_play::Code;

impl Solver {
    /// A library, or an earlier program's files, are copied into `folder`, which the other machine
    /// must see.
    pub fn pack(&self, folder: &Path) -> Result<()> {
        let copy = self.copy_in(folder);
        let written = match (&self.source, &self.kept) {
            (Source::Ready(Code::Library(library)), _) => fs::copy(library, &copy).map(drop),
            (_, Some(archive)) => fs::write(&copy, postcard::to_stdvec(archive)?),
            _ => Ok(()),
        };
        written.with_context(|| format!("cannot write {}", copy.display()))
    }

    pub fn unpack(mut self, folder: &Path, libraries: &LibraryCache) -> Result<Self> {
        let copy = self.copy_in(folder);
        let read = || fs::read(&copy).with_context(|| format!("cannot read {}", copy.display()));
        match self.source {
            Source::Ready(Code::Library(_)) => {
                let (name, selector) = (self.name.clone(), self.selector.clone());
                let own = libraries.take_library(name, selector, &read()?)?;
                (self.hash, self.source) = (own.hash, own.source);
            }
            Source::Ready(Code::Program(_)) if copy.exists() => {
                return self.laid_out(postcard::from_bytes(&read()?)?, libraries.folder());
            }
            _ => self.files.iter_mut().for_each(|file| file.stamp_again()),
        }
        Ok(self)
    }

    fn copy_in(&self, folder: &Path) -> PathBuf {
        folder.join(self.hash.to_string())
    }
}
