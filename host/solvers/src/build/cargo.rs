//! Builds Rust plugins: crates that stand alone, and members of a workspace around the plugins. It
//! also finds the files that make up any Cargo project.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::real_path::RealPath;
use boardbench_package::build::{BuildOutput, BuildReport, Runner, dependency_file};
use boardbench_package::command_line::{executable, split};
use boardbench_package::environment;
use boardbench_package::folder::write_if_changed;
use boardbench_sandbox::CommandLine;
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, Metadata, MetadataCommand, Package, PackageId, Target};

use super::{Compiled, PendingBuild, SupportFolder, announce};
use crate::library;
use crate::source_folder::BuildTool;

/// A call of Cargo in a folder.
fn cargo(folder: &Path, arguments: &[&str]) -> Result<CommandLine> {
    let program = env::var("CARGO").unwrap_or("cargo".to_owned());
    let mut variables = vec![
        ("CARGO_TERM_COLOR".to_owned(), "never".to_owned()),
        ("CARGO_TERM_QUIET".to_owned(), "true".to_owned()),
    ];
    // A relative path would be taken from the solver's folder.
    if let Some(Ok(target)) = env::var_os("CARGO_TARGET_DIR").map(path::absolute) {
        variables.push(target_variable(&target));
    }
    Ok(CommandLine {
        executable: executable(&program, folder)?.into(),
        arguments: arguments.iter().map(|&word| word.to_owned()).collect(),
        folder: folder.into(),
        variables,
    })
}

fn target_variable(target: &Path) -> (String, String) {
    (
        "CARGO_TARGET_DIR".to_owned(),
        target.to_string_lossy().into_owned(),
    )
}

fn runner() -> Runner {
    Runner::trusting(environment::whole())
}

/// What Cargo says of the workspace that a folder lies in.
fn metadata(folder: &Path) -> Result<Metadata> {
    let command = cargo(folder, &["metadata", "--no-deps", "--format-version=1"])?;
    let printed = runner().run(&command)?.stdout;
    Ok(MetadataCommand::parse(String::from_utf8_lossy(&printed))?)
}

fn is_same_file(a: impl AsRef<Path>, b: impl AsRef<Path>) -> bool {
    a.real_path().ok() == b.real_path().ok()
}

/// The name of the program that starts in a source file, if the package has one.
pub fn cargo_program(manifest: &Path, source: &Path) -> Result<Option<String>> {
    let workspace = metadata(&path::absolute(manifest)?.with_file_name(""))?;
    let mut targets = workspace
        .packages
        .into_iter()
        .flat_map(|package| package.targets);
    let found = targets.find(|target| target.is_bin() && is_same_file(&target.src_path, source));
    Ok(found.map(|target| target.name))
}

/// Adds to the report of a program's Cargo build the files that its dependency file leaves out, and
/// without which its source would not build again.
pub fn add_project_files(report: &mut BuildReport, line: &str, folder: &Path) {
    let words = split(line).unwrap_or_default();
    let manifest = words.iter().find(|word| word.ends_with("Cargo.toml"));
    let manifest = manifest.map(|word| word.trim_start_matches("--manifest-path="));
    let package = folder
        .join(manifest.unwrap_or("Cargo.toml"))
        .with_file_name("");
    if let Ok(workspace) = metadata(&package) {
        add_workspace_files(report, &workspace, &package);
    }
}

/// Adds the manifests, the lock file and Cargo's settings to a report that has the source files.
fn add_workspace_files(report: &mut BuildReport, workspace: &Metadata, package: &Path) {
    let root = workspace.workspace_root.as_std_path();
    let mut files = BTreeSet::from(["Cargo.toml", "Cargo.lock"].map(|name| root.join(name)));
    for source in &report.inputs {
        let mut manifests = source
            .ancestors()
            .skip(1)
            .map(|folder| folder.join("Cargo.toml"));
        files.extend(manifests.find(|manifest| manifest.is_file()));
    }
    // Cargo refuses a workspace unless every member is there, with at least one target.
    for member in &workspace.packages {
        let is_read = |target: &Target| report.inputs.contains(target.src_path.as_std_path());
        let stand_in = member
            .targets
            .first()
            .filter(|_| !member.targets.iter().any(is_read));
        report
            .companions
            .extend(stand_in.map(|target| target.src_path.clone().into()));
        report
            .companions
            .insert(member.manifest_path.clone().into());
    }
    for folder in package.ancestors() {
        let settings = ["config.toml", "config"].map(|name| folder.join(".cargo").join(name));
        // Settings above the workspace are the user's own, and may hold tokens.
        let list = if folder.starts_with(root) {
            &mut files
        } else {
            &mut report.watched
        };
        list.extend(settings);
    }
    report.inputs.extend(files);
}

/// A workspace's member that is built as a plugin.
struct WorkspaceMember<'a> {
    /// Its folder's place among those that were offered.
    index: usize,
    build: &'a PendingBuild<'a>,
    package: &'a Package,
    target: &'a Target,
}

