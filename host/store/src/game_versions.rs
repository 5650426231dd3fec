//! What the store keeps of each game, so that its plays can be ranked where it is not installed.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use rusqlite::{Connection, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::GameInfo;

impl Store {
    /// The games that have boards here.
    pub fn games(&self) -> Result<Vec<Arc<GameInfo>>> {
        let mut games = Vec::from_iter(self.query(all)?.into_values());
        games.sort();
        Ok(games)
    }

    /// Stored plays are ranked by the measure that their game has now.
    pub fn note_measure(&self, game: &GameInfo) -> Result<()> {
        self.change(|connection| {
            let update = "UPDATE game_versions SET measure = ?3
                          WHERE name = ?1 AND hash = ?2 AND measure != ?3";
            connection.execute(update, params![game.name, hash(game), word(game.measure)?])?;
            Ok(())
        })
    }
}

/// The id of a game's row, which is added if it is new.
pub fn id(connection: &Connection, game: &GameInfo) -> Result<i64> {
    let insert = "INSERT INTO game_versions (name, hash, goal, measure) VALUES (?, ?, ?, ?)
                  ON CONFLICT DO UPDATE SET name = name RETURNING id";
    let values = params![game.name, hash(game), word(game.goal)?, word(game.measure)?];
    Ok((connection.prepare_cached(insert)?).query_row(values, |row| row.get(0))?)
}

pub fn all(connection: &Connection) -> Result<HashMap<i64, Arc<GameInfo>>> {
    let mut select =
        connection.prepare("SELECT id, name, hash, goal, measure FROM game_versions")?;
    let games = select.query_and_then([], |row| {
        let (id, name, hash, goal, measure): (_, _, Vec<u8>, _, _) = row.try_into()?;
        let game = GameInfo {
            name,
            version: hash.try_into().ok().map(Fingerprint),
            goal: from_word(goal)?,
            measure: from_word(measure)?,
        };
        Ok((id, Arc::new(game)))
    })?;
    games.collect()
}

/// Empty for a built-in game.
fn hash(game: &GameInfo) -> &[u8] {
    game.version.as_ref().map_or(&[], |version| &version.0)
}

fn word(value: impl Serialize) -> Result<String> {
    Ok(serde_json::from_value(serde_json::to_value(value)?)?)
}

fn from_word<T: DeserializeOwned>(word: String) -> Result<T> {
    Ok(serde_json::from_value(word.into())?)
}
