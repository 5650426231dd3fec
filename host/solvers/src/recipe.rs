//! How a program is built and started, as a TOML file, a source file or a typed command says.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_model::real_path::RealPath;
use boardbench_model::text;
use boardbench_package::FilesKey;
use boardbench_package::folder::{file_name, own_folder};
use boardbench_package::language::Language;

use super::contest_build::source_file_commands;
use super::manifest::{self, Manifest};

#[derive(Clone)]
pub struct Recipe {
    pub command: String,
    pub build: Option<String>,
    pub files: Option<FilesKey>,
    /// The variables that its `env` key names.
    pub variables: Vec<String>,
    /// The real path of the folder in which both commands run.
    pub folder: PathBuf,
    /// Whether all of that folder is the program's.
    pub has_own_folder: bool,
    /// The name of its TOML file in that folder.
    pub manifest: Option<String>,
    /// What tells it from the other programs in its folder.
    pub key: String,
    /// The real path of the plugins folder, if it lies there. It may then be anyone's work.
    pub among_plugins: Option<PathBuf>,
}

impl Recipe {
    /// The recipe of `exec:COMMAND`.
    pub fn typed(line: &str) -> Result<Self> {
        Ok(Self {
            command: line.to_owned(),
            build: None,
            files: None,
            variables: Vec::new(),
            folder: real_folder(Path::new("."))?,
            has_own_folder: false,
            manifest: None,
            key: line.to_owned(),
            among_plugins: None,
        })
    }

    /// The recipe of a TOML file or a source file.
    pub fn read(file: &Path, plugins: &Path) -> Result<Self> {
        let name = file_name(file);
        let folder = real_folder(&Path::new(".").join(file).with_file_name(""))?;
        if text::is_toml(file) {
            return Ok(Self {
                has_own_folder: own_folder(&folder.join(&name)).is_some(),
                among_plugins: plugins_around(file, plugins),
                ..Self::of_manifest(manifest::read(file, &name)?, name, folder)
            });
        }
        let language = Language::of(file).with_context(Language::advice)?;
        let commands = source_file_commands(language, &folder, &name)?;
        Ok(Self {
            build: commands.build,
            folder,
            key: name,
            ..Self::typed(&commands.run)?
        })
    }

    /// The recipe of a TOML file called `name` that shares `folder` with other things.
    pub fn of_manifest(manifest: Manifest, name: String, folder: PathBuf) -> Self {
        Self {
            command: manifest.command,
            build: manifest.build,
            files: manifest.files,
            variables: manifest.variables,
            folder,
            has_own_folder: false,
            manifest: Some(name.clone()),
            key: name,
            among_plugins: None,
        }
    }
}

/// The real path of the plugins folder, if a TOML file lies in it or in one of its folders. A folder
/// in which the user works is never taken for somebody else's.
pub fn plugins_around(file: &Path, plugins: &Path) -> Option<PathBuf> {
    let plugins = real_folder(plugins).ok()?;
    let file = path::absolute(file).ok()?;
    let mut above = file.ancestors().skip(1).take(2).flat_map(real_folder);
    let folder = real_folder(file.parent()?).ok()?;
    let is_users = real_folder(Path::new(".")).is_ok_and(|here| here == folder);
    (!is_users && above.any(|folder| folder == plugins)).then_some(plugins)
}

/// A folder's real path, or an error that names it.
pub fn real_folder(folder: &Path) -> Result<PathBuf> {
    let real = folder.real_path();
    real.with_context(|| format!("cannot read {}", folder.display()))
}
