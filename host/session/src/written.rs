//! Keeps what uncontained programs have written beside themselves, since their copies are not for keeping.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use boardbench_model::text::wording;

use crate::Plan;

/// The folder for such files, inside a results folder.
const FOLDER: &str = "written";
/// A folder is called after this many bytes at the end of a name, which may be a long command.
const MAX_NAME: usize = 100;

/// Copies what a plan's solvers and games have written into the results folder, and says where.
pub fn keep(plan: &Plan, results: &Path) {
    let mut kept_copies = HashSet::new();
    for (solver, entrant) in plan.solvers.iter().zip(&plan.entrants) {
        if kept_copies.insert(solver.copy_root()) {
            let name = format!("{}@{}", solver.name, entrant.version.number);
            keep_one(&name, results, |target| solver.save_written(target));
        }
    }
    for game in plan.program_games() {
        keep_one(&game.settings.name, results, |target| {
            game.save_written(target)
        });
    }
}

/// The games are saved by now, so a failure is a warning.
fn keep_one(name: &str, results: &Path, save: impl FnOnce(&Path) -> Result<usize>) {
    let is_plain = |character: char| character.is_alphanumeric() || "-_.@".contains(character);
    let folder_name: String = name
        .chars()
        .map(|character| if is_plain(character) { character } else { '_' })
        .collect();
    let start = folder_name.ceil_char_boundary(folder_name.len().saturating_sub(MAX_NAME));
    let target = results.join(FOLDER).join(&folder_name[start..]);
    match save(&target) {
        Ok(0) => {}
        Ok(count) => log::info!(
            "{name} wrote {} in the copy that it plays from: see {}",
            wording::count(count, "file"),
            target.display()
        ),
        Err(error) => log::warn!("what {name} wrote is not kept: {error:#}"),
    }
}
