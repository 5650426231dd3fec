//! Looks up what is known about some plays and boards, by index and for those alone.

use std::collections::hash_map::Entry;

use anyhow::Result;
use rusqlite::{OptionalExtension, params};

use super::{Store, bests, numbers, published, replaced};
use boardbench_model::board::Features;
use boardbench_model::facts::{Best, Facts};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::numbers::Numbers;
use boardbench_model::params::Params;
use boardbench_model::record::{Record, RecordId};

/// How a solver last did on a board.
#[derive(Default)]
pub struct LastPlay {
    pub score: Option<f64>,
    pub counters: Numbers,
}

impl Store {
    pub fn facts<'a>(&self, plays: impl IntoIterator<Item = &'a Record>) -> Result<Facts> {
        let plays: Vec<&Record> = plays.into_iter().collect();
        self.query(|connection| {
            let connection = &connection.unchecked_transaction()?;
            let mut facts = Facts::default();
            for (game, scores) in published::all(connection)? {
                facts.set_published(&game, &scores, plays.iter().copied());
            }
            let mut sealed = Vec::new();
            for play @ Record { id, board, .. } in plays {
                sealed.extend(play.is_on_sealed_board().then_some(*id));
                if let Entry::Vacant(entry) = facts.features.entry(board.hash) {
                    entry.insert(numbers::features(connection, board.hash)?);
                    let best = bests::find(connection, board.hash)?;
                    facts.bests.extend(best.map(|best| (board.hash, best)));
                }
                let counters = numbers::counters(connection, *id)?;
                if !counters.is_empty() {
                    facts.counters.insert(*id, counters);
                }
            }
            if !sealed.is_empty() {
                let mut all = replaced::all(connection)?;
                facts.replaced = sealed
                    .iter()
                    .filter_map(|id| all.remove_entry(id))
                    .collect();
            }
            Ok(facts)
        })
    }

    pub fn features(&self, board: Fingerprint) -> Result<Features> {
        self.query(|connection| numbers::features(connection, board))
    }

    pub fn best(&self, board: Fingerprint) -> Result<Option<Best>> {
        self.query(|connection| bests::find(connection, board))
    }

    /// The last play on a board by a solver of this name, under any conditions. One by the same
    /// version comes first, and then one with the same parameters.
    pub fn last_play_on(
        &self,
        board: Fingerprint,
        (name, hash, params): (&str, Fingerprint, &Params),
    ) -> Result<Option<LastPlay>> {
        self.query(|connection| {
            let mut select = connection.prepare_cached(
                "SELECT games.id, score FROM boards CROSS JOIN versions CROSS JOIN series
                 CROSS JOIN games
                 WHERE boards.hash = ?1 AND versions.name = ?2 AND series.version = versions.id
                   AND games.series = series.id AND games.board = boards.id AND current
                 ORDER BY versions.hash = ?3 DESC, params = ?4 DESC, games.id DESC LIMIT 1",
            )?;
            let key = params![board.0, name, hash.0, serde_json::to_string(params)?];
            let found = select.query_row(key, |row| row.try_into()).optional()?;
            let complete = |(id, score)| {
                let counters = numbers::counters(connection, RecordId(id))?;
                Ok(LastPlay { score, counters })
            };
            found.map(complete).transpose()
        })
    }
}
