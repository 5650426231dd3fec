//! Opens or creates a store, after making sure that writing to the file can harm nothing.

use std::fs;
use std::path::{self, Path};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags};
use tempfile::TempDir;

use super::{Store, explain, faults, file_in, migrate};

const FORMAT_VERSION: i32 = 3;
const FORMAT_2: &str = include_str!("format2.sql");
const FORMAT_2_TO_3: &str = concat!(
    include_str!("format3.sql"),
    include_str!("format3_searches.sql")
);
/// "BdBn", in the database's header.
const APPLICATION_ID: i32 = 0x4264_426E;
/// How long another process may hold the write lock.
const PATIENCE: Duration = Duration::from_secs(60);
/// A larger store is not read through before each run; damage there is found when it is met.
const LARGEST_CHECKED: u64 = 4 << 20;

impl Store {
    pub fn exists_in(folder: &Path) -> bool {
        file_in(folder).exists()
    }

    /// Opens a folder's store for writing, and makes both if need be. An earlier format is migrated.
    pub fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the results folder {}", folder.display()))?;
        let file = path::absolute(file_in(folder))?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        faults::require_locks(folder)?;
        let mut store = Self::connect(folder, &file, flags)?;
        store.identity = faults::identity(&file);
        store.query(|connection| {
            check(connection, &file)?;
            use_write_ahead_log(connection)?;
            // With the log, a commit survives a killed process without waiting for the disk.
            Ok(connection.execute_batch("PRAGMA synchronous = NORMAL")?)
        })?;
        // Even where the tables exist, this finds a read-only store before any board is played.
        store.migrate()?;
        Ok(store)
    }

    /// Like [`Self::create`], for a working folder of results. A new folder keeps itself out of Git.
    pub fn create_ignored(folder: &Path) -> Result<Self> {
        let is_new = !folder.exists();
        let store = Self::create(folder)?;
        if is_new {
            let file = folder.join(".gitignore");
            fs::write(&file, "*\n").with_context(|| format!("cannot write {}", file.display()))?;
        }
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

    /// Reading changes no store: one of an earlier format is migrated in a copy.
    fn checked(self, file: &Path) -> Result<Self> {
        match self.query(|connection| check(connection, file))? {
            None => bail!("{} holds no results yet", self.folder.display()),
            Some(FORMAT_VERSION) => Ok(self),
            Some(_) => self.migrated_copy().with_context(|| {
                let file = file.display();
                let folder = std::env::temp_dir();
                format!(
                    "cannot read {file} through a temporary copy in {}",
                    folder.display()
                )
            }),
        }
    }

    fn migrated_copy(&self) -> Result<Self> {
        let copy = TempDir::with_prefix("boardbench-")?;
        let file = path::absolute(file_in(copy.path()))?;
        (self.connection).execute("VACUUM INTO ?1", [file.to_string_lossy()])?;
        let mut store = Self::connect(&self.folder, &file, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        store.copy = Some(copy);
        (store.connection).execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
        store.migrate()?;
        Ok(store)
    }

    /// Brings the tables up to the present format, in one transaction.
    fn migrate(&self) -> Result<()> {
        let enforce_keys = |is_on: bool| {
            self.query(|connection| Ok(connection.pragma_update(None, "foreign_keys", is_on)?))
        };
        // Otherwise a table that is made anew would take the rows that refer to it along.
        enforce_keys(false)?;
        self.change(bring_up_to_date)?;
        enforce_keys(true)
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
            .and_then(|connection| {
                // On macOS a plain sync leaves the data in the drive's cache, in any order.
                let synced = connection.pragma_update(None, "checkpoint_fullfsync", true);
                synced.map(|()| connection)
            })
            .map_err(|error| explain(&file_in(folder), &error.into()))?;
        // Saving one play takes most of the default 16.
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self {
            connection,
            folder: folder.to_owned(),
            identity: None,
            copy: None,
        })
    }
}

/// Refuses a file that must not be touched. Returns its format, unless it is still empty.
fn check(connection: &Connection, file: &Path) -> Result<Option<i32>> {
    let format = format(connection)?;
    if format.is_some() && fs::metadata(file)?.len() <= LARGEST_CHECKED {
        let finding: String =
            connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        ensure!(finding == "ok", "{}", faults::DAMAGED);
    }
    Ok(format)
}

fn bring_up_to_date(connection: &Connection) -> Result<()> {
    match format(connection)? {
        Some(FORMAT_VERSION) => return Ok(()),
        None => connection.execute_batch(FORMAT_2)?,
        Some(1) => migrate::from_format_1(connection, FORMAT_2)?,
        Some(_) => {}
    }
    connection.execute_batch(FORMAT_2_TO_3)?;
    migrate::note_solver_seeds(connection)?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(connection.pragma_update(None, "user_version", FORMAT_VERSION)?)
}

/// Fails unless the database is empty, or has a format that is known.
fn format(connection: &Connection) -> Result<Option<i32>> {
    let (application, version, tables): (i32, i32, i32) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    match (application, version, tables) {
        (0, 0, 0) => Ok(None),
        (APPLICATION_ID, 1..=FORMAT_VERSION, _) => Ok(Some(version)),
        (APPLICATION_ID, newer, _) if newer > FORMAT_VERSION => bail!(
            "the store has format version {newer}, from a newer boardbench; this one reads \
             up to version {FORMAT_VERSION}. Upgrade, or choose another --out"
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
