//! What a board is played under.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::board::BoardId;
use super::fingerprint::Fingerprint;
use super::game::GameKind;

const MAX_TIME_LIMIT: Duration = Duration::from_secs(24 * 60 * 60);

/// What a board is played under, apart from its solver and board.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Conditions {
    pub seed: u64,
    pub time_limit: Duration,
    pub memory_limit: u64,
    /// The extra paths that a contained solver may read; `None` if solvers are not contained.
    pub sandbox: Option<Vec<PathBuf>>,
    /// The names of the variables that `--pass-env` gives to solvers, in order.
    pub passed: Vec<String>,
    /// The hash of all that solvers can read outside their copies, apart from what is installed: the
    /// opened files, the user's folders on search paths, and variables. `None` if there is nothing.
    pub outside: Option<Fingerprint>,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            seed: 0,
            time_limit: Duration::from_secs(10),
            memory_limit: 1 << 30,
            sandbox: Some(Vec::new()),
            passed: Vec::new(),
            outside: None,
        }
    }
}

impl Conditions {
    /// The same conditions with another seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self {
            seed,
            ..self.clone()
        }
    }

    /// Every solver gets the same seed on a board, whatever the order of play. A built-in game's
    /// comes from the board's content, so it tells nothing of where the board came from. Any other
    /// board may hold secrets, so there it comes from the name, without any folders.
    pub fn solver_seed(&self, board: &BoardId) -> u64 {
        let source = match board.game.kind() {
            GameKind::BuiltIn => &board.hash.0,
            GameKind::Programs => without_folders(&board.name).as_bytes(),
        };
        Fingerprint::of([&self.seed.to_le_bytes()[..], source]).word()
    }
}

/// The last part of a board's name. A `/` among a generator's options does not end a part.
fn without_folders(name: &str) -> &str {
    let is_generated = name
        .rsplit_once("]:")
        .is_some_and(|(_, seed)| seed.parse::<u64>().is_ok());
    match name.rsplit_once(std::path::is_separator) {
        Some((_, last)) if !is_generated => last,
        _ => name,
    }
}

/// How long a program is let run. It is late after `time_limit`, but an answer that comes a little
/// later can still show what it would score.
pub fn with_overtime(time_limit: Duration) -> Duration {
    time_limit + (time_limit / 4).min(Duration::from_secs(1))
}

/// Reads `10s`, `500ms` or a number of seconds.
pub fn parse_time_limit(text: &str) -> Result<Duration> {
    let limit = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    let limit = limit.context("a time limit is written like 10s or 500ms")?;
    ensure!(
        (Duration::from_millis(1)..=MAX_TIME_LIMIT).contains(&limit),
        "a time limit is from 1ms to 24h"
    );
    Ok(limit)
}

/// Reads `1GiB` or `256MiB`, as bytes.
pub fn parse_memory_limit(text: &str) -> Result<u64> {
    let size: Option<bytesize::ByteSize> = text.parse().ok();
    let size = size.context("a memory limit is written like 1GiB or 256MiB")?;
    ensure!(
        (16 << 20..=1 << 50).contains(&size.0),
        "a memory limit is from 16MiB to 1PiB"
    );
    Ok(size.0)
}
