//! What `run --entries` adds to a run.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};

use boardbench_model::cause::Cause;
use boardbench_model::entrant::{ENTRY_PREFIX, Version};
use boardbench_session::Plan;
use boardbench_solvers::{Candidate, LibraryCache, Solver, Source, entries};
use boardbench_store::Store;

/// Adds a solver for each entry, whether or not it can play, to those that the user has named.
pub fn add(solvers: &mut Vec<Solver>, folder: &Path, libraries: &LibraryCache) -> Result<()> {
    let (listed, shown) = (entries::list(folder)?, folder.display());
    ensure!(!listed.is_empty(), "{shown} holds no entries");
    let names = HashSet::<&str>::from_iter(listed.iter().map(|it| &*it.0));
    for Solver { name, .. } in solvers.iter() {
        ensure!(
            !names.contains(&**name),
            "{name} is also an entry's name; to play one entry alone, name it as \
             {ENTRY_PREFIX}PATH and leave out --entries"
        );
    }
    for names in entries::sharing_a_student(&listed) {
        log::warn!(
            "{} look like one student's, but each is an entry; delete an earlier submission, or \
             move files that belong together into one folder",
            names.join(", ")
        );
    }
    for (name, path) in listed {
        solvers.push(libraries.take(&Candidate::from_entry(name, &path))?);
    }
    Ok(())
}

/// Takes the stored entries that have left their folder out of the standings. So a resubmission
/// replaces the earlier one even if its platform has renamed it.
pub fn withdraw_those_gone(solvers: &[Solver], folder: &Path, store: &Store) -> Result<()> {
    let present = HashSet::<&str>::from_iter(solvers.iter().map(|it| &*it.name));
    let (real, shown) = (folder.canonicalize()?, folder.display());
    for stored in store.versions(None)?.iter().filter(|it| it.stands()) {
        let Version { name, selector, .. } = &stored.version;
        let Some(path) = selector
            .strip_prefix(ENTRY_PREFIX)
            .filter(|_| !present.contains(&**name))
        else {
            continue;
        };
        let own_folder = Path::new(".").join(path).with_file_name("");
        if own_folder.canonicalize().is_ok_and(|it| it == real) {
            store.withdraw(name)?;
            log::warn!(
                "{name} has left {shown}, and so the standings; its games stay in the store"
            );
        } else {
            log::warn!(
                "{name} came from another folder, and stays in the standings until you prune it"
            );
        }
    }
    Ok(())
}

/// An entry for another game gets a verdict, so that it keeps its row.
pub fn fail_those_of_other_games(plan: &mut Plan) {
    for index in 0..plan.solvers.len() {
        if plan.solvers[index].is_entry() && !plan.has_board_for(&plan.solvers[index]) {
            let solver = &mut plan.solvers[index];
            let game = solver.game.take().unwrap_or_default();
            solver.source = Source::Broken(Cause::OtherGame { game }.into());
        }
    }
}

/// Another solver must not become the next version of an entry, and so take its row.
pub fn refuse_namesakes(solvers: &[Solver], store: &Store) -> Result<()> {
    for Solver { name, .. } in solvers.iter().filter(|it| !it.is_entry()) {
        let latest = store.versions(Some(name))?.into_iter().next();
        ensure!(
            !latest.is_some_and(|it| it.version.is_entry()),
            "{name} is an entry's name in these results; name the entry as {ENTRY_PREFIX}PATH, or \
             give the other solver another --out"
        );
    }
    Ok(())
}
