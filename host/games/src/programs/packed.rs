//! A game as a cluster's nodes get it, so that nothing the user does while a job waits can change it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::Text;
use boardbench_package::{Outside, Package};
use serde::{Deserialize, Serialize};

use super::copy::GameCopy;
use super::keys::Keys;
use super::listing::GameListing;
use super::settings::Settings;
use super::{Definition, ProgramGame};

#[derive(Serialize, Deserialize)]
pub struct PackedGame {
    file: PathBuf,
    /// The text of its `game.toml`.
    text: String,
    /// The real path of the user's folder.
    folder: PathBuf,
    /// The duplicate of its built copy.
    copy: PathBuf,
    version: Fingerprint,
    /// The variables that it is given, which must have the same values on a node.
    variables: Outside,
}

impl ProgramGame {
    /// Duplicates the game's built copy below `root`, a folder that the nodes see.
    pub fn pack(&self, root: &Path) -> Result<PackedGame> {
        let private = self
            .copy()?
            .private
            .as_ref()
            .context("the game is packed already")?;
        Ok(PackedGame {
            file: self.file.clone(),
            text: self.text.clone(),
            folder: self.package.folder.clone(),
            copy: private.duplicate(root)?,
            version: self.version,
            variables: Outside::of_variables(&self.variables),
        })
    }
}

impl PackedGame {
    pub fn unpack(mut self) -> Result<ProgramGame> {
        self.variables.require_unchanged()?;
        let text = Text::decode(self.file.display().to_string(), self.text.as_bytes())?;
        let keys = Keys::read(&text, &self.copy)?;
        let settings = Settings::new(&keys, &self.folder)?;
        let definition = Definition {
            listing: GameListing::new(&keys, &settings, &self.copy, false)?,
            text: self.text,
            folder: self.folder,
            keys,
            settings,
        };
        let package = Package::new(&definition.folder);
        let game = ProgramGame::new(
            &self.file,
            definition,
            package,
            self.version,
            self.variables.passed,
        );
        let _ = game.copy.set(Ok(GameCopy::at(self.copy)));
        Ok(game)
    }
}
