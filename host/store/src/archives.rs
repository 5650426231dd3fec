//! Each version's files and note. A content that several versions share is stored once.

use anyhow::{Result, ensure};
use rusqlite::{OptionalExtension, params};

use super::compression::{compress, expand};
use super::{Store, versions};
use boardbench_model::archive::{Archive, KeptFile};
use boardbench_model::entrant::Version;
use boardbench_model::fingerprint::Fingerprint;

impl Store {
    pub fn has_archive(&self, version: &Version) -> Result<bool> {
        self.query(|connection| {
            let mut select =
                connection.prepare_cached("SELECT 1 FROM archives WHERE version = ?1")?;
            Ok(select.exists([versions::id_of(connection, version)?])?)
        })
    }

    /// A version keeps the first archive that it is given.
    pub fn keep_archive(&self, version: &Version, archive: &Archive) -> Result<()> {
        self.change(|connection| {
            let id = versions::id_of(connection, version)?;
            let values = params![id, serde_json::to_string(&archive.launch)?];
            if connection.execute("INSERT OR IGNORE INTO archives VALUES (?1, ?2)", values)? == 0 {
                return Ok(());
            }
            let mut find = connection.prepare("SELECT id FROM contents WHERE hash = ?1")?;
            let mut add = connection.prepare("INSERT INTO contents (hash, bytes) VALUES (?, ?)")?;
            let mut list =
                connection.prepare("INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?, ?)")?;
            for file in &archive.files {
                let hash = Fingerprint::of([&file.bytes]).0;
                let content: i64 = match find.query_row([hash], |row| row.get(0)).optional()? {
                    Some(known) => known,
                    None => add.insert(params![hash, compress(&file.bytes)?])?,
                };
                list.execute(params![
                    id,
                    file.path,
                    content,
                    file.is_built,
                    file.is_executable
                ])?;
            }
            Ok(())
        })
    }

    pub fn archive(&self, version: &Version) -> Result<Option<Archive>> {
        self.query(|connection| {
            let id = versions::id_of(connection, version)?;
            let select = "SELECT launch FROM archives WHERE version = ?1";
            let launch = connection.query_row(select, [id], |row| row.get::<_, String>(0));
            let Some(launch) = launch.optional()? else {
                return Ok(None);
            };
            let mut select = connection.prepare(
                "SELECT path, hash, bytes, is_built, is_executable
                 FROM files JOIN contents ON contents.id = content WHERE version = ?1 ORDER BY path",
            )?;
            let files = select.query_and_then([id], |row| {
                let (path, hash, bytes, is_built, is_executable): (String, _, Vec<u8>, _, _) = row.try_into()?;
                let bytes = expand(&bytes)?;
                ensure!(Fingerprint::of([&bytes]) == Fingerprint(hash), "the stored {path} is damaged");
                Ok(KeptFile { path, bytes, is_built, is_executable })
            })?;
            Ok(Some(Archive { files: files.collect::<Result<_>>()?, launch: serde_json::from_str(&launch)? }))
        })
    }

    pub fn set_note(&self, version: &Version, note: &str) -> Result<()> {
        self.change(|connection| {
            let values = params![versions::id_of(connection, version)?, note];
            connection.execute("INSERT OR REPLACE INTO notes VALUES (?1, ?2)", values)?;
            Ok(())
        })
    }

    pub fn note(&self, version: &Version) -> Result<Option<String>> {
        self.query(|connection| {
            let mut select =
                connection.prepare_cached("SELECT note FROM notes WHERE version = ?1")?;
            let id = versions::id_of(connection, version)?;
            Ok(select.query_row([id], |row| row.get(0)).optional()?)
        })
    }

    /// Takes a version's files and note from another store, unless it has its own.
    pub fn copy_archive(&self, source: &Self, version: &Version) -> Result<()> {
        if !self.has_archive(version)?
            && let Some(archive) = source.archive(version)?
        {
            self.keep_archive(version, &archive)?;
        }
        match (self.note(version)?, source.note(version)?) {
            (None, Some(note)) => self.set_note(version, &note),
            _ => Ok(()),
        }
    }
}
