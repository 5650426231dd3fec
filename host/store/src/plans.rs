//! What all the shards of a run were to play, so that a merge can name the plays that never came.

use std::sync::Arc;

use anyhow::{Context, Result};
use rusqlite::{Connection, params};

use super::runs::RunHistory;
use super::{Store, ids, read};
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::Entrant;
use boardbench_model::fingerprint::Fingerprint;

/// The most seeds in a stored range. That is far more than a set can hold, so a larger count is
/// damage.
const MOST_SEEDS: u64 = 10_000_000;

/// Boards of one game, dealt to shards, and those who are to play them all.
pub struct StoredPlan {
    pub shard_count: usize,
    pub boards: Vec<PlannedBoard>,
    pub seeds: Vec<PlannedSeeds>,
    pub series: Vec<(Arc<Entrant>, Arc<Conditions>)>,
}

#[derive(Clone)]
pub struct PlannedBoard {
    pub shard: usize,
    pub name: String,
    pub hash: Fingerprint,
}

/// The boards of consecutive seeds, at consecutive places. They go by name, since a shard never
/// makes the others' boards.
pub struct PlannedSeeds {
    /// The place of the first board, among all the boards that were dealt out.
    pub place: usize,
    pub game_version: Option<Fingerprint>,
    /// A board's name is this, a colon and its seed.
    pub prefix: String,
    pub first: u64,
    pub count: usize,
}

/// The boards of one shard that an entrant was to play, and has no play on.
pub struct MissingPlays {
    pub entrant: Arc<Entrant>,
    pub conditions: Arc<Conditions>,
    /// The conditions of the first run, if the boards were to have several.
    pub ranked_conditions: Conditions,
    pub shard: usize,
    pub shard_count: usize,
    pub boards: Vec<PlannedBoard>,
}

impl StoredPlan {
    /// The plan's identity, which is the same in each shard's store.
    pub fn hash(&self) -> Fingerprint {
        let line = |board: &PlannedBoard| {
            let PlannedBoard { shard, name, hash } = board;
            format!("{shard}/{} {hash} {name}", self.shard_count)
        };
        let range = |seeds: &PlannedSeeds| {
            let version = seeds
                .game_version
                .map(|version| version.to_string())
                .unwrap_or_default();
            let PlannedSeeds {
                place,
                prefix,
                first,
                count,
                ..
            } = seeds;
            format!(
                "{place}/{} {version} {prefix}:{first}+{count}",
                self.shard_count
            )
        };
        Fingerprint::of(
            self.boards
                .iter()
                .map(line)
                .chain(self.seeds.iter().map(range)),
        )
    }
}

impl Store {
    /// Adds a plan, or adds series to a known one. Their versions must be registered.
    pub fn note_plan(&self, plan: &StoredPlan) -> Result<Fingerprint> {
        let hash = plan.hash();
        self.change(|connection| {
            let insert = "INSERT OR IGNORE INTO plans (hash, shard_count) VALUES (?1, ?2)";
            let is_new = connection.execute(insert, params![hash.0, plan.shard_count])? > 0;
            let select = "SELECT id FROM plans WHERE hash = ?1";
            let id: i64 = connection.query_row(select, [hash.0], |row| row.get(0))?;
            let mut insert =
                connection.prepare("INSERT INTO plan_boards VALUES (?, ?, ?, ?, ?)")?;
            for (place, board) in plan.boards.iter().enumerate().filter(|_| is_new) {
                insert.execute(params![id, place, board.shard, board.name, board.hash.0])?;
            }
            let mut insert =
                connection.prepare("INSERT INTO plan_seeds VALUES (?, ?, ?, ?, ?, ?)")?;
            for seeds in plan.seeds.iter().filter(|_| is_new) {
                let version = seeds.game_version.map(|version| version.0);
                let first = seeds.first.to_string();
                insert.execute(params![
                    id,
                    seeds.place,
                    version,
                    seeds.prefix,
                    first,
                    seeds.count
                ])?;
            }
            for (entrant, conditions) in &plan.series {
                let series = ids::series_id(connection, entrant, conditions)?;
                let insert = "INSERT OR IGNORE INTO plan_series VALUES (?1, ?2)";
                connection.execute(insert, [id, series])?;
            }
            Ok(hash)
        })
    }