/// Builds the first folder, and in the same call the others that are members of its workspace. Each
/// result comes with its folder's index.
pub fn build_first(
    support: &SupportFolder,
    builds: &[PendingBuild<'_>],
) -> Result<Vec<(usize, Compiled)>> {
    let first = builds[0].folder.real();
    let mut workspace = metadata(&first)?;
    if !is_same_file(&workspace.workspace_root, &first) {
        // Asked in a member's folder, Cargo gives that member as the only default one.
        workspace = metadata(workspace.workspace_root.as_std_path())?;
    }
    let member = |(index, build): (usize, _)| {
        let build: &PendingBuild<'_> = build;
        let manifest = build.folder.path.join("Cargo.toml");
        let mut packages = workspace
            .packages
            .iter()
            .filter(|_| build.folder.tool == BuildTool::Cargo);
        let package = packages.find(|package| is_same_file(&package.manifest_path, &manifest))?;
        let is_dynamic = |target: &&Target| {
            target
                .crate_types
                .contains(&cargo_metadata::CrateType::CDyLib)
        };
        let target = package.targets.iter().find(is_dynamic)?;
        Some(WorkspaceMember {
            index,
            build,
            package,
            target,
        })
    };
    let members: Vec<WorkspaceMember<'_>> = builds.iter().enumerate().filter_map(member).collect();
    let hint = "its Cargo.toml needs crate-type = [\"cdylib\"] under [lib]";
    members
        .first()
        .filter(|member| member.index == 0)
        .context(hint)?;
    announce(members.iter().map(|member| member.build));

    let mut command = cargo(&first, &selection(&workspace, &members))?;
    if is_same_file(&workspace.workspace_root, &first) {
        let target = share_target(support, &workspace, &members[0])?;
        command.variables.push(target_variable(&target));
    }
    let output = runner().output(&command)?;
    let log = CargoLog {
        messages: Message::parse_stream(&output.stdout[..])
            .flatten()
            .collect(),
        stderr: output.stderr,
    };
    Ok(members
        .iter()
        .map(|member| (member.index, log.result(member, &workspace)))
        .collect())
}

/// The arguments that build the members' dynamic libraries.
fn selection<'a>(workspace: &'a Metadata, members: &[WorkspaceMember<'a>]) -> Vec<&'a str> {
    let mut arguments = vec![
        "build",
        "--release",
        "--keep-going",
        "--message-format=json",
    ];
    for member in members {
        arguments.extend(["--package", &member.package.id.repr]);
        if member.target.is_example() {
            arguments.extend(["--example", &member.target.name]);
        }
    }
    if members.iter().any(|member| !member.target.is_example()) {
        arguments.push("--lib");
    } else if workspace.workspace_default_members.is_available() {
        // These are not compiled. With them selected, dependencies get the features that a plain
        // `cargo build` gave them, and are not compiled a second time.
        for id in workspace.workspace_default_members.iter() {
            arguments.extend(["--package", &id.repr]);
        }
    }
    arguments
}

/// Returns the build folder that crates which stand alone share. Cargo tells crates there apart by
/// name alone, so one that another folder built last under the same name is cleaned first.
fn share_target(
    support: &SupportFolder,
    workspace: &Metadata,
    member: &WorkspaceMember<'_>,
) -> Result<PathBuf> {
    let target = match env::var_os("CARGO_TARGET_DIR") {
        Some(chosen) => path::absolute(chosen)?,
        None => support.target(),
    };
    let is_first_build = !target.exists();
    if is_first_build {
        log::info!("The first build also compiles the plugin API, and takes longer");
    }
    let folder = member.build.folder.real();
    let owner = Fingerprint::of([folder.as_os_str().as_encoded_bytes()]).0;
    for package in &workspace.packages {
        let owner_file = target.join("boardbench-owners").join(package.name.as_str());
        let is_own = fs::read(&owner_file).is_ok_and(|last| last == owner);
        if !is_first_build && !is_own {
            let mut clean = cargo(&folder, &["clean", "--release", "--package", &package.name])?;
            clean.variables.push(target_variable(&target));
            runner().run(&clean)?;
        }
        write_if_changed(&owner_file, &owner)?;
    }
    Ok(target)
}

/// What one call of Cargo said.
struct CargoLog {
    messages: Vec<Message>,
    stderr: String,
}

impl CargoLog {
    fn result(&self, member: &WorkspaceMember<'_>, workspace: &Metadata) -> Compiled {
        let id = &member.package.id;
        let mut report = BuildReport::default();
        let Some(file) = self.library_of(id) else {
            let errors = [Some(id), None].map(|of| self.diagnostics(of, DiagnosticLevel::Error));
            let words = errors
                .iter()
                .chain([&self.stderr])
                .find(|words| !words.is_empty());
            let library = Err(BuildOutput::refusal(
                words.map_or("cargo gave no reason", String::as_str),
            ));
            return Compiled { library, report };
        };
        if member.build.has_changed {
            BuildOutput::show_warnings(&self.diagnostics(Some(id), DiagnosticLevel::Warning));
        }
        let root = workspace.workspace_root.as_std_path();
        report
            .inputs
            .extend(dependency_file::read(&file.with_extension("d"), root));
        add_workspace_files(&mut report, workspace, &member.build.folder.real());
        let library = fs::read(file).context("cannot read what cargo built");
        Compiled { library, report }
    }

    /// The dynamic library that was built of a package.
    fn library_of(&self, package: &PackageId) -> Option<&Path> {
        let artifacts = self.messages.iter().filter_map(|message| match message {
            Message::CompilerArtifact(artifact) if artifact.package_id == *package => {
                Some(artifact)
            }
            _ => None,
        });
        let files = artifacts.flat_map(|artifact| &artifact.filenames);
        files
            .map(|file| file.as_std_path())
            .rfind(|file| library::is_library(file))
    }

    /// The compiler's messages of one level, about one package or about any.
    fn diagnostics(&self, package: Option<&PackageId>, level: DiagnosticLevel) -> String {
        let texts = self.messages.iter().filter_map(|message| match message {
            Message::CompilerMessage(said)
                if said.message.level == level
                    && package.is_none_or(|id| *id == said.package_id) =>
            {
                said.message.rendered.as_deref()
            }
            _ => None,
        });
        texts.collect()
    }
}
