//! Writes plays to the store.

use anyhow::Result;
use rusqlite::{Connection, params};

use super::bests::{self, BestAnswer};
use super::compression::compress;
use super::ids::RowIds;
use super::reuse::{self, StoredPlay};
use super::{Store, board_names, listings, numbers, to_milliseconds, to_nanoseconds};
use boardbench_model::outcome::Failure;
use boardbench_model::record::{Played, Record, RecordId};

/// What to do with a play that the store already has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duplicate {
    /// Keep the stored one, unless a run would not reuse it.
    Skip,
    /// Reports use the new one from now on. The old one stays in the database.
    Supersede,
    /// Reports go on using the stored one. The new one is kept as one that it has replaced.
    Precede,
}

impl Store {
    /// Saves plays in one transaction, and sets each one's id. Their versions must be registered.
    /// Of a reused play, only the set is noted.
    pub fn save<'a>(
        &self,
        plays: impl IntoIterator<Item = &'a mut Played>,
        duplicate: Duplicate,
    ) -> Result<()> {
        self.save_if(plays, duplicate, |_| Ok(true))
    }

    /// Notes that the solvers of these plays have repeated their answers in a later run, with scores
    /// that changed by at most `within`.
    pub fn note_repeatable(
        &self,
        plays: impl IntoIterator<Item = RecordId>,
        within: f64,
    ) -> Result<()> {
        self.change(|connection| {
            let mut update =
                connection.prepare("UPDATE games SET repeated_within = ?2 WHERE id = ?1")?;
            for play in plays {
                update.execute(params![play.0, within])?;
            }
            Ok(())
        })
    }

    /// Like [`Self::save`]. No other writer comes between `is_wanted` and the play that it allows.
    pub(super) fn save_if<'a>(
        &self,
        plays: impl IntoIterator<Item = &'a mut Played>,
        duplicate: Duplicate,
        mut is_wanted: impl FnMut(&Record) -> Result<bool>,
    ) -> Result<()> {
        self.change(|connection| {
            let mut ids = RowIds::new(connection);
            for played in plays {
                if !is_wanted(&played.record)? {
                    continue;
                }
                let Record { entrant, setup, .. } = &played.record;
                let series = ids.series(entrant, &played.record.conditions)?;
                let key = [series, ids.board(&played.board)?];
                let setup = ids.setup(setup)?;
                numbers::note_features(connection, key[1], &played.features)?;
                played.record.id = save_one(connection, played, key, setup, duplicate)?;
            }
            Ok(())
        })
    }
}

fn save_one(
    connection: &Connection,
    Played {
        record, transcript, ..
    }: &Played,
    key @ [series, board]: [i64; 2],
    setup: i64,
    duplicate: Duplicate,
) -> Result<RecordId> {
    let mut select = connection.prepare_cached(&format!(
        "SELECT {}, board_set, board_name FROM games WHERE series = ?1 AND board = ?2 AND current",
        reuse::COLUMNS
    ))?;
    let mut rows = select.query_and_then(key, |row| {
        anyhow::Ok((
            StoredPlay::read(row)?,
            row.get::<_, String>(4)?,
            row.get::<_, String>(5)?,
        ))
    })?;
    let stored = rows.next().transpose()?;
    drop(rows);
    let counts = duplicate != Duplicate::Precede;
    if let Some((stored, set, name)) = stored {
        let id = stored.id.0;
        let is_kept = record.reused
            || (duplicate == Duplicate::Skip
                && stored.is_reusable_on(&record.board, &record.conditions));
        if name != record.board.name {
            board_names::add(connection, board, &record.board.name)?;
        }
        // Whichever play counts from now on, it counts in both sets.
        if set != record.board.set {
            listings::add(connection, key, &set, &name)?;
            listings::add(connection, key, &record.board.set, &record.board.name)?;
        }
        if is_kept {
            return Ok(RecordId(id));
        }
        if counts {
            connection
                .prepare_cached("UPDATE games SET current = 0 WHERE id = ?1")?
                .execute([id])?;
        }
    }
    let outcome = &record.outcome;
    let failure = outcome.failure();
    let cause = failure.map(|failure| serde_json::to_string(&failure.cause));
    let notes = failure.map(|failure| serde_json::to_string(&failure.notes));
    let replies = match transcript.replies.bytes() {
        [] => Vec::new(),
        _ => postcard::to_stdvec(&transcript.replies)?,
    };
    let mut insert = connection.prepare_cached(
        "INSERT INTO games (series, board, setup, current, board_name, board_set, ended_ms, verdict,
                            score, detail, words, advice, time_ns, cpu_ns, peak_memory, move_count,
                            answer, replies, log, waited_ns, cause, notes, run, repeated_within,
                            solver_seed)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    let id = RecordId(insert.insert(params![
        series,
        board,
        setup,
        counts,
        record.board.name,
        record.board.set,
        to_milliseconds(record.ended),
        outcome.verdict().name(),
        outcome.score(),
        failure.map(Failure::sentence),
        failure.and_then(|failure| failure.words.as_ref()),
        failure.and_then(|failure| failure.advice.as_ref()),
        to_nanoseconds(outcome.time),
        to_nanoseconds(outcome.cpu_time),
        outcome.peak_memory,
        outcome.move_count,
        compress(&transcript.answer)?,
        compress(&replies)?,
        transcript.log,
        to_nanoseconds(outcome.waited),
        cause.transpose()?,
        notes.transpose()?,
        record.origin.run.map(|run| run.0),
        record.origin.repeated_within,
        record.origin.solver_seed.map(|seed| seed.to_string()),
    ])?);
    numbers::add_counters(connection, id, &transcript.counters)?;
    if let Some(log) = &transcript.long_log {
        super::long_logs::add(connection, id, log)?;
    }
    bests::offer(connection, board, record, BestAnswer::InPlay(id))?;
    Ok(id)
}
