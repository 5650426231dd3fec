//! Builds Rust solvers: crates that stand alone, and members of a workspace around the plugins.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{BuildFolder, Built, announce, tool};
use crate::library;
use crate::source_folder::{BuildTool, SourceFolder};
use boardbench_package::dependencies::dependencies;

const METADATA: [&str; 4] = ["metadata", "--quiet", "--no-deps", "--format-version=1"];

/// What `cargo metadata` prints.
#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    manifest_path: PathBuf,
    targets: Vec<CargoTarget>,
}

#[derive(Deserialize)]
struct CargoTarget {
    name: String,
    kind: Vec<String>,
    crate_types: Vec<String>,
    src_path: PathBuf,
}

/// A line of `cargo build --message-format json`.
#[derive(Deserialize)]
struct Message {
    package_id: String,
    manifest_path: PathBuf,
    #[serde(default)]
    filenames: Vec<PathBuf>,
    message: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: String,
}

impl Package {
    fn is_in(&self, folder: &SourceFolder) -> bool {
        let manifest = folder.path.join("Cargo.toml").canonicalize().ok();
        folder.tool == BuildTool::Cargo && self.manifest_path.canonicalize().ok() == manifest
    }

    /// The arguments that select its dynamic library.
    fn library_arguments(&self) -> Option<Vec<&str>> {
        let is_dynamic = |it: &&CargoTarget| it.crate_types.iter().any(|kind| kind == "cdylib");
        let target = self.targets.iter().find(is_dynamic)?;
        Some(match target.kind.iter().any(|kind| kind == "example") {
            true => vec!["--package", &self.id, "--example", &target.name],
            false => vec!["--package", &self.id, "--lib"],
        })
    }
}

/// The name of the program that starts in a source file, if the package has one.
pub fn cargo_program(manifest: &Path, source: &Path) -> Option<String> {
    let mut cargo = Command::new("cargo");
    let output = tool::output(cargo.args(METADATA).arg("--manifest-path").arg(manifest)).ok()?;
    let workspace: Workspace = serde_json::from_slice(&output.stdout).ok()?;
    let mut targets = workspace.packages.into_iter().flat_map(|it| it.targets);
    let is_meant = |it: &CargoTarget| {
        it.kind == ["bin"] && it.src_path.canonicalize().ok() == source.canonicalize().ok()
    };
    Some(targets.find(is_meant)?.name)
}

