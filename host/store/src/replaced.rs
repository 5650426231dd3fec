//! The plays on a sealed set that later ones have taken the place of.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::{Connection, params};

use super::{Store, ids, to_milliseconds, to_nanoseconds};
use boardbench_model::facts::Replaced;
use boardbench_model::record::{Record, RecordId};

impl Store {
    /// The plays that these have replaced on sealed boards, each one's oldest first.
    pub fn replaced_by<'a>(
        &self,
        plays: impl IntoIterator<Item = &'a Record>,
    ) -> Result<Vec<Record>> {
        let mut all = self.query(all)?;
        let mut replaced = Vec::new();
        for play in plays.into_iter().filter(|play| play.is_on_sealed_board()) {
            for Replaced { id, .. } in all.remove(&play.id).unwrap_or_default() {
                let result = self.result(id)?;
                replaced.push(Record {
                    id,
                    setup: result.setup,
                    ended: result.ended,
                    origin: result.origin,
                    outcome: result.outcome,
                    ..play.clone()
                });
            }
        }
        Ok(replaced)
    }

    /// Whether this very play from another store is among those that no longer count here.
    pub(super) fn has_replaced(&self, play: &Record) -> Result<bool> {
        self.query(|connection| {
            let series = ids::find_series(connection, &play.entrant, &play.conditions)?;
            let mut select = connection.prepare_cached(
                "SELECT 1 FROM boards CROSS JOIN games ON boards.id = board
                 WHERE NOT current AND hash = ?1 AND series = ?2 AND ended_ms = ?3 AND time_ns = ?4",
            )?;
            let ended = to_milliseconds(play.ended);
            let time = to_nanoseconds(play.outcome.time);
            Ok(select.exists(params![play.board.hash.0, series, ended, time])?)
        })
    }
}

/// For each play that counts, those that it replaced, oldest first. A `load-error` was no play.
pub fn all(connection: &Connection) -> Result<HashMap<RecordId, Vec<Replaced>>> {
    let mut select = connection.prepare(
        "SELECT later.id, earlier.id, earlier.verdict, earlier.score FROM games AS earlier
         CROSS JOIN games AS later USING (series, board)
         WHERE NOT earlier.current AND later.current AND earlier.verdict != 'load-error'
         ORDER BY earlier.ended_ms, earlier.id",
    )?;
    let mut rows = select.query([])?;
    let mut all: HashMap<_, Vec<_>> = HashMap::new();
    while let Some(row) = rows.next()? {
        let replaced = Replaced {
            id: RecordId(row.get(1)?),
            verdict: row.get_ref(2)?.as_str()?.parse()?,
            score: row.get(3)?,
        };
        all.entry(RecordId(row.get(0)?)).or_default().push(replaced);
    }
    Ok(all)
}
