//! What the store keeps of each game, so that its plays can be ranked where it is not installed.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use rusqlite::{Connection, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::{GameInfo, Measure};

impl Store {
    /// Every version of a game that has boards here.
    pub fn games(&self) -> Result<Vec<Arc<GameInfo>>> {
        let mut games: Vec<_> = self.query(all)?.into_values().collect();
        games.sort();
        Ok(games)
    }

    /// By each game's name, its version that was played last.
    pub fn present_versions(&self) -> Result<HashMap<String, Option<Fingerprint>>> {
        self.query(present)
    }

    /// Notes a game's measure and its rule for failures. They can change within a version, and
    /// stored plays are ranked by those that their game has now.
    pub fn note_scoring(&self, game: &GameInfo) -> Result<()> {
        self.change(|connection| {
            let update = "UPDATE game_versions SET measure = ?3, failure = ?4
                          WHERE name = ?1 AND hash = ?2 AND (measure, failure) != (?3, ?4)";
            let measure = word(game.measure)?;
            let failure = word(game.failure)?;
            connection.execute(update, params![game.name, hash(game), measure, failure])?;
            Ok(())
        })
    }

    /// Takes over when each version of a game was last played, where `source` played it later.
    pub(super) fn import_present_versions(&self, source: &Self) -> Result<()> {
        let theirs: Vec<(String, Vec<u8>, i64)> = source.query(|connection| {
            let mut select =
                connection.prepare("SELECT name, hash, noted_ms FROM game_versions")?;
            let rows = select.query_map([], |row| row.try_into())?;
            Ok(rows.collect::<Result<_, _>>()?)
        })?;
        self.change(|connection| {
            let mut update = connection.prepare(
                "UPDATE game_versions SET noted_ms = max(noted_ms, ?3) WHERE name = ?1 AND hash = ?2",
            )?;
            for version in theirs {
                update.execute(version)?;
            }
            Ok(())
        })
    }
}

/// The id of a game's row, which is added if it is new.
pub fn id(connection: &Connection, game: &GameInfo) -> Result<i64> {
    let mut insert = connection.prepare_cached(
        "INSERT INTO game_versions (name, hash, goal, measure, failure, counts_negative_as_zero)
         VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET name = name RETURNING id",
    )?;
    let values = params![
        game.name,
        hash(game),
        word(game.goal)?,
        word(game.measure)?,
        word(game.failure)?,
        game.counts_negative_as_zero
    ];
    Ok(insert.query_row(values, |row| row.get(0))?)
}

/// Every version of every game, by the id of its row.
pub fn all(connection: &Connection) -> Result<HashMap<i64, Arc<GameInfo>>> {
    let mut select = connection.prepare(
        "SELECT id, name, hash, goal, measure, failure, counts_negative_as_zero FROM game_versions",
    )?;
    let games = select.query_and_then([], |row| {
        let measure: Measure = from_word(row.get("measure")?)?;
        let game = GameInfo {
            name: row.get("name")?,
            version: version(row.get("hash")?),
            goal: from_word(row.get("goal")?)?,
            measure,
            failure: from_word(row.get("failure")?)?,
            counts_negative_as_zero: row.get("counts_negative_as_zero")?,
        };
        Ok((row.get("id")?, Arc::new(game)))
    })?;
    games.collect()
}

/// Makes a stored version its game's present one, even if the clock has gone back.
pub fn make_present(connection: &Connection, game: &GameInfo, now_ms: i64) -> Result<()> {
    let mut update = connection.prepare_cached(
        "UPDATE game_versions
         SET noted_ms = max(?3, (SELECT ifnull(max(noted_ms), 0) + 1 FROM game_versions
                                 WHERE name = ?1 AND hash != ?2))
         WHERE name = ?1 AND hash = ?2",
    )?;
    update.execute(params![game.name, hash(game), now_ms])?;
    Ok(())
}

/// By each game's name, its version that was played last.
pub fn present(connection: &Connection) -> Result<HashMap<String, Option<Fingerprint>>> {
    let mut select =
        connection.prepare("SELECT name, hash FROM game_versions ORDER BY noted_ms, id")?;
    let versions = select.query_map([], |row| Ok((row.get(0)?, version(row.get(1)?))))?;
    // A later row replaces an earlier one of the same name.
    Ok(versions.collect::<Result<_, _>>()?)
}

/// A game's version as it is stored, which is empty for a built-in game.
fn hash(game: &GameInfo) -> &[u8] {
    game.version.as_ref().map_or(&[], |version| &version.0)
}

fn version(hash: Vec<u8>) -> Option<Fingerprint> {
    hash.try_into().ok().map(Fingerprint)
}

/// The name of an enum's variant, as `game.toml` spells it.
pub fn word(value: impl Serialize) -> Result<String> {
    Ok(serde_json::from_value(serde_json::to_value(value)?)?)
}

fn from_word<T: DeserializeOwned>(word: String) -> Result<T> {
    Ok(serde_json::from_value(word.into())?)
}
