//! Opens or creates a store, after making sure that writing to the file can harm nothing.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::{Store, explain};

pub const FORMAT_VERSION: i32 = 1;
/// "BdBn", in the database's header.
const APPLICATION_ID: i32 = 0x4264_426E;
/// How long another process may hold the write lock.
const PATIENCE: Duration = Duration::from_secs(60);
/// A larger store is not read through before each run; damage there is found when it is met.
const LARGEST_CHECKED: u64 = 128 << 20;

pub const DAMAGED: &str =
    "the store is damaged, and has been left as it is. Move it away, or choose another --out";

pub fn file_in(folder: &Path) -> PathBuf {
    folder.join("results.sqlite")
}

impl Store {
    pub fn exists_in(folder: &Path) -> bool {
        file_in(folder).exists()
    }

    /// Opens a folder's store for writing, and makes both if need be.
    pub fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the results folder {}", folder.display()))?;
        let file = path::absolute(file_in(folder))?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        let store = Self::connect(folder, &file, flags)?;
        store.query(|connection| {
            check(connection, &file)?;
            use_write_ahead_log(connection)?;
            // With the log, a commit survives a killed process without waiting for the disk.
            Ok(
                connection
                    .execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?,
            )
        })?;
        // Even where the tables exist, this finds a read-only store before any board is played.
        store.change(|connection| {
            if !has_tables(connection)? {
                connection.execute_batch(include_str!("schema.sql"))?;
                connection.pragma_update(None, "application_id", APPLICATION_ID)?;
                connection.pragma_update(None, "user_version", FORMAT_VERSION)?;
            }
            Ok(())
        })?;
        Ok(store)
    }

    /// Opens an existing store for writing.
    pub fn edit(folder: &Path) -> Result<Self> {
        Self::require(folder)?;
        Self::create(folder)
    }

    /// Opens an existing store for reading, in a read-only folder too.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::require(folder)?;
        let file = path::absolute(file_in(folder))?;
        Self::open_file(folder, &file).or_else(|error| {
            if file.with_extension("sqlite-wal").exists() {
                return Err(error);
            }
            Self::open_immutable(folder, &file).map_err(|_| error)
        })
    }

    /// Opened for writing where that is allowed, so that closing it folds the log back in.
    pub(super) fn open_file(folder: &Path, file: &Path) -> Result<Self> {
        Self::connect(folder, file, OpenFlags::SQLITE_OPEN_READ_WRITE)?.checked(file)
    }

    /// With no log, nobody is writing, and SQLite need not make files beside the store.
    pub(super) fn open_immutable(folder: &Path, file: &Path) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        Self::connect(folder, Path::new(&immutable_uri(file)), flags)?.checked(file)
    }

    fn checked(self, file: &Path) -> Result<Self> {
        match self.query(|connection| check(connection, file))? {
            true => Ok(self),
            false => bail!("{} holds no results yet", self.folder.display()),
        }
    }

    pub fn require(folder: &Path) -> Result<()> {
        let shown = folder.display();
        ensure!(
            Self::exists_in(folder),
            "{shown} holds no results yet; `boardbench run` makes them"
        );
        Ok(())
    }

    fn connect(folder: &Path, name: &Path, flags: OpenFlags) -> Result<Self> {
        let connection = Connection::open_with_flags(name, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)
            .and_then(|connection| connection.busy_timeout(PATIENCE).map(|()| connection))
            .map_err(|error| explain(&file_in(folder), &error.into()))?;
        Ok(Self {
            connection,
            folder: folder.to_owned(),
        })
    }
}

/// Refuses a file that must not be touched. Returns false for one that is still empty.
fn check(connection: &Connection, file: &Path) -> Result<bool> {
    if !has_tables(connection)? {
        return Ok(false);
    }
    if fs::metadata(file)?.len() <= LARGEST_CHECKED {
        let finding: String =
            connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        ensure!(finding == "ok", "{DAMAGED}");
    }
    Ok(true)
}

/// Fails unless the tables are those of this format.
fn has_tables(connection: &Connection) -> Result<bool> {
    let (application, version, tables): (i32, i32, i32) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    match (application, version, tables) {
        (0, 0, 0) => Ok(false),
        (APPLICATION_ID, FORMAT_VERSION, _) => Ok(true),
        (APPLICATION_ID, newer, _) if newer > FORMAT_VERSION => bail!(
            "the store has format version {newer}, from a newer boardbench; this one reads \
             version {FORMAT_VERSION}. Upgrade, or choose another --out"
        ),
        _ => bail!("this database is not a boardbench store; choose another --out"),
    }
}

/// SQLite does not wait by itself when two processes make this switch at once.
fn use_write_ahead_log(connection: &Connection) -> Result<()> {
    let started = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && started.elapsed() < PATIENCE =>
            {
                thread::sleep(Duration::from_millis(5));
            }
            result => return Ok(result?),
        }
    }
}

fn immutable_uri(file: &Path) -> String {
    let bytes = file.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02X}")).collect();
    format!("file:{escaped}?immutable=1")
}
