//! Each game's published scores, kept so that a report needs no copy of the game.

use std::collections::HashMap;
use std::time::SystemTime;

use anyhow::Result;
use rusqlite::{Connection, params};

use super::{Store, to_milliseconds};
use boardbench_model::published::PublishedScores;

impl Store {
    /// Replaces what is known of a game's published scores.
    pub fn note_published(&self, game: &str, scores: &PublishedScores) -> Result<()> {
        let now = to_milliseconds(SystemTime::now());
        let statement = if scores.is_empty() {
            "UPDATE published SET scores = ?2, noted_ms = ?3 WHERE game = ?1 AND scores != ?2"
        } else {
            "INSERT OR REPLACE INTO published VALUES (?1, ?2, ?3)"
        };
        let values = params![game, serde_json::to_string(scores)?, now];
        self.change(|connection| Ok(connection.execute(statement, values).map(drop)?))
    }

    /// Takes over the published scores of this store's games, where `source` noted them later.
    pub fn import_published(&self, source: &Self) -> Result<()> {
        let theirs: Vec<(String, String, i64)> = source.query(|connection| {
            let mut select = connection.prepare("SELECT game, scores, noted_ms FROM published")?;
            let rows = select.query_map([], |row| row.try_into())?;
            Ok(rows.collect::<Result<_, _>>()?)
        })?;
        self.change(|connection| {
            let mut insert = connection.prepare(
                "INSERT INTO published SELECT ?1, ?2, ?3 WHERE ?1 IN (SELECT name FROM game_versions)
                 ON CONFLICT DO UPDATE SET scores = ?2, noted_ms = ?3 WHERE noted_ms < ?3",
            )?;
            for row in theirs {
                insert.execute(row)?;
            }
            Ok(())
        })
    }
}

/// The published scores by their game's name.
pub fn all(connection: &Connection) -> Result<HashMap<String, PublishedScores>> {
    let mut select = connection.prepare_cached("SELECT game, scores FROM published")?;
    let rows = select.query_and_then([], |row| {
        Ok((
            row.get(0)?,
            serde_json::from_str(row.get_ref(1)?.as_str()?)?,
        ))
    })?;
    rows.collect()
}
