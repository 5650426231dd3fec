//! The results folder's SQLite database. It is never replaced. A play's moves and figures never
//! change: playing it again only stops it from counting, and only `prune` deletes it.

mod archives;
mod batch;
mod bests;
mod board_names;
mod compression;
mod facts;
mod faults;
mod game_versions;
mod ids;
mod import;
mod listings;
mod long_logs;
pub mod merge;
mod migrate;
mod numbers;
mod open;
mod plans;
mod published;
mod read;
mod replaced;
mod reuse;
mod roster;
mod runs;
mod save;
mod scope;
mod searches;
mod snapshot;
mod solver_names;
mod versions;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use tempfile::TempDir;

pub use batch::PlayBatch;
pub use bests::BestPlay;
pub use boardbench_package::folder::store_in as file_in;
pub use facts::LastPlay;
use faults::explain;
pub use import::Arrival;
pub use plans::{MissingPlays, PlannedBoard, PlannedSeeds, StoredPlan};
pub use read::PlayResult;
pub use reuse::StoredPlay;
pub use roster::ListedPlays;
pub use runs::SetRuns;
pub use save::Duplicate;
pub use scope::Scope;
pub use searches::{SearchId, SearchPlay, StoredSearch};
pub use versions::{NewVersion, PREVIOUS, StoredVersion, check_tag};

/// The results folder when `--out` is not given.
pub const DEFAULT_OUT: &str = "results";

pub struct Store {
    connection: Connection,
    folder: PathBuf,
    /// The identity of the file, if it was opened for writing.
    identity: faults::Identity,
    /// The temporary folder that holds the file, if that is a copy. It is dropped after the connection.
    copy: Option<TempDir>,
}

impl Store {
    /// The results folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs queries, and explains a failure.
    fn query<T>(&self, queries: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        queries(&self.connection).map_err(|error| explain(&file_in(&self.folder), &error))
    }

    /// Makes all the changes or none. Another run that is writing is waited for.
    fn change<T>(&self, changes: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let changed = self.query(|connection| {
            let behaviour = TransactionBehavior::Immediate;
            let transaction = Transaction::new_unchecked(connection, behaviour)?;
            let value = changes(&transaction)?;
            transaction.commit()?;
            Ok(value)
        });
        self.require_in_place().and(changed)
    }
}

fn to_milliseconds(time: SystemTime) -> i64 {
    time.duration_since(SystemTime::UNIX_EPOCH)
        .map_or(0, |since| since.as_millis() as i64)
}

fn from_milliseconds(milliseconds: i64) -> SystemTime {
    /// The last moment that a date with a four-digit year can show.
    const LATEST: i64 = 253_402_300_799_000;
    SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds.clamp(0, LATEST) as u64)
}

fn to_nanoseconds(time: Duration) -> i64 {
    i64::try_from(time.as_nanos()).unwrap_or(i64::MAX)
}
