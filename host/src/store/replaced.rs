//! The plays on a sealed set that later ones have taken the place of.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::Connection;

use crate::model::facts::Replaced;
use crate::model::record::RecordId;

/// For each play that counts, those that it replaced, oldest first. A `load-error` was no play.
pub fn all(connection: &Connection) -> Result<HashMap<RecordId, Vec<Replaced>>> {
    let mut select = connection.prepare(
        "SELECT later.id, earlier.id, earlier.verdict, earlier.score FROM games AS earlier
         CROSS JOIN games AS later USING (series, board)
         WHERE NOT earlier.current AND later.current AND earlier.verdict != 'load-error'
         ORDER BY earlier.id",
    )?;
    let (mut rows, mut all) = (select.query([])?, HashMap::<_, Vec<_>>::new());
    while let Some(row) = rows.next()? {
        let replaced = Replaced {
            id: RecordId(row.get(1)?),
            verdict: row.get_ref(2)?.as_str()?.parse()?,
            score: row.get(3)?,
        };
        all.entry(RecordId(row.get(0)?)).or_default().push(replaced);
    }
    Ok(all)
}
