//! The features of boards and the counters of plays.

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, ToSql, params};

use boardbench_model::board::Features;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::numbers::Numbers;
use boardbench_model::record::RecordId;

/// Replaces a board's stored features, since a game may rename them and keep its version. An empty
/// list changes nothing.
pub fn note_features(connection: &Connection, board: i64, features: &Features) -> Result<()> {
    let insert = "INSERT INTO features VALUES (?1, ?2)
                  ON CONFLICT DO UPDATE SET numbers = ?2 WHERE numbers != ?2";
    write(connection, insert, board, features)
}

pub fn add_counters(connection: &Connection, play: RecordId, counters: &Numbers) -> Result<()> {
    let insert = "INSERT INTO counters VALUES (?1, ?2)";
    write(connection, insert, play.0, counters)
}

pub fn features(connection: &Connection, board: Fingerprint) -> Result<Features> {
    let select = "SELECT numbers FROM boards JOIN features ON board = boards.id WHERE hash = ?1";
    read(connection, select, board.0)
}

pub fn counters(connection: &Connection, play: RecordId) -> Result<Numbers> {
    let select = "SELECT numbers FROM counters WHERE game = ?1";
    read(connection, select, play.0)
}

fn write(connection: &Connection, insert: &str, key: i64, numbers: &Numbers) -> Result<()> {
    if !numbers.is_empty() {
        let values = params![key, serde_json::to_string(numbers)?];
        connection.prepare_cached(insert)?.execute(values)?;
    }
    Ok(())
}

fn read(connection: &Connection, select: &str, key: impl ToSql) -> Result<Numbers> {
    let mut select = connection.prepare_cached(select)?;
    let text: Option<String> = select.query_row([key], |row| row.get(0)).optional()?;
    let mut numbers: Numbers =
        text.map_or(Ok(Numbers::new()), |text| serde_json::from_str(&text))?;
    // A report holds a list for each board, and most have one number.
    numbers.shrink_to_fit();
    Ok(numbers)
}
