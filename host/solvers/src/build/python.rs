//! Compiles a Python program without running it, so that a syntax error fails it once, with its
//! place, and not on every board.

use anyhow::Result;
use boardbench_package::build::Runner;
use boardbench_package::command_line::{executable, split};
use boardbench_package::environment;
use boardbench_package::folder::has_extension;
use boardbench_package::language::{Language, PYTHON};
use boardbench_sandbox::CommandLine;

use crate::draft::Draft;

const COMPILE: &str = "\
import sys
sys.tracebacklimit = 0
for path in sys.argv[1:]:
    with open(path, 'rb') as file:
        compile(file.read(), path, 'exec')
";

/// Checks the Python files of a program whose command starts with a Python interpreter. Only that
/// interpreter knows which syntax it takes.
pub fn check_syntax(draft: &Draft) -> Result<()> {
    let words = split(&draft.launch.command).unwrap_or_default();
    let is_python = |word: &&String| {
        Language::of_interpreter(word).is_some_and(|language| language.is(&PYTHON))
    };
    let Some(interpreter) = words.first().filter(is_python) else {
        return Ok(());
    };
    let folder = &draft.package.folder;
    let places = draft.package.files.keys();
    let files = places
        .filter(|place| has_extension(place, PYTHON.extensions) && !place.starts_with("tests"));
    // With -I, no module of the program's own can stand in for one that Python loads as it starts.
    let mut arguments = ["-I", "-c", COMPILE].map(str::to_owned).to_vec();
    arguments.extend(files.map(|place| place.to_string_lossy().into_owned()));
    let command = CommandLine {
        executable: executable(interpreter, folder)?.into(),
        arguments,
        folder: folder.into(),
        variables: Vec::new(),
    };
    Runner::trusting(environment::whole())
        .run(&command)
        .map(drop)
}
