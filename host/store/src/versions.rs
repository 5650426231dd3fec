//! Solver versions in the store: registering, finding, tagging and pruning them.

use std::collections::HashMap;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension, params};

use super::{Store, from_milliseconds, to_milliseconds};
use boardbench_model::entrant::{SolverKind, Version};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::text::wording;

const LATEST: &str = "latest";
pub const PREVIOUS: &str = "previous";

/// A version that is about to play.
pub struct NewVersion<'a> {
    pub name: &'a str,
    pub hash: Fingerprint,
    pub game: Option<&'a str>,
    pub kind: SolverKind,
    pub selector: &'a str,
    /// A plugin's library, which is kept so that this version can still play after its file has
    /// been rebuilt.
    pub library: Option<&'a [u8]>,
    /// Whether it becomes its name's latest version.
    pub is_current: bool,
}

#[derive(Clone, Debug)]
pub struct StoredVersion {
    pub version: Version,
    pub game: Option<String>,
    /// Whether it is the version of its name that was current most recently.
    pub is_latest: bool,
    /// Whether it has ever been its name's latest version. False for a failed build, and for an
    /// entry that was withdrawn.
    pub was_current: bool,
    pub(super) id: i64,
}

impl StoredVersion {
    /// Whether this version represents its solver in the standings: it is the latest, and not a
    /// withdrawn entry.
    pub fn stands(&self) -> bool {
        self.is_latest && (self.was_current || !self.version.is_entry())
    }
}

/// Refuses a tag that `NAME@TAG` could not tell from something else.
pub fn check_tag(tag: &str) -> Result<String> {
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    ensure!(
        (1..=40).contains(&tag.len()) && tag.chars().all(is_allowed),
        "a tag has 1 to 40 letters, digits, '-', '_' or '.'"
    );
    ensure!(
        tag.parse::<u32>().is_err() && ![LATEST, PREVIOUS].contains(&tag),
        "NAME@{tag} already has a meaning; choose another tag"
    );
    Ok(tag.to_owned())
}

impl Store {
    /// Adds a version unless it is known.
    pub fn register(&self, new: &NewVersion<'_>) -> Result<Version> {
        self.change(|connection| {
            let now = to_milliseconds(SystemTime::now());
            let id: i64 = connection.query_row(
                "INSERT INTO versions (name, number, hash, game, selector, first_run_ms, recency, kind)
                 SELECT ?1, ifnull(max(number), 0) + 1, ?2, ?3, ?4, ?5,
                        iif(?6, max(ifnull(max(recency), 0), 0) + 1, 0), ?7
                 FROM versions WHERE name = ?1
                 ON CONFLICT (name, hash) DO UPDATE
                 SET recency = iif(?6, excluded.recency, recency), selector = excluded.selector,
                     kind = excluded.kind
                 RETURNING id",
                params![
                    new.name,
                    new.hash.0,
                    new.game,
                    new.selector,
                    now,
                    new.is_current,
 new.kind.name()
                ],
                |row| row.get(0),
            )?;
            if let Some(bytes) = new.library {
                keep_library(connection, id, new.hash, bytes)?;
            }
            let stored = all(connection, Some(new.name))?
                .into_iter()
                .find(|stored| stored.id == id);
            Ok(stored.context("a version has vanished")?.version)
        })
    }

    /// Makes a stored version its solver's latest, as when it has been put back in place.
    pub fn make_latest(&self, version: &Version) -> Result<()> {
        let update = "UPDATE versions
                      SET recency = (SELECT max(max(recency), 0) + 1 FROM versions WHERE name = ?1)
                      WHERE name = ?1 AND hash = ?2";
        let values = params![version.name, version.hash.0];
        self.change(|connection| Ok(connection.execute(update, values).map(drop)?))
    }

    /// Makes all of an entry's versions earlier ones, until one is registered as current again.
    pub fn withdraw(&self, name: &str) -> Result<()> {
        let update = "UPDATE versions SET recency = 0 WHERE name = ?1";
        self.change(|connection| Ok(connection.execute(update, [name]).map(drop)?))
    }

    /// The versions of one solver or of all: by name, the most recently current first, and failed
    /// builds last.
    pub fn versions(&self, name: Option<&str>) -> Result<Vec<StoredVersion>> {
        self.query(|connection| all(connection, name))
    }

