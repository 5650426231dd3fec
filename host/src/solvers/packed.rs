//! A solver written down, so that another machine plays the same version or none.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{LibraryCache, Solver, Source, pinned};
use crate::model::fingerprint::Fingerprint;
use crate::model::params::Params;
use crate::play::Code;

#[derive(Serialize, Deserialize)]
pub struct Packed {
    name: String,
    game: Option<String>,
    hash: Fingerprint,
    code: Option<Code>,
    selector: String,
    params: Params,
    /// A program's files by their content, since their times differ from machine to machine.
    files: Vec<(PathBuf, Fingerprint)>,
}

impl Solver {
    /// A library is copied into `folder`, which the other machine must see under the same path.
    pub fn pack(&self, folder: &Path) -> Result<Packed> {
        let code = match &self.source {
            Source::Ready(Code::Library(own)) => {
                let copy = folder.join(self.hash.to_string());
                if !copy.exists() {
                    fs::copy(own, &copy)
                        .with_context(|| format!("cannot write {}", copy.display()))?;
                }
                Some(Code::Library(copy))
            }
            Source::Ready(code) => Some(code.clone()),
            Source::Broken(_) | Source::Gone => None,
        };
        Ok(Packed {
            name: self.name.clone(),
            game: self.game.clone(),
            hash: self.hash,
            code,
            selector: self.selector.clone(),
            params: self.params.clone(),
            files: self
                .files
                .iter()
                .map(|it| (it.file.clone(), it.hash))
                .collect(),
        })
    }
}

impl Packed {
    pub fn unpack(self, libraries: &LibraryCache) -> Result<Solver> {
        let solver = match self.code {
            Some(Code::Library(copy)) => {
                let bytes =
                    fs::read(&copy).with_context(|| format!("cannot read {}", copy.display()))?;
                libraries.take_library(self.name, self.selector, &bytes)?
            }
            code => {
                let source = code.map_or(Source::Gone, Source::Ready);
                Solver::new(self.name, self.selector, self.hash, source)
            }
        };
        let pin = |(file, hash)| pinned::Pinned::expecting(file, hash);
        Ok(Solver {
            game: self.game,
            params: self.params,
            files: self.files.into_iter().map(pin).collect(),
            ..solver
        })
    }
}
