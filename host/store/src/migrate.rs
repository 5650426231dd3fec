//! The parts of the migrations that SQL cannot do. Format 1 knew just two games, took every board for
//! a grid, and kept a failure as one sentence.

use anyhow::{Result, bail};
use rusqlite::{Connection, params};

use super::{bests, compression, numbers};
use boardbench_games::Registry;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::{Failure, Verdict};

/// The columns of `games` that stay as they are.
const KEPT: &str = "id, series, board, setup, current, board_name, board_set, ended_ms, verdict, \
                    score, time_ns, cpu_ns, peak_memory, move_count, log";

/// Call inside a transaction. Every row keeps its id.
pub fn from_format_1(connection: &Connection, schema: &str) -> Result<()> {
    connection.execute_batch(
        "DROP INDEX current_games;
         ALTER TABLE boards RENAME TO old_boards;
         ALTER TABLE games RENAME TO old_games",
    )?;
    connection.execute_batch(schema)?;
    copy_boards(connection)?;
    copy_plays(connection)?;
    bests::find_all(connection)?;
    Ok(connection.execute_batch("DROP TABLE old_games; DROP TABLE old_boards")?)
}

/// Notes the seeds that solvers got in games of programs. Up to format 2, a seed came from the whole
/// of a board's name, with its folders.
pub fn note_solver_seeds(connection: &Connection) -> Result<()> {
    let mut select = connection.prepare(
        "SELECT games.id, seed, board_name FROM games
         JOIN series ON series.id = games.series JOIN boards ON boards.id = board
         JOIN game_versions ON game_versions.id = game_version WHERE game_versions.hash != x''",
    )?;
    let rows = select.query_map([], |row| row.try_into())?;
    let rows: Vec<(i64, String, String)> = rows.collect::<Result<_, _>>()?;
    let mut update = connection.prepare("UPDATE games SET solver_seed = ?2 WHERE id = ?1")?;
    for (id, seed, name) in rows {
        let seed = seed.parse::<u64>()?.to_le_bytes();
        let solver_seed = Fingerprint::of([&seed[..], name.as_bytes()]).word();
        update.execute(params![id, solver_seed.to_string()])?;
    }
    Ok(())
}

fn copy_boards(connection: &Connection) -> Result<()> {
    let mut select = connection.prepare("SELECT * FROM old_boards")?;
    let mut insert = connection.prepare("INSERT INTO boards VALUES (?, ?, ?, ?)")?;
    let games = Registry::built_in();
    for row in select.query_map([], |row| row.try_into())? {
        let (id, hash, name, width, numbers, cells): (i64, Vec<u8>, String, _, _, _) = row?;
        let bytes = board(width, numbers, cells)?;
        insert.execute(params![id, hash, game_id(connection, &name)?, bytes])?;
        // A damaged board is for `verify` to name, and must not keep the store shut.
        let features = games.find(&name)?.features(&bytes, &[]);
        numbers::note_features(connection, id, &features.unwrap_or_default())?;
    }
    Ok(())
}

fn copy_plays(connection: &Connection) -> Result<()> {
    let mut select = connection.prepare("SELECT id, verdict, detail, moves FROM old_games")?;
    let mut insert = connection.prepare(&format!(
        "INSERT INTO games ({KEPT}, detail, words, advice, answer, replies)
         SELECT {KEPT}, ?2, ?3, ?4, ?5, x'' FROM old_games WHERE id = ?1"
    ))?;
    for row in select.query_map([], |row| row.try_into())? {
        let (id, verdict, detail, moves): (i64, String, Option<String>, String) = row?;
        let verdict = verdict.parse()?;
        let failure = detail.map(|detail| failure(verdict, &detail));
        let parts =
            failure.map(|failure| (Some(failure.sentence()), failure.words, failure.advice));
        let (cause, words, advice) = parts.unwrap_or_default();
        let answer = compression::compress(moves.as_bytes())?;
        insert.execute(params![id, cause, words, advice, answer])?;
    }
    Ok(())
}

/// The id of a game's row in the tables of format 2. The row is added if it is new.
fn game_id(connection: &Connection, name: &str) -> Result<i64> {
    let (goal, measure) = match name {
        "protein" => ("lower", "mean"),
        "crystal" => ("higher", "relative"),
        _ => bail!("format 1 had no game '{name}'"),
    };
    let mut insert = connection.prepare_cached(
        "INSERT INTO game_versions (name, hash, goal, measure) VALUES (?, x'', ?, ?)
         ON CONFLICT DO UPDATE SET name = name RETURNING id",
    )?;
    Ok(insert.query_row([name, goal, measure], |row| row.get(0))?)
}

fn board(width: usize, numbers: String, cells: String) -> Result<Vec<u8>> {
    let rows = cells.as_bytes().chunks(width.max(1));
    let mut bytes = format!("{}\n", rows.len()).into_bytes();
    for row in rows {
        bytes.extend_from_slice(row);
        bytes.push(b'\n');
    }
    for number in serde_json::from_str::<Vec<i64>>(&numbers)? {
        bytes.extend(format!("{number}\n").bytes());
    }
    Ok(bytes)
}

/// Takes the solver's words out of the sentence again.
fn failure(verdict: Verdict, detail: &str) -> Failure {
    let parts = match verdict {
        Verdict::LoadError => (detail.split_once('\n')).map(|(cause, words)| (cause, words, "")),
        _ => detail.split_once("; it printed '").map(|(cause, rest)| {
            let (words, advice) = rest.rsplit_once('\'').unwrap_or((rest, ""));
            (cause, words, advice)
        }),
    };
    let Some((cause, words, advice)) = parts else {
        return verdict.because(detail);
    };
    let failure = Failure {
        words: Some(words.to_owned()),
        advice: advice.strip_prefix("; ").map(str::to_owned),
        ..verdict.because(cause)
    };
    // A solver's own message may hold the same mark, and is then no quotation.
    if failure.to_string() == detail {
        failure
    } else {
        verdict.because(detail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_reads_as_before_and_its_quotation_is_private() {
        let cases = [
            (Verdict::Crash, "died; it printed 'it's secret'", "died"),
            (
                Verdict::Crash,
                "died; it printed 'a secret'; try this",
                "died",
            ),
            (Verdict::Crash, "died", "died"),
            (Verdict::LoadError, "no:\nsecret\nsource", "no:"),
        ];
        for (verdict, sentence, public) in cases {
            let failure = failure(verdict, sentence);
            assert_eq!(failure.to_string(), sentence);
            assert_eq!(failure.public().to_string(), public);
        }
    }
}
