//! The best answer known on each board. It stays in its play's row for as long as there is one.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use rusqlite::{Connection, OptionalExtension, params};

use super::{Store, compression, from_milliseconds, game_versions, ids, numbers};
use super::{to_milliseconds, to_nanoseconds};
use boardbench_model::board::{BoardId, Membership};
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::{Entrant, SolverKind, Version};
use boardbench_model::facts::Best;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Outcome;
use boardbench_model::params::Params;
use boardbench_model::record::{Played, Provenance, Record, RecordId};
use boardbench_model::setup::Setup;
use boardbench_model::transcript::Transcript;

/// What is kept of the play that set a board's best score.
pub struct BestPlay {
    pub board: Arc<BoardId>,
    pub score: f64,
    /// The solver's name and hash, which unlike its number outlive `prune` and `merge`.
    pub solver: String,
    pub hash: Fingerprint,
    pub params: Params,
    pub time: Duration,
    move_count: usize,
    ended: SystemTime,
}

impl Store {
    /// One for each board that anyone has solved, in the order in which the boards were stored.
    pub fn best_plays(&self) -> Result<Vec<BestPlay>> {
        self.query(|connection| {
            let games = game_versions::all(connection)?;
            let mut select = connection.prepare(
                "SELECT board_name, board_set, game_version, hash, score, solver, solver_hash,
                        params, time_ns, move_count, ended_ms
                 FROM bests JOIN boards ON boards.id = board ORDER BY board",
            )?;
            let plays = select.query_and_then([], |row| {
                Ok(BestPlay {
                    board: Arc::new(BoardId {
                        name: row.get(0)?,
                        set: row.get(1)?,
                        game: games.get(&row.get(2)?).context("a lost game")?.clone(),
                        hash: Fingerprint(row.get(3)?),
                        membership: Membership::default(),
                    }),
                    score: row.get(4)?,
                    solver: row.get(5)?,
                    hash: Fingerprint(row.get(6)?),
                    params: serde_json::from_str(row.get_ref(7)?.as_str()?)?,
                    time: Duration::from_nanos(row.get(8)?),
                    move_count: row.get(9)?,
                    ended: from_milliseconds(row.get(10)?),
                })
            })?;
            plays.collect()
        })
    }

    pub fn best_answer(&self, board: Fingerprint) -> Result<Vec<u8>> {
        self.query(|connection| {
            let mut select = connection.prepare_cached(
                "SELECT ifnull(bests.answer, games.answer)
                 FROM boards JOIN bests ON bests.board = boards.id
                 LEFT JOIN games ON games.id = bests.game WHERE hash = ?1",
            )?;
            let answer: Vec<u8> = select.query_row([board.0], |row| row.get(0))?;
            compression::expand(&answer)
        })
    }

    /// Enough of a best play to judge it again. Its conditions and its machine are not known.
    pub(super) fn best_played(&self, best: &BestPlay) -> Result<Played> {
        let version = Version {
            name: best.solver.clone(),
            hash: best.hash,
            number: 0,
            tags: Vec::new(),
            kind: SolverKind::File,
            selector: best.solver.clone(),
            first_run: best.ended,
        };
        let record = Record {
            id: RecordId::default(),
            entrant: Arc::new(Entrant {
                label: best.solver.clone(),
                version,
                is_earlier: true,
                params: best.params.clone(),
            }),
            board: best.board.clone(),
            conditions: Arc::new(Conditions {
                time_limit: best.time,
                ..Default::default()
            }),
            setup: Arc::new(Setup::here(None)),
            outcome: Outcome {
                result: Ok(best.score),
                time: best.time,
                cpu_time: Duration::ZERO,
                waited: Duration::ZERO,
                peak_memory: 0,
                move_count: best.move_count,
            },
            ended: best.ended,
            origin: Provenance::default(),
            reused: false,
        };
        Ok(Played {
            record,
            board: self.board(&best.board)?,
            features: self.query(|connection| numbers::features(connection, best.board.hash))?,
            transcript: Transcript {
                answer: self.best_answer(best.board.hash)?,
                ..Transcript::default()
            },
        })
    }

    /// Keeps the answer of a play that is not itself stored, if it is its board's best.
    pub(super) fn offer_best(&self, played: &Played) -> Result<()> {
        self.change(|connection| {
            let board = ids::RowIds::new(connection).board(&played.board)?;
            numbers::note_features(connection, board, &played.features)?;
            let answer = compression::compress(&played.transcript.answer)?;
            offer(connection, board, &played.record, BestAnswer::Own(&answer))
        })
    }
}

/// Where a best answer is.
pub enum BestAnswer<'a> {
    InPlay(RecordId),
    /// The compressed answer itself, for a best score that keeps it apart from any stored play.
    Own(&'a [u8]),
}

/// Makes a play its board's best, if it beats the one there is. A tie does not.
pub fn offer(
    connection: &Connection,
    board: i64,
    play: &Record,
    answer: BestAnswer<'_>,
) -> Result<()> {
    let Some(score) = play.outcome.score() else {
        return Ok(());
    };
    let (id, answer) = match answer {
        BestAnswer::InPlay(id) => (Some(id.0), None),
        BestAnswer::Own(bytes) => (None, Some(bytes)),
    };
    let mut insert = connection.prepare_cached(
        "INSERT INTO bests VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?11, ?12)
         ON CONFLICT DO UPDATE
         SET (score, game, board_name, board_set, solver, solver_hash, params, time_ns, move_count,
              ended_ms, answer) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
         WHERE ?13 * ?2 < ?13 * score",
    )?;
    insert.execute(params![
        board,
        score,
        id,
        play.board.name,
        play.board.set,
        play.entrant.version.name,
        play.entrant.version.hash.0,
        serde_json::to_string(&play.entrant.params)?,
        to_nanoseconds(play.outcome.time),
        play.outcome.move_count,
        to_milliseconds(play.ended),
        answer,
        play.board.game.goal.cost(1.0),
    ])?;
    Ok(())
}

pub fn find(connection: &Connection, board: Fingerprint) -> Result<Option<Best>> {
    let mut select = connection.prepare_cached(
        "SELECT score, game, first_ms FROM boards JOIN bests ON board = boards.id WHERE hash = ?1",
    )?;
    let best = select.query_row([board.0], |row| {
        Ok(Best {
            score: row.get(0)?,
            play: row.get::<_, Option<i64>>(1)?.map(RecordId),
            first_scored: from_milliseconds(row.get(2)?),
        })
    });
    Ok(best.optional()?)
}

/// Finds the best plays of a store that kept no list of them.
pub fn find_all(connection: &Connection) -> Result<()> {
    Ok(connection.execute_batch(
        "INSERT INTO bests
         SELECT board, score, ranked.game, board_name, board_set, name, versions.hash, params, time_ns,
                move_count, ended_ms, first_ms, NULL
         FROM (SELECT games.id AS game, series, board, score, board_name, board_set, time_ns,
                      move_count, ended_ms, min(ended_ms) OVER (PARTITION BY board) AS first_ms,
                      row_number() OVER (PARTITION BY board
                          ORDER BY iif(goal = 'lower', score, -score), games.id) AS place
               FROM games JOIN boards ON boards.id = board
               JOIN game_versions ON game_versions.id = game_version WHERE verdict = 'ok') AS ranked
         JOIN series ON series.id = ranked.series JOIN versions ON versions.id = series.version
         WHERE place = 1",
    )?)
}
