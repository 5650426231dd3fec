//! What commands have asked of each set: under which conditions, and with how many runs. The plays
//! alone cannot tell ten runs from ten rankings, or which of two sets of outside files is there now.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use rusqlite::{Connection, ToSql};

use super::{Store, ids, to_milliseconds};
use boardbench_model::board::{BoardId, Role, Runs};
use boardbench_model::conditions::Conditions;
use boardbench_model::fingerprint::Fingerprint;

/// One command's request to play a set.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SetRuns {
    pub game: String,
    pub set: String,
    /// The conditions of each board's first run.
    pub conditions: Conditions,
    pub count: usize,
}

/// Consecutive seeds that are ranked together.
struct SeedSpan {
    /// The conditions of the first of them.
    conditions: Conditions,
    /// How many runs the latest request asked for.
    count: usize,
    /// The last seed that any request has taken for one of these runs.
    last_seed: u64,
}

/// The spans of each game's sets. No two of a set overlap under the same conditions, and the one
/// that was asked for last comes last.
#[derive(Default)]
pub(super) struct RunHistory(HashMap<String, HashMap<String, Vec<SeedSpan>>>);

impl Store {
    /// Notes requests, each as later than all before it.
    pub fn note_runs(&self, requests: impl IntoIterator<Item = SetRuns>) -> Result<()> {
        let now = to_milliseconds(SystemTime::now());
        self.change(|connection| {
            let select = "SELECT ifnull(max(noted_ms), 0) FROM set_runs";
            let latest: i64 = connection.query_row(select, [], |row| row.get(0))?;
            for (request, noted_ms) in requests
                .into_iter()
                .zip(now.max(latest.saturating_add(1))..)
            {
                request.write(connection, noted_ms)?;
            }
            Ok(())
        })
    }

    pub(super) fn import_runs(&self, source: &Self) -> Result<()> {
        let theirs = source.query(SetRuns::all)?;
        self.change(|connection| {
            let mut requests = theirs.iter();
            requests.try_for_each(|(request, noted_ms)| request.write(connection, *noted_ms))
        })
    }
}

impl SetRuns {
    fn write(&self, connection: &Connection, noted_ms: i64) -> Result<()> {
        let conditions = ids::condition_values(&self.conditions)?;
        let mut insert = connection.prepare_cached(
            "INSERT INTO set_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET noted_ms = max(noted_ms, excluded.noted_ms)",
        )?;
        let mut values: Vec<&dyn ToSql> = vec![&self.game, &self.set];
        values.extend(conditions.iter().map(Box::as_ref));
        values.push(&self.count);
        values.push(&noted_ms);
        insert.execute(&*values)?;
        Ok(())
    }

    /// Every request with the time at which it was last made, the earliest first.
    fn all(connection: &Connection) -> Result<Vec<(Self, i64)>> {
        let mut select = connection.prepare("SELECT * FROM set_runs ORDER BY noted_ms, rowid")?;
        let requests = select.query_and_then([], |row| {
            let outside = row.get_ref("outside")?.as_blob()?;
            let request = Self {
                game: row.get("game")?,
                set: row.get("board_set")?,
                conditions: Conditions {
                    seed: row.get_ref("seed")?.as_str()?.parse()?,
                    time_limit: Duration::from_nanos(row.get("time_limit_ns")?),
                    memory_limit: row.get("memory_limit")?,
                    sandbox: serde_json::from_str(row.get_ref("sandbox")?.as_str()?)?,
                    passed: serde_json::from_str(row.get_ref("passed")?.as_str()?)?,
                    outside: outside.try_into().ok().map(Fingerprint),
                },
                count: row.get::<_, usize>("runs")?.max(1),
            };
            Ok((request, row.get("noted_ms")?))
        })?;
        requests.collect()
    }
}

impl SeedSpan {
    fn holds(&self, conditions: &Conditions) -> bool {
        (self.conditions.seed..=self.last_seed).contains(&conditions.seed)
            && self.has_terms_of(conditions)
    }

    /// Whether some conditions are the span's, apart from the seed.
    fn has_terms_of(&self, conditions: &Conditions) -> bool {
        self.conditions.outside == conditions.outside && self.has_flags_of(conditions)
    }

