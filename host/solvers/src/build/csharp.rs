//! Builds a folder of C# into a .NET assembly, with the .NET SDK or else with Mono's compiler.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use boardbench_package::build::{BuildCommand, BuildReport, Runner};
use boardbench_package::environment;
use boardbench_package::folder::BUILT;
use boardbench_package::language::{BuildStyle, CSHARP, SourceFiles};
use boardbench_package::place;

use super::Compiled;
use crate::source_folder::{SourceFolder, csharp_files};

pub fn build(folder: &SourceFolder) -> Compiled {
    // Every source file is named to the compiler, and all of them are in the folder's list.
    let report = BuildReport {
        names_all_source: true,
        is_complete: true,
        ..BuildReport::default()
    };
    Compiled {
        library: compile(&folder.real()),
        report,
    }
}

fn compile(folder: &Path) -> Result<Vec<u8>> {
    let files = csharp_files(folder);
    let places = files.iter().flat_map(|file| file.strip_prefix(folder));
    let places: Vec<String> = places.map(place::spell).collect();
    let (main, others) = places.split_first().context("it has no C# file")?;
    let sources = SourceFiles {
        main,
        main_source: &[],
        others,
    };
    let out = format!("{BUILT}/out");
    // MSBuild goes by time stamps, and would miss an older file that was put back.
    let _ = fs::remove_dir_all(folder.join(&out));
    let commands = CSHARP.commands_for(&sources, &out, BuildStyle::Library);
    let line = commands.build.as_deref().expect("C# is compiled");
    Runner::trusting(environment::whole()).run(&BuildCommand::new(line, folder).command_line()?)?;
    fs::read(folder.join(commands.library())).context("the compiler wrote no library")
}
