//! How format 1 spells what later code holds in another shape. It knew just two games, took every
//! board for a grid, and kept a failure as one sentence.

use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};

use crate::model::game::{GameInfo, Goal, Measure};
use crate::model::outcome::{Failure, Verdict};

pub fn game(name: &str) -> Result<Arc<GameInfo>> {
    static GAMES: LazyLock<[Arc<GameInfo>; 2]> = LazyLock::new(|| {
        let games = [
            ("protein", Goal::Lower, Measure::Mean),
            ("crystal", Goal::Higher, Measure::Relative),
        ];
        games.map(|(name, goal, measure)| {
            let name = name.to_owned();
            Arc::new(GameInfo {
                name,
                goal,
                measure,
            })
        })
    });
    let found = GAMES.iter().find(|game| game.name == name).cloned();
    found.with_context(|| format!("there is no game '{name}'"))
}

/// A board's `width`, `numbers` and `cells`.
pub fn columns(board: &[u8]) -> Result<(usize, String, String)> {
    let mut lines = str::from_utf8(board)?.lines();
    let height: usize = lines.next().unwrap_or_default().parse()?;
    let cells: String = lines.by_ref().take(height).collect();
    let numbers = format!("[{}]", Vec::from_iter(lines).join(","));
    Ok((cells.len() / height.max(1), numbers, cells))
}

pub fn board((width, numbers, cells): (usize, String, String)) -> Result<Vec<u8>> {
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
pub fn failure(verdict: Verdict, detail: &str) -> Failure {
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
    match failure.to_string() == detail {
        true => failure,
        false => verdict.because(detail),
    }
}
