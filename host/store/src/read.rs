//! Reads plays from the store.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use rusqlite::types::Value;
use rusqlite::{Connection, Row, params_from_iter};
use serde::de::DeserializeOwned;

use super::{
    Scope, Store, compression, from_milliseconds, game_versions, numbers, reuse, versions,
};
use boardbench_model::board::{Board, BoardId, Membership};
use boardbench_model::cause::Cause;
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::{self, Entrant};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::{Failure, Outcome, Verdict};
use boardbench_model::record::{Played, Provenance, Record, RecordId, RunId};
use boardbench_model::setup::Setup;
use boardbench_model::transcript::Replies;
use boardbench_model::transcript::Transcript;

/// The columns of `games` that [`PlayResult::read`] takes, in its order.
const RESULT_COLUMNS: &str = "ended_ms, run, repeated_within, verdict, score, detail, words, advice, \
                              cause, notes, time_ns, cpu_ns, waited_ns, peak_memory, move_count, \
                              solver_seed";
/// The index of the first column after those.
const AFTER_RESULT: usize = 16;

/// Where, when and how a play ended.
pub struct PlayResult {
    pub setup: Arc<Setup>,
    pub ended: SystemTime,
    pub origin: Provenance,
    pub outcome: Outcome,
}

impl Store {
    /// Every play that counts, in the order saved.
    pub fn records(&self) -> Result<Vec<Record>> {
        self.records_in(&Scope::All)
    }

    /// Whether more than so many plays have been saved.
    pub fn holds_over(&self, count: usize) -> Result<bool> {
        self.query(|connection| {
            let mut select = connection.prepare("SELECT 1 FROM games LIMIT 1 OFFSET ?1")?;
            Ok(select.exists([count])?)
        })
    }

    /// The plays that count and are in a scope, in the order saved. Their boards' membership is
    /// not filled in: see [`Self::listed_plays`].
    pub fn records_in(&self, scope: &Scope<'_>) -> Result<Vec<Record>> {
        let (condition, values) = scope.condition()?;
        self.query(|connection| {
            // One snapshot, though another run may be saving.
            let connection = &connection.unchecked_transaction()?;
            let has_plays =
                format!("id IN (SELECT series FROM games WHERE current AND {condition})");
            let series = series_where(connection, &has_plays, &values)?;
            let setups = setups(connection)?;
            let games = game_versions::all(connection)?;
            let mut select = connection.prepare(&format!(
                "SELECT {RESULT_COLUMNS}, games.id, series, setup, board_name, board_set,
                        game_version, hash
                 FROM games CROSS JOIN boards ON boards.id = board
                 WHERE current AND {condition} ORDER BY games.id"
            ))?;
            let [id, series_id, setup, name, set, game, hash] =
                std::array::from_fn(|offset| AFTER_RESULT + offset);
            let records = select.query_and_then(params_from_iter(&values), |row| {
                let setup = setups.get(&row.get(setup)?).context("a lost setup")?;
                let result = PlayResult::read(row, setup.clone())?;
                let (entrant, conditions) =
                    series.get(&row.get(series_id)?).context("a lost series")?;
                Ok(Record {
                    id: RecordId(row.get(id)?),
                    entrant: entrant.clone(),
                    board: Arc::new(BoardId {
                        name: row.get(name)?,
                        set: row.get(set)?,
                        game: games.get(&row.get(game)?).context("a lost game")?.clone(),
                        hash: Fingerprint(row.get(hash)?),
                        membership: Membership::default(),
                    }),
                    conditions: conditions.clone(),
                    setup: result.setup,
                    outcome: result.outcome,
                    ended: result.ended,
                    origin: result.origin,
                    reused: false,
                })
            })?;
            let mut records = records.collect::<Result<Vec<_>>>()?;
            records.shrink_to_fit();
            Ok(records)
        })
    }

