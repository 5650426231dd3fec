//! The rounds, games and results of searches for parameters.

use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use rusqlite::params;

use super::{Store, to_milliseconds};
use boardbench_model::fingerprint::Fingerprint;

#[derive(Clone, Copy)]
pub struct SearchId(i64);

/// All that a search has done so far.
pub struct StoredSearch {
    pub id: SearchId,
    pub spent: Duration,
    /// Each round's definition as JSON, in order.
    pub rounds: Vec<String>,
    pub plays: Vec<SearchPlay>,
}

/// One play of a search. Its answer and its log are not kept.
#[derive(Clone)]
pub struct SearchPlay {
    pub round: usize,
    /// The board's and the candidate's places in the round.
    pub board: usize,
    pub candidate: usize,
    pub board_name: String,
    /// The tuned parameters, as `a=1,b=2`.
    pub params: String,
    /// The score, or else the failure in words.
    pub result: Result<f64, String>,
}

impl Store {
    /// The search with this hash, which is begun if there is none.
    pub fn open_search(&self, hash: Fingerprint) -> Result<StoredSearch> {
        self.change(|connection| {
            connection.execute(
                "INSERT OR IGNORE INTO searches (hash) VALUES (?1)",
                [hash.0],
            )?;
            let (id, spent_ms) = connection.query_row(
                "SELECT id, spent_ms FROM searches WHERE hash = ?1",
                [hash.0],
                |row| Ok((row.get(0)?, row.get(1)?)),
            )?;
            let rounds = connection
                .prepare("SELECT definition FROM search_rounds WHERE search = ?1 ORDER BY round")?
                .query_map([id], |row| row.get(0))?
                .collect::<Result<_, _>>()?;
            let plays = connection
                .prepare(
                    "SELECT round, board, candidate, board_name, params, score, ifnull(failure, '')
                     FROM search_games WHERE search = ?1 ORDER BY round, board, candidate",
                )?
                .query_map([id], |row| {
                    Ok(SearchPlay {
                        round: row.get(0)?,
                        board: row.get(1)?,
                        candidate: row.get(2)?,
                        board_name: row.get(3)?,
                        params: row.get(4)?,
                        result: row.get::<_, Option<f64>>(5)?.ok_or(row.get(6)?),
                    })
                })?
                .collect::<Result<_, _>>()?;
            Ok(StoredSearch {
                id: SearchId(id),
                spent: Duration::from_millis(spent_ms),
                rounds,
                plays,
            })
        })
    }

    /// Deletes a search with all its rounds and plays, if there is one.
    pub fn forget_search(&self, hash: Fingerprint) -> Result<()> {
        self.change(|connection| {
            connection.execute("DELETE FROM searches WHERE hash = ?1", [hash.0])?;
            Ok(())
        })
    }

    /// Deletes a search's failed plays, so that they are played again.
    pub fn forget_search_failures(&self, hash: Fingerprint) -> Result<()> {
        self.change(|connection| {
            connection.execute(
                "DELETE FROM search_games
                 WHERE score IS NULL AND search IN (SELECT id FROM searches WHERE hash = ?1)",
                [hash.0],
            )?;
            Ok(())
        })
    }

    /// Fails if the search already has a round with this number.
    pub fn add_search_round(&self, id: SearchId, round: usize, definition: &str) -> Result<()> {
        let added = self.change(|connection| {
            Ok(connection.execute(
                "INSERT OR IGNORE INTO search_rounds VALUES (?1, ?2, ?3)",
                params![id.0, round, definition],
            )?)
        })?;
        ensure!(
            added == 1,
            "another boardbench is running the same search in {}",
            self.folder.display()
        );
        Ok(())
    }

    /// `spent` is the time that the search has taken, over all its runs.
    pub fn save_search_plays(
        &self,
        id: SearchId,
        plays: &[SearchPlay],
        spent: Duration,
    ) -> Result<()> {
        self.change(|connection| {
            let mut insert = connection.prepare_cached(
                "INSERT OR IGNORE INTO search_games VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
            )?;
            for play in plays {
                insert.execute(params![
                    id.0,
                    play.round,
                    play.board,
                    play.candidate,
                    play.board_name,
                    play.params,
                    play.result.as_ref().ok(),
                    play.result.as_ref().err(),
                ])?;
            }
            connection
                .prepare_cached("UPDATE searches SET spent_ms = ?2 WHERE id = ?1")?
                .execute(params![id.0, spent.as_millis() as i64])?;
            Ok(())
        })
    }

    /// Keeps what a search has found, for the page.
    pub fn set_search_result(&self, id: SearchId, result: &serde_json::Value) -> Result<()> {
        self.change(|connection| {
            connection.execute(
                "UPDATE searches SET result = ?2, result_ms = ?3 WHERE id = ?1",
                params![id.0, result.to_string(), to_milliseconds(SystemTime::now())],
            )?;
            Ok(())
        })
    }

    /// The results of the latest searches, the last first.
    pub fn search_results(&self, most: usize) -> Result<Vec<serde_json::Value>> {
        self.query(|connection| {
            connection
                .prepare(
                    "SELECT result FROM searches WHERE result IS NOT NULL
                     ORDER BY result_ms DESC LIMIT ?1",
                )?
                .query_map([most], |row| row.get::<_, String>(0))?
                .map(|result| Ok(serde_json::from_str(&result?)?))
                .collect()
        })
    }
}
