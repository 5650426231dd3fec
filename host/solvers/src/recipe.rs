//! How a program is built and started, as a TOML file, a source file or a typed command says.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use super::manifest;
use boardbench_model::text;
use boardbench_package::folder::file_name;
use boardbench_package::toolchain::{BUILT, Language};
use boardbench_package::tree::FilesKey;

#[derive(Clone)]
pub struct Recipe {
    pub command: String,
    pub build: Option<String>,
    pub files: Option<FilesKey>,
    /// The absolute path at which both commands run.
    pub folder: PathBuf,
    /// The absolute path of its TOML file.
    pub manifest: Option<PathBuf>,
    /// The name of its TOML file or source file, which tells it from others in its folder.
    pub file_name: String,
}

impl Recipe {
    pub fn typed(line: &str) -> Result<Self> {
        Ok(Self {
            command: line.to_owned(),
            build: None,
            files: None,
            folder: path::absolute(".")?,
            manifest: None,
            file_name: String::new(),
        })
    }

    /// Of a TOML file or a source file.
    pub fn read(file: &Path) -> Result<Self> {
        let (whole, file_name) = (path::absolute(file)?, file_name(file));
        let folder = whole.parent().unwrap_or(&whole).to_owned();
        if text::is_toml(file) {
            let manifest = manifest::read(file, &file_name)?;
            return Ok(Self {
                command: manifest.command,
                build: manifest.build,
                files: manifest.files,
                folder,
                manifest: Some(whole),
                file_name,
            });
        }
        let language = Language::of(file).with_context(Language::advice)?;
        let commands = language.commands(&folder, &file_name, &format!("{BUILT}/{file_name}"));
        Ok(Self {
            command: commands.run,
            build: commands.build,
            files: None,
            folder,
            manifest: None,
            file_name,
        })
    }
}
