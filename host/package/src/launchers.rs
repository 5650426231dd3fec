//! Commands that build or install a program each time that they start it, such as `cargo run`.
//! They spend a game's time on that, and need to write where a contained solver cannot.

use std::path::{Path, PathBuf};

use super::folder::file_stem;
use super::scripts;

pub struct BuildingCommand {
    tool: &'static str,
    /// Those of the files that it reads although its command does not name them.
    pub extensions: &'static [&'static str],
    /// What to do once, and the command to give then.
    instead: [&'static str; 2],
}

#[rustfmt::skip]
const ALL: [BuildingCommand; 5] = [
    BuildingCommand { tool: "cargo", extensions: &["rs"], instead: ["cargo build --release", "target/release/NAME"] },
    BuildingCommand { tool: "go", extensions: &["go"], instead: ["go build -o solver", "./solver"] },
    BuildingCommand { tool: "dotnet", extensions: &["cs", "csproj"], instead: ["dotnet build -c Release -o build", "dotnet build/NAME.dll"] },
    BuildingCommand { tool: "uv", extensions: &[], instead: ["uv sync", ".venv/bin/python NAME.py"] },
    BuildingCommand { tool: "poetry", extensions: &[], instead: ["poetry install", "ENVIRONMENT/bin/python NAME.py"] },
];

impl BuildingCommand {
    pub fn advice(&self) -> String {
        let (tool, [build, command]) = (self.tool, self.instead);
        format!(
            "`{tool} run` builds or installs in every game, on its clock: instead run `{build}` \
             first, or give that as `build` in a solver.toml, and play 'exec:{command}'"
        )
    }
}

/// The one that a command starts, itself or in a shell script that it names.
pub fn find(
    executable: &Path,
    arguments: &[String],
    named: &[PathBuf],
) -> Option<&'static BuildingCommand> {
    let line = format!("{} {}", file_stem(executable), arguments.join(" "));
    let shell_scripts = named.iter().filter(|it| scripts::is_shell(it));
    let texts = Vec::from_iter(shell_scripts.map(|it| scripts::text(it)).chain([line]));
    let mut lines = texts.iter().flat_map(|text| text.lines());
    lines.find_map(|line| {
        let words = line
            .split_whitespace()
            .take_while(|it| !it.starts_with('#'));
        // Flags and a toolchain's name may come between the tool and its verb.
        let words = Vec::from_iter(words.filter(|it| !it.starts_with(['-', '+'])));
        let mut tools = words.windows(2).filter(|it| it[1] == "run");
        tools.find_map(|pair| ALL.iter().find(|it| Path::new(pair[0]).ends_with(it.tool)))
    })
}
