//! Takes versions and plays over from another store.

use anyhow::{Result, ensure};
use rusqlite::{Connection, OptionalExtension, params};

use super::{Store, StoredVersion, to_milliseconds, to_nanoseconds, versions};
use boardbench_model::entrant::Version;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;

/// How a play from another store relates to this store's play of the same entrant, conditions and
/// board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// There is no such play.
    New,
    /// This store has the very same play.
    Known,
    /// The imported play was played later, or only the stored one has a verdict that is never
    /// reused.
    Later,
    Earlier,
}

impl Store {
    /// Adds the versions that only `source` has, with their files and tags. Returns the
    /// versions and tags that were not carried, since here the tag means another version.
    pub fn import_versions(&self, source: &Self) -> Result<Vec<(Version, String)>> {
        let theirs = source.versions(None)?;
        for namesakes in theirs.chunk_by(|a, b| a.version.name == b.version.name) {
            self.change(|connection| add_versions(connection, namesakes))?;
        }
        let mut contested = Vec::new();
        for StoredVersion { version, .. } in theirs {
            let library = source.library(&version)?;
            ensure!(
                (library.iter()).all(|bytes| Fingerprint::of([bytes]) == version.hash),
                "{}: the library of {}@{} does not match its hash",
                source.folder.display(),
                version.name,
                version.number
            );
            let tags = self.change(|connection| {
                let id = versions::id_of(connection, &version)?;
                if let Some(bytes) = &library {
                    versions::keep_library(connection, id, version.hash, bytes)?;
                }
                add_tags(connection, &version, id)
            })?;
            self.copy_archive(source, &version)?;
            contested.extend(tags.into_iter().map(|tag| (version.clone(), tag)));
        }
        Ok(contested)
    }

    /// Compares a play from another store with the one that this store has in its place.
    pub fn arrival(&self, record: &Record) -> Result<Arrival> {
        let Record {
            entrant,
            conditions,
            outcome,
            ..
        } = record;
        self.query(|connection| {
            let series = super::ids::find_series(connection, entrant, conditions)?;
            let mut select = connection.prepare_cached(
                "SELECT verdict, ended_ms, time_ns, waited_ns > 0 FROM boards CROSS JOIN games
                 ON board = boards.id WHERE hash = ?1 AND series = ?2 AND current",
            )?;
            let key = params![record.board.hash.0, series];
            let ours: Option<(String, i64, i64, bool)> =
                select.query_row(key, |row| row.try_into()).optional()?;
            let ours = ours.map(|(verdict, ended, time, waited)| {
                anyhow::Ok((verdict.parse::<Verdict>()?.is_reusable(waited), ended, time))
            });
            let theirs = (
                outcome.verdict().is_reusable(outcome.was_kept_waiting()),
                to_milliseconds(record.ended),
                to_nanoseconds(outcome.time),
            );
            Ok(match ours.transpose()? {
                None => Arrival::New,
                Some(ours) if theirs == ours => Arrival::Known,
                Some(ours) if theirs > ours => Arrival::Later,
                Some(_) => Arrival::Earlier,
            })
        })
    }
}

/// Adds those of another store's versions that are new here. `theirs` all have one name, and the
/// most recently current comes first. One becomes the latest only if it first ran after all of
/// ours, so old results never change what a name means.
fn add_versions(connection: &Connection, theirs: &[StoredVersion]) -> Result<()> {
    let ours = versions::all(connection, Some(&theirs[0].version.name))?;
    let newest = ours.iter().map(|stored| stored.version.first_run).max();
    let is_new = |their: &&StoredVersion| {
        ours.iter()
            .all(|our| our.version.hash != their.version.hash)
    };
    let mut new: Vec<_> = theirs.iter().rev().filter(is_new).zip(1_i64..).collect();
    new.sort_by_key(|(stored, _)| stored.version.number);
    // A recency of 0 marks a failed build, so the later go above it and the earlier below.
    let select = "SELECT min(ifnull(min(recency), 0), 0), max(ifnull(max(recency), 0), 0)
                  FROM versions WHERE name = ?1";
    let (lowest, highest): (i64, i64) =
        connection.query_row(select, [&theirs[0].version.name], |row| row.try_into())?;
    let below = lowest - new.len() as i64 - 1;
    for (stored, rank) in new {
        let StoredVersion { version, game, .. } = stored;
        let recency = match (stored.was_current, Some(version.first_run) > newest) {
            (false, _) => 0,
            (true, true) => highest + rank,
            (true, false) => below + rank,
        };
        connection.execute(
            "INSERT INTO versions (name, number, hash, game, selector, first_run_ms, recency, kind)
             SELECT ?1, ifnull(max(number), 0) + 1, ?2, ?3, ?4, ?5, ?6, ?7
             FROM versions WHERE name = ?1",
            params![
                version.name,
                version.hash.0,
                game,
                version.selector,
                to_milliseconds(version.first_run),
                recency,
                version.kind.name(),
            ],
        )?;
    }
    Ok(())
}

/// Gives the version with this `id` its tags from another store. Returns those that another version
/// holds here.
fn add_tags(connection: &Connection, version: &Version, id: i64) -> Result<Vec<String>> {
    let mut contested = Vec::new();
    for tag in &version.tags {
        let holder: i64 = connection.query_row(
            "INSERT INTO tags VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET version = version RETURNING version",
            params![version.name, tag, id],
            |row| row.get(0),
        )?;
        contested.extend((holder != id).then(|| tag.clone()));
    }
    Ok(contested)
}
