//! Which plays to read. Every scope but `All` costs about the same in a store of any size.

use anyhow::Result;
use rusqlite::types::Value;

use boardbench_model::entrant::Version;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::params::Params;
use boardbench_model::record::RecordId;

pub enum Scope<'a> {
    All,
    /// The last so many plays that were saved, and the listed ones.
    Latest(usize, &'a [RecordId]),
    /// A version's latest plays on the board with this hash whose parameters include these.
    OfSolver(&'a Version, &'a Params, Fingerprint),
    /// A play, and those of the newest series on its board.
    Beside(RecordId),
}

impl Scope<'_> {
    /// A condition on `games`, and the values for its marks.
    pub(super) fn condition(&self) -> Result<(&'static str, Vec<Value>)> {
        Ok(match *self {
            Self::All => ("1", Vec::new()),
            Self::Latest(count, others) => (
                "games.id IN (SELECT * FROM (SELECT id FROM games ORDER BY id DESC LIMIT ?1)
                              UNION SELECT value FROM json_each(?2))",
                vec![
                    (count as i64).into(),
                    serde_json::to_string(&others.iter().map(|id| id.0).collect::<Vec<_>>())?.into(),
                ],
            ),
            Self::OfSolver(version, params, board) => (
                "games.id IN (
                    SELECT games.id FROM boards CROSS JOIN versions CROSS JOIN series CROSS JOIN games
                    WHERE boards.hash = ?4 AND name = ?1 AND versions.hash = ?2
                      AND version = versions.id AND games.series = series.id AND board = boards.id
                      AND current AND json_patch(params, ?3) = json(params)
                    ORDER BY params = ?3 DESC, games.id DESC LIMIT 20)",
                vec![
                    version.name.clone().into(),
                    version.hash.0.to_vec().into(),
                    serde_json::to_string(params)?.into(),
                    board.0.to_vec().into(),
                ],
            ),
            Self::Beside(play) => (
                "games.id IN (
                    SELECT games.id FROM (SELECT id FROM series ORDER BY id DESC LIMIT 100) AS newest
                    CROSS JOIN games WHERE games.series = newest.id AND current
                      AND board = (SELECT board FROM games WHERE id = ?1)
                    UNION SELECT ?1)",
                vec![play.0.into()],
            ),
        })
    }
}
