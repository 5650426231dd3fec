//! Copies plays into a new store, so that nothing else comes with them, not even in a free page.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use boardbench_games::boards::BoardSet;
use boardbench_model::outcome::Failure;
use boardbench_model::record::{Played, Record};
use boardbench_store::{Duplicate, NewVersion, Store};

/// Few enough plays to hold with their moves.
const BATCH: usize = 100;

// What belongs to the solvers' authors, and is published only on request.
#[derive(Clone, Copy, clap::Args)]
pub struct Extras {
    /// Includes the solvers' libraries
    #[arg(long)]
    with_libraries: bool,
    /// Includes the solvers' source, programs and notes
    #[arg(long)]
    with_sources: bool,
    /// Includes what the solvers printed, and their counters
    #[arg(long)]
    with_logs: bool,
}

/// The plays on a set's boards, as that set knows them, whichever set they were played in.
pub fn plays_of(set: &BoardSet, records: Vec<Record>) -> Result<Vec<Record>> {
    let mut boards = HashMap::new();
    for index in 0..set.len() {
        let id = set.board(index)?.id;
        boards.entry(id.hash).or_insert(id);
    }
    let rename = |record: Record| {
        let board = boards.get(&record.board.hash)?.clone();
        Some(Record { board, ..record })
    };
    Ok(records.into_iter().filter_map(rename).collect())
}

/// `relisted` are some of the same plays again, to be ranked in other sets too.
pub fn publish(
    source: &Store,
    records: &[Record],
    relisted: &[Record],
    target: &Store,
    extras: Extras,
) -> Result<()> {
    let versions = records.iter().map(|record| &record.entrant.version);
    let played: HashSet<_> = versions.map(|it| (&it.name, it.hash)).collect();
    // The latest version comes last, and so stays the latest.
    for stored in source.versions(None)?.iter().rev() {
        let version = &stored.version;
        if !played.contains(&(&version.name, version.hash)) {
            continue;
        }
        let library = match extras.with_libraries {
            true => source.library(version)?,
            false => None,
        };
        target.register(&NewVersion {
            name: &version.name,
            hash: version.hash,
            game: stored.game.as_deref(),
            // The real one may be a path on the organiser's machine.
            selector: &version.name,
            library: library.as_deref(),
            is_current: stored.was_current,
        })?;
        if extras.with_sources {
            target.copy_archive(source, version)?;
        }
    }
    // Whoever checks a final should see which of its games were played more than once.
    for earlier in source.replaced_by(records)? {
        target.save([&mut copy(source, &earlier, extras)?], Duplicate::Precede)?;
    }
    for batch in records.chunks(BATCH) {
        let plays = batch.iter().map(|record| copy(source, record, extras));
        target.save(
            &mut plays.collect::<Result<Vec<_>>>()?,
            Duplicate::Supersede,
        )?;
    }
    target.list(relisted)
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