/// Builds the first folder, and in the same call the others of its workspace. Each result comes
/// with its folder's index.
pub fn build_first(
    build_folder: &BuildFolder,
    folders: &[SourceFolder],
) -> Result<Vec<(usize, Result<Built>)>> {
    let first = &folders[0];
    let workspace: Workspace = serde_json::from_slice(&tool::run(cargo(first).args(METADATA))?)?;
    let member = |(index, folder)| {
        let package = workspace.packages.iter().find(|it| it.is_in(folder))?;
        Some((index, package, package.library_arguments()?))
    };
    let members: Vec<_> = folders.iter().enumerate().filter_map(member).collect();
    let hint = "its Cargo.toml needs crate-type = [\"cdylib\"] under [lib]";
    members.first().filter(|it| it.0 == 0).context(hint)?;
    announce(members.iter().map(|it| &folders[it.0]));

    let mut build = cargo(first);
    build.args([
        "build",
        "--release",
        "--keep-going",
        "--message-format=json",
    ]);
    if workspace.workspace_root.canonicalize()? == first.path.canonicalize()? {
        share_target(build_folder, first, &workspace, &mut build)?;
    } else if members.iter().all(|it| it.2.contains(&"--example")) {
        // These are not compiled. With them selected, dependencies get the features that a plain
        // `cargo build` gave them, and are not compiled a second time.
        for id in &workspace.workspace_default_members {
            build.args(["--package", id]);
        }
    }
    let mut arguments: Vec<&str> = members.iter().flat_map(|it| it.2.clone()).collect();
    let mut is_first = true;
    arguments.retain(|it| *it != "--lib" || std::mem::take(&mut is_first));
    let output = tool::output(build.args(arguments))?;

    let lines = output.stdout.split(|&byte| byte == b'\n');
    let log = CargoOutput {
        messages: lines.flat_map(serde_json::from_slice).collect(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        root: &workspace.workspace_root,
    };
    let results = members.iter().map(|it| (it.0, log.result(it.1)));
    Ok(results.collect())
}

/// Cargo tells crates in one build folder apart by name and judges them by their files' times.
/// Two solvers may have the same crate name, so their own crates are always compiled afresh.
fn share_target(
    build_folder: &BuildFolder,
    folder: &SourceFolder,
    workspace: &Workspace,
    build: &mut Command,
) -> Result<()> {
    let mut clean = cargo(folder);
    clean.args(["clean", "--quiet", "--release"]);
    for package in &workspace.packages {
        clean.args(["--package", &package.name]);
    }
    let target = match env::var_os("CARGO_TARGET_DIR") {
        Some(chosen) => std::path::absolute(chosen)?,
        None => build_folder.target(),
    };
    build.env("CARGO_TARGET_DIR", &target);
    if !target.exists() {
        log::info!("The first build also compiles the plugin API, and takes longer");
        return Ok(());
    }
    tool::run(clean.env("CARGO_TARGET_DIR", &target)).map(drop)
}

fn cargo(folder: &SourceFolder) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(&folder.path);
    // A relative path would be taken from the solver's folder.
    if let Some(Ok(target)) = env::var_os("CARGO_TARGET_DIR").map(std::path::absolute) {
        cargo.env("CARGO_TARGET_DIR", target);
    }
    cargo.env("CARGO_TERM_COLOR", "never");
    cargo.env("CARGO_TERM_QUIET", "true");
    cargo
}

/// What one call of cargo said.
struct CargoOutput<'a> {
    messages: Vec<Message>,
    stderr: String,
    root: &'a Path,
}

impl CargoOutput<'_> {
    fn result(&self, package: &Package) -> Result<Built> {
        let own = || {
            self.messages
                .iter()
                .filter(|it| it.package_id == package.id)
        };
        let mut files = own().flat_map(|it| &it.filenames);
        let Some(file) = files.rfind(|it| library::is_library(it)) else {
            let words = [
                words(own(), "error"),
                words(self.messages.iter(), "error"),
                self.stderr.clone(),
            ];
            let words = words.iter().find(|it| !it.is_empty());
            return Err(tool::refusal(words.map_or("cargo gave no reason", |it| it)));
        };
        tool::pass_on(&words(own(), "warning"));
        let sources = dependencies(&file.with_extension("d"), self.root);
        let is_used = |manifest: &&PathBuf| {
            let folder = manifest.with_file_name("");
            sources.iter().any(|it| it.starts_with(&folder))
        };
        let manifests = self.messages.iter().map(|it| &it.manifest_path);
        let mut inputs: Vec<PathBuf> = manifests.filter(is_used).cloned().collect();
        inputs.extend(["Cargo.toml", "Cargo.lock"].map(|name| self.root.join(name)));
        inputs.extend(configurations(&package.manifest_path));
        inputs.extend(sources);
        Ok(Built {
            library: Some(fs::read(file).context("cannot read what cargo built")?),
            inputs,
        })
    }
}

/// Where cargo looks for settings. A file that is not there counts too, since it may be added.
fn configurations(manifest: &Path) -> impl Iterator<Item = PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let folders = manifest.ancestors().skip(1).map(|it| it.join(".cargo"));
    (folders.chain(home)).flat_map(|it| ["config.toml", "config"].map(|name| it.join(name)))
}

fn words<'a>(messages: impl Iterator<Item = &'a Message>, level: &str) -> String {
    let diagnostics = messages.filter_map(|it| it.message.as_ref());
    let chosen = diagnostics.filter(|it| it.level.starts_with(level));
    chosen.map(|it| it.rendered.as_str()).collect()
}
