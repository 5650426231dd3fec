//! Copies plays into a new store, so that nothing else comes with them, not even in a free page.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use boardbench_games::boards::BoardSet;
use boardbench_games::{Registry, published};
use boardbench_model::archive::Archive;
use boardbench_model::board::Role;
use boardbench_model::entrant::SolverKind;
use boardbench_model::outcome::Failure;
use boardbench_model::record::{Played, Record};
use boardbench_package::language::is_build_source;
use boardbench_store::{Duplicate, ListedPlays, NewVersion, PlayBatch, SetRuns, Store};

/// What belongs to the solvers' authors, and is published only on request.
#[derive(Clone, Copy)]
pub struct Extras {
    /// Plugins' libraries, with the other files that they play with.
    pub with_libraries: bool,
    /// The solvers' source, programs and notes.
    pub with_sources: bool,
    /// What the solvers printed, and their counters.
    pub with_logs: bool,
}

/// The plays on a set's boards, as that set knows them, whichever set they were played in.
pub fn plays_of(set: &BoardSet, records: Vec<Record>) -> Result<Vec<Record>> {
    let mut boards = HashMap::new();
    for index in 0..set.len() {
        let id = set.board(index)?.id;
        boards.entry(id.hash).or_insert(id);
    }
    let rename = |record: Record| {
        let mut board = boards.get(&record.board.hash)?.clone();
        if let runs @ Some(_) = record.board.membership.runs {
            Arc::make_mut(&mut board).membership.runs = runs;
        }
        Some(Record { board, ..record })
    };
    Ok(records.into_iter().filter_map(rename).collect())
}

/// Copies some of `source`'s plays into an empty store, with their versions and their sets' rules.
pub fn publish(
    source: &Store,
    plays: &ListedPlays,
    target: &Store,
    games: &Registry,
    extras: Extras,
) -> Result<()> {
    let records = &plays.records;
    let versions = records.iter().map(|record| &record.entrant.version);
    let played: HashSet<_> = versions
        .map(|version| (&version.name, version.hash))
        .collect();
    // The latest version comes last, and so stays the latest.
    for stored in source.versions(None)?.iter().rev() {
        let version = &stored.version;
        if !played.contains(&(&version.name, version.hash)) {
            continue;
        }
        let library = if extras.with_libraries {
            source.library(version)?
        } else {
            None
        };
        target.register(&NewVersion {
            name: &version.name,
            hash: version.hash,
            game: stored.game.as_deref(),
            kind: SolverKind::File,
            // The real one may be a path on the organiser's machine.
            selector: &version.name,
            library: library.as_deref(),
            is_current: stored.was_current,
        })?;
        if extras.with_sources {
            target.copy_archive(source, version)?;
        } else if extras.with_libraries
            && let Some(archive) = source.archive(version)?.and_then(plugin_without_source)
        {
            target.keep_archive(version, &archive)?;
        }
    }
    // Whoever checks a final should see which of its games were played more than once.
    for earlier in source.replaced_by(records)? {
        target.save([&mut copy(source, &earlier, extras)?], Duplicate::Precede)?;
    }
    let mut batch = PlayBatch::default();
    for record in records {
        batch.add(copy(source, record, extras)?);
        if batch.is_full() {
            target.save(&mut batch.take(), Duplicate::Supersede)?;
        }
    }
    target.save(&mut batch.take(), Duplicate::Supersede)?;
    target.list(&plays.relisted)?;
    let mut listings = HashMap::new();
    for Record { board, .. } in plays.iter() {
        let listing = match listings.entry((&board.game.name, &board.set)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(source.set_listing(board)?),
        };
        listing.failure = board.membership.failure;
        // Boards that had lapsed in the source must not count in the copy either.
        listing.is_whole |= board.membership.role == Role::Lapsed;
    }
    target.note_sets(listings.into_values())?;
    target.note_runs(set_runs(plays))?;
    target.import_published(source)?;
    // A file of published scores may have been corrected since the last run.
    for game in games.all().iter().filter_map(|game| game.programs()) {
        let name = &game.settings.name;
        if records.iter().any(|play| play.board.game.name == *name) {
            target.note_published(name, &published::read(game)?)?;
        }
    }
    target.note_boards(plays.iter().map(|play| &*play.board))
}

/// The requests that make a store group these plays into runs, as their own store does: for each
/// ranking one that takes in all its seeds, and then the latest.
fn set_runs(plays: &ListedPlays) -> Vec<SetRuns> {
    let mut most_runs: HashMap<SetRuns, usize> = HashMap::new();
    for play in plays.iter() {
        let Some(runs) = play.board.membership.runs else {
            continue;
        };
        let latest = SetRuns {
            game: play.board.game.name.clone(),
            set: play.board.set.clone(),
            conditions: Arc::unwrap_or_clone(play.ranked_conditions()),
            count: runs.count,
        };
        let most = most_runs.entry(latest).or_default();
        *most = (*most).max(play.run_index() + 1);
    }
    let both = |(latest, count): (SetRuns, usize)| {
        [
            SetRuns {
                count,
                ..latest.clone()
            },
            latest,
        ]
    };
    most_runs.into_iter().flat_map(both).collect()
}

/// A plugin's library and data, without its source. `None` for a program.
fn plugin_without_source(mut archive: Archive) -> Option<Archive> {
    let launch = archive
        .launch
        .as_mut()
        .filter(|launch| launch.library.is_some())?;
    // It is a path on the organiser's machine.
    launch.folder.clear();
    archive
        .files
        .retain(|file| !is_build_source(file.path.as_ref()));
    Some(archive)
}

fn copy(source: &Store, record: &Record, extras: Extras) -> Result<Played> {
    let mut played = source.played(record)?;
    if !extras.with_logs {
        played.transcript.log.clear();
        played.transcript.counters.clear();
        let outcome = &mut played.record.outcome;
        outcome.result = outcome.result.clone().map_err(Failure::public);
    }
    Ok(played)
}