    /// The id of the play that was saved last. Plays saved from now on have later ids.
    pub fn last_play(&self) -> Result<RecordId> {
        let select = "SELECT ifnull(max(id), 0) FROM games";
        self.query(|connection| {
            Ok(RecordId(
                connection.query_row(select, [], |row| row.get(0))?,
            ))
        })
    }

    /// Where, when and how a stored play ended.
    pub fn result(&self, id: RecordId) -> Result<PlayResult> {
        self.query(|connection| {
            let mut select = connection.prepare_cached(&format!(
                "SELECT {RESULT_COLUMNS}, system, processor, build
                 FROM games JOIN setups ON setups.id = setup WHERE games.id = ?1"
            ))?;
            let mut rows = select.query([id.0])?;
            let row = rows.next()?.context("a game has been pruned")?;
            PlayResult::read(row, setup(row, AFTER_RESULT)?.into())
        })
    }

    pub fn transcript(&self, id: RecordId) -> Result<Transcript> {
        self.query(|connection| {
            let mut select = connection
                .prepare_cached("SELECT answer, replies, log FROM games WHERE id = ?1")?;
            let (answer, replies, log): (Vec<u8>, Vec<u8>, _) =
                select.query_row([id.0], |row| row.try_into())?;
            let replies = match &compression::expand(&replies)?[..] {
                [] => Replies::default(),
                bytes => postcard::from_bytes(bytes)?,
            };
            let answer = compression::expand(&answer)?;
            Ok(Transcript {
                answer,
                replies,
                log,
                long_log: None,
                counters: numbers::counters(connection, id)?,
            })
        })
    }

