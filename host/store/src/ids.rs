//! Finds the rows that a play refers to, and adds those that are new.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, ToSql, params};

use super::{game_versions, to_nanoseconds, versions};
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::Entrant;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::GameInfo;
use boardbench_model::params::Params;
use boardbench_model::setup::Setup;

/// The id of a series, which is added if it is new.
pub fn series_id(
    connection: &Connection,
    entrant: &Entrant,
    conditions: &Conditions,
) -> Result<i64> {
    with_series_key(connection, entrant, conditions, row_id)
}

pub fn find_series(
    connection: &Connection,
    entrant: &Entrant,
    conditions: &Conditions,
) -> Result<Option<i64>> {
    with_series_key(connection, entrant, conditions, find_row)
}

fn with_series_key<T>(
    connection: &Connection,
    entrant: &Entrant,
    conditions: &Conditions,
    look_up: fn(&Connection, &str, &str, &[&dyn ToSql]) -> Result<T>,
) -> Result<T> {
    let version = versions::id_of(connection, &entrant.version)?;
    let params = serde_json::to_string(&entrant.params)?;
    let conditions = condition_values(conditions)?;
    let mut values: Vec<&dyn ToSql> = vec![&version, &params];
    values.extend(conditions.iter().map(Box::as_ref));
    let columns = "version, params, seed, time_limit_ns, memory_limit, sandbox, passed, outside";
    look_up(connection, "series", columns, &values)
}

/// The values of the columns `seed`, `time_limit_ns`, `memory_limit`, `sandbox`, `passed` and
/// `outside`, which `series` and `set_runs` both have in this order.
pub(super) fn condition_values(conditions: &Conditions) -> Result<[Box<dyn ToSql>; 6]> {
    Ok([
        Box::new(conditions.seed.to_string()),
        Box::new(to_nanoseconds(conditions.time_limit)),
        Box::new(conditions.memory_limit),
        Box::new(serde_json::to_string(&conditions.sandbox)?),
        Box::new(serde_json::to_string(&conditions.passed)?),
        Box::new(
            conditions
                .outside
                .map_or(Vec::new(), |hash| hash.0.to_vec()),
        ),
    ])
}

fn find_row(
    connection: &Connection,
    table: &str,
    columns: &str,
    values: &[&dyn ToSql],
) -> Result<Option<i64>> {
    let marks = vec!["?"; values.len()].join(", ");
    let select = format!("SELECT id FROM {table} WHERE ({columns}) = ({marks})");
    let mut select = connection.prepare_cached(&select)?;
    Ok(select.query_row(values, |row| row.get(0)).optional()?)
}

/// The id of the row with these values, which is added if it is new.
pub fn row_id(
    connection: &Connection,
    table: &str,
    columns: &str,
    values: &[&dyn ToSql],
) -> Result<i64> {
    if let Some(id) = find_row(connection, table, columns, values)? {
        return Ok(id);
    }
    let marks = vec!["?"; values.len()].join(", ");
    let insert = format!("INSERT INTO {table} ({columns}) VALUES ({marks})");
    Ok(connection.prepare_cached(&insert)?.insert(values)?)
}

/// Finds or adds the rows of plays within one transaction. It remembers those that many plays share.
pub struct RowIds<'a> {
    connection: &'a Connection,
    series: HashMap<(Fingerprint, String, Params, Arc<Conditions>), i64>,
    games: HashMap<Arc<GameInfo>, i64>,
    last_setup: Option<(Arc<Setup>, i64)>,
}

impl<'a> RowIds<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        Self {
            connection,
            series: HashMap::new(),
            games: HashMap::new(),
            last_setup: None,
        }
    }

    pub fn series(&mut self, entrant: &Entrant, conditions: &Arc<Conditions>) -> Result<i64> {
        let Entrant {
            version, params, ..
        } = entrant;
        let key = (
            version.hash,
            version.name.clone(),
            params.clone(),
            conditions.clone(),
        );
        Ok(match self.series.entry(key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(series_id(self.connection, entrant, conditions)?),
        })
    }

    pub fn setup(&mut self, setup: &Arc<Setup>) -> Result<i64> {
        if let Some((last, id)) = &self.last_setup
            && Arc::ptr_eq(last, setup)
        {
            return Ok(*id);
        }
        let values = params![setup.system, setup.processor, setup.build];
        let id = row_id(
            self.connection,
            "setups",
            "system, processor, build",
            values,
        )?;
        self.last_setup = Some((setup.clone(), id));
        Ok(id)
    }

    pub fn board(&mut self, board: &Board) -> Result<i64> {
        let connection = self.connection;
        let id = &board.id;
        let mut select = connection.prepare_cached("SELECT id FROM boards WHERE hash = ?1")?;
        if let Some(known) = select.query_row([id.hash.0], |row| row.get(0)).optional()? {
            return Ok(known);
        }
        let game_version = match self.games.entry(id.game.clone()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(game_versions::id(connection, &id.game)?),
        };
        let insert =
            "INSERT INTO boards (hash, game_version, bytes, reference) VALUES (?, ?, ?, ?)";
        let values = params![id.hash.0, game_version, board.bytes, board.reference];
        Ok(connection.prepare_cached(insert)?.insert(values)?)
    }
}
