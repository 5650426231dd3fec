//! What `run --entries` adds to a run.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};

use boardbench_model::cause::Cause;
use boardbench_model::entrant::ENTRY_PREFIX;
use boardbench_model::real_path::RealPath;
use boardbench_solvers::{Candidate, Preparer, Solver, Source, entries};
use boardbench_store::Store;

use crate::Plan;

/// Adds a solver for each entry, whether or not it can play, to those that the user has named.
pub fn add(solvers: &mut Vec<Solver>, folder: &Path, preparer: &Preparer) -> Result<()> {
    let listed = entries::list(folder)?;
    let shown = folder.display();
    ensure!(!listed.is_empty(), "{shown} holds no entries");
    let names: HashSet<&str> = listed.iter().map(|(name, _)| name.as_str()).collect();
    for Solver { name, .. } in solvers.iter() {
        ensure!(
            !names.contains(&**name),
            "{name} is also an entry's name; to play one entry alone, name it as \
             {ENTRY_PREFIX}PATH and leave out --entries"
        );
    }
    for sentence in entries::how_names_were_read(folder)? {
        log::info!("{sentence}");
    }
    for (name, path) in listed {
        solvers.extend(preparer.prepare(&[Candidate::from_entry(name, &path)])?);
    }
    Ok(())
}

/// Takes the stored entries that have left their folder out of the standings. So a resubmission
/// replaces the earlier one even if its platform has renamed it.
pub fn withdraw_those_gone(solvers: &[Solver], folder: &Path, store: &Store) -> Result<()> {
    let present: HashSet<&str> = solvers.iter().map(|solver| solver.name.as_str()).collect();
    let real = folder.real_path()?;
    for stored in store
        .versions(None)?
        .iter()
        .filter(|stored| stored.stands())
    {
        let name = &stored.version.name;
        let Some(path) = stored
            .version
            .entry_path()
            .filter(|_| !present.contains(name.as_str()))
        else {
            continue;
        };
        let own_folder = Path::new(".").join(path).with_file_name("");
        if own_folder
            .real_path()
            .is_ok_and(|own_folder| own_folder == real)
        {
            store.withdraw(name)?;
            log::warn!(
                "{name} is no longer in {}, so it was removed from the standings; its games stay in the store",
                folder.display()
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
    for Solver { name, .. } in solvers.iter().filter(|solver| !solver.is_entry()) {
        let latest = store.versions(Some(name))?.into_iter().next();
        ensure!(
            !latest.is_some_and(|stored| stored.version.is_entry()),
            "{name} is an entry's name in these results; name the entry as {ENTRY_PREFIX}PATH, or \
             give the other solver another --out"
        );
    }
    Ok(())
}
