//! Builds a source file in a contest's folder as that contest builds it.

use std::path::Path;

use anyhow::{Result, ensure};
use boardbench_model::text::{self, Text};
use boardbench_package::build::BuildCommand;
use boardbench_package::command_line::{join, split};
use boardbench_package::folder::{BUILT, GAME_FILE, MANIFEST, entries, file_name, has_extension};
use boardbench_package::language::{BuildStyle, CSHARP, Commands, Language, has_dotnet_sdk};

use super::manifest;

/// The style of the contest whose `game.toml` is in the working folder.
pub fn style_here() -> BuildStyle {
    let kit = || {
        let file = Text::read(GAME_FILE.as_ref(), text::MAX_TOML).ok()?;
        let keys: toml::Table = file.toml().ok()?;
        Some(BuildStyle::of_kit(keys.get("kit")?.as_str()?))
    };
    kit().unwrap_or_default()
}

/// The commands for the source file `name` in `folder`.
pub fn source_file_commands(language: &Language, folder: &Path, name: &str) -> Result<Commands> {
    if language.is(&CSHARP) {
        require_sdk_for_projects(entries(folder)?.iter().map(AsRef::as_ref))?;
    }
    let style = style_here();
    let out = format!("{BUILT}/{name}");
    let mut commands = language.commands(folder, name, &out, style);
    if style == BuildStyle::AtCoder {
        commands.build = build_like_the_solvers(language, folder, name, &out).or(commands.build);
    }
    Ok(commands)
}

/// The build of the `solver.toml` in `folder` with another source file, if that build is still one
/// call of a compiler that makes `solver` in the folder for builds, as `init` wrote it. So a define
/// that the user has removed there is gone for both sides of a comparison.
fn build_like_the_solvers(
    language: &Language,
    folder: &Path,
    name: &str,
    out: &str,
) -> Option<String> {
    let manifest = manifest::read(&folder.join(MANIFEST), "").ok()?;
    let line = manifest.build?;
    let words = split(&line)?;
    let sources: Vec<&String> = words
        .iter()
        .filter(|word| Language::of(word.as_ref()).is_some())
        .collect();
    let [source] = sources[..] else {
        return None;
    };
    let is_as_written = Language::of(source.as_ref())?.is(language)
        && BuildCommand::new(&line, folder).direct_compiler().is_some()
        && manifest.command == format!("{BUILT}/solver{}", std::env::consts::EXE_SUFFIX);
    let respell = |word: &String| match word.strip_prefix(BUILT) {
        _ if word == source => format!("./{name}"),
        Some(rest) if rest.is_empty() || rest.starts_with("/solver") => format!("{out}{rest}"),
        _ => word.clone(),
    };
    is_as_written.then(|| join(words.iter().map(respell)))
}

/// Fails if one of some files is a C# project, and no .NET SDK is installed. Mono's compiler knows
/// neither projects nor today's C#, and would only give pages of syntax errors.
pub fn require_sdk_for_projects<'a>(mut files: impl Iterator<Item = &'a Path>) -> Result<()> {
    if let Some(project) = files.find(|file| has_extension(file, &["csproj"])) {
        ensure!(
            has_dotnet_sdk(),
            "{} needs the .NET SDK, which is not installed; install it, or give another `build` in \
             a {MANIFEST}",
            file_name(project)
        );
    }
    Ok(())
}