    /// The version that `NAME@wanted` means: a tag, a number, `latest`, `previous` or the start of
    /// a hash. `previous` is the one before `current`, or with none before the latest.
    pub fn find_version(
        &self,
        name: &str,
        wanted: &str,
        current: Option<Fingerprint>,
    ) -> Result<StoredVersion> {
        let versions = self.versions(Some(name))?;
        let current = current.or(versions.first().map(|latest| latest.version.hash));
        let find =
            |test: &dyn Fn(&Version) -> bool| versions.iter().find(|stored| test(&stored.version));
        let has_hash =
            |version: &Version| wanted.len() >= 6 && version.hash.to_string().starts_with(wanted);
        let found = match wanted {
            LATEST => versions.first(),
            PREVIOUS => versions
                .iter()
                .find(|stored| stored.was_current && Some(stored.version.hash) != current),
            _ => find(&|version| version.tags.iter().any(|tag| tag == wanted))
                .or_else(|| find(&|version| version.number.to_string() == wanted))
                .or_else(|| find(&has_hash)),
        };
        found.cloned().with_context(|| {
            let names = versions.iter().flat_map(|StoredVersion { version, .. }| {
                version
                    .tags
                    .iter()
                    .cloned()
                    .chain([version.number.to_string()])
            });
            let hint = match wanted {
                PREVIOUS => "no other version of it is stored".to_owned(),
                _ => wording::suggest(wanted, names),
            };
            format!("there is no {name}@{wanted}: {hint}")
        })
    }

    pub fn library(&self, version: &Version) -> Result<Option<Vec<u8>>> {
        self.query(|connection| {
            let select =
                "SELECT bytes FROM libraries JOIN versions ON id = version WHERE hash = ?1";
            Ok(connection
                .query_row(select, [version.hash.0], |row| row.get(0))
                .optional()?)
        })
    }

    /// Gives a version a tag, taking it from any other version of the same name.
    pub fn tag(&self, version: &Version, tag: &str) -> Result<()> {
        self.change(|connection| {
            let values = params![version.name, tag, id_of(connection, version)?];
            let select = "SELECT number FROM tags JOIN versions ON versions.id = version
                          WHERE tags.name = ?1 AND tag = ?2 AND version != ?3";
            let holder = connection.query_row(select, values, |row| row.get::<_, u32>(0));
            if let Some(holder) = holder.optional()? {
                let Version { name, number, .. } = version;
                log::info!("The tag {tag} moves from {name}@{holder} to {name}@{number}.");
            }
            connection.execute("INSERT OR REPLACE INTO tags VALUES (?1, ?2, ?3)", values)?;
            Ok(())
        })
    }

    /// For each of a version's current plays, its score and the best score on its board. `None`
    /// stands for a failure, and for a board that nobody has solved.
    pub fn scores(&self, stored: &StoredVersion) -> Result<Vec<(Option<f64>, Option<f64>)>> {
        self.query(|connection| {
            let mut select = connection.prepare_cached(
                "SELECT games.score, bests.score FROM series JOIN games ON games.series = series.id
                 LEFT JOIN bests USING (board) WHERE version = ?1 AND current",
            )?;
            let scores = select.query_map([stored.id], |row| row.try_into())?;
            Ok(scores.collect::<Result<_, _>>()?)
        })
    }

    /// Deletes versions with their plays, and the boards that are left with no play and no best
    /// answer. Then it gives their room back, with any that an earlier call could not.
    pub fn prune(&self, versions: &[StoredVersion]) -> Result<()> {
        // SQLite's working files are as large as the store, so they belong on its disk.
        let folder = self.folder.to_string_lossy();
        self.query(|connection| {
            Ok(connection.pragma_update(None, "temp_store_directory", &*folder)?)
        })?;
        self.change(|connection| {
            for stored in versions {
                rescue_bests(connection, stored.id)?;
                hand_on_library(connection, stored)?;
                connection.execute("DELETE FROM versions WHERE id = ?1", [stored.id])?;
            }
            // Without the index, each deleted board would be looked for in every play.
            Ok(connection.execute_batch(
                "CREATE INDEX games_by_board ON games (board);
                 DELETE FROM boards WHERE id NOT IN (SELECT board FROM games)
                                      AND id NOT IN (SELECT board FROM bests);
                 DROP INDEX games_by_board;
                 DELETE FROM game_versions WHERE id NOT IN (SELECT game_version FROM boards);
                 DELETE FROM contents WHERE id NOT IN (SELECT content FROM files);
                 DELETE FROM plans WHERE id NOT IN (SELECT plan FROM plan_series)",
            )?)
        })?;
        let shrunk = self.query(|connection| Ok(connection.execute_batch("VACUUM")?));
        shrunk.context("the versions are deleted, but the file cannot be made smaller")
    }

