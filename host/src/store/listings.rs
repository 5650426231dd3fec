//! The further sets that a play belongs to. A board that two sets hold is played once, and counts
//! in the ranking of each.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use rusqlite::{Connection, params};

use super::{Store, ids};
use crate::model::record::{Record, RecordId};

impl Store {
    /// These plays, as each of their other sets knows them.
    pub fn relisted(&self, records: &[Record]) -> Result<Vec<Record>> {
        let listings = self.query(|connection| {
            let mut select = connection.prepare(
                "SELECT games.id, listings.board_set, listings.board_name
                 FROM listings CROSS JOIN games USING (series, board)
                 WHERE current AND listings.board_set != games.board_set",
            )?;
            let mut listings: HashMap<_, Vec<_>> = HashMap::new();
            for row in select.query_map([], |row| row.try_into())? {
                let (id, set, name) = row?;
                listings.entry(RecordId(id)).or_default().push((set, name));
            }
            Ok(listings)
        })?;
        let mut relisted = Vec::new();
        for record in records {
            for (set, name) in listings.get(&record.id).cloned().unwrap_or_default() {
                let mut record = record.clone();
                let board = Arc::make_mut(&mut record.board);
                (board.set, board.name) = (set, name);
                relisted.push(record);
            }
        }
        Ok(relisted)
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
