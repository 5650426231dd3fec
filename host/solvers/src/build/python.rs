//! Compiles a Python program without running it, so that a syntax error fails it once, with its
//! place, and not on every board.

use std::process::Command;

use anyhow::Result;

use super::{Built, announce, tool};
use crate::manifest;
use crate::source_folder::SourceFolder;
use boardbench_package::command_line;
use boardbench_package::folder::source_files;
use boardbench_package::language::is_python;

const COMPILE: &str = "\
import sys
sys.tracebacklimit = 0
for path in sys.argv[1:]:
    with open(path, 'rb') as file:
        compile(file.read(), path, 'exec')
";

pub fn check(folder: &SourceFolder) -> Result<Built> {
    let manifest = manifest::read(&folder.product(), &folder.name)?;
    let words = command_line::split(&manifest.command).unwrap_or_default();
    // Only the program's own interpreter knows which syntax it takes.
    if let Some(interpreter) = words.first().filter(|it| is_python(it)) {
        announce([folder]);
        let base = folder.absolute();
        let mut command = Command::new(command_line::executable(interpreter, &base)?);
        command.current_dir(&base).args(["-c", COMPILE]);
        tool::run(command.args(source_files(&base, &["py"])))?;
    }
    Ok(Built {
        library: None,
        inputs: Vec::new(),
    })
}
