//! The further sets that a play belongs to. A board that two sets hold is played once, and counts
//! in the ranking of each.

use std::sync::Arc;

use anyhow::Result;
use rusqlite::{Connection, params};

use super::{Store, ids};
use boardbench_model::record::Record;

impl Store {
    /// For each of these plays whose board is in further sets, a copy of its record under each such
    /// set's name for the board.
    pub fn relisted(&self, records: &[Record]) -> Result<Vec<Record>> {
        self.query(|connection| {
            let connection = connection.unchecked_transaction()?;
            let mut relisted = Vec::new();
            if !connection.prepare("SELECT 1 FROM listings")?.exists([])? {
                return Ok(relisted);
            }
            let mut select = connection.prepare(
                "SELECT listings.board_set, listings.board_name
                 FROM games CROSS JOIN listings USING (series, board)
                 WHERE games.id = ?1 AND listings.board_set != games.board_set",
            )?;
            for record in records {
                for listing in select.query_map([record.id.0], |row| row.try_into())? {
                    let mut record = record.clone();
                    let board = Arc::make_mut(&mut record.board);
                    (board.set, board.name) = listing?;
                    relisted.push(record);
                }
            }
            Ok(relisted)
        })
    }

    /// Notes that plays belong to their records' sets too. One that is not stored is passed over.
    pub fn list(&self, records: &[Record]) -> Result<()> {
        self.change(|connection| {
            for Record {
                entrant,
                conditions,
                board,
                ..
            } in records
            {
                let series = ids::find_series(connection, entrant, conditions)?;
                // Only `games` keeps a board's id from being pruned and used again.
                let insert = "INSERT OR IGNORE INTO listings SELECT series, board, ?2, ?3
                              FROM boards CROSS JOIN games ON board = boards.id
                              WHERE hash = ?4 AND series = ?1 AND current AND board_set != ?2";
                let values = params![series, board.set, board.name, board.hash.0];
                connection.prepare_cached(insert)?.execute(values)?;
            }
            Ok(())
        })
    }
}

/// Notes that the play of a series on a board belongs to a set, under a name.
pub(super) fn add(
    connection: &Connection,
    [series, board]: [i64; 2],
    set: &str,
    name: &str,
) -> Result<()> {
    let mut insert =
        connection.prepare_cached("INSERT OR IGNORE INTO listings VALUES (?, ?, ?, ?)")?;
    insert.execute(params![series, board, set, name])?;
    Ok(())
}
