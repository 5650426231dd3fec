//! Compiles a Python program without running it, so that a syntax error fails it once, with its
//! place, and not on every board.

use std::process::Command;

use anyhow::Result;

use super::source::{SourceFolder, source_files};
use super::{Built, announce, tool};
use crate::solvers::{catalog, manifest, program};

const COMPILE: &str = "\
import sys
sys.tracebacklimit = 0
for path in sys.argv[1:]:
    with open(path, 'rb') as file:
        compile(file.read(), path, 'exec')
";

pub fn check(folder: &SourceFolder) -> Result<Built> {
    let manifest = manifest::read(&folder.product(), &folder.name)?;
    let words = program::split(&manifest.command).unwrap_or_default();
    let is_python = |word: &&String| {
        let name = catalog::file_name(word.as_ref());
        ["python", "pypy"].iter().any(|it| name.starts_with(it))
    };
    // Only the program's own interpreter knows which syntax it takes.
    if let Some(interpreter) = words.first().filter(is_python) {
        announce([folder]);
        let base = folder.absolute();
        let mut command = Command::new(program::executable(interpreter, &base)?);
        command.current_dir(&base).args(["-c", COMPILE]);
        tool::run(command.args(source_files(&base, &["py"])))?;
    }
    Ok(Built {
        library: None,
        inputs: Vec::new(),
    })
}
