//! Turns a contest program's command line into a solver.

use anyhow::Result;

use super::files::{FileList, Program};
use super::recipe::Recipe;
use super::{Solver, Source};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_package::command_line::{executable, program_and_arguments, split};
use boardbench_package::launchers;
use boardbench_play::{Code, Command};

/// Its hash covers its commands, and the names and content of its files.
pub fn solver(name: String, selector: String, recipe: Recipe) -> Result<Solver> {
    let (source, kept) = (recipe.source()?, recipe.clone());
    let (line, build) = (&recipe.command, &recipe.build);
    let (first, arguments) = program_and_arguments(line)?;
    // On Windows a real path has a prefix that `cmd` refuses.
    let start = recipe.folder;
    let program = Program {
        executable: executable(&first, &start)?,
        folder: start.canonicalize()?,
        words: split(line).unwrap_or_default(),
        manifest: recipe.manifest,
        key: recipe.files,
        source,
    };
    let mut command = Command {
        executable: program.executable.clone(),
        arguments,
        folder: start,
        manifest: program.manifest.clone(),
        ..Command::default()
    };
    let files = FileList::of(&program)?.pin(&mut command)?;
    if let Some(launcher) = launchers::find(&command.executable, &command.arguments, &command.named)
    {
        log::warn!("{name}: {}", launcher.advice());
    }
    let mut parts: Vec<_> = files.iter().map(|file| file.identity().0).collect();
    parts.sort_unstable();
    parts.insert(0, Fingerprint::of([line].into_iter().chain(build)).0);
    let source = Source::Ready(Code::Program(command));
    Ok(Solver {
        files,
        program: Some(program),
        recipe: Some(kept),
        ..Solver::new(name, selector, Fingerprint::of(parts), source)
    })
}
