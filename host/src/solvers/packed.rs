//! Sends a solver to another machine, which then plays the same version or none.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{LibraryCache, Solver, Source};
use crate::play::Code;

impl Solver {
    /// A library is copied into `folder`, which the other machine must see under the same path.
    pub fn pack(&self, folder: &Path) -> Result<Self> {
        ensure!(
            !self.is_unpacked,
            "an earlier version of {} cannot be sent to other machines; restore it first",
            self.name
        );
        let mut packed = self.clone();
        if let Source::Ready(Code::Library(library)) = &mut packed.source {
            let copy = folder.join(self.hash.to_string());
            fs::copy(&library, &copy)
                .with_context(|| format!("cannot write {}", copy.display()))?;
            *library = copy;
        }
        Ok(packed)
    }

    pub fn unpack(mut self, libraries: &LibraryCache) -> Result<Self> {
        if let Source::Ready(Code::Library(copy)) = &self.source {
            let bytes =
                fs::read(copy).with_context(|| format!("cannot read {}", copy.display()))?;
            let own = libraries.take_library(self.name.clone(), self.selector.clone(), &bytes)?;
            (self.hash, self.source) = (own.hash, own.source);
        }
        self.files.iter_mut().for_each(|file| file.stamp_again());
        Ok(self)
    }
}
