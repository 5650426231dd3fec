//! The logs that are too long for a play's own row. Only the latest are kept.

use anyhow::Result;
use boardbench_model::record::RecordId;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Store, compression};

/// The most bytes that the long logs take together, once they are compressed.
const BUDGET: usize = 128 << 20;

impl Store {
    /// A play's log as its solver printed it, if that differs from the transcript's and is still kept.
    pub fn long_log(&self, play: RecordId) -> Result<Option<Vec<u8>>> {
        self.query(|connection| find(connection, play))
    }
}

fn find(connection: &Connection, play: RecordId) -> Result<Option<Vec<u8>>> {
    let mut select = connection.prepare_cached("SELECT bytes FROM long_logs WHERE game = ?1")?;
    let stored: Option<Vec<u8>> = select.query_row([play.0], |row| row.get(0)).optional()?;
    stored.map(|bytes| compression::expand(&bytes)).transpose()
}

/// Keeps the long log of a play that has just been saved, and deletes the oldest ones to make room.
pub fn add(connection: &Connection, play: RecordId, log: &[u8]) -> Result<()> {
    add_within(BUDGET, connection, play, log)
}

/// Each row notes how many bytes were ever added up to its own end, so that no sum is needed.
fn add_within(budget: usize, connection: &Connection, play: RecordId, log: &[u8]) -> Result<()> {
    let mut insert = connection.prepare_cached(
        "INSERT INTO long_logs
         SELECT ?1, ifnull(max(running_size), 0) + length(?2), ?2 FROM long_logs
         RETURNING running_size",
    )?;
    let values = params![play.0, compression::compress(log)?];
    let running_size: i64 = insert.query_row(values, |row| row.get(0))?;
    let mut delete = connection.prepare_cached("DELETE FROM long_logs WHERE running_size <= ?1")?;
    delete.execute([running_size - budget as i64])?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_logs_make_room_for_new_ones() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::create(folder.path()).unwrap();
        let log = b"a log";
        let budget = 3 * compression::compress(log).unwrap().len();
        let add_five = |connection: &Connection| {
            connection.execute_batch("PRAGMA foreign_keys = OFF")?;
            (1..=5).try_for_each(|id| add_within(budget, connection, RecordId(id), log))
        };
        store.query(add_five).unwrap();
        let kept = [1, 2, 3, 4, 5].map(|id| store.long_log(RecordId(id)).unwrap());
        let whole = || Some(log.to_vec());
        assert_eq!(kept, [None, None, whole(), whole(), whole()]);
    }
}