    /// Whether these bytes are the best answer on a board, or the answer of any play there.
    pub fn has_answer(&self, board: Fingerprint, answer: &[u8]) -> Result<bool> {
        if self.best_answer(board)? == answer {
            return Ok(true);
        }
        self.query(|connection| {
            let mut select = connection.prepare_cached(
                "SELECT answer FROM boards CROSS JOIN series CROSS JOIN games
                 WHERE hash = ?1 AND series = series.id AND board = boards.id AND current
                 UNION ALL
                 SELECT answer FROM boards CROSS JOIN series CROSS JOIN games
                 WHERE hash = ?1 AND series = series.id AND board = boards.id AND NOT current",
            )?;
            for stored in select.query_map([board.0], |row| row.get::<_, Vec<u8>>(0))? {
                if compression::expand(&stored?)? == answer {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    /// A play with its board and transcript.
    pub fn played(&self, record: &Record) -> Result<Played> {
        Ok(Played {
            record: record.clone(),
            board: self.board(&record.board)?,
            features: self.features(record.board.hash)?,
            transcript: self.transcript(record.id)?,
        })
    }

    pub fn board(&self, id: &Arc<BoardId>) -> Result<Board> {
        self.query(|connection| {
            let select = "SELECT bytes, reference FROM boards WHERE hash = ?1";
            let mut select = connection.prepare_cached(select)?;
            Ok(select.query_row([id.hash.0], |row| {
                Ok(Board {
                    id: id.clone(),
                    bytes: row.get(0)?,
                    reference: row.get(1)?,
                })
            })?)
        })
    }
}

impl PlayResult {
    /// Reads a row that starts with [`RESULT_COLUMNS`].
    fn read(row: &Row<'_>, setup: Arc<Setup>) -> Result<Self> {
        let result = match row.get_ref(3)?.as_str()?.parse()? {
            Verdict::Ok => Ok(row.get(4)?),
            verdict => Err(failure(row, verdict)?),
        };
        Ok(Self {
            setup,
            ended: from_milliseconds(row.get(0)?),
            origin: Provenance {
                run: row.get::<_, Option<i64>>(1)?.map(RunId),
                repeated_within: row.get(2)?,
                solver_seed: reuse::solver_seed(row, 15)?,
            },
            outcome: Outcome {
                result,
                time: Duration::from_nanos(row.get(10)?),
                cpu_time: Duration::from_nanos(row.get(11)?),
                waited: Duration::from_nanos(row.get(12)?),
                peak_memory: row.get(13)?,
                move_count: row.get(14)?,
            },
        })
    }
}

/// The failure in a row of [`RESULT_COLUMNS`]. It is known only by its sentence if the row is from before
/// format 3, or if a later release wrote a cause that this one does not have.
fn failure(row: &Row<'_>, verdict: Verdict) -> Result<Failure> {
    let cause: Option<Cause> = from_json(row.get(8)?);
    let failure = match (cause, from_json(row.get(9)?)) {
        (Some(cause), Some(notes)) if cause.verdict() == verdict => Failure {
            notes,
            ..cause.into()
        },
        _ => verdict.because(row.get::<_, String>(5)?),
    };
    Ok(Failure {
        words: row.get(6)?,
        advice: row.get(7)?,
        ..failure
    })
}

fn from_json<T: DeserializeOwned>(column: Option<String>) -> Option<T> {
    serde_json::from_str(&column?).ok()
}

fn setup(row: &Row<'_>, first: usize) -> rusqlite::Result<Setup> {
    Ok(Setup {
        system: row.get(first)?,
        processor: row.get(first + 1)?,
        build: row.get(first + 2)?,
    })
}

fn setups(connection: &Connection) -> Result<HashMap<i64, Arc<Setup>>> {
    let mut select = connection.prepare("SELECT id, system, processor, build FROM setups")?;
    let setups = select.query_map([], |row| Ok((row.get(0)?, Arc::new(setup(row, 1)?))))?;
    Ok(setups.collect::<Result<_, _>>()?)
}

pub(super) type Series = (Arc<Entrant>, Arc<Conditions>);

/// The series that pass an SQL condition, by their ids. Series that differ only in their conditions share an entrant.
pub(super) fn series_where(
    connection: &Connection,
    condition: &str,
    values: &[Value],
) -> Result<HashMap<i64, Series>> {
    let versions = versions::all(connection, None)?;
    let versions: HashMap<_, _> = versions.iter().map(|stored| (stored.id, stored)).collect();
    let mut select = connection.prepare(&format!(
        "SELECT id, version, params, seed, time_limit_ns, memory_limit, sandbox, passed, outside
         FROM series WHERE {condition}"
    ))?;
    let mut rows = select.query(params_from_iter(values))?;
    let mut entrants = Vec::new();
    let mut indices = HashMap::new();
    let mut series = Vec::new();
    while let Some(row) = rows.next()? {
        let version: i64 = row.get(1)?;
        let params: String = row.get(2)?;
        let stored = versions.get(&version).context("a lost version")?;
        let entrant = Entrant {
            label: String::new(),
            version: stored.version.clone(),
            is_earlier: !stored.stands(),
            params: serde_json::from_str(&params)?,
        };
        let index = *indices.entry((version, params)).or_insert_with(|| {
            entrants.push(entrant);
            entrants.len() - 1
        });
        let conditions = Conditions {
            seed: row.get_ref(3)?.as_str()?.parse()?,
            time_limit: Duration::from_nanos(row.get(4)?),
            memory_limit: row.get(5)?,
            sandbox: serde_json::from_str(row.get_ref(6)?.as_str()?)?,
            passed: serde_json::from_str(row.get_ref(7)?.as_str()?)?,
            outside: row.get_ref(8)?.as_blob()?.try_into().ok().map(Fingerprint),
        };
        series.push((row.get(0)?, index, Arc::new(conditions)));
    }
    entrant::label(&mut entrants);
    let entrants: Vec<Arc<Entrant>> = entrants.into_iter().map(Arc::new).collect();
    let series = series
        .into_iter()
        .map(|(id, index, conditions)| (id, (entrants[index].clone(), conditions)));
    Ok(series.collect())
}
