//! The rule by which a stored play stands in for a new one.

use std::collections::HashMap;

use anyhow::Result;
use boardbench_model::board::BoardId;
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::Entrant;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::RecordId;
use rusqlite::Row;

use super::{Store, ids};

/// The columns of `games` that [`StoredPlay::read`] takes, in its order.
pub(super) const COLUMNS: &str = "games.id, verdict, waited_ns > 0, solver_seed";

/// What decides whether a stored play has to be played again.
#[derive(Clone, Copy, Debug)]
pub struct StoredPlay {
    pub id: RecordId,
    pub verdict: Verdict,
    /// Whether other work kept the solver from its core for long enough to matter.
    pub was_kept_waiting: bool,
    /// The seed that the solver got. `None` if that follows from the board's content.
    pub solver_seed: Option<u64>,
}

impl StoredPlay {
    /// Reads a row that starts with [`COLUMNS`].
    pub(super) fn read(row: &Row<'_>) -> Result<Self> {
        Ok(Self {
            id: RecordId(row.get(0)?),
            verdict: row.get_ref(1)?.as_str()?.parse()?,
            was_kept_waiting: row.get(2)?,
            solver_seed: solver_seed(row, 3)?,
        })
    }

    /// Whether the solver got the seed that it would get on this board now.
    pub fn has_seed_of(&self, board: &BoardId, conditions: &Conditions) -> bool {
        let wanted = || conditions.solver_seed(board);
        self.solver_seed.is_none_or(|seed| seed == wanted())
    }

    /// Whether playing the same solver on this board again would tell nothing new. A crash may have
    /// come from a package that has been installed since, but a sealed set gives no second chance.
    pub fn is_reusable_on(&self, board: &BoardId, conditions: &Conditions) -> bool {
        self.verdict.is_reusable(self.was_kept_waiting)
            && (self.verdict != Verdict::Crash || board.is_sealed())
            && self.has_seed_of(board, conditions)
    }
}

impl Store {
    /// The plays that count for an entrant under some conditions, by their board's hash.
    pub fn plays_of(
        &self,
        entrant: &Entrant,
        conditions: &Conditions,
    ) -> Result<HashMap<Fingerprint, StoredPlay>> {
        self.query(|connection| {
            let series = ids::find_series(connection, entrant, conditions)?;
            let mut select = connection.prepare_cached(&format!(
                "SELECT {COLUMNS}, hash
                 FROM games JOIN boards ON boards.id = board WHERE series = ?1 AND current"
            ))?;
            let plays = select.query_and_then([series], |row| {
                Ok((Fingerprint(row.get(4)?), StoredPlay::read(row)?))
            })?;
            plays.collect()
        })
    }

    /// The names under which the boards of [`Self::plays_of`] were played.
    pub fn board_names_of(
        &self,
        entrant: &Entrant,
        conditions: &Conditions,
    ) -> Result<Vec<String>> {
        self.query(|connection| {
            let series = ids::find_series(connection, entrant, conditions)?;
            let select = "SELECT board_name FROM games WHERE series = ?1 AND current";
            let mut select = connection.prepare_cached(select)?;
            let names = select.query_map([series], |row| row.get(0))?;
            Ok(names.collect::<Result<_, _>>()?)
        })
    }
}

/// Reads the column `solver_seed`. It is text, since SQLite's integers have a sign.
pub(super) fn solver_seed(row: &Row<'_>, column: usize) -> Result<Option<u64>> {
    let text = row.get_ref(column)?.as_str_or_null()?;
    Ok(text.map(str::parse).transpose()?)
}
