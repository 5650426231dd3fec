//! Finds stored boards by name. A play keeps one name of its board, so the others are kept here.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::{Connection, params};

use super::Store;
use boardbench_model::fingerprint::Fingerprint;

const ALL: &str = "(SELECT board, name FROM board_names UNION SELECT board, board_name FROM games)
                   AS names JOIN boards ON boards.id = names.board";

pub fn add(connection: &Connection, board: i64, name: &str) -> Result<()> {
    let insert = "INSERT OR IGNORE INTO board_names VALUES (?1, ?2)";
    connection
        .prepare_cached(insert)?
        .execute(params![board, name])?;
    Ok(())
}

impl Store {
    /// The boards of one version of a game, which is `None` for the built-in games.
    pub(super) fn boards_by_name(
        &self,
        version: Option<Fingerprint>,
    ) -> Result<HashMap<String, Vec<Fingerprint>>> {
        self.query(|connection| {
            let mut select = connection.prepare(&format!(
                "SELECT names.name, boards.hash FROM {ALL}
                 WHERE game_version IN (SELECT id FROM game_versions WHERE hash = ifnull(?1, x''))"
            ))?;
            let mut boards: HashMap<_, Vec<_>> = HashMap::new();
            for row in select.query_map([version.map(|version| version.0)], |row| row.try_into())? {
                let (name, hash): (String, _) = row?;
                boards.entry(name).or_default().push(Fingerprint(hash));
            }
            Ok(boards)
        })
    }

    /// Takes over another store's names for the boards that are here.
    pub(super) fn import_board_names(&self, source: &Self) -> Result<()> {
        let names: Vec<([u8; 32], String)> = source.query(|connection| {
            let mut select = connection.prepare(&format!("SELECT hash, name FROM {ALL}"))?;
            let names = select.query_map([], |row| row.try_into())?;
            Ok(names.collect::<Result<_, _>>()?)
        })?;
        self.change(|connection| {
            let mut insert = connection.prepare(
                "INSERT OR IGNORE INTO board_names SELECT id, ?2 FROM boards WHERE hash = ?1",
            )?;
            for name in names {
                insert.execute(name)?;
            }
            Ok(())
        })
    }
}