    /// Whether so much of the file is unused that a [`Self::prune`] must have been cut short.
    pub fn has_unused_room(&self) -> Result<bool> {
        let select = "SELECT freelist_count * 20 > page_count
                      FROM pragma_freelist_count, pragma_page_count";
        self.query(|connection| Ok(connection.query_row(select, [], |row| row.get(0))?))
    }
}

/// Stores a version's library, unless a version of another name already has the same one.
pub(super) fn keep_library(
    connection: &Connection,
    version: i64,
    hash: Fingerprint,
    bytes: &[u8],
) -> Result<()> {
    let insert = "INSERT INTO libraries SELECT ?1, ?3 WHERE NOT EXISTS
                  (SELECT 1 FROM libraries JOIN versions ON id = version WHERE hash = ?2)";
    connection.execute(insert, params![version, hash.0, bytes])?;
    Ok(())
}

/// Leaves the library of a version that is about to be deleted to one that shares it.
fn hand_on_library(connection: &Connection, stored: &StoredVersion) -> Result<()> {
    let update = "UPDATE OR IGNORE libraries SET version = heir.id
                  FROM (SELECT id FROM versions WHERE hash = ?2 AND id != ?1 LIMIT 1) AS heir
                  WHERE version = ?1";
    let values = params![stored.id, stored.version.hash.0];
    connection.prepare_cached(update)?.execute(values)?;
    Ok(())
}

/// Copies the best answers out of a version's plays, which are about to be deleted.
fn rescue_bests(connection: &Connection, version: i64) -> Result<()> {
    let update = "UPDATE bests SET answer = games.answer, game = NULL
                  FROM games JOIN series ON series.id = games.series
                  WHERE games.id = bests.game AND series.version = ?1";
    connection.prepare_cached(update)?.execute([version])?;
    Ok(())
}

pub(super) fn id_of(connection: &Connection, version: &Version) -> Result<i64> {
    let select = "SELECT id FROM versions WHERE name = ?1 AND hash = ?2";
    let key = params![version.name, version.hash.0];
    let id = connection
        .prepare_cached(select)?
        .query_row(key, |row| row.get(0));
    id.optional()?
        .with_context(|| format!("this version of {} has been pruned", version.name))
}

pub(super) fn all(connection: &Connection, name: Option<&str>) -> Result<Vec<StoredVersion>> {
    let mut tags: HashMap<i64, Vec<String>> = HashMap::new();
    let mut select = connection.prepare_cached("SELECT version, tag FROM tags ORDER BY rowid")?;
    for row in select.query_map([], |row| row.try_into())? {
        let (version, tag) = row?;
        tags.entry(version).or_default().push(tag);
    }
    let mut select = connection.prepare_cached(
        "SELECT id, name, number, hash, game, selector, first_run_ms, recency != 0, kind
         FROM versions WHERE ?1 IS NULL OR name = ?1 ORDER BY name, recency = 0, recency DESC, number DESC",
    )?;
    let mut rows = select.query([name])?;
    let mut versions: Vec<StoredVersion> = Vec::new();
    while let Some(row) = rows.next()? {
        let (id, name, number, hash, game, selector, first_run, was_current) = row.try_into()?;
        let version = Version {
            name,
            hash: Fingerprint(hash),
            number,
            tags: tags.remove(&id).unwrap_or_default(),
            kind: row.get_ref(8)?.as_str()?.parse()?,
            selector,
            first_run: from_milliseconds(first_run),
        };
        let is_latest = versions
            .last()
            .is_none_or(|last| last.version.name != version.name);
        versions.push(StoredVersion {
            version,
            game,
            is_latest,
            was_current,
            id,
        });
    }
    Ok(versions)
}