    pub fn plans(&self) -> Result<Vec<StoredPlan>> {
        self.query(|connection| {
            let mut select = connection.prepare("SELECT id, shard_count FROM plans ORDER BY id")?;
            let plans = select.query_and_then([], |row| {
                let (id, shard_count) = row.try_into()?;
                Ok(StoredPlan {
                    shard_count,
                    boards: planned_boards(connection, id)?,
                    seeds: planned_seeds(connection, id)?,
                    series: planned_series(connection, id)?,
                })
            })?;
            plans.collect()
        })
    }

    /// The plays of a plan that this store lacks, by shard.
    pub fn gaps(&self, plan: &StoredPlan) -> Result<Vec<MissingPlays>> {
        let mut gaps = Vec::new();
        let named = plan
            .seeds
            .first()
            .map(|seeds| self.boards_by_name(seeds.game_version));
        let named = named.transpose()?.unwrap_or_default();
        let history = self.query(RunHistory::read)?;
        for (entrant, conditions) in &plan.series {
            let played = self.plays_of(entrant, conditions)?;
            let mut missing = plan.boards.clone();
            missing.retain(|board| !played.contains_key(&board.hash));
            for seeds in &plan.seeds {
                for (place, seed) in (seeds.place..)
                    .zip(seeds.first..=u64::MAX)
                    .take(seeds.count)
                {
                    let name = format!("{}:{seed}", seeds.prefix);
                    let hashes = named.get(&name).map_or(&[][..], Vec::as_slice);
                    if !hashes.iter().any(|hash| played.contains_key(hash)) {
                        missing.push(PlannedBoard {
                            shard: place % plan.shard_count + 1,
                            // For a board that nobody has made, its name stands in.
                            hash: (hashes.first().copied())
                                .unwrap_or_else(|| Fingerprint::of([&name])),
                            name,
                        });
                    }
                }
            }
            missing.sort_by_key(|board| board.shard);
            let shards = missing.chunk_by(|a, b| a.shard == b.shard);
            gaps.extend(shards.map(|boards| MissingPlays {
                entrant: entrant.clone(),
                conditions: conditions.clone(),
                ranked_conditions: history.first_of(conditions),
                shard: boards[0].shard,
                shard_count: plan.shard_count,
                boards: boards.to_vec(),
            }));
        }
        gaps.sort_by_key(|gap| gap.shard);
        Ok(gaps)
    }
}

fn planned_boards(connection: &Connection, plan: i64) -> Result<Vec<PlannedBoard>> {
    let select = "SELECT shard, name, hash FROM plan_boards WHERE plan = ?1 ORDER BY place";
    let mut select = connection.prepare_cached(select)?;
    let boards = select.query_and_then([plan], |row| {
        let (shard, name, hash) = row.try_into()?;
        let hash = Fingerprint(hash);
        Ok(PlannedBoard { shard, name, hash })
    })?;
    boards.collect()
}

fn planned_seeds(connection: &Connection, plan: i64) -> Result<Vec<PlannedSeeds>> {
    let mut select = connection.prepare_cached(
        "SELECT place, game_hash, prefix, first, count FROM plan_seeds WHERE plan = ?1 ORDER BY place",
    )?;
    let seeds = select.query_and_then([plan], |row| {
        let (place, hash, prefix, first, count): (_, Option<_>, _, String, usize) =
            row.try_into()?;
        anyhow::ensure!(count as u64 <= MOST_SEEDS, "a plan has {count} boards");
        Ok(PlannedSeeds {
            place,
            game_version: hash.map(Fingerprint),
            prefix,
            first: first.parse()?,
            count,
        })
    })?;
    seeds.collect()
}

fn planned_series(connection: &Connection, plan: i64) -> Result<Vec<read::Series>> {
    let planned = read::series_where(connection, "id IN (SELECT series FROM plan_series)", &[])?;
    let mut select = connection.prepare_cached("SELECT series FROM plan_series WHERE plan = ?1")?;
    let series = select.query_and_then([plan], |row| {
        Ok(planned.get(&row.get(0)?).context("a lost series")?.clone())
    })?;
    series.collect()
}