    /// Whether some conditions are the span's, apart from the seed and what lies outside.
    fn has_flags_of(&self, conditions: &Conditions) -> bool {
        let Conditions {
            seed: _,
            outside: _,
            time_limit,
            memory_limit,
            sandbox,
            passed,
        } = &self.conditions;
        *time_limit == conditions.time_limit
            && *memory_limit == conditions.memory_limit
            && *sandbox == conditions.sandbox
            && *passed == conditions.passed
    }
}

impl RunHistory {
    pub fn read(connection: &Connection) -> Result<Self> {
        let mut history = Self::default();
        for (request, _) in SetRuns::all(connection)? {
            history.add(request);
        }
        Ok(history)
    }

    /// Lets a request take its seeds from earlier ones. A single run with one of a span's later
    /// seeds is one of that span's runs.
    fn add(&mut self, request: SetRuns) {
        let sets = self.0.entry(request.game).or_default();
        let spans = sets.entry(request.set).or_default();
        let first_seed = request.conditions.seed;
        let mut new = SeedSpan {
            last_seed: first_seed.saturating_add(request.count as u64 - 1),
            conditions: request.conditions,
            count: request.count,
        };
        let surrounds =
            |span: &SeedSpan| span.holds(&new.conditions) && span.conditions.seed < first_seed;
        if let Some(index) = spans.iter().position(surrounds).filter(|_| new.count == 1) {
            return spans[index..].rotate_left(1);
        }
        let last_asked = new.last_seed;
        spans.retain_mut(|span| {
            let overlaps = span.conditions.seed <= last_asked && first_seed <= span.last_seed;
            if !overlaps || !span.has_terms_of(&new.conditions) {
                return true;
            }
            new.last_seed = new.last_seed.max(span.last_seed);
            let seeds_left = first_seed.saturating_sub(span.conditions.seed);
            span.last_seed = first_seed.saturating_sub(1);
            span.count = span.count.min(seeds_left as usize);
            seeds_left > 0
        });
        spans.push(new);
    }

    /// Fills in which runs a play is one of. If its set has since been played with the same flags
    /// but other files outside, the play becomes a former one.
    pub fn describe(&self, board: &mut BoardId, conditions: &Conditions) {
        let sets = self.0.get(&board.game.name);
        let Some(spans) = sets.and_then(|sets| sets.get(&board.set)) else {
            return;
        };
        let mut first_seed = conditions.seed;
        if let Some(span) = spans.iter().find(|span| span.holds(conditions)) {
            first_seed = span.conditions.seed;
            board.membership.runs = (span.last_seed > first_seed).then_some(Runs {
                first_seed,
                count: span.count,
            });
        }
        let latest = spans
            .iter()
            .rfind(|span| span.conditions.seed == first_seed && span.has_flags_of(conditions));
        if latest.is_some_and(|latest| latest.conditions.outside != conditions.outside) {
            board.membership.role = Role::Former;
        }
    }

    /// The conditions of the first run, in any set, of which these are a later run's.
    pub fn first_of(&self, conditions: &Conditions) -> Conditions {
        let mut spans = self.0.values().flat_map(HashMap::values).flatten();
        let span = spans.find(|span| span.holds(conditions));
        span.map_or(conditions, |span| &span.conditions).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first seed, the count and the last seed of each span, after requests of a seed and a count.
    fn spans(requests: &[(u64, usize)]) -> Vec<(u64, usize, u64)> {
        let mut history = RunHistory::default();
        for &(seed, count) in requests {
            history.add(SetRuns {
                game: "g".into(),
                set: "g".into(),
                conditions: Conditions::default().with_seed(seed),
                count,
            });
        }
        let spans = history.0["g"]["g"].iter();
        spans
            .map(|span| (span.conditions.seed, span.count, span.last_seed))
            .collect()
    }

    #[test]
    fn each_seed_is_a_run_of_the_latest_request_that_took_it() {
        assert_eq!(spans(&[(1, 1), (2, 1), (0, 3)]), [(0, 3, 2)]);
        assert_eq!(spans(&[(0, 10), (0, 3)]), [(0, 3, 9)]);
        assert_eq!(spans(&[(0, 10), (4, 1)]), [(0, 10, 9)]);
        assert_eq!(spans(&[(0, 10), (5, 2)]), [(0, 5, 4), (5, 2, 9)]);
        assert_eq!(spans(&[(0, 2), (2, 2)]), [(0, 2, 1), (2, 2, 3)]);
    }
}
